package filesystem

import (
	"bytes"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// DecodeText removes a byte order mark and, if the mark indicates UTF-16, converts data to UTF-8. It
// returns any other data unchanged.
func DecodeText(data []byte) []byte {
	// Neither decoder fails: broken UTF-16 becomes U+FFFD.
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text
}

// NewTextReader is [DecodeText] for a stream.
func NewTextReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// EncodeTextLike is the inverse of [DecodeText]: it returns text with the byte order mark and encoding
// of original.
func EncodeTextLike(original []byte, text string) []byte {
	order := unicode.LittleEndian
	switch {
	case bytes.HasPrefix(original, []byte("\uFEFF")):
		return []byte("\uFEFF" + text)
	case bytes.HasPrefix(original, []byte("\xfe\xff")):
		order = unicode.BigEndian
	case !bytes.HasPrefix(original, []byte("\xff\xfe")):
		return []byte(text)
	}
	data, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().Bytes([]byte(text)) // any text encodes
	return data
}
