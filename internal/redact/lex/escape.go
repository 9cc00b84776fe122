package lex

import (
	"strings"

	"secrets-guard/internal/text/charset"
)

// EscapedQuote has as suffixes the JSON quotes inside up to four levels of strings.
const EscapedQuote = `\\\\\\\"`

// EscapedStringLiterals identify a string for [Cursor.ScanEscapedString]. A label can also do so.
var EscapedStringLiterals = [...]string{`\u001b[`, `\x1b[`, `ata:\n  `, `\"data\":`, `\"kty\":`, `\nPrivate-`, `\tTRUE\t`, `\tFALSE\t`, `:\\/\\/`, `\\u0022`}

// ScanEscapedString decodes the string around offset and scans it as a separate text. Matchers read a label and its
// value through escapes, but not several lines or colour codes, as in YAML in Terraform's state or output in a log.
func (c *Cursor) ScanEscapedString(offset int) {
	if offset < c.EscapedEnd || c.depth == maxDepth {
		return
	}
	quote := byte('\'')
	if c.InStringAt(offset) {
		quote = '"'
	}
	start := c.findStringStart(offset, quote)
	c.EscapedEnd = max(offset+1, start+c.unescaped.Unescape(c.Slice(start, offset+MaxBlockBytes), quote))
	if c.EscapedEnd >= len(c.Text)-len(`\u001`) {
		c.MarkIncomplete(offset)
	}
	for _, span := range c.scanInner(c.unescaped.Text) {
		span.Start, span.End = start+c.unescaped.OriginalOffset(span.Start), start+c.unescaped.OriginalOffset(span.End)
		c.Spans = append(c.Spans, span.Escaped())
	}
}

// maxDepth is the number of texts that may enclose the text of [Cursor.scanInner].
const maxDepth = 2

// scanInner returns the spans of text, which was derived from a part of c.Text. They are valid until the next call.
func (c *Cursor) scanInner(text []byte) []Span {
	if c.inner == nil {
		c.inner = &Cursor{depth: c.depth + 1}
	}
	c.inner.ScanText = c.ScanText
	c.ScanText(c.inner, text, WholeText(text))
	return c.inner.Spans
}

// findStringStart returns the start of the string around offset, or of the part that has not been scanned.
func (c *Cursor) findStringStart(offset int, quote byte) int {
	limit := max(c.EscapedEnd, offset-StreamContextBytes)
	for i := offset - 1; i >= limit; i-- {
		if c.HasByteIn(i, charset.Newline) || c.Text[i] == quote && !c.isEscaped(i) {
			return i + 1
		}
	}
	if limit > c.EscapedEnd { // an arbitrary offset, which may be inside an escape
		return limit + strings.IndexByte(c.Text[limit:offset]+" ", ' ')
	}
	return limit
}

func (c *Cursor) isEscaped(offset int) bool {
	return charset.Backslash.SuffixLength(c.Lookbehind(offset))%2 == 1
}

// IsEscapeLetter reports whether the byte at offset is the letter of an escape such as \n, and so not part of a word.
func (c *Cursor) IsEscapeLetter(offset int) bool {
	return c.ByteAt(offset-1) == '\\' && c.HasByteOf(offset, "bfnrt") && c.isEscaped(offset)
}

// SkipEscape returns the end of the escape that offset is inside, or offset. A mask must not split
// \u0026.
func (c *Cursor) SkipEscape(offset int) int {
	for backslash := offset - 1; backslash >= max(0, offset-len(`\u002`)); backslash-- {
		if c.ByteAt(backslash) == '\\' {
			return max(offset, backslash+1+EscapeLength(c.ByteAt(backslash+1)))
		}
	}
	return offset
}

// EscapeLength returns the number of bytes after the backslash of the escape that starts with letter.
func EscapeLength(letter byte) int {
	switch letter {
	case 'n', 'r', 't':
		return len("n")
	case 'x':
		return len("x22")
	case 'u':
		return len("u0022")
	}
	return 0
}
