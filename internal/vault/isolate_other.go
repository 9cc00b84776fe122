//go:build !unix

package vault

import "os/exec"

// isolateProcess returns a function that kills cmd, but not its descendants.
func isolateProcess(cmd *exec.Cmd) (killAll func() error) {
	return func() error { return cmd.Process.Kill() }
}
