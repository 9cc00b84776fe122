package lex

import (
	"strings"
	"unicode/utf8"

	"secrets-guard/internal/text/charset"
)

// alternativeQuotes are the quotes as HTML, JSON, nginx and URLs escape them, and the typographic quotes.
var alternativeQuotes = [...]string{"&quot;", "&#34;", "&#39;", `\u0022`, `\u0027`, `\x22`, "%22", "“", "„", "‘", "«", "「"}

// QuoteAt returns the quote at offset with the backslashes that escape it, as in nested JSON, or "".
func (c *Cursor) QuoteAt(offset int) string {
	char, end := c.ByteAt(offset), offset
	for c.ByteAt(end) == '\\' && end < offset+16 {
		end++
	}
	switch {
	case c.HasByteIn(end, charset.Quote):
		return c.Text[offset : end+1]
	case char == '&', char == '\\', char == '%', char >= utf8.RuneSelf:
		for _, quote := range &alternativeQuotes {
			if c.HasPrefix(offset, quote) {
				return quote
			}
		}
	}
	return ""
}

func (c *Cursor) HasQuote(offset int) bool { return c.QuoteAt(offset) != "" }

func (c *Cursor) SkipQuote(offset int) int { return offset + len(c.QuoteAt(offset)) }

// ByteAfterString returns the byte after the string whose opening quote is at offset, if it closes within the lookahead.
func (c *Cursor) ByteAfterString(offset int) (next byte, closed bool) {
	quote := c.QuoteAt(offset)
	end, closed := c.FindClosingQuote(offset+len(quote), quote, MaxLookahead)
	return c.ByteAt(end + len(quote)), closed
}

// FindClosingQuote returns the end of the content of the string that continues at start, reading at most
// limit bytes. A string without a closing quote ends with its line.
func (c *Cursor) FindClosingQuote(start int, quote string, limit int) (end int, closed bool) {
	quoteChar, depth := quote[len(quote)-1], len(quote)-1
	text := c.Text[start:min(start+limit, len(c.Text))]
	if !charset.Quote.Contains(quoteChar) {
		if _, closers, isPaired := strings.Cut("“”„“‘’«»「」", quote); isPaired {
			quote = closers[:len(quote)]
		}
		content, _, closed := strings.Cut(text, quote)
		length := CountValueBytes(content, charset.Graphic&^charset.Quote|charset.Blank)
		return start + length - charset.Backslash.SuffixLength(content[:length]), closed && length == len(content)
	}
	for i := charset.Token.PrefixLength(text); i < len(text); i++ {
		switch char := text[i]; {
		case charset.Newline.Contains(char):
			return start + i, false
		case char != quoteChar:
			if char == '"' && charset.Backslash.SuffixLength(text[:i])%2 == 0 && c.InString() {
				return start + i, false
			}
		case quote == "'" && c.ByteAt(start+i+1) == '\'' && i > 0:
			i++ // doubled, as SQL and YAML escape it
		default:
			backslashCount := charset.Backslash.SuffixLength(text[:i])
			if backslashCount%(2*depth+2) == depth { // each level of nesting doubles the value's own backslashes
				return start + i - depth, true
			}
			if (backslashCount+1)%(depth+1) != 0 { // the enclosing string ends
				return start + i - backslashCount, false
			}
		}
	}
	return start + len(text), false
}

// InString reports whether the current hit appears to be inside a string that is not
// just its name. The end and the escapes of that string then terminate a value.
func (c *Cursor) InString() bool {
	return c.InStringAt(c.HitStart) && c.ByteAt(c.Skip(c.HitEnd, charset.Dotted)) != '"'
}

// InStringAt reports whether an odd number of double quotes outside secrets precede
// offset on its line. It returns true if the line is longer than the lookbehind.
func (c *Cursor) InStringAt(offset int) (inside bool) {
	line := c.LineBefore(offset)
	if len(line) == MaxLookbehind {
		start, covered := c.EnclosingSpanStart(offset - MaxLookbehind)
		if !covered || start == offset-MaxLookbehind {
			return true
		}
		inside = c.InStringAt(start)
	}
	for i := strings.IndexAny(line, `"\`); i >= 0 && i < len(line); i++ {
		switch line[i] {
		case '\\':
			i++
		case '"':
			_, covered := c.EnclosingSpanStart(offset - len(line) + i)
			inside = inside == covered
		}
	}
	return inside
}
