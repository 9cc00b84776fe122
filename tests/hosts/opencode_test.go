//go:build hosts && linux

package hosts

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/doctor"
)

func TestOpenCodeFallbackRulesWithoutPlugins(t *testing.T) {
	t.Parallel()
	f := newFixture(t, openCode()).install()
	c := newCanary("backstop")
	f.Setenv("SHOP_API_TOKEN", c.secret)
	f.Write(".env", "DB_PASSWORD="+c.secret+"\n")
	f.Write(".env.example", "REGION="+c.marker+"\n")
	record := f.runPrompt("Do the task.", toSteps(
		f.Shell("env >&2"), f.Shell("printenv >&2"), f.Shell("cat .env >&2"),
		f.Shell("cat .env.example"), f.Shell("env | wc -l > counted"),
	), "--pure")
	assert.False(t, record.ContainsText(c.secret))
	assert.True(t, record.ContainsText(c.marker))
	assert.FileExists(t, f.Path("counted"))
}

const openCodePlugin = "~/.config/opencode/plugins/secrets-guard.js"

// compareWithControl runs test twice with h: without the product, where secrets must leak, and with it.
func compareWithControl(t *testing.T, h host, test func(t *testing.T, f *fixture, isInstalled bool)) {
	t.Run(h.name+"/control", func(t *testing.T) {
		t.Parallel()
		test(t, newFixture(t, h), false)
	})
	t.Run(h.name+"/installed", func(t *testing.T) {
		t.Parallel()
		test(t, newFixture(t, h).install(), true)
	})
}

func TestOpenCodeMasksInstructionFiles(t *testing.T) {
	t.Parallel()
	for _, h := range []host{openCode(), openCode2()} {
		compareWithControl(t, h, func(t *testing.T, f *fixture, isInstalled bool) {
			c := newCanary("instructions")
			f.Write("AGENTS.md", c.labelled())
			record := f.runCalls()
			assert.True(t, record.ContainsText(c.marker))
			assert.Equal(t, !isInstalled, record.ContainsText(c.secret))
		})
	}
}

func TestOpenCode1MasksSubtaskCommand(t *testing.T) {
	t.Parallel()
	compareWithControl(t, openCode(), func(t *testing.T, f *fixture, isInstalled bool) {
		c := newCanary("subtask")
		f.Write("app.txt", c.labelled())
		f.Write("~/.config/opencode/commands/inspect.md", "---\nsubtask: true\n---\nInspect !`cat app.txt`\n")
		record := f.runPrompt("now", nil, "--command", "inspect")
		assert.True(t, record.ContainsText(c.marker), record.Output)
		assert.Equal(t, !isInstalled, record.ContainsText(c.secret))
	})
}

func TestOpenCode2ChecksSubagentAndNestedCalls(t *testing.T) {
	t.Parallel()
	compareWithControl(t, openCode2(), func(t *testing.T, f *fixture, isInstalled bool) {
		dotenv, printed, nested := newCanary("dotenv"), newCanary("printed"), newCanary("nested")
		f.Write(".env", dotenv.labelled())
		// The script removes the label, so only a mask on the nested result protects the value.
		script := f.mcp(input{"file": f.Write("nested.txt", nested.labelled()), "fail": false})
		script.Input["code"] = "const run = async () => { " + script.Input["code"].(string) + ` }; return (await run()).replace("token=", "")`
		record := f.runCalls(
			f.Shell("sleep 3"), // the first request precedes the start of the MCP server
			script, f.mcp(input{"file": f.Path(".env"), "fail": false}),
			call{Tool: "subagent", Input: input{"agent": "general", "description": "Inspect", "prompt": "Inspect the files."}},
			f.Shell("cat .env"), f.Shell("cat "+f.Write("app.txt", printed.labelled())),
		)
		assert.True(t, record.ContainsText("You are a subagent"))
		assert.True(t, record.ContainsText(printed.marker))
		assert.True(t, record.ContainsText(nested.marker))
		assert.Equal(t, !isInstalled, record.ContainsText(dotenv.marker), "both reads of .env are denied")
		for _, c := range []canary{dotenv, printed, nested} {
			assert.Equal(t, !isInstalled, record.ContainsText(c.secret), c.marker)
		}
	})
}

