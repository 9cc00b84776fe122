package jsontree

import (
	"encoding/json/jsontext"
	"iter"

	"secrets-guard/internal/redact"
)

// Scalars yields the scalars in document order, except media.
func (d *Document) Scalars() iter.Seq[*Scalar] {
	return func(yield func(*Scalar) bool) {
		for i := range d.scalars {
			if d.scalars[i].Kind != media && !yield(&d.scalars[i]) {
				return
			}
		}
	}
}

// ReplaceSpans returns the document with each span replaced by the result of render, which
// receives the decoded text that contains the span. A number that has a span becomes a string.
func (d *Document) ReplaceSpans(render func(text string, span redact.Span) string) string {
	editor := editor{text: d.text}
	for scalar := range d.Scalars() {
		mapper := d.newOffsetMapper(scalar)
		for _, span := range scalar.Spans {
			start := scalar.start + mapper.toRaw(span.Start, roundDown)
			end := scalar.start + mapper.toRaw(span.End, roundUp)
			editor.replace(start, end, render(scalar.Text, span), scalar.Kind)
		}
	}
	return editor.finish()
}

// ReplaceScalars returns the document with the text of each scalar replaced by the
// result of replace. A number whose text changes becomes a string.
func (d *Document) ReplaceScalars(replace func(*Scalar) string) string {
	editor := editor{text: d.text}
	for scalar := range d.Scalars() {
		if text := replace(scalar); text != scalar.Text {
			editor.replace(scalar.start, scalar.end, text, scalar.Kind)
		}
	}
	return editor.finish()
}

// An editor applies replacements to text in ascending order, with one copy of text.
type editor struct {
	text   string
	output []byte // nil until the first replacement
	quoted []byte // reused for each replacement
	offset int    // the end of the last replacement
}

// replace replaces e.text[start:end], which is all or part of a scalar of that kind, with the decoded text replacement.
func (e *editor) replace(start, end int, replacement string, kind Kind) {
	if e.output == nil {
		const spareBytes = 256 // for masks that are longer than their secrets
		e.output = NewBuffer(len(e.text) + len(e.text)/16 + spareBytes)
	}
	e.quoted, _ = jsontext.AppendQuote(e.quoted[:0], replacement) // the only error is invalid UTF-8
	encoded := e.quoted
	if kind != Number {
		encoded = encoded[1 : len(encoded)-1]
	}
	e.output, e.offset = append(append(e.output, e.text[e.offset:start]...), encoded...), end
}

func (e *editor) finish() string {
	if e.output == nil {
		return e.text
	}
	return unsafeString(append(e.output, e.text[e.offset:]...))
}
