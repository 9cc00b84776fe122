//go:build unix

package tests

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
	"github.com/stretchr/testify/require"
)

const (
	enter = "\r"
	down  = "\x1b[B"
	ctrlC = "\x03"
	ctrlU = "\x15"
)

// A terminal is one run of secretsctl on a pseudo-terminal.
type terminal struct {
	t      *testing.T
	cmd    *exec.Cmd
	pty    *os.File
	output chan string
	raw    string // all output so far
	seen   int    // length of raw when keys were last sent
}

func (f fixture) startAtTerminal(args ...string) *terminal {
	f.t.Helper()
	f.Setenv("TERM", "xterm-256color")
	term := &terminal{t: f.t, cmd: f.Command("secretsctl", args...), output: make(chan string, 1024)}
	var err error
	term.pty, err = pty.StartWithSize(term.cmd, &pty.Winsize{Rows: 24, Cols: 100})
	require.NoError(f.t, err)
	f.t.Cleanup(func() { term.pty.Close() })
	go func() {
		_, _ = io.Copy(term, term.pty) // ends in an error when the program does
		close(term.output)
	}()
	return term
}

func (term *terminal) Write(data []byte) (int, error) {
	term.output <- string(data)
	return len(data), nil
}

func (term *terminal) readMore() (open bool) {
	term.t.Helper()
	select {
	case text, open := <-term.output:
		term.raw += text
		return open
	case <-time.After(20 * time.Second):
		term.t.Fatalf("nothing more is printed after:\n%s", ansi.Strip(term.raw))
		return false
	}
}

// answer waits until text is printed, and then sends keys.
func (term *terminal) answer(text, keys string) *terminal {
	term.t.Helper()
	for !strings.Contains(ansi.Strip(term.raw[term.seen:]), text) {
		require.True(term.t, term.readMore(), "it ended without %q:\n%s", text, ansi.Strip(term.raw))
	}
	term.seen = len(term.raw)
	_, err := term.pty.WriteString(keys)
	require.NoError(term.t, err)
	return term
}

// waitForExit requires the exit status to be status, and returns the output without control sequences.
func (term *terminal) waitForExit(status int) string {
	term.t.Helper()
	for term.readMore() {
	}
	_ = term.cmd.Wait() // the exit status is checked below
	require.Equal(term.t, status, term.cmd.ProcessState.ExitCode(), ansi.Strip(term.raw))
	return ansi.Strip(term.raw)
}
