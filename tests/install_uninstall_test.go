package tests

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/install"
)

func TestUninstallRestoresHomeDirectory(t *testing.T) {
	f := newFixture(t)
	require.NoError(t, os.MkdirAll(f.Path("~/.claude/skills"), 0o700))
	before := f.snapshotHome()
	ideFlag := "--ide=" + strings.Join(install.HostNames(), ",")
	f.runCtl("install", ideFlag, "--bin-dir=~/first")
	f.runCtl("install", ideFlag)
	f.runCtl("install", ideFlag, "--scope=project")

	f.runCtl("uninstall", "--scope=project")
	f.runCtl("uninstall")
	assert.Equal(t, before, f.snapshotHome())
	f.runCtl("uninstall")
	assert.Equal(t, before, f.snapshotHome())
}

func TestUninstallKeepsLaterEdits(t *testing.T) {
	f := newFixture(t)
	f.Write(claudeSettings, "{\n  \"model\": \"a\"\n}\n")
	f.runCtl("install", threeAgents)
	f.Edit(claudeSettings, `"a"`, `"b"`)
	f.Edit(claudeSettings, `"timeout": `, `"timeout": 9`)
	f.Edit(codexHooks, `"hooks": [`, `"hooks": [{"command": "mine"},`)
	f.Edit(openCodeSettings, `"env >&2": "deny"`, `"env >&2": "ask"`)
	f.Edit(claudeSkill, "# Working", "# Our team's way of working")

	f.runCtl("uninstall")
	assert.Equal(t, "{\n  \"model\": \"b\"\n}\n", f.Read(claudeSettings))
	assert.JSONEq(t, `{"hooks":{"PreToolUse":[{"matcher":"*","hooks":[{"command":"mine"}]}]}}`, f.Read(codexHooks))
	assert.JSONEq(t, `{"$schema":"https://opencode.ai/config.json","permission":{"bash":{"env >&2":"ask"}}}`, f.Read(openCodeSettings))
	assert.Contains(t, f.Read(claudeSkill), "Our team's")
}

func TestUninstallKeepsCommandsInUse(t *testing.T) {
	f := newFixture(t)
	f.runCtl("install", threeAgents)
	assert.Contains(t, f.runCtl("uninstall", "--ide=claude", "--ide=codex"), "opencode is still installed")
	assert.FileExists(t, f.Path(installedGuard))

	f.runCtl("uninstall", "--keep-bin")
	assert.NoFileExists(t, f.Path(openCodePlugin))
	assert.FileExists(t, f.Path(installedGuard))

	assert.Zero(t, f.Run("", f.Path("~/.local/bin/secretsctl"), "uninstall").Status)
	assert.NoDirExists(t, f.Path("~/.local"))
}

func TestUninstallKeepsCommandsIfSettingsUnreadable(t *testing.T) {
	f := newFixture(t)
	f.runCtl("install", "--ide=claude")
	broken := f.Read(claudeSettings) + "}"
	f.Write(claudeSettings, broken)

	assert.Equal(t, 1, f.Run("", "secretsctl", "uninstall").Status)
	assert.Equal(t, broken, f.Read(claudeSettings))
	assert.FileExists(t, f.Path(installedGuard))
}

func TestUninstallDropsRecordOfDeletedProject(t *testing.T) {
	f := newFixture(t)
	f.runCtl("install", "--ide=claude", "--scope=project")
	require.NoError(t, os.RemoveAll(f.Path(".claude")))
	f.runCtl("uninstall")
	assert.NoDirExists(t, f.Path("~/.local"))
}

func TestUninstallKeepsUnmanagedProgram(t *testing.T) {
	f := newFixture(t)
	f.Write("~/.local/bin/safe-env", "#!/bin/sh\n")
	before := f.snapshotHome()
	f.runCtl("uninstall")
	assert.Equal(t, before, f.snapshotHome())
}
