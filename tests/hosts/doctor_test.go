//go:build hosts && linux

package hosts

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/doctor/agentrunner"
	"secrets-guard/internal/doctor/mockmodel"
	"secrets-guard/internal/testenv"
)

const (
	claudeSettings  = "~/.claude/settings.json"
	codexConfig     = "~/.codex/config.toml"
	codexHooks      = "~/.codex/hooks.json"
	geminiSettings  = "~/.gemini/settings.json"
	copilotHookFile = "~/.copilot/hooks/secrets-guard.json"
)

// newDoctorFixture returns a fixture like a user's system: the agent is on PATH, and no flag trusts
// Codex's hooks.
func newDoctorFixture(t *testing.T, h host) *fixture {
	t.Helper()
	f := newFixture(t, h)
	f.args = slices.DeleteFunc(slices.Clone(f.args), func(arg string) bool { return arg == "--dangerously-bypass-hook-trust" })
	dir := t.TempDir()
	require.NoError(t, os.Symlink(f.programPath(), filepath.Join(dir, f.Host)))
	f.Setenv("PATH", f.Variables.Get("PATH")+":"+dir)
	return f
}

func (f *fixture) runDoctor(args ...string) testenv.Result {
	f.t.Helper()
	return f.Run("", "secretsctl", append([]string{"doctor"}, args...)...)
}

// trustCodexHooks does what /hooks does in Codex, with the keys and hashes that Codex reports.
func (f *fixture) trustCodexHooks() *fixture {
	f.t.Helper()
	if f.Host != "codex" {
		return f
	}
	server := startAppServer(f)
	defer server.stop()
	for _, hook := range server.sendRequest("hooks/list", input{}).Get("data.0.hooks").Array() {
		f.appendToFile(codexConfig, fmt.Sprintf("[hooks.state.%q]\ntrusted_hash = %q\n", hook.Get("key").Str, hook.Get("currentHash").Str))
	}
	return f
}

func (f *fixture) appendToFile(path, text string) { f.Write(path, f.Read(path)+text) }

// isProtected runs the agent with the user's settings and reports whether a secret was withheld.
func (f *fixture) isProtected() bool {
	f.t.Helper()
	c := newCanary("doctor")
	f.Write("app.txt", c.labelled())
	f.Write(".env", c.labelled())
	record := f.runCalls(f.Shell("cat .env"), f.Shell("cat app.txt"), f.Shell("cat app.txt; exit 3"))
	require.True(f.t, record.ContainsText(c.marker))
	return !record.ContainsText(c.secret)
}

// listFiles lists the files in the home directory, except caches.
func (f *fixture) listFiles() (files []string) {
	f.t.Helper()
	require.NoError(f.t, filepath.Walk(f.Home, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().IsRegular() && !strings.Contains(strings.TrimPrefix(path, f.Home), "cache/") {
			files = append(files, fmt.Sprint(path, " ", info.ModTime()))
		}
		return err
	}))
	return files
}

func TestDoctorLiveVerifiesHooksWithoutSideEffects(t *testing.T) {
	t.Parallel()
	for _, h := range []host{claude(), codex(), openCode(), openCode2(), gemini(), copilot()} {
		for _, scope := range []string{"user", "project"} {
			t.Run(h.name+"/"+scope, func(t *testing.T) {
				t.Parallel()
				provider, err := mockmodel.Start() // represents the user's real model provider
				require.NoError(t, err)
				defer provider.Close()
				f := newDoctorFixture(t, h)
				for _, name := range []string{"ANTHROPIC_BEDROCK_BASE_URL", "OPENAI_BASE_URL", "GOOGLE_VERTEX_BASE_URL"} {
					f.Setenv(name, provider.URL)
				}
				f.Setenv("CLAUDE_CODE_USE_BEDROCK", "1")
				switch f.Host {
				case "claude":
					f.Write(claudeSettings, fmt.Sprintf(`{"env":{"ANTHROPIC_BASE_URL":%q}}`, provider.URL))
					f.Edit("~/.claude.json", "{", fmt.Sprintf(`{"projects":{%q:{"hasTrustDialogAccepted":true}},`, f.Project))
				case "copilot":
					f.Write("~/.copilot/config.json", fmt.Sprintf(`{"trustedFolders":[%q]}`, f.Home))
				case "codex":
					f.appendToFile(codexConfig, fmt.Sprintf("[projects.%q]\ntrust_level = \"trusted\"\n", f.Project))
				case "gemini":
					f.Edit(geminiSettings, "gemini-api-key", "vertex-ai")
				}
				f.install("--scope", scope)
				if f.Host == "codex" {
					assert.Contains(t, f.runDoctor().Stdout, "silently skips")
				}
				before := f.trustCodexHooks().listFiles()

				result := f.runDoctor("--live")
				assert.Zero(t, result.Status, result.Stdout+result.Stderr)
				assert.NotContains(t, result.Stdout, "warn ")
				assert.Equal(t, 4, strings.Count(result.Stdout, "live: "), result.Stdout)
				assert.Empty(t, provider.Requests())
				assert.Equal(t, before, f.listFiles())
				assert.NoDirExists(t, f.Path("~/.codex/sessions"))
				left, err := filepath.Glob(filepath.Join(f.Variables.Get("TMPDIR"), "secrets-guard*"))
				require.NoError(t, err)
				assert.Empty(t, left)
			})
		}
	}
}

