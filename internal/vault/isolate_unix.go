//go:build unix

package vault

import (
	"os/exec"
	"syscall"
)

// isolateProcess configures cmd to start in a new session, detached from the agent's terminal. killAll kills its
// process group.
func isolateProcess(cmd *exec.Cmd) (killAll func() error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
