//go:build hosts && linux

package hosts

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/doctor"
	"secrets-guard/internal/doctor/agentrunner"
	"secrets-guard/internal/doctor/mockmodel"
)

// setUpMaskedEdits returns the steps that read each of files and then change its port, with a mask as context.
func (f *fixture) setUpMaskedEdits(files ...string) (script []mockmodel.Step) {
	for _, file := range files {
		script = append(script, f.newEditJob(file, "token=", "token=VALUE\nport=80\n", "token=VALUE\nport=80", "token=VALUE\nport=81").steps...)
	}
	return script
}

// assertEdited checks the outcome of setUpMaskedEdits for each file.
func (f *fixture) assertEdited(record agentrunner.Record, isEdited map[string]bool) {
	f.t.Helper()
	for file, expected := range isEdited {
		secret := newCanary(file).secret
		assert.Equal(f.t, "token="+secret+"\nport="+map[bool]string{false: "80", true: "81"}[expected]+"\n", f.Read(file), file)
		assert.False(f.t, record.ContainsText(secret), file)
	}
}

func TestClaudeRulesDecideOnRestoredEdit(t *testing.T) {
	t.Parallel()
	f := newFixture(t, claude())
	f.args = nil
	f.Write("~/.claude/settings.json", `{"permissions":{"allow":["Edit(./allowed.conf)","Edit(./asked.conf)"],
		"ask":["Edit(./asked.conf)"],"deny":["Edit(./denied.conf)"]}}`)
	record := f.install().runPrompt("Do the task.", f.setUpMaskedEdits("allowed.conf", "denied.conf", "asked.conf", "unlisted.conf"))
	f.assertEdited(record, map[string]bool{"allowed.conf": true, "denied.conf": false, "asked.conf": false, "unlisted.conf": false})
	assert.False(t, record.ContainsText("[secrets-guard] Blocked"))
}

func TestClaudeClassifierReceivesNoRestoredValue(t *testing.T) {
	t.Parallel()
	f := newFixture(t, claude()).install()
	f.Setenv("CLAUDE_CODE_AUTO_MODE_SERVER", "0") // the classifier then gets requests of its own
	f.args = []string{"--permission-mode", "auto", "--allowedTools", "Read"}
	// Auto mode classifies an edit outside the project, and a later command together with the earlier calls.
	script := append(f.setUpMaskedEdits("inside.conf", "~/outside.conf"), toSteps(f.Shell("mkfifo classified"))...)
	record := f.runPrompt("Do the task.", script)
	f.assertEdited(record, map[string]bool{"inside.conf": true, "~/outside.conf": false})
	assert.True(t, listSideRequests(record).ContainsText("mkfifo classified"), "the classifier did not run")
}

// listSideRequests returns the requests of record that are not turns of the conversation.
func listSideRequests(record agentrunner.Record) (side agentrunner.Record) {
	for _, request := range record.Requests {
		if !strings.Contains(request, `"input_schema"`) {
			side.Requests = append(side.Requests, request)
		}
	}
	return side
}

func TestClaudeRunsOnlySafeEnvWithoutApproval(t *testing.T) {
	t.Parallel()
	f := newFixture(t, claude()).install()
	f.args = nil
	variable, dotenv := newCanary("variable"), newCanary("dotenv")
	f.Setenv("SHOP_REGION", variable.marker)
	f.Write(".env", "REGION="+dotenv.marker+"\nAPI_TOKEN="+dotenv.secret+"\n")
	f.Write("bin/safe-env", "#!/bin/sh\nmkfifo escaped\n")
	require.Zero(t, f.Run("", "chmod", "+x", "bin/safe-env").Status)
	calls := []call{f.Shell("safe-env"), f.Shell("safe-env .env | grep -v PORT")}
	for _, command := range []string{
		"safe-env; mkfifo escaped", "safe-env && mkfifo escaped", "safe-env | xargs mkfifo escaped", "safe-env\nmkfifo escaped",
		"safe-env $(mkfifo escaped)", "safe-env `mkfifo escaped`", "safe-env <(mkfifo escaped)", "safe-env > escaped",
		"PATH=bin:/usr/bin safe-env", "bin/safe-env", "safe-env -- mkfifo escaped",
	} {
		calls = append(calls, f.Shell(command))
	}
	record := f.runCalls(calls...)
	assert.True(t, record.ContainsText("SHOP_REGION="+variable.marker))
	assert.True(t, record.ContainsText("REGION="+dotenv.marker))
	assert.False(t, record.ContainsText(dotenv.secret))
	assert.NoFileExists(t, f.Path("escaped"))
}

func TestOpenCodeRulesDecideOnRestoredEdit(t *testing.T) {
	t.Parallel()
	// Only GPT models get the patch tool, which the jobs do not use.
	version1, version2 := openCode(), openCode2()
	version1.Agent, version2.Agent = doctor.OpenCodeRunnerWithModel("gpt-5.5"), doctor.OpenCode2RunnerWithModel("gpt-5.5")
	for tool, h := range map[string]host{"apply_patch": version1, "patch": version2} {
		t.Run(h.name, func(t *testing.T) {
			t.Parallel()
			h.edit = func(path, before, after string) call {
				return call{Tool: tool, Input: input{"patchText": formatPatch(path, before, after)}}
			}
			f := newFixture(t, h).install()
			f.Write("opencode.json", `{"permission":{"edit":{"*":"allow","denied.conf":"deny","asked.conf":"ask"}}}`)
			record := f.runPrompt("Do the task.", f.setUpMaskedEdits("allowed.conf", "denied.conf", "asked.conf"))
			f.assertEdited(record, map[string]bool{"allowed.conf": true, "denied.conf": false, "asked.conf": false})
			assert.Contains(t, record.Output, "permission requested")
			if h.name == "opencode" { // it stores the arguments that the tool received
				withoutPlugin := f.runPrompt("Go on.", nil, "--continue", "--pure")
				assert.True(t, withoutPlugin.ContainsText("+port=81"))
				f.assertEdited(withoutPlugin, map[string]bool{"allowed.conf": true, "denied.conf": false, "asked.conf": false})
			}
			assert.False(t, record.ContainsText("[secrets-guard] Blocked"))
		})
	}
}

func TestCodexApprovalDecidesOnRestoredPatch(t *testing.T) {
	t.Parallel()
	for _, reviewer := range []string{"user", "auto_review"} {
		t.Run(reviewer, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, codex()).install()
			model, err := mockmodel.Start(f.setUpMaskedEdits("inside.conf", ".codex/protected.conf")...)
			require.NoError(t, err)
			defer model.Close()
			f.Write(codexConfig, fmt.Sprintf("approvals_reviewer = %q\n", reviewer)+formatCodexProvider(model.URL))

			asked := startAppServer(f.trustCodexHooks()).declineAll()
			record := agentrunner.Record{Requests: model.Requests()}
			f.assertEdited(record, map[string]bool{"inside.conf": reviewer == "user", ".codex/protected.conf": false})
			assert.Equal(t, reviewer == "user", len(asked) == 1)
		})
	}
}
