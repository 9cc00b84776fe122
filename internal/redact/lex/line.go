package lex

import (
	"strings"

	"secrets-guard/internal/text/charset"
)

// A Line is a line of the text, without its line break.
type Line struct {
	Start, End int
	Content    int // the offset after the line prefix and the indentation
	Indent     int
	Commented  bool // Content and Indent skip a comment sign
}

func (l Line) IsBlank() bool { return l.Content >= l.End }

// LastLine returns what follows the last line break in text.
func LastLine(text string) string { return text[len(text)-LastLineLength(text):] }

// LastLineLength returns the length of [LastLine].
func LastLineLength(text string) int {
	if len(text) == MaxLookbehind && LineLength(text) == len(text) {
		return len(text) // much faster than the backward search
	}
	start := len(text)
	for start > 0 && !charset.Newline.Contains(text[start-1]) {
		start--
	}
	return len(text) - start
}

// LineLength returns the length of the first line of text.
func LineLength(text string) int {
	for offset := 0; offset < len(text); offset += MaxLookahead { // in chunks, because either CR or LF may be absent
		chunk, _, hasLF := strings.Cut(text[offset:min(offset+MaxLookahead, len(text))], "\n")
		if chunk, _, hasCR := strings.Cut(chunk, "\r"); hasLF || hasCR {
			return offset + len(chunk)
		}
	}
	return len(text)
}

// ParseLine measures the prefix and the indentation of the line Text[start:end].
func (c *Cursor) ParseLine(start, end int) Line {
	text := c.Text[start:min(end, start+MaxLookahead)]
	prefixLength := measureLinePrefix(text)
	indent := charset.Blank.PrefixLength(text[prefixLength:])
	return Line{Start: start, End: end, Content: start + prefixLength + indent, Indent: indent}
}

// LineAt returns the line around offset, within the lookbehind and the lookahead.
func (c *Cursor) LineAt(offset int) Line {
	return c.ParseLine(offset-len(c.LineBefore(offset)), offset+LineLength(c.Lookahead(offset)))
}

// LineBefore returns the line up to offset, within the lookbehind.
func (c *Cursor) LineBefore(offset int) string { return LastLine(c.Lookbehind(offset)) }

// RestOfLine returns the line from offset on, and whether it ends within the lookahead.
func (c *Cursor) RestOfLine(offset int) (rest string, complete bool) {
	rest = c.Lookahead(offset)
	length := LineLength(rest)
	return rest[:length], length < MaxLookahead
}

// LineAfter returns the line after the one that ends within the lookahead of offset. If the text ends before
// that line, a stream runs the current matcher again. If it ends inside it, a stream buffers its last word.
func (c *Cursor) LineAfter(offset int) (next Line, ok bool) {
	rest, complete := c.RestOfLine(offset)
	start := offset + len(rest) + 1
	if !complete || start >= c.HitStart+MaxBlockBytes {
		return Line{}, false
	}
	if c.ByteAt(start-1) == '\r' && c.ByteAt(start) == '\n' {
		start++
	}
	if start >= len(c.Text) {
		// The matcher may depend on the spans before its hit, so a short line is rescanned from its start.
		c.RescanFrom(c.HitStart - len(c.LineBefore(c.HitStart))%MaxLookbehind)
		return Line{}, false
	}
	end := start + LineLength(c.Slice(start, start+MaxBlockBytes))
	if end == len(c.Text) {
		c.MarkIncomplete(end - CountValueBytesBack(c.Text[start:end], charset.Graphic))
	}
	return c.ParseLine(start, end), true
}

// SkipToNextWord skips blanks, and at most one line break with the prefix of the next line.
func (c *Cursor) SkipToNextWord(offset int) int {
	if offset = c.SkipBlanks(offset); c.HasByteIn(offset, charset.Newline) {
		if next, ok := c.LineAfter(offset); ok {
			return next.Content
		}
	}
	return offset
}

// EndsLine reports whether only blanks or a comment follow offset on its line, which may end with an escaped line break.
func (c *Cursor) EndsLine(offset int) bool {
	next := c.SkipBlanks(offset)
	hasComment := next > offset && c.HasPrefix(next, "# ")
	return c.HasByteIn(next, charset.Newline) || hasComment || c.HasPrefix(next, `\n`)
}

// StartsLine reports whether only a line prefix, indentation and a list bullet precede offset on its line.
func (c *Cursor) StartsLine(offset int) bool {
	if c.HasByteIn(offset-1, charset.Newline) || strings.HasSuffix(strings.TrimRight(c.Lookbehind(offset), " "), `\n`) {
		return true
	}
	column := len(c.LineBefore(offset))
	return column < MaxLookbehind && c.SkipBullet(c.ParseLine(offset-column, offset).Content) >= offset
}

// SkipBullet skips the "- " of a list item at offset, if there is one.
func (c *Cursor) SkipBullet(offset int) int {
	if c.HasPrefix(offset, "- ") {
		return c.SkipBlanks(offset + 1)
	}
	return offset
}
