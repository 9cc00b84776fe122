package tests

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/testenv"
	"secrets-guard/rules"
)

const (
	claudeSettings   = "~/.claude/settings.json"
	claudeSkill      = "~/.claude/skills/secrets-guard/SKILL.md"
	codexHooks       = "~/.codex/hooks.json"
	openCodeSettings = "~/.config/opencode/opencode.json"
	openCodePlugin   = "~/.config/opencode/plugins/secrets-guard.js"
	installedGuard   = "~/.local/bin/secrets-guard"
	threeAgents      = "--ide=claude,codex,opencode"
)

// preToolCommands lists the commands of a settings file's PreToolUse hooks.
func (f fixture) preToolCommands(path string) (commands []string) {
	f.t.Helper()
	var settings struct {
		Hooks struct {
			PreToolUse []struct{ Hooks []struct{ Command string } }
		}
	}
	require.NoError(f.t, json.Unmarshal([]byte(f.Read(path)), &settings))
	for _, group := range settings.Hooks.PreToolUse {
		for _, hook := range group.Hooks {
			commands = append(commands, hook.Command)
		}
	}
	return commands
}

func TestInstallConfiguresDetectedAgentsAndRunsSelfTest(t *testing.T) {
	f := newFixture(t)
	f.Write(claudeSettings, "{}")
	require.NoError(t, os.Chmod(f.Write("~/tools/codex", "#!/bin/sh\necho codex-cli 0.182.0\n"), 0o755))
	f.Setenv("PATH", f.Variables.Get("PATH")+":"+f.Path("~/tools"))

	output := f.runCtl("install")
	assert.Equal(t, []string{f.Path(installedGuard)}, f.preToolCommands(claudeSettings))
	assert.FileExists(t, f.Path(codexHooks))
	assert.NoDirExists(t, f.Path("~/.config/opencode"))
	assert.Equal(t, rules.AgentSkill, f.Read(claudeSkill))
	for _, expected := range []string{"[secrets-guard] Blocked:", "--password <REDACTED:", "Restart Claude Code", "trust", "PATH"} {
		assert.Contains(t, output, expected)
	}
}

func TestInstallWithoutAgentsCopiesCommands(t *testing.T) {
	f := newFixture(t)
	assert.Contains(t, f.runCtl("install"), "No agent found")
	for _, name := range []string{"secrets-guard", "secrets-redact", "safe-env", "secretsctl"} {
		assert.Zero(t, f.Run("", f.Path("~/.local/bin/"+name), "--version").Status)
	}
}

func TestInstallUsesDirectoryEnvVars(t *testing.T) {
	f := newFixture(t)
	f.Setenv("CLAUDE_CONFIG_DIR", f.Path("~/a"))
	f.Setenv("CODEX_HOME", f.Path("~/b"))
	f.Setenv("XDG_CONFIG_HOME", f.Path("~/c"))
	f.Setenv("XDG_STATE_HOME", f.Path("~/d"))
	f.runCtl("install", threeAgents)
	for _, path := range []string{"a/settings.json", "b/hooks.json", "c/opencode/plugins/secrets-guard.js", "d/secrets-guard/install.json"} {
		assert.FileExists(t, f.Path("~/"+path))
	}
	for _, path := range []string{".claude", ".codex", ".config", ".local/state"} {
		assert.NoDirExists(t, f.Path("~/"+path))
	}
}

func TestInstallQuotesBinDirInCommandLine(t *testing.T) {
	f := newFixture(t)
	f.runCtl("install", "--ide=codex", `--bin-dir=~/o'neil's "$bin" é`)
	event := `{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"env"}}`
	result := f.Run(event, "/bin/sh", "-c", f.preToolCommands(codexHooks)[0])
	assert.Contains(t, result.Stdout, "[secrets-guard] Blocked:")
}

func TestInstallIsIdempotent(t *testing.T) {
	f := newFixture(t)
	f.Write(claudeSettings, `{"model": "x"}`)
	f.runCtl("install", threeAgents)
	installed := f.snapshotHome()
	assert.NotRegexp(t, `(?m)^  (create|update|remove) `, f.runCtl("install"))
	assert.Equal(t, installed, f.snapshotHome())
}

