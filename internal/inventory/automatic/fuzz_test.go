package automatic

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"secrets-guard/internal/redact"
)

// FuzzReply checks that no name or warning, which a cloned project may choose, can add a span or lose one.
func FuzzReply(f *testing.F) {
	f.Add("A B\n1 2 false C", "first\n3 4 true D\r\n! second")
	f.Fuzz(func(t *testing.T, name, warning string) {
		spans := redact.New(redact.Options{Values: []redact.Value{{Name: name, Value: "quokka"}}}).FindKnown([]byte("a quokka"))
		var reply strings.Builder
		require.NoError(t, WriteReply(&reply, spans, []error{errors.New(warning)}))

		parsedSpans, warnings := parseReply(reply.String())
		require.Len(t, parsedSpans, 1)
		require.Equal(t, spans, parsedSpans)
		require.Len(t, warnings, 1)
	})
}
