package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// A harness is a temporary directory with the built commands.
type harness struct {
	dir    string
	path   string // the user's PATH, for rg and node
	budget time.Duration
	peers  bool
}

// install builds the commands as install.sh does, and installs the peers.
func (r harness) install() error {
	build := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-ldflags", "-s -w", "-o", filepath.Join(r.dir, "bin")+"/",
		"./cmd/...", "./bench/empty", "./bench/peak")
	build.Env = append(build.Environ(), "CGO_ENABLED=0")
	steps := []*exec.Cmd{build}
	if r.peers {
		steps = append(steps, exec.Command("npm", append([]string{"install", "--ignore-scripts", "--prefix", r.dir}, peerPackages...)...))
	}
	for _, step := range steps {
		if output, err := step.CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w\n%s", step.Args[0], err, output)
		}
	}
	return rewriteExecutables(filepath.Join(r.dir, "bin"))
}

// rewriteExecutables writes each program in dir again, as the installer does. Linux caches such a file
// in larger pages than one written by the linker, and maps it faster.
func rewriteExecutables(dir string) error {
	programs, err := os.ReadDir(dir)
	for _, program := range programs {
		path := filepath.Join(dir, program.Name())
		content, readErr := os.ReadFile(path)
		err = errors.Join(err, readErr, os.Remove(path), os.WriteFile(path, content, 0o755)) //nolint:gosec // a program
	}
	return err
}

// lookPath returns the harness's copy of the program name, or name if there is none.
func (r harness) lookPath(name string) string {
	for _, dir := range []string{"bin", "node_modules/.bin"} {
		if path, err := exec.LookPath(filepath.Join(r.dir, dir, name)); err == nil {
			return path
		}
	}
	return name
}

// A fixture is a home directory prepared for one row.
type fixture struct {
	harness
	home, project, stdin string
	env                  []string
	reset                func(fixture) error
}

// setUpFixture creates a git project with a 10-key .env, and an environment of 60 variables.
func (r harness) setUpFixture(row row) (fixture, error) {
	home, runtimeDir := filepath.Join(r.dir, "home"), filepath.Join(r.dir, "runtime")
	s := fixture{
		harness: r, home: home, project: filepath.Join(home, "project"), stdin: filepath.Join(home, "stdin"),
		env: append(generateVariables("SHELL", 58, 5), "HOME="+home, "XDG_RUNTIME_DIR="+runtimeDir, "PATH="+filepath.Join(r.dir, "bin")+string(os.PathListSeparator)+r.path),
	}
	if row.stdin == nil {
		row.stdin = literal("")
	}
	input, err := row.stdin()
	err = errors.Join(err, os.RemoveAll(home), os.MkdirAll(filepath.Join(s.project, ".git"), 0o755), os.WriteFile(s.stdin, input, 0o644))

	err = errors.Join(err, os.RemoveAll(runtimeDir), os.Mkdir(runtimeDir, 0o700))

	files := map[string]string{".env": generateDotenv(10)}
	maps.Copy(files, row.files)
	for name, content := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(s.project, name), []byte(content), 0o644))
	}
	if err == nil && row.prepare != nil {
		err = row.prepare(s)
	}
	s.reset = row.reset
	return s, err
}

// A runResult is the timing and exit status of one process.
type runResult struct {
	wall, cpu time.Duration
	status    int
}

// run sends the program's output to stdout, or discards it if that is nil.
func (s fixture) run(argv []string, stdout *strings.Builder) (runResult, error) {
	if reset := s.reset; reset != nil {
		s.reset = nil // it may run programs itself
		if err := reset(s); err != nil {
			return runResult{}, err
		}
	}
	stdin, err := os.Open(s.stdin)
	if err != nil {
		return runResult{}, err
	}
	defer stdin.Close()
	cmd := exec.Command(s.lookPath(argv[0]), argv[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdin = s.project, s.env, stdin
	if stdout != nil {
		cmd.Stdout = stdout
	}

	start := time.Now()
	err = cmd.Run()
	wall := time.Since(start)
	state := cmd.ProcessState
	if state == nil {
		return runResult{}, err
	}
	return runResult{wall: wall, cpu: state.UserTime() + state.SystemTime(), status: state.ExitCode()}, nil
}
