package cli

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/dustin/go-humanize"

	"secrets-guard/internal/process"
)

// startProgress shows a file count on one line of p.Stderr, if that is a terminal.
// increment is safe for concurrent use. stop blocks until the line is cleared.
func startProgress(p process.Process) (increment, stop func()) {
	if !isTerminal(p.Stderr) || p.Env.Get("TERM") == "dumb" {
		return func() {}, func() {}
	}
	var fileCount atomic.Int64
	var renderer sync.WaitGroup
	stopped := make(chan struct{})
	renderer.Go(func() {
		for tick := time.Tick(100 * time.Millisecond); ; {
			fmt.Fprintf(p.Stderr, "Scanning: %s files\r", humanize.Comma(fileCount.Load()))
			select {
			case <-tick:
			case <-stopped:
				fmt.Fprint(p.Stderr, ansi.EraseEntireLine)
				return
			}
		}
	})
	return func() { fileCount.Add(1) }, func() { close(stopped); renderer.Wait() }
}
