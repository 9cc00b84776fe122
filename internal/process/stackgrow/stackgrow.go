// Package stackgrow, when imported, grows the main goroutine's stack while it is nearly empty.
//
// The runtime copies a full stack and looks up every frame on it. Deep inside a library's initialization
// or the shell parser, that pages in much of the binary and costs 5% of a hook's time. This package
// imports nothing, so it is initialized before those libraries.
package stackgrow

func init() { reserveStack(0) } //nolint:gochecknoinits // main would be too late

//go:noinline
func reserveStack(i int) byte {
	if i == 0 {
		return 0 // the frame is allocated, and never touched
	}
	var frame [20 << 10]byte
	frame[i] = 1
	return frame[i/2]
}
