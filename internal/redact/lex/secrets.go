package lex

import (
	"slices"
	"strings"

	"secrets-guard/internal/mask"
)

// AddSpan adds Text[start:end] as a secret, unless it is empty or is a labelled value in binary data.
func (c *Cursor) AddSpan(start, end int, rule string) {
	if start < end && (rule != RuleLabel || !c.isBinaryData(start, end)) {
		if len(c.Spans) == cap(c.Spans) {
			c.Spans = slices.Grow(c.Spans, len(c.Spans)) // append grows a large slice by only a quarter
		}
		c.Spans = append(c.Spans, Span{Start: start, End: end, Rule: rule})
	}
}

// AddProvisionalSpan is [Cursor.AddSpan] for a secret whose extent depends on the rest of its line, which a stream awaits.
func (c *Cursor) AddProvisionalSpan(start, end int, rule string) {
	c.MarkIncomplete(start)
	c.AddSpan(start, end, rule)
}

// AddNumberSpan adds a provisional span for a labelled JSON number. Its mask is enclosed in quote, so that the JSON stays valid.
func (c *Cursor) AddNumberSpan(start, end int, quote string) {
	c.MarkIncomplete(start)
	c.Spans = append(c.Spans, Span{Start: start, End: end, Rule: RuleLabel, QuoteSize: uint8(len(quote))}) //nolint:gosec // at most 8
}

// AddLineSpan adds one line of a multi-line secret.
func (c *Cursor) AddLineSpan(start, end int, rule string, continues bool) {
	c.Spans = append(c.Spans, Span{Start: start, End: end, Rule: rule, Continues: continues})
}

// IsCoveredBySpan reports whether offset is so far inside the last span that a hit there cannot extend it.
func (c *Cursor) IsCoveredBySpan(offset int) bool {
	last := len(c.Spans) - 1
	return last >= 0 && c.Spans[last].Start < offset && offset+MaxLookahead < c.Spans[last].End
}

// EnclosingSpanStart returns the start of the span that contains offset, if it is one of the last four.
func (c *Cursor) EnclosingSpanStart(offset int) (start int, found bool) {
	for _, span := range c.Spans[max(0, len(c.Spans)-4):] {
		if span.Start <= offset && offset < span.End {
			return span.Start, true
		}
	}
	return 0, false
}

// TextSinceLastSpan is [Cursor.LineBefore] from the end of the last span, whose text a second pass would not see.
func (c *Cursor) TextSinceLastSpan(offset int) string {
	line := c.LineBefore(offset)
	if last := len(c.Spans) - 1; last >= 0 && c.Spans[last].End <= offset {
		return c.Text[max(offset-len(line), c.Spans[last].End):offset]
	}
	return line
}

// IsMaskWord reports whether the word that starts at offset is part of a mask.
func (c *Cursor) IsMaskWord(offset int) bool {
	if c.ByteAt(offset-1) == '<' {
		return mask.LeadingLength(c.Lookahead(offset-1)) > 0
	}
	isTag := c.ByteAt(offset-1) == ':' && c.ByteAt(offset+mask.TagLength) == '>' && c.IsInMask(offset)
	return isTag || c.HasSuffix(offset, mask.NamePrefix) || c.HasSuffix(offset, mask.LengthPrefix)
}

// TouchesMask reports whether a mask starts between start and end, inclusive.
func (c *Cursor) TouchesMask(start, end int) bool {
	return strings.Contains(c.Slice(start, end+len(mask.LengthPrefix)), mask.LengthPrefix) ||
		strings.Contains(c.Slice(start, end+len(mask.NamePrefix)), mask.NamePrefix)
}

// IsInMask reports whether offset is in a mask, whose name or length may contain a short known value.
func (c *Cursor) IsInMask(offset int) bool {
	from := max(0, offset-mask.MaxLength)
	index := strings.LastIndexByte(c.Text[from:offset+1], '<')
	return index >= 0 && from+index+mask.LeadingLength(c.Lookahead(from+index)) > offset
}
