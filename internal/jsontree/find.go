package jsontree

import (
	"slices"
	"sort"
	"strings"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/redact"
)

const (
	// maxNesting is the number of levels of JSON inside strings that are decoded.
	// Deeper levels are scanned as text.
	maxNesting = 4
	// minSkippedMedia is the length from which the scan of the document's text skips media.
	// Shorter media is scanned, so that it separates no label from its value, and its spans are dropped.
	minSkippedMedia = 4 << 10

	// The limits of the cache of strings that contain no secret.
	maxCachedLength = 24
	maxCachedFields = 1024
)

// FindSecrets sets the Spans of every scalar. They cover what redactor finds in the text of
// the document, in each decoded string with its label, and in each array of strings read as lines.
func (d *Document) FindSecrets(redactor *redact.Redactor) {
	// Records repeat their keys and many of their values.
	type field struct{ label, text string }
	cleanFields := map[field]bool{}
	for scalar := range d.Scalars() {
		isShort := len(scalar.Text) <= maxCachedLength
		if scalar.Kind == Number || isShort && cleanFields[field{scalar.Label, scalar.Text}] {
			continue
		}
		scalar.Spans = findInString(redactor, scalar.Label, scalar.Text, maxNesting)
		if isShort && len(scalar.Spans) == 0 && len(cleanFields) < maxCachedFields {
			cleanFields[field{scalar.Label, scalar.Text}] = true
		}
	}
	d.findInStringArrays(redactor)
	d.findInText(redactor, byteRange{0, len(d.text)})
	for _, embedded := range d.embedded { // matchers depend on what precedes a label on its line
		d.findInText(redactor, embedded)
	}
	d.mergeSpans()
}

func (d *Document) mergeSpans() {
	for i := range d.scalars {
		d.scalars[i].Spans = redact.MergeSpans(d.scalars[i].Spans)
	}
}

// findInString returns the secrets in text. If text is JSON, it also decodes up to levels levels of its strings.
func findInString(redactor *redact.Redactor, label, text string, levels int) []redact.Span {
	spans := redactor.FindField(label, text)
	if levels == 0 || !startsAsJSON(text) {
		return spans
	}
	mayBeNumber := func(span redact.Span) bool { return strings.Trim(text[span.Start:span.End], "0123456789+-.eE") == "" }
	if !strings.Contains(text, `\`) && !slices.ContainsFunc(spans, mayBeNumber) || Validate(text) != nil {
		return spans
	}
	nested := Parse(text)
	for i := range nested.scalars {
		// The scan of text has covered the labels, and the strings that have no escapes.
		if scalar := &nested.scalars[i]; len(scalar.Text) < scalar.end-scalar.start {
			scalar.Spans = findInString(redactor, "", scalar.Text, levels-1)
		}
	}
	nested.addTextSpans(spans, 0)
	nested.mergeSpans()
	return redact.MergeSpans(append(nested.collectTextSpans(), spans...))
}

func startsAsJSON(text string) bool {
	text = skipWhitespace(text)
	return text != "" && strings.IndexByte(`{["`, text[0]) >= 0
}

// collectTextSpans returns the spans of all scalars, with offsets in the text of the document.
func (d *Document) collectTextSpans() (spans []redact.Span) {
	for i := range d.scalars {
		scalar := &d.scalars[i]
		mapper := d.newOffsetMapper(scalar)
		for _, span := range scalar.Spans {
			span.Start = scalar.start + mapper.toRaw(span.Start, roundDown)
			span.End = scalar.start + mapper.toRaw(span.End, roundUp)
			if scalar.Kind == Number {
				spans = append(spans, span.Quoted())
			} else {
				spans = append(spans, span.Escaped())
			}
		}
	}
	return spans
}

// findInStringArrays scans the strings of each array as the lines of one text. Hosts
// split patches that way, and one line of a private key is not recognizable by itself.
func (d *Document) findInStringArrays(redactor *redact.Redactor) {
	var lines []string
	for _, indexes := range d.stringArrays {
		lines = lines[:0]
		for _, index := range indexes {
			lines = append(lines, d.scalars[index].Text)
		}
		line, lineStart := 0, 0
		for _, span := range redactor.FindField("", strings.Join(lines, "\n")) {
			for span.Start > lineStart+len(lines[line]) {
				line, lineStart = line+1, lineStart+len(lines[line])+1
			}
			span.Start, span.End = span.Start-lineStart, min(span.End-lineStart, len(lines[line]))
			d.scalars[indexes[line]].addSpan(span)
		}
	}
}

// findInText scans a range of the undecoded document, where the matchers see its structure.
func (d *Document) findInText(redactor *redact.Redactor, r byteRange) {
	for i := d.findScalar(r.start); i < len(d.scalars) && d.scalars[i].start < r.end; i++ {
		if scalar := &d.scalars[i]; scalar.Kind == media && len(scalar.Text) >= minSkippedMedia {
			d.addTextSpans(redactor.FindField("", d.text[r.start:scalar.start]), r.start)
			r.start = scalar.end
		}
	}
	d.addTextSpans(redactor.FindField("", d.text[r.start:r.end]), r.start)
}

// findScalar returns the index of the first scalar that ends after offset.
func (d *Document) findScalar(offset int) int {
	return sort.Search(len(d.scalars), func(i int) bool { return d.scalars[i].end > offset })
}

// addTextSpans adds to each scalar its part of spans, which are sorted, disjoint and
// relative to base in the text of the document. The parts that cover JSON syntax are dropped.
func (d *Document) addTextSpans(spans []redact.Span, base int) {
	var mapper offsetMapper
	mappedIndex := -1
	for _, span := range spans {
		start, end := base+span.Start, base+span.End
		for i := d.findScalar(start); i < len(d.scalars) && d.scalars[i].start < end; i++ {
			scalar, part := &d.scalars[i], span.Unescaped()
			if i != mappedIndex {
				mapper, mappedIndex = d.newOffsetMapper(scalar), i
			}
			if start < scalar.start || end > scalar.end {
				part.Name = ""
			}
			part.Start = mapper.toDecoded(max(start, scalar.start)-scalar.start, roundDown)
			part.End = mapper.toDecoded(min(end, scalar.end)-scalar.start, roundUp)
			// A host ignores a replacement that lacks one of its keys, so a key that is a word stays.
			if scalar.Kind != Key || classify.IsDistinctive(scalar.Text[part.Start:part.End]) {
				scalar.addSpan(part)
			}
			span.Continues = true
		}
	}
}

// addSpan adds span, split at line breaks. In a number it is extended to the whole number.
func (s *Scalar) addSpan(span redact.Span) {
	switch {
	case s.Kind == media || s.hasSpanAround(span):
		return
	case s.Kind == Number && span.End-span.Start < len(s.Text):
		span.Start, span.End, span.Name = 0, len(s.Text), ""
	}
	for end := span.End; span.Start < end; span.Start = span.End + 1 {
		span.End = end
		if length := strings.IndexAny(s.Text[span.Start:end], "\r\n"); length >= 0 {
			span.End = span.Start + length
		}
		if span.Start < span.End {
			s.Spans = append(s.Spans, span)
			span.Continues = true
		}
	}
}

// hasSpanAround reports whether s.Spans already covers span. While s.Spans is
// not fully sorted it may return a false negative, which only costs a merge.
func (s *Scalar) hasSpanAround(span redact.Span) bool {
	i := sort.Search(len(s.Spans), func(i int) bool { return s.Spans[i].End >= span.End })
	return i < len(s.Spans) && s.Spans[i].Start <= span.Start && span.End <= s.Spans[i].End
}
