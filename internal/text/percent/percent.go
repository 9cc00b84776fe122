// Package percent implements the percent-encoding of RFC 3986 for the hooks. They cannot
// import net/url, because the initialization of its dependency net/netip slows every start.
package percent

import (
	"fmt"
	"strconv"
	"strings"

	"secrets-guard/internal/text/charset"
)

// Decode replaces each %XX in text with its byte. ok is false if a "%" is not followed by two hex digits.
func Decode(text string) (decoded string, ok bool) {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, "%")
		if out.WriteString(before); !found {
			return out.String(), true
		}
		value, err := strconv.ParseUint(after[:min(2, len(after))], 16, 8)
		if err != nil || len(after) < 2 {
			return "", false
		}
		out.WriteByte(byte(value))
		text = after[2:]
	}
}

// Encode replaces each byte of text with %XX, except the unreserved characters.
func Encode(text string) string {
	var out []byte
	for _, b := range []byte(text) {
		if (charset.Dotted | charset.Tilde).Contains(b) {
			out = append(out, b)
		} else {
			out = fmt.Appendf(out, "%%%02X", b)
		}
	}
	return string(out)
}
