// Package testenv gives a test a temporary home directory, a project inside it, and environment
// variables that include none of the test process's own.
package testenv

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"secrets-guard/internal/process"
)

// An Env is the isolated environment of one test.
type Env struct {
	Home      string
	Project   string // a git root inside Home, and the working directory of commands
	Variables process.Env

	t testing.TB
}

// New returns an empty Env, which is removed when the test ends.
func New(t testing.TB) *Env {
	t.Helper()
	home := TempDir(t)
	project := filepath.Join(home, "project")
	require.NoError(t, os.MkdirAll(filepath.Join(project, ".git"), 0o755))
	env := process.Env{"HOME=" + home, "PATH=/usr/bin:/bin", "LANG=C.UTF-8", "XDG_RUNTIME_DIR=" + TempDir(t)}
	if isRaceEnabled() {
		env = append(env, "GORACE=halt_on_error=1 atexit_sleep_ms=0")
	}
	return &Env{Home: home, Project: project, Variables: env, t: t}
}

// TempDir is t.TempDir without the check that removal succeeded. Browsers and agents leave child
// processes that write files shortly after they exit.
func TempDir(t testing.TB) string {
	t.Helper()
	path, err := os.MkdirTemp("", "testenv")
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(path) })
	resolved, err := filepath.EvalSymlinks(path)
	require.NoError(t, err)
	return resolved
}

// WithCommands prepends the built commands to PATH.
func (e *Env) WithCommands() *Env {
	e.t.Helper()
	e.Setenv("PATH", BinDir(e.t)+string(os.PathListSeparator)+e.Variables.Get("PATH"))
	return e
}

// AddGoToolchain sets PATH to the Go toolchain and the system directories, with Go's caches and no
// network.
func (e *Env) AddGoToolchain() {
	e.t.Helper()
	output, err := exec.CommandContext(e.t.Context(), "go", "env", "GOROOT", "GOCACHE", "GOMODCACHE").Output()
	require.NoError(e.t, err)
	directories := strings.Split(string(output), "\n")
	e.Setenv("PATH", filepath.Join(directories[0], "bin")+":/usr/bin:/bin")
	e.Setenv("GOCACHE", directories[1])
	e.Setenv("GOMODCACHE", directories[2])
	e.Setenv("GOPROXY", "off")
	e.MustRun("go", "telemetry", "off") // it would write to the home directory after its removal
}

// Setenv sets the variable name to value.
func (e *Env) Setenv(name, value string) {
	e.Variables = slices.DeleteFunc(e.Variables, func(entry string) bool { return strings.HasPrefix(entry, name+"=") })
	e.Variables = append(e.Variables, name+"="+value)
}

// Path returns path as an absolute path: relative to Home after "~/", and otherwise to Project.
func (e *Env) Path(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return filepath.Join(e.Home, rest)
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(e.Project, path)
}

// Write creates a file and its parent directories, and returns its absolute path.
func (e *Env) Write(path, content string) string {
	e.t.Helper()
	path = e.Path(path)
	require.NoError(e.t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(e.t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

// Read returns a file's content.
func (e *Env) Read(path string) string {
	e.t.Helper()
	content, err := os.ReadFile(e.Path(path))
	require.NoError(e.t, err)
	return string(content)
}

// Edit replaces the first occurrence of old, which the file must contain, with new.
func (e *Env) Edit(path, old, new string) {
	e.t.Helper()
	content := e.Read(path)
	require.Contains(e.t, content, old)
	e.Write(path, strings.Replace(content, old, new, 1))
}

// Command returns a command that runs in the Env, looking program up on its PATH. If it outlives the
// test, it is killed and reaped before the directories are removed.
func (e *Env) Command(program string, args ...string) *exec.Cmd {
	e.t.Helper()
	cmd := exec.CommandContext(e.t.Context(), e.lookPath(program), args...)
	cmd.Dir, cmd.Env = e.Project, e.Variables
	e.t.Cleanup(func() { _ = cmd.Wait() }) // reports the kill, or that the test has waited
	return cmd
}

func (e *Env) lookPath(program string) string {
	e.t.Helper()
	if filepath.Base(program) != program {
		return program
	}
	for _, dir := range filepath.SplitList(e.Variables.Get("PATH")) {
		if path, err := exec.LookPath(filepath.Join(dir, program)); err == nil {
			return path
		}
	}
	e.t.Fatalf("%s is not on the PATH of the test environment", program)
	return ""
}

// A Result is the output and exit status of a program.
type Result struct {
	Stdout, Stderr string
	Status         int
}

// Run runs program to completion.
func (e *Env) Run(stdin, program string, args ...string) Result {
	e.t.Helper()
	var stdout, stderr strings.Builder
	cmd := e.Command(program, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		require.NoError(e.t, err)
	}
	return Result{Stdout: stdout.String(), Stderr: stderr.String(), Status: cmd.ProcessState.ExitCode()}
}

// MustRun runs program, requires status 0 and returns its stdout.
func (e *Env) MustRun(program string, args ...string) string {
	e.t.Helper()
	result := e.Run("", program, args...)
	require.Zero(e.t, result.Status, "%s%s", result.Stdout, result.Stderr)
	return result.Stdout
}