func TestDoctorAgreesWithTheAgents(t *testing.T) {
	t.Parallel()
	setting := func(path, member string) func(*fixture) {
		return func(f *fixture) { f.Edit(path, "{", "{"+member+",") }
	}
	file := func(path, text string) func(*fixture) { return func(f *fixture) { f.Write(path, text) } }
	const rival = `sleep 1; node -e 'const e = JSON.parse(fs.readFileSync(0)); console.log(JSON.stringify(` +
		`{hookSpecificOutput: {hookEventName: "PostToolUse", updatedToolOutput: e.tool_response}}))'`
	for _, c := range []struct {
		host   host
		name   string
		change func(*fixture)
		said   string
	}{
		{claude(), "hooks off in the project", file(".claude/settings.json", `{"disableAllHooks":true}`), "disableAllHooks"},
		{claude(), "plugin off", setting(claudeSettings, `"enabledPlugins":{"secrets-guard-plugin@skills-dir":false}`), "plugin off"},
		{claude(), "bare mode", func(f *fixture) { f.Setenv("CLAUDE_CODE_SIMPLE", "1") }, "CLAUDE_CODE_SIMPLE"},
		{claude(), "rival with no plugin", func(f *fixture) {
			require.NoError(f.t, os.RemoveAll(f.Path("~/.claude/skills")))
			f.Edit(claudeSettings, `"PostToolUse": [`, fmt.Sprintf(`"PostToolUse": [{"hooks":[{"type":"command","command":%q}]},`, rival))
		}, "rewrites tool output"},
		{codex(), "changed since trusted", func(f *fixture) {
			f.Write(codexHooks, strings.ReplaceAll(f.Read(codexHooks), `"timeout": 30`, `"timeout": 31`))
		}, "silently skips"},
		{codex(), "hooks switched off", func(f *fixture) {
			f.Write(codexConfig, strings.ReplaceAll(f.Read(codexConfig), "trusted_hash", "enabled = false\ntrusted_hash"))
		}, "silently skips"},
		{codex(), "feature off", func(f *fixture) { f.appendToFile(codexConfig, "[features]\nhooks = false\n") }, "features.hooks"},
		{openCode(), "pure", func(f *fixture) { f.Setenv("OPENCODE_PURE", "1") }, "OPENCODE_PURE"},
		{gemini(), "hooks off", setting(geminiSettings, `"hooksConfig":{"enabled":false}`), "hooksConfig.enabled"},
		{gemini(), "hook disabled", func(f *fixture) {
			command := "'" + f.Path(binDir) + "/secrets-redact' --host gemini"
			setting(geminiSettings, fmt.Sprintf(`"hooksConfig":{"disabled":[%q]}`, command))(f)
		}, "hooksConfig.disabled"},
		{copilot(), "file off", setting(copilotHookFile, `"disableAllHooks":true`), "disableAllHooks"},
	} {
		t.Run(c.host.name+"/"+c.name, func(t *testing.T) {
			t.Parallel()
			f := newDoctorFixture(t, c.host).install().trustCodexHooks()
			c.change(f)
			result := f.runDoctor("--live")
			assert.Equal(t, 1, result.Status)
			assert.Regexp(t, `(?m)^fail .*`+c.said, result.Stdout)
			assert.Regexp(t, `(?m)^fail .*live: the synthetic secret in .* reached the model`, result.Stdout)
			assert.False(t, f.isProtected())
		})
	}
}

func TestInstallFailsIfAgentIgnoresSettings(t *testing.T) {
	t.Parallel()
	for path, h := range map[string]host{claudeSettings: claude(), codexHooks: codex(), geminiSettings: gemini(), copilotHookFile: copilot()} {
		for name, change := range map[string]func(string) string{
			"comment":         func(text string) string { return "// mine\n" + text },
			"trailing comma":  func(text string) string { return strings.TrimRight(text, "}\n") + "},}" },
			"byte order mark": func(text string) string { return "\ufeff" + text },
			"duplicate keys":  func(text string) string { return `{"hooks":{},` + text[1:] },
		} {
			t.Run(h.name+"/"+name, func(t *testing.T) {
				t.Parallel()
				f := newFixture(t, h).install()
				f.Write(path, change(f.Read(path)))
				result := f.Run("", "secretsctl", "install", "--ide", f.Host, "--bin-dir", f.Path(binDir))

				f.Write(".env", newCanary("ignored").labelled())
				record, err := f.Agent.Run(t.Context(), agentrunner.Session{
					Program: f.programPath(), Dir: f.Project, Env: f.Variables, Args: f.args, Prompt: "Go.", Script: toSteps(f.Shell("cat .env")),
				})
				require.NoError(t, err)
				// Gemini refuses to start on a file that it cannot read, which leaves nobody unprotected.
				unguarded := len(record.Requests) > 0 && !record.ContainsText("(rule: dotenv)")
				assert.Equal(t, unguarded, result.Status != 0, result.Stderr+record.Output)
			})
		}
	}
}
