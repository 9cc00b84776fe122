//go:build unix

package maskedio

import (
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/creack/pty"
	"golang.org/x/term"

	"secrets-guard/internal/process"
)

// A pseudoTerminal replaces the caller's terminal for a command, so that the command
// buffers by line and prompts as usual, and its writes to /dev/tty are masked too.
type pseudoTerminal struct {
	master, slave *os.File
	restoreMode   func() // undoes the raw mode of the caller's terminal
}

// openPseudoTerminal returns nil if stdout is not a terminal, or if a sandbox denies a new one.
func openPseudoTerminal(p process.Process) *pseudoTerminal {
	stdout, ok := asTerminal(p.Stdout)
	if !ok {
		return nil
	}
	master, slave, err := pty.Open()
	if err != nil {
		return nil
	}
	resizes := make(chan os.Signal, 1)
	signal.Notify(resizes, syscall.SIGWINCH)
	_ = pty.InheritSize(stdout, master)
	go func() {
		for range resizes {
			_ = pty.InheritSize(stdout, master)
		}
	}()
	return &pseudoTerminal{master: master, slave: slave, restoreMode: func() {}}
}

// forwardInput starts copying stdin to t if stdin is a terminal, and reports whether it is.
// That terminal is set to raw mode, so that only t echoes, edits lines and generates signals.
func (t *pseudoTerminal) forwardInput(stdin io.Reader) bool {
	file, ok := asTerminal(stdin)
	if !ok {
		return false
	}
	descriptor := int(file.Fd())
	if mode, err := term.MakeRaw(descriptor); err == nil {
		t.restoreMode = func() { _ = term.Restore(descriptor, mode) }
	}
	go func() { _, _ = io.Copy(t.master, file) }()
	return true
}

func asTerminal(stream any) (*os.File, bool) {
	file, ok := stream.(*os.File)
	return file, ok && term.IsTerminal(int(file.Fd()))
}
