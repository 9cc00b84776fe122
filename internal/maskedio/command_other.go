//go:build !unix

package maskedio

import (
	"io"
	"os"
	"os/exec"
	"os/signal"
	"sync"

	"secrets-guard/internal/process"
)

// superviseCommand runs cmd with a filter on each output stream, and returns its exit status.
func superviseCommand(p process.Process, cmd *exec.Cmd, options Options) int {
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return reportSetupError(p, err)
	}
	stderr, err := cmd.StderrPipe()
	if err != nil {
		return reportSetupError(p, err)
	}
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // the console sends Ctrl-C to cmd too
	if err := cmd.Start(); err != nil {
		return reportStartError(p, err)
	}
	filterStream := func(source io.ReadCloser, destination io.Writer, options Options) {
		defer source.Close()
		stream := p
		stream.Stdin, stream.Stdout = source, destination
		Filter(stream, options)
	}
	var filters sync.WaitGroup
	filters.Go(func() { filterStream(stdout, p.Stdout, options) })
	filters.Go(func() { filterStream(stderr, p.Stderr, options.withoutWarnings()) })
	filters.Wait()
	_ = cmd.Wait() // the status is in cmd.ProcessState
	return cmd.ProcessState.ExitCode()
}

func RunHelper(_ process.Process, _ string, _ Options) int {
	return exitSetupFailed
}
