package filesystem

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTextEncodingRoundTrip(t *testing.T) {
	for name, c := range map[string]struct{ saved, text string }{
		"empty":         {"", ""},
		"no mark":       {"é\r\n", "é\r\n"},
		"not UTF-8":     {"caf\xe9", "caf\xe9"},
		"UTF-8":         {"\xef\xbb\xbfé\r\n", "é\r\n"},
		"little-endian": {"\xff\xfe\xe9\x00\r\x00\n\x00", "é\r\n"},
		"big-endian":    {"\xfe\xff\x00\xe9\x00\r\x00\n", "é\r\n"},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, c.text, string(DecodeText([]byte(c.saved))))
			assert.Equal(t, c.saved, string(EncodeTextLike([]byte(c.saved), c.text)))

			streamed, err := io.ReadAll(NewTextReader(iotest.OneByteReader(strings.NewReader(c.saved))))
			require.NoError(t, err)
			assert.Equal(t, c.text, string(streamed))
		})
	}
}
