//go:build unix

package maskedio

import (
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"syscall"

	"secrets-guard/internal/process"
)

// superviseCommand runs cmd, and returns its exit status once its output has been written.
// If a signal terminates cmd, the same signal terminates this process.
//
// The command leads a session of its own, so that "kill 0" and "kill -- -$$" reach its jobs and no
// filter. The exception is a command that shares the caller's terminal: it must stay in the
// foreground process group to read from that terminal.
func superviseCommand(p process.Process, cmd *exec.Cmd, options Options) int {
	signals := make(chan os.Signal, 16)
	for _, s := range []os.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGUSR2} {
		if !signal.Ignored(s) { // the command inherits an ignored signal, as under nohup
			signal.Notify(signals, s)
		}
	}
	streams, err := connectStreams(p, cmd, options)
	if err != nil {
		streams.close()
		return reportSetupError(p, err)
	}
	isGroupLeader := streams.terminal != nil || !hasControllingTerminal()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: isGroupLeader, Setctty: streams.terminal != nil, Ctty: syscall.Stdout}
	setParentDeathSignal(cmd.SysProcAttr)
	var groupWatchdog *watchdog
	if isGroupLeader {
		groupWatchdog = startWatchdog()
	}
	if err := cmd.Start(); err != nil {
		streams.close()
		return reportStartError(p, err)
	}
	groupWatchdog.watchGroup(cmd.Process.Pid)
	go forwardSignals(signals, cmd.Process.Pid, isGroupLeader)
	_ = cmd.Wait() // the status is in cmd.ProcessState
	streams.close()
	groupWatchdog.release()

	status := cmd.ProcessState.Sys().(syscall.WaitStatus)
	if !status.Signaled() {
		return status.ExitStatus()
	}
	// The Go runtime ignores some signals and prints a stack trace for others, so a shell raises it.
	_ = syscall.Exec("/bin/sh", []string{"sh", "-c", "ulimit -c 0; kill -" + strconv.Itoa(int(status.Signal())) + " $$"}, nil)
	return 128 + int(status.Signal())
}

func hasControllingTerminal() bool {
	terminal, err := os.Open("/dev/tty")
	if err == nil {
		_ = terminal.Close()
	}
	return err == nil
}

func forwardSignals(signals <-chan os.Signal, pid int, isGroupLeader bool) {
	for s := range signals {
		if isGroupLeader {
			_ = syscall.Kill(-pid, s.(syscall.Signal))
		} else if s != syscall.SIGINT && s != syscall.SIGQUIT { // the terminal has sent these to the whole group
			_ = syscall.Kill(pid, s.(syscall.Signal))
		}
	}
}

// commandStreams are the resources that carry the input and output of a command.
type commandStreams struct {
	terminal *pseudoTerminal // nil unless stdout is a terminal
	writers  []*os.File      // the command's ends of the pipes or the terminal
	relays   []*relay
}

// connectStreams sets the streams of cmd. If stdout and stderr are the same file they
// share a relay, which preserves their order. The caller closes the result, also after an error.
func connectStreams(p process.Process, cmd *exec.Cmd, options Options) (*commandStreams, error) {
	streams := &commandStreams{terminal: openPseudoTerminal(p)}
	var err error
	if terminal := streams.terminal; terminal != nil {
		cmd.Stdout = terminal.slave
		if terminal.forwardInput(p.Stdin) {
			cmd.Stdin = terminal.slave
		}
		err = streams.addRelay(p, terminal.master, terminal.slave, p.Stdout, options)
	} else {
		cmd.Stdout, err = streams.addPipe(p, p.Stdout, options)
	}
	cmd.Stderr = cmd.Stdout
	if err == nil && !isSameFile(p.Stdout, p.Stderr) {
		cmd.Stderr, err = streams.addPipe(p, p.Stderr, options.withoutWarnings())
	}
	return streams, err
}

func (s *commandStreams) addPipe(p process.Process, destination io.Writer, options Options) (*os.File, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	return writer, s.addRelay(p, reader, writer, destination, options)
}

func (s *commandStreams) addRelay(p process.Process, reader, writer *os.File, destination io.Writer, options Options) error {
	s.writers = append(s.writers, writer)
	started, err := startRelay(p, reader, destination, options)
	if err == nil {
		s.relays = append(s.relays, started)
	}
	return err
}

// close blocks until the output so far has been written, and restores the caller's terminal.
func (s *commandStreams) close() {
	for _, writer := range s.writers {
		_ = writer.Close()
	}
	for _, r := range s.relays {
		r.drain()
	}
	if s.terminal != nil {
		s.terminal.restoreMode()
	}
}

func isSameFile(a, b io.Writer) bool {
	statFile := func(w io.Writer) (info os.FileInfo) {
		if file, ok := w.(*os.File); ok {
			info, _ = file.Stat() // os.SameFile is false for nil
		}
		return info
	}
	return os.SameFile(statFile(a), statFile(b))
}

// newHelper returns a command that runs this program as the helper process called name.
func newHelper(name string) (*exec.Cmd, error) {
	program, err := os.Executable()
	return exec.Command(program, "--helper", name), err
}

// RunHelper is the entry point of the processes that [newHelper] describes.
func RunHelper(p process.Process, name string, options Options) int {
	switch name {
	case relayHelper:
		p.Env, options.command = cutVariable(p.Env, commandVariable)
		return runRelay(p, options)
	case sentinelHelper:
		return runSentinel(p)
	}
	return exitSetupFailed
}
