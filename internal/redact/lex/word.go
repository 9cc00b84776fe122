package lex

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"secrets-guard/internal/text/charset"
	"secrets-guard/internal/text/textmap"
)

// CountValueBytes returns the length of the prefix of text that consists of the bytes in set and of value characters.
func CountValueBytes(text string, set charset.Set) int {
	length := set.PrefixLength(text)
	for length < len(text) {
		char, size := charset.DecodeChar(text[length:])
		if !charset.IsValueChar(char) {
			break
		}
		length += size
		length += set.PrefixLength(text[length:])
	}
	return length
}

// CountValueBytesBack is [CountValueBytes] for a suffix.
func CountValueBytesBack(text string, set charset.Set) int {
	start := len(text) - set.SuffixLength(text)
	for start > 0 {
		char, size := utf8.DecodeLastRuneInString(text[:start])
		if !charset.IsValueChar(char) {
			break
		}
		start -= size + set.SuffixLength(text[:start-size])
	}
	return len(text) - start
}

// SkipWord is [Cursor.Skip] for a word that may also have non-ASCII characters.
func (c *Cursor) SkipWord(start int, set charset.Set) int {
	end := c.Skip(start, set)
	if c.ByteAt(end) < utf8.RuneSelf {
		return end
	}
	word := c.Lookahead(start)
	word = word[:CountValueBytes(word, set)]
	if index := strings.IndexFunc(word, charset.IsUnspacedLetter); index > 0 && c.FollowsUnspacedText(start) {
		return start + index
	}
	return start + len(word)
}

// WordAt returns the text from start to the next whitespace, within the lookahead.
func (c *Cursor) WordAt(start int) string { return c.Slice(start, c.SkipWord(start, charset.Graphic)) }

// StartsCasedLetter reports whether a letter that has upper and lower case is at offset.
func (c *Cursor) StartsCasedLetter(offset int) bool {
	char, _ := charset.DecodeChar(c.Lookahead(offset))
	return unicode.IsLower(char) || unicode.IsUpper(char)
}

// FollowsUnspacedText reports whether the value at start is in a sentence that continues after it with no space.
func (c *Cursor) FollowsUnspacedText(start int) bool {
	for text := c.TextSinceLastSpan(start); text != ""; {
		char, size := charset.DecodeChar(text)
		if charset.IsUnspacedLetter(char) {
			return true
		}
		text = text[size:]
	}
	return false
}

// isBinaryData reports whether text[start:end] is invalid UTF-8 that follows control bytes. In
// compressed data, a short label such as "pw=" occurs by chance, and what follows is not a Latin-1 password.
func (c *Cursor) isBinaryData(start, end int) bool {
	return !utf8.ValidString(c.Text[start:end]) && strings.ContainsFunc(c.Lookbehind(start), func(char rune) bool {
		return char > '\r' && char < textmap.EscapeByte
	})
}
