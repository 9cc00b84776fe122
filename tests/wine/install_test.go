//go:build wine && linux

package wine

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

func (u user) commandFiles() (names []string) {
	files, _ := os.ReadDir(u.Path("~/.local/bin"))
	for _, file := range files {
		names = append(names, file.Name())
	}
	return names
}

func TestInstallAndUninstallEveryAgent(t *testing.T) {
	u := newUser(t)
	const theirs = "{\r\n  \"theme\": \"dark\"\r\n}\r\n"
	u.Write("~/.gemini/settings.json", theirs)
	u.Setenv("WINEPATH", strings.ToUpper(u.profile+`\.local\bin\`))
	ctl := getReleaseDirectory("1.0.0") + `\secretsctl.exe`
	const every = "--ide=claude,codex,opencode,gemini,copilot,cursor"

	assert.NotContains(t, u.mustRun("", ctl, "install", every), "to your PATH")
	assert.Equal(t, `& 'C:/users/Zoë O''Neil `+t.Name()+`/.local/bin/secrets-guard.exe' --host codex`,
		gjson.Get(u.Read("~/.codex/hooks.json"), "hooks.PreToolUse.0.hooks.0.command").Str)
	assert.Equal(t, "[]", gjson.Get(u.mustRun("", ctl, "install", every, "--json"), "steps.#.changes|@flatten").Raw)

	u.mustRun("", ctl, "uninstall")
	assert.Equal(t, theirs, u.Read("~/.gemini/settings.json"))
	for _, dir := range []string{".claude", ".codex", ".config", ".copilot", ".cursor", ".local"} {
		assert.NoDirExists(t, u.Path("~/"+dir))
	}
}

func TestUpgradeReplacesCommandsThatAreRunning(t *testing.T) {
	u := newUser(t)
	whole := u.commandFiles()
	var stops []func()
	for _, version := range []string{"2.0.0", "1.0.0", "2.0.0"} {
		stops = append(stops, u.startFilter())
		u.mustRun("", getReleaseDirectory(version)+`\secretsctl.exe`, "install")
		assert.Equal(t, "secrets-redact "+version+"\n", u.mustRun("", u.getInstalledPath("secrets-redact"), "--version"))
	}
	require.Len(t, u.commandFiles(), len(whole)+len(stops), "each running copy is set aside")

	for _, stop := range stops {
		stop()
	}
	u.runCtl("install")
	assert.Equal(t, whole, u.commandFiles())
}

func TestSecretsctlUninstallsItself(t *testing.T) {
	u := newUser(t)
	output := u.runCtl("uninstall")

	assert.NoFileExists(t, u.Path("~/.claude/settings.json"))
	left := u.commandFiles()
	require.Len(t, left, 1)
	assert.Contains(t, output, `Delete ~\.local\bin\`+left[0])
}
