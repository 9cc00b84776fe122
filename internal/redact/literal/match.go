package literal

import (
	"slices"
	"strings"
	"unicode/utf8"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/text/charset"
)

const (
	// MaxLinePrefix limits the indentation or viewer's prefix after which a wrapped value continues.
	MaxLinePrefix = 64
	// maxWrapDistance limits the distance from the start of a wrapped value to its second anchor.
	maxWrapDistance = 2*maxAnchorLength + MaxLinePrefix + maxEscapeLength
	// MinPartialMatch is the number of matching characters that are assumed not to be a coincidence.
	MinPartialMatch = 4
)

// matchNeedle matches n at start. A prefix of [lex.MaxLookahead] bytes or more counts
// as a match, which also keeps time linear when a text is full of near misses.
func matchNeedle(c *lex.Cursor, n *Needle, start int) {
	isInsideLastMatch := c.KnownStart < start && start+lex.MaxLookahead < c.KnownEnd
	if isInsideLastMatch || c.IsInMask(start) && !classify.IsDistinctive(n.text) {
		return
	}
	isNumber := n.encoding == encodingNone && charset.Digit.ContainsAll(n.text)
	if isNumber && isInsideNumber(c, start, start+len(n.text)) {
		return
	}
	firstSpan := len(c.Spans)
	matched, isPartial := matchLines(c, n, start)
	if matched < len(n.text) && n.looksEscaped { // what looked like an escape may be the value's own text
		exact, exactSpan := *n, len(c.Spans)
		exact.isVerbatim = true
		exactMatched, isExactPartial := matchLines(c, &exact, start)
		if isPartial = isPartial || isExactPartial; exactMatched > matched {
			c.Spans, matched = slices.Delete(c.Spans, firstSpan, exactSpan), exactMatched
		} else {
			c.Spans = c.Spans[:exactSpan]
		}
	}
	if isPartial && matched < len(n.text) {
		bufferPartialMatch(c, n, start, matched)
	}
	if matched < min(len(n.text), lex.MaxLookahead) {
		c.Spans = c.Spans[:firstSpan]
		return
	}
	head, tail := &c.Spans[firstSpan], &c.Spans[len(c.Spans)-1]
	c.KnownStart, c.KnownEnd = start, tail.End
	if isNumber {
		head.QuoteSize = getKeyQuoteSize(c, start)
	} else if n.encoding == encodingBase64 && matched == len(n.text) {
		extendBase64Spans(c, n, head, tail)
	}
	if mayGrow := n.encoding == encodingBase64 || strings.HasSuffix(n.text, `\`); mayGrow && c.Input == lex.InputIdle && endsWithin(c, c.KnownEnd, len("Cg==")) {
		c.BufferFrom(head.Start)
	}
}

func (n *Needle) mayStartWith(b byte) bool {
	if b|0x20 == n.text[0]|0x20 || min(b, n.text[0]) >= utf8.RuneSelf {
		return true
	}
	return !neverEscaped.Contains(n.text[0]) && startsEscape(b)
}

// matchLines adds a span for each line of n that it matches from start. It returns the
// number of bytes of n.text matched, and whether more input could extend the match.
func matchLines(c *lex.Cursor, n *Needle, start int) (matched int, isPartial bool) {
	for offset, continues := start, false; ; continues = true {
		var end int
		if matched, end = matchPrefix(c, n, matched, len(n.text), offset); end > offset {
			c.Spans = append(c.Spans, lex.Span{Start: offset, End: end, Rule: n.getRule(), Name: n.name, Continues: continues})
		}
		switch {
		case matched == len(n.text), end == offset:
			return matched, false
		case n.text[matched] == '\n':
			end = c.Skip(end, charset.Blank)
		}
		breakLength := n.matchLineBreaks(c.Text[end:])
		if breakLength == 0 {
			return matched, endsInsideChar(c, n, matched, end)
		}
		if n.text[matched] == '\n' {
			matched++
		} else if !continues && !mayWrap(c, n, start, end) {
			return matched, false
		}
		if offset = findContinuation(c, n, matched, end+breakLength); offset < 0 {
			return matched, endsWithin(c, end+breakLength, MaxLinePrefix+maxEscapeLength)
		}
	}
}

// matchPrefix compares n.text[from:to] with the text at offset, up to the first difference or line break.
func matchPrefix(c *lex.Cursor, n *Needle, from, to, offset int) (matched, end int) {
	for from < to && offset < len(c.Text) {
		expected, actual := n.text[from], c.Text[offset]
		if neverEscaped.Contains(expected) {
			if actual != expected && (!n.ignoresCase() || !isUpperCaseOf(actual, expected)) {
				break
			}
			from, offset = from+1, offset+1
			continue
		}
		expectedLength, length := n.matchEscapedChar(n.text[from:], c.Text[offset:])
		if length == 0 || expected == '\n' {
			break
		}
		from, offset = from+expectedLength, offset+length
	}
	return from, offset
}

func isUpperCaseOf(upper, lower byte) bool { return upper >= 'A' && upper|0x20 == lower }

// mayWrap reports whether c.Text[start:end], at the end of a line, may be the start of n.
// If any last letter were enough, a stream would have to buffer most lines.
func mayWrap(c *lex.Cursor, n *Needle, start, end int) bool {
	const minWrapWidth = 16
	if _, second := n.splitFirstLine(); second == "" {
		return false // only a stream that happened to end here would find it
	}
	startsWord := n.encoding == encodingNone && c.StartsWord(start)
	return startsWord || end-start >= MinPartialMatch || charset.Token.SuffixLength(c.Lookbehind(end)) >= minWrapWidth
}

// findContinuation returns the offset at which n.text[from:] continues in the line at lineStart, or -1.
func findContinuation(c *lex.Cursor, n *Needle, from, lineStart int) int {
	probe, _, _ := strings.Cut(n.text[from:min(from+MinPartialMatch, len(n.text))], "\n")
	for offset := lineStart; offset < lineStart+MaxLinePrefix && !charset.Newline.Contains(c.ByteAt(offset)); offset++ {
		if offset == lineStart || c.StartsWord(offset) {
			if matched, _ := matchPrefix(c, n, from, from+len(probe), offset); matched >= from+len(probe) {
				return offset
			}
		}
	}
	return -1
}

// extendBase64Spans includes the characters that the value shares with adjacent
// bytes, and the rest of the base64 if that encodes only a line break and padding.
func extendBase64Spans(c *lex.Cursor, n *Needle, first, last *lex.Span) {
	const digits = charset.UnpaddedBase64 | charset.Base64URL
	if n.sharesFirst && digits.Contains(c.ByteAt(first.Start-1)) && c.ByteAt(first.Start-2) != '\\' {
		first.Start--
	}
	if rest := digits.PrefixLength(c.Lookahead(last.End)); rest <= 2 {
		last.End += rest
		last.End += min(2, charset.Equals.PrefixLength(c.Lookahead(last.End)))
	} else if n.sharesLast {
		last.End++
	}
}

// isInsideNumber reports whether c.Text[start:end] is part of a longer number, such as a time or an ID.
func isInsideNumber(c *lex.Cursor, start, end int) bool {
	if c.ByteAt(start-1) == '.' {
		start--
	}
	if c.ByteAt(end) == '.' {
		end++
	}
	return charset.Digit.Contains(c.ByteAt(start-1)) || charset.Digit.Contains(c.ByteAt(end))
}

// getKeyQuoteSize returns the size of the quote that ends the JSON key before offset, or 0.
func getKeyQuoteSize(c *lex.Cursor, offset int) uint8 {
	key, found := strings.CutSuffix(strings.TrimSuffix(c.Lookbehind(offset), " "), `":`)
	if !found {
		return 0
	}
	return uint8(min(1+charset.Backslash.SuffixLength(key), len(lex.EscapedQuote))) //nolint:gosec // at most 8
}
