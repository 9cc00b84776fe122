//go:build wine && linux

package wine

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"secrets-guard/internal/testenv"
)

// A user has a profile whose name needs quoting, and works in a project in it.
type user struct {
	*testenv.Env
	t       *testing.T
	profile string // a Windows path
}

func toUnixPath(path string) string {
	return filepath.Join(prefix, "drive_c", strings.ReplaceAll(strings.TrimPrefix(path, "C:"), `\`, "/"))
}

// newUser installs version 1.0.0 for Claude Code. Tests that call it run sequentially, because Wine
// reads USERPROFILE from its registry.
func newUser(t *testing.T) user {
	u := user{Env: testenv.New(t), t: t, profile: `C:\users\Zoë O'Neil ` + t.Name()}
	u.Home, u.Project, u.Variables = toUnixPath(u.profile), toUnixPath(u.profile+`\my shop`), wineEnv()
	require.NoError(t, os.MkdirAll(u.Path(".git"), 0o755))
	t.Cleanup(func() { _ = os.RemoveAll(u.Home) })
	u.mustRun("", "reg", "add", `HKCU\Volatile Environment`, "/v", "USERPROFILE", "/d", u.profile, "/f")
	u.mustRun("", getReleaseDirectory("1.0.0")+`\secretsctl.exe`, "install", "--ide", "claude")
	return u
}

func (u user) getInstalledPath(name string) string { return u.profile + `\.local\bin\` + name + ".exe" }

func (u user) run(stdin, program string, args ...string) testenv.Result {
	u.t.Helper()
	return u.Run(stdin, "wine", append([]string{program}, args...)...)
}

func (u user) mustRun(stdin, program string, args ...string) string {
	u.t.Helper()
	result := u.run(stdin, program, args...)
	require.Zero(u.t, result.Status, "%s%s", result.Stdout, result.Stderr)
	return result.Stdout
}

func (u user) runCtl(args ...string) string {
	u.t.Helper()
	return u.mustRun("", u.getInstalledPath("secretsctl"), args...)
}

// runHook runs the handler that the settings register for event, as Claude Code does.
func (u user) runHook(event string, payload map[string]any) string {
	u.t.Helper()
	var settings struct {
		Hooks map[string][]struct{ Hooks []handler }
	}
	require.NoError(u.t, json.Unmarshal([]byte(u.Read("~/.claude/settings.json")), &settings))
	payload["hook_event_name"], payload["cwd"] = event, u.profile+`\my shop`
	text, err := json.Marshal(payload)
	require.NoError(u.t, err)
	h := settings.Hooks[event][0].Hooks[0]
	return u.mustRun(string(text), h.Command, h.Args...)
}

type handler struct {
	Command string
	Args    []string
}

// startFilter returns once the installed redactor is running. It runs until stop is called.
func (u user) startFilter() (stop func()) {
	u.t.Helper()
	cmd := u.Command("wine", u.getInstalledPath("secrets-redact"), "--filter")
	stdin, err := cmd.StdinPipe()
	require.NoError(u.t, err)
	stdout, err := cmd.StdoutPipe()
	require.NoError(u.t, err)
	require.NoError(u.t, cmd.Start())
	_, err = stdin.Write([]byte("ready\n"))
	require.NoError(u.t, err)
	_, err = stdout.Read(make([]byte, 64))
	require.NoError(u.t, err)
	return func() {
		require.NoError(u.t, stdin.Close())
		require.NoError(u.t, cmd.Wait())
	}
}
