package maskedio

import (
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"strings"

	"secrets-guard/internal/config"
	"secrets-guard/internal/exemption"
	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/inventory/pathindex"
	"secrets-guard/internal/process"
	"secrets-guard/internal/secretpath"
)

// The exit statuses of a command that did not start, as env and timeout report them.
const (
	exitSetupFailed   = 125
	exitNotExecutable = 126
	exitNotFound      = 127
)

// RunCommand runs argv with its output masked, and returns its exit status.
//
// If argumentVariable is not empty, that variable is removed from the environment and its value
// becomes the last argument. The shell filter passes the command line this way, so that
// "pkill -f PATTERN" does not match this process because of its own PATTERN.
func RunCommand(p process.Process, argv []string, argumentVariable string, options Options) int {
	if argumentVariable != "" {
		var argument string
		p.Env, argument = cutVariable(p.Env, argumentVariable)
		argv = append(argv, argument)
	}
	command := strings.Join(argv, " ")
	options.command = command[:min(len(command), exemption.MaxCommandBytes)]
	indexArgumentPaths(p, argv)
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Env, cmd.Stdin = p.Env, p.Stdin
	return superviseCommand(p, cmd, options)
}

// indexArgumentPaths makes the files that argv loads known to the filter, as in "dotenvx run -f FILE".
func indexArgumentPaths(p process.Process, argv []string) {
	var paths []pathindex.NamedPath
	for kind, path := range pathindex.ListArgumentPaths(argv) {
		paths = append(paths, pathindex.NamedPath{Kind: kind, Path: filesystem.ResolvePath(p.Dir, path)})
	}
	pathindex.AddNamedPaths(p.Env, secretpath.New(p.Env, config.Load(p.Env, p.Dir)), p.Dir, paths)
}

// reportStartError omits the text of err, which contains the command's name and so possibly a secret.
func reportStartError(p process.Process, err error) int {
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		fmt.Fprintln(p.Stderr, "secrets-redact: command not found")
		return exitNotFound
	}
	fmt.Fprintln(p.Stderr, "secrets-redact: cannot execute the command")
	return exitNotExecutable
}

func reportSetupError(p process.Process, err error) int {
	fmt.Fprintln(p.Stderr, "secrets-redact: cannot start the output filter:", err)
	return exitSetupFailed
}
