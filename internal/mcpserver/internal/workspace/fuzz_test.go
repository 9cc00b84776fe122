package workspace

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// FuzzQuery checks that the literal prefilter loses no line that the pattern matches.
func FuzzQuery(f *testing.F) {
	f.Add(`(ab|c+d)é?x*$`, "AB\r\nccd\n\nnone", false)
	f.Add(`^\w{2}[k-s]|Task`, "a task\nTask\n", true)
	f.Fuzz(func(t *testing.T, pattern, text string, caseSensitive bool) {
		q, err := NewQuery(pattern, QueryOptions{Regexp: true, CaseSensitive: caseSensitive})
		if err != nil {
			return
		}
		var expected, actual []int
		lineNumber := 0
		for line := range strings.Lines(text) {
			if lineNumber++; q.pattern.MatchString(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")) {
				expected = append(expected, lineNumber)
			}
		}
		for lineNumber := range q.findLines([]byte(text), &buffers{}) {
			actual = append(actual, lineNumber)
		}
		require.Equal(t, expected, actual)
	})
}
