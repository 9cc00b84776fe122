//go:build hosts && linux

package hosts

import (
	"cmp"
	"context"
	"encoding/base64"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"secrets-guard/internal/doctor/agentrunner"
	"secrets-guard/internal/doctor/mockmodel"
	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/testenv"
)

// binDir contains a space, which every host's settings must quote correctly.
const binDir = "~/my tools"

// A fixture is a temporary home directory with one agent.
type fixture struct {
	*testenv.Env
	host
	t testing.TB
}

func newFixture(t testing.TB, h host) *fixture {
	t.Helper()
	f := &fixture{Env: testenv.New(t), host: h, t: t}
	node, err := exec.LookPath("node")
	require.NoError(t, err)
	tools := t.TempDir() // node's own directory may contain other programs
	require.NoError(t, os.Symlink(node, filepath.Join(tools, "node")))
	require.NoError(t, os.Symlink(findRipgrep(t), filepath.Join(tools, "rg")))
	f.Setenv("PATH", f.Path(binDir)+":"+tools+":/usr/bin:/bin")
	f.Write("~/.profile", "PATH='"+f.Variables.Get("PATH")+"'\n") // for Codex's login shell
	f.Setenv("SHELL", "/bin/bash")
	f.Setenv("TMPDIR", testenv.TempDir(t)) // Codex requires a TMPDIR that does not contain the home directory
	require.Zero(t, f.Run("", "git", "init", "-q").Status)
	for path, content := range h.settings {
		f.Write(path, content)
	}
	return f
}

func nodeModules() string {
	return filepath.Join(testenv.RepositoryRoot(), "tests", "hosts", "node_modules")
}

// findRipgrep returns the rg that is bundled with Codex. Without one, OpenCode's grep tool downloads its
// own.
func findRipgrep(t testing.TB) string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(nodeModules(), "@openai/codex-linux-*/vendor/*/codex-path/rg"))
	require.NoError(t, err)
	require.NotEmpty(t, paths, "tests/hosts/run installs it")
	return paths[0]
}

// install runs what ./install.sh runs once it has built the commands.
func (f *fixture) install(args ...string) *fixture {
	f.t.Helper()
	args = append([]string{"install", "--ide", f.Host, "--bin-dir", f.Path(binDir)}, args...)
	result := f.Run("", filepath.Join(testenv.BinDir(f.t), "secretsctl"), args...)
	require.Zero(f.t, result.Status, result.Stdout+result.Stderr)
	return f
}

func (f *fixture) programPath() string {
	f.t.Helper()
	path := filepath.Join(nodeModules(), cmp.Or(f.executable, ".bin/"+f.Host))
	require.FileExists(f.t, path, "tests/hosts/run installs it")
	return path
}

// runPrompt starts the agent with the prompt text, and the mock model follows script.
func (f *fixture) runPrompt(text string, script []mockmodel.Step, args ...string) agentrunner.Record {
	f.t.Helper()
	ctx, cancel := context.WithTimeout(f.t.Context(), 3*time.Minute)
	defer cancel()
	record, err := f.Agent.Run(ctx, agentrunner.Session{
		Program: f.programPath(), Dir: f.Project, Env: f.Variables, Args: slices.Concat(f.args, args), Prompt: text, Script: script,
	})
	// go test -artifacts keeps this.
	requests := []byte(strings.Join(record.Requests, "\n"))
	require.NoError(f.t, os.WriteFile(filepath.Join(f.t.ArtifactDir(), "requests.jsonl"), requests, 0o600))
	require.NoError(f.t, err, record.Output)
	require.Zero(f.t, record.RemainingSteps, "the agent stopped early:\n%s", record.Output)
	return record
}

// runCalls starts the agent, and the mock model makes calls.
func (f *fixture) runCalls(calls ...mockmodel.Call) agentrunner.Record {
	f.t.Helper()
	return f.runPrompt("Do the task.", toSteps(calls...))
}

func toSteps(calls ...mockmodel.Call) (script []mockmodel.Step) {
	for _, call := range calls {
		script = append(script, mockmodel.FixedStep(call))
	}
	return script
}

// A canary is a synthetic secret, with non-secret text that is printed next to it.
type canary struct{ secret, marker string }

func newCanary(name string) canary {
	secret := fakesecret.Text(fakesecret.Alnum, 36, name)
	if strings.HasPrefix(name, "base64") {
		secret = base64.StdEncoding.EncodeToString([]byte(secret))
	}
	return canary{secret, "beside-" + fakesecret.Text(fakesecret.Digits, 6, name)}
}

// labelled returns the canary as lines of a settings file. It avoids "password=", which Copilot masks by
// itself.
func (c canary) labelled() string { return "note=" + c.marker + "\ntoken=" + c.secret + "\n" }

// forEachHost runs a test for every agent program, in parallel.
func forEachHost(t *testing.T, test func(*testing.T, host)) {
	t.Parallel()
	for _, h := range listHosts() {
		t.Run(h.name, func(t *testing.T) {
			t.Parallel()
			test(t, h)
		})
	}
}
