package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"secrets-guard/internal/doctor/mockmodel"
	"secrets-guard/internal/process"
)

// A tempWorkspace is a private temporary directory in which programs are run.
type tempWorkspace struct {
	SystemContext
	tempDir string
	// rejectingProxy the agents' HTTP proxy, which forwards no request
	rejectingProxy *mockmodel.Model
}

func newTempWorkspace(system SystemContext) (*tempWorkspace, error) {
	dir, err := os.MkdirTemp(system.Env.Get("TMPDIR"), "secrets-guard-doctor-")
	if err != nil {
		return nil, fmt.Errorf("%w; set TMPDIR to a writable directory", err)
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved // Codex identifies a hook by its resolved path
	}
	proxy, err := mockmodel.Start()
	if err != nil {
		return nil, errors.Join(err, os.Remove(dir))
	}
	return &tempWorkspace{system, dir, proxy}, nil
}

func (w *tempWorkspace) close() {
	_ = w.rejectingProxy.Close()
	_ = os.RemoveAll(w.tempDir)
}

// redirectLog returns the user's environment with the event log in the workspace.
func (w *tempWorkspace) redirectLog() process.Env {
	return append(slices.Clone(w.Env), "XDG_STATE_HOME="+w.tempDir)
}

const commandTimeout = 30 * time.Second

// runProgram returns the stdout and exit status of argv. The status is -1 if it did not exit normally.
func runProgram(ctx context.Context, env process.Env, dir, stdin string, argv ...string) (stdout string, status int) {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Env, cmd.Dir, cmd.Stdin, cmd.WaitDelay = env, dir, strings.NewReader(stdin), time.Second
	output, _ := cmd.Output()
	return string(output), cmd.ProcessState.ExitCode()
}
