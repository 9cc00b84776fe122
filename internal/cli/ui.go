package cli

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"secrets-guard/internal/process"
	"secrets-guard/internal/webui"
)

type uiCmd struct {
	Port uint16 `placeholder:"N" help:"The port on 127.0.0.1 (default: a free one)."`
}

// Run starts no browser, because every user could then see the link in the process list.
func (c uiCmd) Run(p process.Process) error {
	system, err := newSystemContext(p)
	if err != nil {
		return err
	}
	server, err := webui.Listen(system, c.Port, time.Now)
	if err != nil {
		return fmt.Errorf("cannot serve the page: %w; try another --port", err)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	fmt.Fprintf(p.Stdout, "Open this link in your browser. It works once.\n\n    %s\n\n", server.NewLink())
	fmt.Fprintf(p.Stdout, "The page locks after %.0f idle minutes. Press Enter for a new link, or Ctrl+C to stop.\n", webui.IdleTimeout.Minutes())
	go func() {
		for lines := bufio.NewScanner(p.Stdin); lines.Scan(); {
			fmt.Fprintf(p.Stdout, "    %s\n", server.NewLink())
		}
	}()
	return server.Serve(ctx)
}
