// Package terminal makes untrusted text safe to print on a terminal.
package terminal

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Escape replaces each character of text that could move the cursor or hide output with its Go escape sequence.
func Escape(text string) string {
	var escaped strings.Builder
	for _, char := range text {
		if strconv.IsPrint(char) {
			escaped.WriteRune(char)
		} else {
			escaped.WriteString(strings.Trim(strconv.QuoteRune(char), "'"))
		}
	}
	return escaped.String()
}

// QuoteIfUnsafe returns text as a Go string literal if it has a line break, a
// control character or invalid UTF-8, and unchanged otherwise.
func QuoteIfUnsafe(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, func(char rune) bool { return !unicode.IsGraphic(char) }) {
		return text
	}
	return strconv.QuoteToGraphic(text)
}
