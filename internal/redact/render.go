package redact

import (
	"unicode/utf8"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/mask"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/text/textmap"
	"secrets-guard/internal/text/utf16map"
	"secrets-guard/internal/text/zerocopy"
)

// MaskSpans returns text with spans masked, and the number of secrets. Without spans, it returns text itself.
func MaskSpans(text []byte, spans []Span) (masked []byte, count int) {
	return MaskSpansTagged(text, spans, nil)
}

// MaskSpansTagged is [MaskSpans] with the tags of key.
func MaskSpansTagged(text []byte, spans []Span, key *mask.Key) (masked []byte, count int) {
	if len(spans) == 0 {
		return text, 0
	}
	for _, span := range spans {
		if !span.Continues {
			count++
		}
	}
	return render(make([]byte, 0, len(text)+8*len(spans)), text, 0, spans, key), count
}

// RenderSpan returns the replacement for text[span.Start:span.End]. If key is nil, the mask has no tag.
func RenderSpan(span Span, text string, key *mask.Key) string {
	return zerocopy.String(render(nil, zerocopy.Bytes(text[:span.End]), span.Start, []Span{span}, key))
}

// render appends text[from:] to out, with spans masked. Control sequences inside
// a span follow its mask, so that the text after it keeps its colour.
func render(out, text []byte, from int, spans []Span, key *mask.Key) []byte {
	for i := range spans {
		span := &spans[i]
		start := max(span.Start, from)
		out = append(out, text[from:start]...)
		secret := zerocopy.String(text[start:span.End])
		from = span.End
		if span.Encoding != 0 {
			decoded, decodedSpan := utf16map.DecodeSpan(secret, span.Encoding), *span
			decodedSpan.Start, decodedSpan.End, decodedSpan.Encoding = 0, len(decoded), 0
			out = utf16map.AppendMask(out, render(nil, decoded, 0, []Span{decodedSpan}, key), span.Encoding)
			continue
		}
		length, sequences := len(secret), ""
		if !classify.IsPrintableASCII(secret) {
			sequences = string(textmap.ControlSequences(secret))
			length = utf8.RuneCountInString(secret) - len(sequences)
		}
		if sequences != "" && key != nil {
			var stripped textmap.MappedText
			stripped.Strip(secret)
			secret = zerocopy.String(stripped.Text)
		}
		quote := lex.EscapedQuote[len(lex.EscapedQuote)-int(span.QuoteSize):]
		if out = append(out, quote...); span.Name != "" {
			out = mask.AppendNamed(out, span.Name, key.Tag(secret))
		} else {
			out = mask.AppendPlaceholder(out, length, key.Tag(secret))
		}
		out = append(append(out, quote...), sequences...)
	}
	return append(out, text[from:]...)
}

// FindMasks returns the locations of the masks in text.
func FindMasks(text string) (spans []Span) {
	for _, m := range mask.Find(text) {
		spans = append(spans, Span{Start: m.Start, End: m.End, Rule: "mask"})
	}
	return spans
}
