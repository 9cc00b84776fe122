package literal

import (
	"strings"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/text/textmap"
)

// endsInsideChar reports whether offset is the end of the text, or the start of a partial escape or control sequence there.
func endsInsideChar(c *lex.Cursor, n *Needle, matched, offset int) bool {
	if !endsWithin(c, offset, maxEscapeLength) {
		return false
	}
	if offset == len(c.Text) || c.Text[offset] == textmap.EscapeByte || c.Text[offset] == '\\' {
		return true
	}
	return strings.IndexByte(`\%&'`, n.text[matched-1]) >= 0 || !neverEscaped.Contains(n.text[matched]) && !neverEscaped.Contains(c.Text[offset])
}

// endsWithin reports whether the text ends less than distance bytes after offset, on the same line.
func endsWithin(c *lex.Cursor, offset, distance int) bool {
	return len(c.Text)-offset < distance && !strings.ContainsAny(c.Text[offset:], "\r\n")
}

// bufferPartialMatch makes a stream buffer the start of a value. When the input is
// idle, it releases a few characters that are more likely a coincidence.
func bufferPartialMatch(c *lex.Cursor, n *Needle, start, matched int) {
	if c.Input == lex.InputEnded {
		return
	}
	c.RescanFrom(start)
	startsWord := n.encoding == encodingNone && start >= c.PartialLineStart && c.StartsWord(start)
	if c.Input == lex.InputStreaming || matched >= MinPartialMatch || startsWord {
		c.BufferFrom(max(0, start-int(classify.Bit(n.sharesFirst))))
	}
}
