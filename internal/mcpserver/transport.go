package mcpserver

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// drainTimeout limits how long calls may continue after the input has ended.
const drainTimeout = 30 * time.Second

// A drainingTransport responds to all requests that it has read before it reports EOF. The SDK's transport
// drops them, so a script could not pipe requests in.
type drainingTransport struct {
	mcp.Connection
	in  io.Reader
	out io.Writer

	pending sync.Map // maps a request ID to a channel that its response closes
}

type nopWriteCloser struct{ io.Writer }

func (nopWriteCloser) Close() error { return nil }

func (t *drainingTransport) Connect(ctx context.Context) (_ mcp.Connection, err error) {
	t.Connection, err = (&mcp.IOTransport{Reader: io.NopCloser(t.in), Writer: nopWriteCloser{t.out}}).Connect(ctx)
	return t, err
}

func (t *drainingTransport) Read(ctx context.Context) (jsonrpc.Message, error) {
	const longPollMethod = "subscriptions/listen"
	message, err := t.Connection.Read(ctx)
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && request.Method != longPollMethod {
		t.pending.LoadOrStore(request.ID, make(chan struct{}))
	}
	if errors.Is(err, io.EOF) {
		t.awaitResponses(ctx)
	}
	return message, err
}

func (t *drainingTransport) Write(ctx context.Context, message jsonrpc.Message) error {
	err := t.Connection.Write(ctx, message)
	if response, ok := message.(*jsonrpc.Response); ok {
		if done, ok := t.pending.LoadAndDelete(response.ID); ok {
			close(done.(chan struct{}))
		}
	}
	return err
}

func (t *drainingTransport) awaitResponses(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, drainTimeout)
	defer cancel()
	for _, done := range t.pending.Range {
		select {
		case <-done.(chan struct{}):
		case <-ctx.Done():
		}
	}
}
