package transcript

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/redact"
)

func TestReaderMasksStructuredSecrets(t *testing.T) {
	const armor = "RSA PRIVATE KEY-----"
	for name, c := range map[string]struct {
		input, expected string
		indexed         bool
	}{
		"group":          {input: `{"credentials":{"prod":"{{alnum:32}}"}}`, expected: `{"credentials":{"prod":"<REDACTED:32>"}}`},
		"number":         {input: `{"password":48291377}`, expected: `{"password":"<REDACTED:8>"}`},
		"indexed number": {input: `{"password":48291377}`, expected: `{"password":"******"}`, indexed: true},
		"array of lines": {
			input:    `["-----BEGIN ` + armor + `","{{alnum:64}}","{{alnum:64:b}}","-----END ` + armor + `"]`,
			expected: `["-----BEGIN ` + armor + `","<REDACTED:64>","<REDACTED:64>","-----END ` + armor + `"]`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := reader{redactor: redact.New(redact.Options{}), matches: map[string]*match{}}
			r.format, r.indexed = jsonLines, c.indexed
			var out strings.Builder
			require.NoError(t, r.copyMasked(&out, strings.NewReader(fakesecret.Expand(c.input, name))))
			assert.Equal(t, c.expected, out.String())
			assert.Len(t, r.matches, 1)
		})
	}
}
