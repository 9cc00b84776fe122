//go:build unix

package tests

import (
	"encoding/json"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"mvdan.cc/sh/v3/shell"

	"secrets-guard/internal/approval"
	"secrets-guard/internal/fakesecret"
)

// sendSessionEvent runs the guard on an event of Claude Code, and returns its stdout.
func (f fixture) sendSessionEvent(sessionID string, event map[string]any) string {
	event["session_id"] = sessionID
	payload, err := json.Marshal(event)
	require.NoError(f.t, err)
	return f.Run(string(payload), "secrets-guard", "--host", "claude").Stdout
}

func (f fixture) isDeniedInSession(sessionID, command string) bool {
	event := map[string]any{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": map[string]string{"command": command}}
	return strings.Contains(f.sendSessionEvent(sessionID, event), `"deny"`)
}

func (f fixture) submitPrompt(sessionID, text string) string {
	return f.sendSessionEvent(sessionID, map[string]any{"hook_event_name": "UserPromptSubmit", "prompt": text})
}

func TestAllowOnceApprovesOneRunOfLastDeniedCall(t *testing.T) {
	f := newFixture(t)
	assert.Contains(t, f.submitPrompt("a", approval.Keyword), "no recent denial")
	require.True(t, f.isDeniedInSession("a", "env"))
	require.True(t, f.isDeniedInSession("a", "cat .env"))

	for range 2 {
		assert.Empty(t, f.submitPrompt("a", "Go ahead. "+approval.Keyword))
	}

	assert.True(t, f.isDeniedInSession("b", "cat .env"), "another session")
	assert.True(t, f.isDeniedInSession("a", "env"), "an earlier denial")
	assert.True(t, f.isDeniedInSession("a", "cat .env | base64"), "a longer command")
	var allowedCount atomic.Int32
	var calls sync.WaitGroup
	for range 10 {
		calls.Go(func() {
			if !f.isDeniedInSession("a", "cat .env") {
				allowedCount.Add(1)
			}
		})
	}
	calls.Wait()
	assert.EqualValues(t, 1, allowedCount.Load())
}

func TestAllowOnceCountsOnlyInUserPrompt(t *testing.T) {
	f := newFixture(t)
	require.True(t, f.isDeniedInSession("a", "env"))
	f.isDeniedInSession("a", "echo "+approval.Keyword)
	f.submitPrompt("a", "<task-notification>"+approval.Keyword+"</task-notification>")
	assert.Contains(t, f.submitPrompt("a", approval.Keyword+" "+fakesecret.Expand("ghp_{{alnum:36}}", "once")), `"block"`)
	assert.True(t, f.isDeniedInSession("a", "env"))
}

func TestApprovalDoesNotCoverProtectionOrMasks(t *testing.T) {
	for _, command := range []string{"secretsctl uninstall", "gh secret set A --body '<REDACTED:32>'", "env; secretsctl uninstall"} {
		t.Run(command, func(t *testing.T) {
			f := newFixture(t)
			for range 2 {
				assert.True(t, f.isDeniedInSession("a", command))
				f.submitPrompt("a", approval.Keyword)
			}
			assert.Contains(t, f.startAtTerminal("allow", "--last").waitForExit(1), "cannot be allowed")
		})
	}
}

func TestAllowLastApprovesCallForDuration(t *testing.T) {
	f := newFixture(t)
	token := fakesecret.Expand("ghp_{{alnum:36}}", "last")
	command := "GH_TOKEN=" + token + " env"
	assert.Contains(t, f.startAtTerminal("allow", "--last").waitForExit(1), "no recent denial")
	require.True(t, f.isDeniedInSession("older", "cat .env"))
	require.True(t, f.isDeniedInSession("a", command))

	assert.Contains(t, f.Run("y\n", "secretsctl", "allow", "--last").Stderr, "at a terminal")
	f.startAtTerminal("allow", "--last").answer(allowQuestion, "n").waitForExit(1)
	f.acceptException("--last", "--for", "1ns")
	assert.True(t, f.isDeniedInSession("a", command))

	screen := f.acceptException("--last")
	assert.Contains(t, screen, "GH_TOKEN=<REDACTED:40> env")
	assert.NotContains(t, screen, token)
	for range 2 {
		assert.False(t, f.isDeniedInSession("a", command))
	}
	assert.True(t, f.isDeniedInSession("older", "cat .env"))
}

func TestLoggedAllowCommandLiftsDenial(t *testing.T) {
	for command, expected := range map[string]struct{ detail, reason string }{
		"cat 'my app/.env' | sort": {"cat my app/.env in ", "a dotenv file"},
		"env | grep -i api":        {"env in ", "the whole environment"},
		`echo "$API_TOKEN"`:        {"echo in ", "the value of API_TOKEN"},
		"env | head -n 20":         {"env in ", "the whole environment"},
	} {
		t.Run(command, func(t *testing.T) {
			f := newFixture(t)
			require.True(t, f.isDeniedInSession("a", command))

			log := f.runCtl("log")
			assert.Contains(t, log, expected.detail+f.Project+"\n")
			assert.Regexp(t, "Why: +this would print .*"+expected.reason, log)
			_, arguments, found := strings.Cut(log, "secretsctl allow ")
			require.True(t, found, log)
			words, err := shell.Fields(arguments, nil)
			require.NoError(t, err)
			f.acceptException(words...)

			assert.False(t, f.isDeniedInSession("a", command))
		})
	}
}

func TestLogOmitsCommandThatMayContainSecret(t *testing.T) {
	f := newFixture(t)
	for _, secret := range []string{
		fakesecret.Text(fakesecret.Alnum, 32, "log"), fakesecret.Text(fakesecret.Alnum[:52], 32, "letters"), "Winter2026", "--password=correcthorsebattery",
	} {
		require.True(t, f.isDeniedInSession("a", "deploy "+secret+"; env"))
		assert.NotContains(t, f.Read(logDirectory+"/1.jsonl"), secret)
	}
}

func TestUserNoticeOmitsModelInstruction(t *testing.T) {
	f := newFixture(t)
	var reply struct {
		SystemMessage      string
		HookSpecificOutput struct{ AdditionalContext string }
	}
	event := `{"hook_event_name":"PostToolUse","tool_response":{"stdout":"token=` + fakesecret.Text(fakesecret.Alnum, 24, "notice") + `"}}`
	require.NoError(t, json.Unmarshal([]byte(f.Run(event, "secrets-redact").Stdout), &reply))
	assert.Equal(t, "[secrets-guard] Masked 1 secret in this output.", reply.SystemMessage)
	assert.Contains(t, reply.HookSpecificOutput.AdditionalContext, reply.SystemMessage+" ")
}
