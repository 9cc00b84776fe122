package vault

import (
	"fmt"
	"strings"
)

// maxExcerptBytes limits the returned part of a command's output or a response body.
const maxExcerptBytes = 32 << 10

// An excerpt is a writer that retains the head and the tail of already masked text.
type excerpt struct {
	head, tail   []byte
	omittedBytes int
}

func (e *excerpt) Write(p []byte) (int, error) {
	const half = maxExcerptBytes / 2
	n := min(len(p), half-len(e.head))
	e.head, e.tail = append(e.head, p[:n]...), append(e.tail, p[n:]...)
	if excess := len(e.tail) - half; excess > 0 {
		e.tail, e.omittedBytes = e.tail[excess:], e.omittedBytes+excess
	}
	return len(p), nil
}

func (e *excerpt) String() string {
	marker := ""
	if e.omittedBytes > 0 {
		marker = fmt.Sprintf("\n[%d bytes are left out]\n", e.omittedBytes)
	}
	return strings.ToValidUTF8(string(e.head)+marker+string(e.tail), "\uFFFD")
}

func formatExcerpt(masked []byte) string {
	var e excerpt
	_, _ = e.Write(masked) // cannot fail
	return e.String()
}