func TestInstallDryRunMatchesActualRun(t *testing.T) {
	f := newFixture(t)
	f.Write(claudeSettings, `{"model": "x"}`)
	type report struct {
		OK, DryRun bool
		Steps      []struct {
			Name    string
			Changes []struct{ Action, Path string }
		}
	}
	for _, verb := range []string{"install", "uninstall"} {
		var dry, actual report
		before := f.snapshotHome()
		require.NoError(t, json.Unmarshal([]byte(f.runCtl(verb, threeAgents, "--json", "--dry-run")), &dry))
		require.Equal(t, before, f.snapshotHome())
		require.NoError(t, json.Unmarshal([]byte(f.runCtl(verb, threeAgents, "--json")), &actual))
		after := f.snapshotHome()

		assert.True(t, dry.OK && dry.DryRun && actual.OK && !actual.DryRun)
		assert.Equal(t, dry.Steps, actual.Steps)
		require.Len(t, dry.Steps, 4)
		for _, step := range dry.Steps {
			assert.NotEmpty(t, step.Changes)
			for _, change := range step.Changes {
				assert.NotEqual(t, before[change.Path], after[change.Path], change)
			}
		}
	}
}

func TestInstallToNewBinDirPreservesHookOrder(t *testing.T) {
	for _, manifest := range []string{"kept", "lost"} {
		t.Run(manifest, func(t *testing.T) {
			f := newFixture(t)
			f.runCtl("install", threeAgents, "--bin-dir", "~/old bin")
			f.Edit(codexHooks, "      }\n    ]", `      }, {"hooks": [{"command": "mine"}]}]`)
			if manifest == "lost" {
				require.NoError(t, os.RemoveAll(f.Path("~/.local/state")))
			}
			f.runCtl("install")
			commands := f.preToolCommands(codexHooks)
			assert.Contains(t, commands[0], f.Path(installedGuard))
			assert.Equal(t, []string{"mine"}, commands[1:])
			assert.NotContains(t, f.Read(claudeSettings)+f.Read(codexHooks)+f.Read(openCodePlugin), "old bin")
		})
	}
}

func TestInstallNoRule(t *testing.T) {
	f := newFixture(t)
	f.runCtl("install", "--ide=claude")
	f.runCtl("install", "--no-rule")
	assert.NoFileExists(t, f.Path(claudeSkill))
	assert.Len(t, f.preToolCommands(claudeSettings), 1)
}

func TestInstallProjectScope(t *testing.T) {
	f := newFixture(t)
	root := f.Project
	f.Project = filepath.Dir(f.Write("src/deep/main.go", ""))
	f.runCtl("install", "--scope=project", threeAgents)
	f.Project = root

	assert.Equal(t, []string{"secrets-guard"}, f.preToolCommands(".claude/settings.json"))
	assert.NotContains(t, f.Read(".codex/hooks.json")+f.Read(".opencode/plugins/secrets-guard.js"), f.Home)
	assert.FileExists(t, f.Path(".agents/skills/secrets-guard/SKILL.md"))
	assert.NoDirExists(t, f.Path("~/.claude"))
	assert.Contains(t, f.runCtl("uninstall"), "still installed")

	teammate := testenv.New(t)
	f.Setenv("HOME", teammate.Home)
	f.runCtl("uninstall", "--scope=project")
	for _, path := range []string{".claude/settings.json", ".codex/hooks.json", ".opencode/plugins/secrets-guard.js"} {
		assert.NoFileExists(t, f.Path(path))
	}
}

func TestInstallRejectsInvalidFlags(t *testing.T) {
	f := newFixture(t)
	f.Project = f.Home
	f.Write("file", "")
	before := f.snapshotHome()
	for flag, advice := range map[string]string{
		"--ide=emacs":     "choose from claude, codex",
		"--scope=project": "other than the home directory",
		"--scope=world":   "see secretsctl install --help",
		"--bin-dir=file":  "cannot edit",
	} {
		result := f.Run("", "secretsctl", "install", flag)
		assert.NotZero(t, result.Status)
		assert.Regexp(t, "^secretsctl: .*"+advice, result.Stderr)
	}
	assert.Equal(t, before, f.snapshotHome())
}

func TestInstallWritesShortCodexInstructions(t *testing.T) {
	f := newFixture(t)
	f.Write("~/.codex/AGENTS.md", "Be brief.\n")
	f.runCtl("install")
	assert.Regexp(t, "^Be brief.\n\n<!-- .* -->\nNever print .*`safe-env`.*\n<!-- .* -->\n$", f.Read("~/.codex/AGENTS.md"))

	f.Write("~/.codex/AGENTS.override.md", "Be thorough.\n")
	f.runCtl("install")
	assert.Equal(t, "Be brief.\n", f.Read("~/.codex/AGENTS.md"))
	assert.Contains(t, f.Read("~/.codex/AGENTS.override.md"), "safe-env")

	f.runCtl("install", "--scope=project")
	assert.NoFileExists(t, f.Path("AGENTS.md"))
	f.Write("AGENTS.md", "")
	f.runCtl("install", "--scope=project")
	assert.Contains(t, f.Read("AGENTS.md"), "safe-env")
}
