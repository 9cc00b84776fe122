package redact

import (
	"bytes"
	"slices"

	"secrets-guard/internal/redact/format"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/redact/privatekey"
	"secrets-guard/internal/text/textmap"
	"secrets-guard/internal/text/zerocopy"
)

// batchSize is the number of bytes to prefilter at a time, so that hits are matched while their text is in the cache.
const batchSize = 16 << 10

// scan sets c.Spans to the secrets whose hits start in window, as offsets of text. It decodes UTF-16 first.
func (r *Redactor) scan(c *lex.Cursor, text []byte, window lex.Window) {
	decoder := &c.Decoder
	if !decoder.Decode(zerocopy.String(text), window.Utf16) {
		r.scanUTF8(c, text, window)
		return
	}
	r.scanUTF8(c, decoder.Text, mapWindow(window, decoder.ToDecodedOffset))
	mapStreamOffsets(c, decoder.ToInputOffset)
	for i, span := range c.Spans {
		start, end, encoding := decoder.ToInputRange(span.Start, span.End)
		c.Spans[i].Start, c.Spans[i].End, c.Spans[i].Encoding = start, end, span.Encoding|encoding
	}
}

// scanUTF8 is scan for a text without UTF-16. It strips control sequences first.
func (r *Redactor) scanUTF8(c *lex.Cursor, text []byte, window lex.Window) {
	if bytes.IndexByte(text, textmap.EscapeByte) < 0 {
		r.scanDecoded(c, text, window)
		return
	}
	stripped := &c.Stripped
	stripped.Strip(zerocopy.String(text))
	r.scanDecoded(c, stripped.Text, mapWindow(window, stripped.MappedOffset))
	mapStreamOffsets(c, stripped.OriginalOffset)
	for i, span := range c.Spans {
		c.Spans[i].Start, c.Spans[i].End = stripped.OriginalOffset(span.Start), stripped.OriginalOffset(span.End-1)+1
	}
}

func mapWindow(w lex.Window, mapOffset func(int) int) lex.Window {
	w.From, w.To, w.PartialLineStart, w.Key.Offset = mapOffset(w.From), mapOffset(w.To), mapOffset(w.PartialLineStart), mapOffset(w.Key.Offset)
	return w
}

func mapStreamOffsets(c *lex.Cursor, mapOffset func(int) int) {
	c.RescanOffset, c.BufferOffset = mapOffset(c.RescanOffset), mapOffset(c.BufferOffset)
	if c.PendingKey.Offset > 0 {
		c.PendingKey.Offset = mapOffset(c.PendingKey.Offset)
	}
}

// scanDecoded runs the prefilter, match and merge stages.
func (r *Redactor) scanDecoded(c *lex.Cursor, text []byte, window lex.Window) {
	c.Window, c.Text, c.Spans = window, zerocopy.String(text), c.Spans[:0]
	c.RescanOffset, c.BufferOffset, c.PendingKey = len(text), len(text), lex.KeyState{}
	c.LabelEnd, c.KeyEnd, c.EscapedEnd, c.ConcatenationEnd, c.LiteralProgress = 0, 0, 0, 0, lex.LiteralProgress{}
	if window.Key.Offset > 0 {
		privatekey.MatchBodyLines(c, window.Key.Offset, window.Key.InDiff, true)
	}
	if window.From == 0 {
		format.MatchVaultToken(c, 0) // its literals include the preceding byte
	}
	index := r.known.getIndex(text, &window)
	for from := window.From; from < window.To; from += batchSize {
		c.Hits = index.filter.Find(c.Hits[:0], text, from, min(from+batchSize, window.To))
		for _, hit := range c.Hits {
			if !c.IsCoveredBySpan(hit.Offset) {
				index.dispatchHit(c, hit)
			}
		}
	}
	privatekey.BufferTail(c)
	if index.values != nil {
		index.values.MatchWindows(c)
		index.values.BufferPartialNeedles(c)
	}
	if r.options.Emails {
		format.MatchEmails(c)
	}
	c.Spans = lex.MergeSpans(r.dropAllowed(c.Text, c.Spans))
}

// dropAllowed deletes the spans of text that [Options.Allow] exempts, and the public values.
func (r *Redactor) dropAllowed(text string, spans []Span) []Span {
	if !r.options.MaskDefaults {
		spans = dropPublicValues(text, spans)
	}
	if r.options.Allow == nil {
		return spans
	}
	return slices.DeleteFunc(spans, func(span Span) bool {
		return span.Rule != RuleKnown && span.Rule != RuleLearned && r.Allows(text[span.Start:span.End])
	})
}
