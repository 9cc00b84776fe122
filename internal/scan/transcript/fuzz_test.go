package transcript

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"secrets-guard/internal/redact"
)

// FuzzCopyLines checks that scrubbing preserves the line count, the validity of JSON and, in an indexed
// file, each line's length.
func FuzzCopyLines(f *testing.F) {
	f.Add(`{"timestamp":1,"a":["pass`+`word=Xk29fj3Lq0","<b>\u2028"],"token":"9fj3Lq0Xk2"}`+"\r\n"+`{"cut":"--pass Xk29fj3`, true)
	f.Add(`{"thinking":"secret: Xk29fj3Lq0","signature":"a"}`+"\n\n", false)
	f.Add("{\"\":[\"pass=00A0\xf3\"]}", true)
	redactor := redact.New(redact.Options{})
	f.Fuzz(func(t *testing.T, text string, indexed bool) {
		r := reader{redactor: redactor, matches: map[string]*match{}}
		r.format, r.indexed = jsonLines, indexed
		var out strings.Builder
		require.NoError(t, r.copyMasked(&out, strings.NewReader(text)))
		if len(r.matches) == 0 {
			require.Equal(t, text, out.String())
		}
		before, after := strings.Split(text, "\n"), strings.Split(out.String(), "\n")
		require.Len(t, after, len(before))
		for i, line := range before {
			if json.Valid([]byte(line)) {
				require.True(t, json.Valid([]byte(after[i])), after[i])
			}
			if indexed {
				require.Len(t, after[i], len(line))
			}
		}
	})
}
