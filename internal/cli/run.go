package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"

	"secrets-guard/internal/process"
	"secrets-guard/internal/vault"
)

type runCmd struct {
	Secrets []string `name:"secret" short:"s" required:"" placeholder:"NAME" help:"A basic secret to hand over as a variable. Repeat for more."`
	Command []string `arg:"" passthrough:"partial" help:"The command, after --."`
}

func (c runCmd) Run(p process.Process) error {
	argv := c.Command
	if argv[0] == "--" {
		argv = argv[1:]
	}
	child, err := vault.New(p.Env, p.Dir).PrepareChild(context.Background(), vault.Job{Tool: "run", Secrets: c.Secrets, Argv: argv})
	if err != nil {
		return err
	}
	if child.Notice != "" {
		printError(p, child.Notice)
	}
	signals := make(chan os.Signal, 8)
	for _, s := range forwardedSignals() {
		if !signal.Ignored(s) { // the child inherits ignored signals, as under nohup
			signal.Notify(signals, s)
		}
	}
	defer signal.Stop(signals)
	stderr := p.Stderr
	if isSameFile(p.Stdout, p.Stderr) {
		stderr = nil
	}
	if err := child.Start(p.Stdin, p.Stdout, stderr); err != nil {
		return err
	}
	status, err := forwardSignals(p, child, signals)
	if err != nil || status == 0 {
		return err
	}
	return exitStatus(status)
}

// forwardSignals sends signals to child until it exits and its output is drained. It returns the exit status.
func forwardSignals(p process.Process, child *vault.Child, signals <-chan os.Signal) (int, error) {
	var status int
	exited := make(chan error, 1)
	go func() {
		var err error
		status, err = child.Wait()
		exited <- err
	}()
	for {
		select {
		case err := <-exited:
			return status, err
		case s := <-signals:
			if !isTerminalSignal(p, s) && errors.Is(child.Signal(s), os.ErrProcessDone) {
				return 0, errors.New("stopped; the command had ended, and left a process that keeps its output open")
			}
		}
	}
}

func isSameFile(a, b io.Writer) bool {
	stat := func(w io.Writer) (info os.FileInfo) {
		if file, ok := w.(*os.File); ok {
			info, _ = file.Stat() // os.SameFile returns false for nil
		}
		return info
	}
	return os.SameFile(stat(a), stat(b))
}
