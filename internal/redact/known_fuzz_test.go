package redact

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/redact/literal"
	"secrets-guard/internal/text/charset"
)

// FuzzKnownStream checks that a known value is masked in any surroundings, however the stream is split.
func FuzzKnownStream(f *testing.F) {
	for i, value := range listKnownValues() {
		f.Add("got "+value[:5]+"\n", value, " and "+encodeBase64(value), uint8(i))
	}
	f.Add("0", "!00000\f\r0", "0", uint8(0))
	f.Add("0", "!0000\r \r0", "0", uint8(0))
	f.Add("0", "0\r0!\r000!", "0", uint8(6))
	f.Add("0", "0000\r&amp;", "0", uint8(4))
	f.Add("0", "0000\r%0A0", "0", uint8(7))
	f.Add("0", "x9Qz7\n\\nKw3", "0", uint8(7))
	f.Fuzz(func(t *testing.T, before, value, after string, split uint8) {
		if value != strings.TrimSpace(value) || !classify.IsDistinctive(value) || literal.NormalizeValue(value) == "" {
			return // it is not searched for verbatim
		}
		if strings.Contains(before+value, "\x1b") || charset.Digit.ContainsAll(literal.NormalizeValue(value)) {
			return // a value is not searched for inside a control sequence, nor a number inside a longer one
		}
		if len(value)-len(literal.NormalizeValue(value)) >= literal.MaxLinePrefix {
			return // nor after this many blanks
		}
		r, text := newKnownRedactor(value), before+value+after
		offset := int(split) % len(text)
		require.NotContains(t, r.MaskString(text), value)
		require.Equal(t, r.MaskString(text), r.streamChunks(t, false, text[:offset], text[offset:]))
	})
}
