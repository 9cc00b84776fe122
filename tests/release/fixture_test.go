//go:build release && linux

// Package release installs the files in dist/ as users would, outside the
// checkout. Run it with tests/release/run, which builds them first.
package release

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/testenv"
)

const settings = "~/.claude/settings.json"

// A fixture has Claude Code's settings directory, and no Go toolchain.
type fixture struct {
	*testenv.Env
	t *testing.T
}

func newFixture(t *testing.T) fixture {
	t.Parallel()
	f := fixture{testenv.New(t), t}
	f.Write(settings, "{}\n")
	f.Write("~/refused/go", "#!/bin/sh\necho 'this machine has no Go' >&2; exit 1\n")
	require.NoError(t, os.Chmod(f.Path("~/refused/go"), 0o755))
	f.Setenv("PATH", f.Path("~/refused")+":/usr/bin:/bin")
	return f
}

// addGoToolchain adds Go to PATH with cgo disabled, as in a release build.
func (f fixture) addGoToolchain() {
	f.AddGoToolchain()
	f.Setenv("CGO_ENABLED", "0")
}

func getDistPath(name string) string { return filepath.Join(testenv.RepositoryRoot(), "dist", name) }

func (f fixture) version() string {
	return gjson.Get(f.Read(getDistPath("metadata.json")), "version").Str
}

// stem returns the name of the files of target, without extensions.
func (f fixture) stem(target string) string { return "secrets-guard_" + f.version() + "_" + target }

// unpackArchive extracts the Linux archive and returns its directory.
func (f fixture) unpackArchive() string {
	downloads := filepath.Dir(f.Write("~/my [new] downloads/.keep", ""))
	f.MustRun("tar", "-xzf", getDistPath(f.stem("linux_amd64")+".tar.gz"), "-C", downloads)
	return filepath.Join(downloads, f.stem("linux_amd64"))
}

// clone returns a clone of the last commit.
func (f fixture) clone() string {
	f.MustRun("git", "config", "--global", "safe.directory", "*")
	f.MustRun("git", "clone", "--quiet", "--depth=1", "file://"+testenv.RepositoryRoot(), f.Path("~/my clone"))
	return f.Path("~/my clone")
}

// runHook runs the handler that the settings register for event, as Claude Code does.
func (f fixture) runHook(event, fields string) testenv.Result {
	f.t.Helper()
	var handler struct {
		Command string
		Args    []string
	}
	require.NoError(f.t, json.Unmarshal([]byte(gjson.Get(f.Read(settings), "hooks."+event+".0.hooks.0").Raw), &handler))
	payload := `{"hook_event_name":"` + event + `","cwd":"` + f.Project + `","tool_name":"Bash",` + fields + `}`
	return f.Run(payload, handler.Command, handler.Args...)
}

// assertProtected checks that the commands in binDir deny and mask.
func (f fixture) assertProtected(binDir string) {
	f.t.Helper()
	password := fakesecret.Expand("{{alnum:24}}", "release")
	f.Write(".env", "DB_PASSWORD="+password+"\n")

	assert.Contains(f.t, f.Read(settings), `"`+f.Path(binDir+"/secrets-guard")+`"`)
	assert.Contains(f.t, f.runHook("PreToolUse", `"tool_input":{"command":"cat .env"}`).Stdout, `"deny"`)
	assert.Zero(f.t, f.runHook("PreToolUse", `"tool_input":{"command":"ls"}`))
	answer := f.runHook("PostToolUse", `"tool_response":{"stdout":"got `+password+`"}`).Stdout
	assert.Contains(f.t, answer, "SECRET:DB_PASSWORD")
	assert.NotContains(f.t, answer, password)
	assert.Equal(f.t, "DB_PASSWORD=<REDACTED:24>\n", f.MustRun(f.Path(binDir+"/safe-env"), ".env"))
}

func (f fixture) assertUntouched() {
	f.t.Helper()
	assert.Equal(f.t, "{}\n", f.Read(settings))
	assert.NoDirExists(f.t, f.Path("~/.local/bin"))
}
