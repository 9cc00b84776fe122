package lex

import (
	"strings"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/mask"
	"secrets-guard/internal/text/charset"
)

// concatenationOperators join string literals in some language. The backslash and the underscore continue a line.
var concatenationOperators = [...]string{"++", "+", "..", ".append(", ".concat(", ".", "||", "&", "<>", "<<", "~", "^", `\`, "_"}

// A piece is a string literal that continues the previous one.
type piece struct {
	start, end int  // of the content
	isAdjacent bool // no operator precedes it, so it may also be the next argument of a command
}

// findNextPiece returns the literal that is concatenated to the one whose closing quote is at offset.
// hasOperator reports whether an operator follows that quote, even if no literal does. If none is found, next.start is where the search ended.
func (c *Cursor) findNextPiece(offset int) (next piece, hasOperator, found bool) {
	quote := c.QuoteAt(offset)
	if quote == "" {
		return piece{}, false, false
	}
	offset += len(quote)
	if c.HasPrefix(offset, ").") {
		offset++
	}
	const maxTokens = 4 // as in `& _`, a line break and the quote
	crossesLine := false
	for range maxTokens {
		offset = c.SkipBlanks(offset)
		if c.HasByteOf(offset, "bruL@") && c.HasQuote(offset+1) {
			offset++
		}
		if opener := c.QuoteAt(offset); opener != "" {
			start := offset + len(opener)
			content, closed := c.ReadQuoted(start, opener)
			after := c.SkipBlanks(start + len(content) + len(opener))
			isArgument := !hasOperator && !crossesLine && !classify.IsRandomToken(content)
			isValue := closed && !c.HasByteOf(after, ":=") && len(opener) == len(quote) && (hasOperator || opener == quote)
			return piece{start, start + len(content), !hasOperator}, hasOperator, isValue && !isArgument && !mask.ContainsMask(content)
		}
		if (c.HasByteIn(offset, charset.Newline) || c.HasPrefix(offset, "// ") || c.HasPrefix(offset, "# ")) && !crossesLine {
			line, ok := c.LineAfter(offset)
			if !ok {
				if c.NeedsRescan(c.HitStart) {
					offset = len(c.Text)
				}
				break
			}
			offset, crossesLine = line.Content, true
			continue
		}
		if end := c.skipEscapedLineBreak(offset); end > offset && !crossesLine {
			offset, crossesLine = end, true
			continue
		}
		operator := c.concatenationOperatorAt(offset)
		if operator == "" {
			break
		}
		offset, hasOperator = offset+len(operator), hasOperator || operator != `\`
	}
	return piece{start: offset}, hasOperator, false
}

// skipEscapedLineBreak skips a \n or \r\n at offset, if there is one.
func (c *Cursor) skipEscapedLineBreak(offset int) int {
	if c.ByteAt(offset) != '\\' {
		return offset
	}
	return c.SkipPrefix(c.SkipPrefix(offset, `\r`), `\n`)
}

func (c *Cursor) concatenationOperatorAt(offset int) string {
	if c.HasByteOf(offset, `+.|&<~^\_`) {
		for _, operator := range &concatenationOperators {
			if c.HasPrefix(offset, operator) {
				return operator
			}
		}
	}
	return ""
}

// ExtendLastSpan adds a span for each literal that is concatenated to the one that the last span ends.
func (c *Cursor) ExtendLastSpan() {
	last := &c.Spans[len(c.Spans)-1]
	if c.ByteAt(last.End+1) == ',' || last.End < max(c.ConcatenationEnd, c.KeyEnd) {
		return // a stream resumes a key's body without its earlier spans, so the body's matcher decides where it ends
	}
	rule, chars := last.Rule, charset.Token
	if last.IsLabelled() && c.HasByteIn(last.Start-1, charset.Quote) {
		chars |= charset.Symbol // a password, and not a field of a URL
	}
	for end := last.End; end < c.HitStart+MaxBlockBytes; {
		next, _, found := c.findNextPiece(c.skipEscapedLineBreak(end))
		if !found {
			return
		}
		end = next.start + chars.PrefixLength(c.Text[next.start:next.end])
		isWhole := c.skipEscapedLineBreak(end) == next.end
		if value := c.Text[next.start:end]; value == "" || (next.isAdjacent || !isWhole) && !mayEndToken(value) {
			return
		}
		c.AddLineSpan(next.start, end, rule, true)
		c.ConcatenationEnd = end
	}
}

// mayEndToken distinguishes the last characters of a token, which may be few, from a word, a flag or a path.
func mayEndToken(text string) bool {
	set := charset.Of(text)
	isShortMix := len(text) < 16 && set&^charset.Base64 == 0 && (set&(charset.Digit|charset.Equals) != 0 || charset.Of(text[1:])&charset.Upper != 0)
	return isShortMix || classify.IsRandomToken(text) || classify.CouldBeRandom(text)
}

// ScanConcatenation joins the literal whose closing quote is at offset with those that are concatenated to it, and
// scans the result from the line of the hit on. A matcher calls it if the first literal, whose secret
// would start at start, is too short to decide.
func (c *Cursor) ScanConcatenation(start, offset int) {
	const maxPieces = 32 // [Cursor.ExtendLastSpan] masks the others
	if offset < c.ConcatenationEnd || c.ByteAt(offset+1) == ',' || c.depth == maxDepth || !c.HasQuote(offset) {
		return
	}
	c.MarkIncomplete(start)
	var buffer [maxPieces]piece
	pieces := append(buffer[:0], piece{start: c.HitStart - len(c.LineBefore(c.HitStart)), end: offset})
	for len(pieces) < maxPieces {
		next, hasOperator, found := c.findNextPiece(pieces[len(pieces)-1].end)
		if !found {
			if next.start >= c.PartialLineStart && (hasOperator || len(pieces) > 1 || c.Input == InputStreaming) {
				c.BufferFrom(start)
			}
			break
		}
		pieces = append(pieces, next)
	}
	if len(pieces) > 1 {
		c.ConcatenationEnd = pieces[len(pieces)-1].end
		c.scanPieces(start, pieces, c.QuoteAt(offset))
	}
}

// scanPieces adds the secrets from start on in the joined text of pieces, with a span in each piece.
func (c *Cursor) scanPieces(start int, pieces []piece, quote string) {
	var joined strings.Builder
	for _, p := range pieces {
		joined.WriteString(c.Text[p.start:p.end])
	}
	for _, span := range c.scanInner([]byte(joined.String() + quote + ";\n")) {
		joinedOffset, continues := 0, span.Continues
		for _, p := range pieces {
			shift, content := p.start-joinedOffset, strings.TrimSuffix(strings.TrimSuffix(c.Text[p.start:p.end], `\n`), `\r`)
			if from, to := max(span.Start+shift, p.start, start), min(span.End+shift, p.start+len(content)); from < to {
				c.AddLineSpan(from, to, span.Rule, continues)
				continues = true
			}
			joinedOffset += p.end - p.start
		}
	}
}
