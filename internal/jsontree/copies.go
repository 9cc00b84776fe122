package jsontree

import (
	"iter"
	"strings"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/text/charset"
	"secrets-guard/internal/text/wordset"
)

const (
	minCopyLength = 6
	maxCopyLength = 16 << 10
	// maxCopiedValues bounds the search. Further values are masked only where they were found.
	maxCopiedValues = 10_000
	// maxDirectSearches is the number of values up to which one search per value is faster than an index.
	maxDirectSearches = 4
	// maxValuesPerSuffix keeps the search linear. Further values with the same suffix are masked only where they were found.
	maxValuesPerSuffix = 32

	// protocolKeys link the records of a conversation. A host rejects a record in which they have changed.
	protocolKeys wordset.Set = "tool_use_id callID sessionID messageID"
)

// FindCopies adds a span for every other occurrence of the secrets that [Document.FindSecrets] found.
// Tools often return a value twice, with a label in their structured result and without one in its summary.
// A value that could also be a word is not searched for.
func (d *Document) FindCopies() {
	index := copyIndex{origins: map[string]redact.Span{}}
	for scalar := range d.Scalars() {
		for _, span := range scalar.Spans {
			index.addValue(scalar.Text[span.Start:span.End], span)
		}
	}
	if len(index.values) == 0 {
		return
	}
	index.indexSuffixes()
	for scalar := range d.Scalars() {
		if len(scalar.Text) < minCopyLength {
			continue
		}
		hasNumber := false
		for start, value := range index.findValues(scalar.Text) {
			span, isNumber := index.origins[value], charset.Digit.ContainsAll(value)
			span.Start, span.End = start, start+len(value)
			if (!isNumber || isWholeWord(scalar.Text, span)) && !protocolKeys.Contains(scalar.Label) {
				scalar.addSpan(span)
				hasNumber = hasNumber || isNumber
			}
		}
		scalar.Spans = redact.MergeSpans(scalar.Spans)
		if hasNumber {
			scalar.Spans = quoteNumbers(scalar.Text, scalar.Spans, maxNesting)
		}
	}
}

// quoteNumbers returns spans with a quoted mask for each JSON number, if text is JSON, through up to levels levels of strings.
func quoteNumbers(text string, spans []redact.Span, levels int) []redact.Span {
	if len(spans) == 0 || levels == 0 || !startsAsJSON(text) || Validate(text) != nil {
		return spans
	}
	nested := Parse(text)
	nested.addTextSpans(spans, 0)
	for scalar := range nested.Scalars() {
		scalar.Spans = quoteNumbers(scalar.Text, redact.MergeSpans(scalar.Spans), levels-1)
	}
	return redact.MergeSpans(append(nested.collectTextSpans(), spans...))
}

func isWholeWord(text string, span redact.Span) bool {
	return (span.Start == 0 || !charset.Alnum.Contains(text[span.Start-1])) && (span.End == len(text) || !charset.Alnum.Contains(text[span.End]))
}

// A copyIndex finds a set of values in texts.
type copyIndex struct {
	values  []string
	origins map[string]redact.Span // the rule and name of each value

	// Tokens of one provider share a prefix, so values are indexed by their last minCopyLength bytes.
	bySuffix     map[uint64][]string
	suffixFilter []bool // by hashSuffix
}

func (c *copyIndex) addValue(value string, origin redact.Span) {
	if len(c.values) >= maxCopiedValues || len(value) < minCopyLength || len(value) > maxCopyLength {
		return
	}
	if _, exists := c.origins[value]; exists || isWordLike(value) {
		return
	}
	origin = redact.Span{Rule: origin.Rule, Name: origin.Name, Continues: origin.Continues}
	c.values, c.origins[value] = append(c.values, value), origin
	if escaped := escape(value); escaped != value { // as it occurs in JSON inside a string
		c.values, c.origins[escaped] = append(c.values, escaped), origin
	}
}

// isWordLike reports whether value is likely to occur in a text with another meaning, as "postgres" does.
func isWordLike(value string) bool {
	const minPasswordLength = 8
	hasDigit := strings.ContainsAny(value, "0123456789")
	return !charset.Digit.ContainsAll(value) && (!hasDigit || len(value) < minPasswordLength) && !classify.IsDistinctive(value)
}

const suffixHashBits = 18

func shiftSuffix(suffix uint64, c byte) uint64 {
	return (suffix<<8 | uint64(c)) & (1<<(8*minCopyLength) - 1)
}

func hashSuffix(suffix uint64) uint64 { return suffix * 0x9e3779b97f4a7c15 >> (64 - suffixHashBits) }

func (c *copyIndex) indexSuffixes() {
	if len(c.values) <= maxDirectSearches {
		return
	}
	c.bySuffix, c.suffixFilter = map[uint64][]string{}, make([]bool, 1<<suffixHashBits)
	for _, value := range c.values {
		var suffix uint64
		for _, b := range []byte(value[len(value)-minCopyLength:]) {
			suffix = shiftSuffix(suffix, b)
		}
		if len(c.bySuffix[suffix]) < maxValuesPerSuffix {
			c.bySuffix[suffix], c.suffixFilter[hashSuffix(suffix)] = append(c.bySuffix[suffix], value), true
		}
	}
}

// findValues yields the offset and the value of each occurrence in text.
func (c *copyIndex) findValues(text string) iter.Seq2[int, string] {
	if c.bySuffix != nil {
		return c.findBySuffix(text)
	}
	return func(yield func(int, string) bool) {
		for _, value := range c.values {
			for offset := 0; ; offset += len(value) {
				index := strings.Index(text[offset:], value)
				if index < 0 {
					break
				}
				if offset += index; !yield(offset, value) {
					return
				}
			}
		}
	}
}

func (c *copyIndex) findBySuffix(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		var suffix uint64
		for i := range len(text) {
			if suffix = shiftSuffix(suffix, text[i]); !c.suffixFilter[hashSuffix(suffix)] {
				continue
			}
			for _, value := range c.bySuffix[suffix] {
				if strings.HasSuffix(text[:i+1], value) && !yield(i+1-len(value), value) {
					return
				}
			}
		}
	}
}
