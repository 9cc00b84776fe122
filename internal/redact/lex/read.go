package lex

import (
	"strings"

	"secrets-guard/internal/text/charset"
)

// The Read methods consume a possible secret. Unlike the Skip methods, which inspect the
// syntax around it, they make a stream buffer the value if more input could extend it.

// ReadRange returns Text[start:end]. If end is the end of the text, a stream buffers from start.
func (c *Cursor) ReadRange(start, end int) string {
	if end == len(c.Text) {
		c.MarkIncomplete(start)
	}
	return c.Slice(start, end)
}

// ReadRun returns the run of bytes in set at start, up to [MaxLookahead] bytes.
func (c *Cursor) ReadRun(start int, set charset.Set) string {
	return c.ReadRange(start, c.Skip(start, set))
}

// ReadLongRun is [Cursor.ReadRun] for a run of up to limit bytes.
func (c *Cursor) ReadLongRun(start int, set charset.Set, limit int) string {
	return c.ReadRange(start, start+set.PrefixLength(c.Slice(start, start+limit)))
}

// ReadWord is [Cursor.ReadRun] for a word that may also have non-ASCII characters.
func (c *Cursor) ReadWord(start int, set charset.Set) string {
	return c.ReadRange(start, c.SkipWord(start, set))
}

// ReadLine returns the line from start on, up to [MaxLookahead] bytes. If it is partial, a stream buffers from start.
func (c *Cursor) ReadLine(start int) string {
	c.MarkIncomplete(start)
	rest, _ := c.RestOfLine(start)
	return rest
}

// ReadQuoted returns the content of the string that continues at start, up to [MaxLookahead] bytes.
func (c *Cursor) ReadQuoted(start int, quote string) (content string, closed bool) {
	end, closed := c.FindClosingQuote(start, quote, MaxLookahead)
	if !closed || end+len(quote) == len(c.Text) { // the next byte may double the quote
		c.MarkIncomplete(start)
	}
	return c.Text[start:end], closed
}

// ReadUntil returns the text from start to the first occurrence of closer[0], if closer
// starts there and is on the same line and within limit bytes. Otherwise it returns "".
func (c *Cursor) ReadUntil(start int, closer string, limit int) string {
	text := c.Slice(start, start+limit)
	length := strings.IndexByte(text, closer[0])
	if length < 0 || length+len(closer) > len(text) {
		c.ReadRange(start, start+LineLength(text))
	} else if strings.HasPrefix(text[length:], closer) && LineLength(text[:length]) == length {
		return text[:length]
	}
	return ""
}

// MayHaveRun reports whether the run of bytes in set at start has minLength bytes, or reaches the end of the text.
func (c *Cursor) MayHaveRun(start int, set charset.Set, minLength int) bool {
	return c.Skip(start, set) >= min(start+minLength, len(c.Text))
}

// MarkIncomplete makes a stream buffer from offset if its line is still being written.
func (c *Cursor) MarkIncomplete(offset int) {
	if offset >= c.PartialLineStart {
		c.BufferOffset = min(c.BufferOffset, offset)
	}
}

// BufferFrom makes a stream buffer from offset, even if its line is complete, unless the input has ended.
func (c *Cursor) BufferFrom(offset int) {
	if c.Input != InputEnded {
		c.BufferOffset = min(c.BufferOffset, offset)
	}
}

// RescanFrom makes a stream scan again from offset when more input arrives.
func (c *Cursor) RescanFrom(offset int) { c.RescanOffset = min(c.RescanOffset, offset) }

// NeedsRescan reports whether a matcher that started at or before offset ran out of lines.
func (c *Cursor) NeedsRescan(offset int) bool { return c.RescanOffset <= offset }
