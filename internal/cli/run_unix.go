//go:build unix

package cli

import (
	"os"

	"golang.org/x/sys/unix"

	"secrets-guard/internal/process"
)

func forwardedSignals() []os.Signal {
	return []os.Signal{unix.SIGHUP, unix.SIGINT, unix.SIGQUIT, unix.SIGTERM, unix.SIGUSR1, unix.SIGUSR2}
}

// isTerminalSignal reports whether the terminal has also sent s to the child. Many programs exit without
// cleanup on a second interrupt.
func isTerminalSignal(p process.Process, s os.Signal) bool {
	fd, ok := getTerminalFD(p.Stdin)
	if !ok || s != unix.SIGINT && s != unix.SIGQUIT {
		return false
	}
	foreground, err := unix.IoctlGetInt(fd, unix.TIOCGPGRP)
	return err == nil && foreground == unix.Getpgrp()
}