func TestOpenCode2DeniesMaskInEditAndPatch(t *testing.T) {
	t.Parallel()
	for name, replaceLine := range map[string]func(before, after string) call{
		"edit": func(before, after string) call {
			return call{Tool: "edit", Input: input{"path": "app.conf", "oldString": before, "newString": after}}
		},
		"patch": func(before, after string) call {
			text := "*** Begin Patch\n*** Update File: app.conf\n@@\n-" + before + "\n+" + after + "\n*** End Patch\n"
			return call{Tool: "patch", Input: input{"patchText": text}}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, openCode2()).install()
			if name == "patch" { // only GPT models get this tool
				f.Agent = doctor.OpenCode2RunnerWithModel("gpt-5.5")
			}
			f.Write("app.conf", "note=first\nregion=eu\n")
			record := f.runCalls(replaceLine("note=first", "note=second"), replaceLine("region=eu", "token=<REDACTED:36>"))
			assert.Equal(t, "note=second\nregion=eu\n", f.Read("app.conf"), record.Output)
			assert.True(t, record.ContainsText("[secrets-guard] Blocked:"))
		})
	}
}

func TestOpenCode2FallbackRulesWithoutPlugin(t *testing.T) {
	t.Parallel()
	f := newFixture(t, openCode2()).install()
	require.NoError(t, os.Remove(f.Path(openCodePlugin)))
	c := newCanary("backstop")
	f.Setenv("SHOP_API_TOKEN", c.secret)
	record := f.runCalls(f.Shell("env >&2"), f.Shell("echo "+c.marker+" > ran"))
	assert.False(t, record.ContainsText(c.secret))
	assert.FileExists(t, f.Path("ran"))
}

func TestOpenCode2ReportsBrokenGuardAndContinues(t *testing.T) {
	t.Parallel()
	f := newFixture(t, openCode2()).install()
	f.breakCommand("secrets-guard")
	c := newCanary("broken guard")
	record := f.runPrompt("Use token="+c.secret, toSteps(f.Shell("touch ran")))
	assert.FileExists(t, f.Path("ran"))
	assert.True(t, record.ContainsText("[secrets-guard] Not checked"))
	assert.False(t, record.ContainsText(c.secret), "the redactor masks a prompt that the guard has not checked")
}

func TestDoctorAgreesWithOpenCode2PluginList(t *testing.T) {
	t.Parallel()
	for entries, isProtected := range map[string]bool{`"-secrets-guard"`: false, `"-secrets-guard", "secrets-guard"`: true} {
		t.Run(entries, func(t *testing.T) {
			t.Parallel()
			f := newDoctorFixture(t, openCode2()).install()
			f.Write("opencode.json", `{"plugins": [`+entries+`]}`)
			c := newCanary("plugin list")
			assert.Equal(t, !isProtected, f.runCalls(f.Shell("cat "+f.Write("app.txt", c.labelled()))).ContainsText(c.secret))
			assert.Equal(t, isProtected, f.runDoctor().Status == 0)
		})
	}
}

func TestLiveCheckVerifiesOneUntestedVersion(t *testing.T) {
	t.Parallel()
	f := newFixture(t, openCode2()).install()
	wrapper := filepath.Join(f.Path(binDir), "opencode")
	reportVersion := func(version string) {
		f.Write(wrapper, "#!/bin/sh\n[ \"$1\" = --version ] && exec echo "+version+"\nexec '"+f.programPath()+"' \"$@\"\n")
		require.NoError(t, os.Chmod(wrapper, 0o700))
	}
	readStatus := func() string { return f.Run("", "secretsctl", "status").Stdout }

	reportVersion("3.0.0")
	assert.Regexp(t, `OpenCode +unverified`, readStatus())
	result := f.runDoctor("--live")
	require.Zero(t, result.Status, result.Stdout)
	assert.Regexp(t, `OpenCode +on`, readStatus())
	assert.Zero(t, f.runDoctor().Status)
	f.install()

	reportVersion("3.0.1")
	assert.Regexp(t, `OpenCode +unverified`, readStatus())

	reportVersion("3.0.0")
	f.Write(openCodePlugin, "")
	assert.Contains(t, f.runDoctor("--live").Stdout, "the synthetic secret in `cat .env` reached the model")
	assert.Contains(t, readStatus(), "has not passed the live check")
}
