package redact

import (
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// maskDefault masks text with the built-in rules.
func maskDefault(text string) string { return New(Options{}).MaskString(text) }

// streamDefault writes chunks to a Writer that has the built-in rules and never goes idle.
func streamDefault(t testing.TB, chunks ...string) string {
	t.Helper()
	return New(Options{}).streamChunks(t, false, chunks...)
}

// streamChunks writes chunks to a Writer and returns its output. If pause is set, the input goes idle after each chunk.
func (r *Redactor) streamChunks(t testing.TB, pause bool, chunks ...string) string {
	t.Helper()
	var output strings.Builder
	w := r.NewWriter(&output)
	w.isTimerSet = true // so that no timer starts
	for _, chunk := range chunks {
		_, err := io.WriteString(w, chunk)
		require.NoError(t, err)
		if pause {
			w.flushIdle()
		}
	}
	require.NoError(t, w.Close())
	return output.String()
}

// wrapInJSON returns a JSON object that has text as a string.
func wrapInJSON(t testing.TB, text string) string {
	t.Helper()
	encoded, err := json.Marshal(map[string]string{"out": text, "next": "kept"})
	require.NoError(t, err)
	return string(encoded)
}
