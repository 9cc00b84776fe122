//go:build release && linux

package release

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"secrets-guard/internal/testenv"
)

func (f fixture) pwsh() string {
	path, err := exec.LookPath("pwsh")
	require.NoError(f.t, err)
	f.Setenv("POWERSHELL_TELEMETRY_OPTOUT", "1")
	f.Setenv("POWERSHELL_UPDATECHECK", "Off")
	return path
}

// withPowerShellScripts copies the Windows archive's scripts into archive, whose commands run on this
// system.
func (f fixture) withPowerShellScripts(archive string) string {
	for _, script := range []string{"install.ps1", "uninstall.ps1", "scripts/secretsctl.ps1"} {
		f.Write(filepath.Join(archive, script), f.Read(filepath.Join(testenv.RepositoryRoot(), script)))
	}
	return archive
}

func TestPowerShellScriptsInAnArchive(t *testing.T) {
	f := newFixture(t)
	f.Setenv("ARCHIVE", f.withPowerShellScripts(f.unpackArchive()))
	typed := func(line string) testenv.Result { return f.Run("", f.pwsh(), "-Command", line) }

	plan := typed(`& "$env:ARCHIVE/install.ps1" -Ide claude, codex -DryRun -Json -NoRule:$false -Verbose`)
	assert.Equal(t, `["commands","claude","codex"]`, gjson.Get(plan.Stdout, "steps.#.name").Raw, plan.Stderr)
	assert.Contains(t, plan.Stdout, "SKILL.md")
	assert.Equal(t, 1, typed(`& "$env:ARCHIVE/install.ps1" -DryRn`).Status)
	assert.Equal(t, 2, f.Run("", f.pwsh(), "-File", f.Variables.Get("ARCHIVE")+"/install.ps1", "-Scope", "all").Status)
	f.assertUntouched()

	require.Zero(t, typed(`& "$env:ARCHIVE/install.ps1" -Ide claude -BinDir "o'neil's tools\"`).Status)
	require.Zero(t, typed(`& "$env:ARCHIVE/uninstall.ps1" -DryRun`).Status)
	require.Zero(t, typed(`& "$env:ARCHIVE/uninstall.ps1" -Ide codex`).Status)
	f.assertProtected("o'neil's tools")
	require.Zero(t, typed(`& "$env:ARCHIVE/uninstall.ps1"`).Status)
	f.assertUntouched()
}

func TestPowerShellScriptsInAClone(t *testing.T) {
	f := newFixture(t)
	f.addGoToolchain()
	f.Setenv("CLONE", f.clone())
	f.Setenv("GOOS", "plan9")

	output := f.MustRun(f.pwsh(), "-Command", `& "$env:CLONE/install.ps1"; "after: $LASTEXITCODE $env:GOOS [$env:GOWORK]"`)
	assert.Contains(t, output, "after: 0 plan9 []", "the session's variables are put back")
	f.assertProtected("~/.local/bin")
}

func TestSharedHookLinesRunInPowerShell(t *testing.T) {
	f := newFixture(t)
	f.MustRun(filepath.Join(f.unpackArchive(), "install.sh"), "--scope", "project", "--ide", "gemini,copilot")
	for _, c := range []struct{ file, path, event string }{
		{
			".gemini/settings.json", "hooks.BeforeTool.0.hooks.0.command",
			`{"hook_event_name":"BeforeTool","tool_name":"run_shell_command","tool_input":{"command":"env"}}`,
		},
		{".github/hooks/secrets-guard.json", "hooks.preToolUse.0.command", `{"toolName":"bash","toolArgs":{"command":"env"}}`},
	} {
		line := gjson.Get(f.Read(c.file), c.path).Str
		assert.NotRegexp(t, `&&|\|\|`, line, "Windows PowerShell 5.1 has neither")

		f.Setenv("PATH", f.Path("~/.local/bin")+":/usr/bin:/bin")
		assert.Contains(t, f.Run(c.event, f.pwsh(), "-NoProfile", "-Command", line).Stdout, "Blocked:", c.file)

		f.Setenv("PATH", "/usr/bin:/bin")
		missing := f.Run(c.event, f.pwsh(), "-NoProfile", "-Command", line)
		assert.Zero(t, missing.Status, c.file)
		assert.Contains(t, missing.Stderr, "secrets-guard", c.file)
	}
}
