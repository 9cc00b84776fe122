// Package jsontree finds and replaces secrets in a JSON document.
//
// It scans the document as text, as the filter does, and then each decoded string, and
// merges the spans. A replacement keeps the document valid and keeps every other byte.
// Encoded media, such as images, is neither reported nor changed.
package jsontree

import (
	"slices"
	"strings"

	"secrets-guard/internal/redact"
	"secrets-guard/internal/text/charset"
)

// A Kind is the syntactic role of a [Scalar].
type Kind uint8

// The kinds of scalar.
const (
	String Kind = iota
	Number
	Key
	media // a string of encoded media
)

// A Scalar is a string, a number or an object key.
type Scalar struct {
	Kind Kind
	// Label is the key of the scalar or of its array. For the "value" member of
	// an object with a "name" or "key" member, it is the text of that member.
	Label string
	Text  string        // decoded
	Spans []redact.Span // the secrets in Text, sorted and disjoint

	start, end int // of the undecoded text in the document, without quotes
}

// A Document is a JSON text and an index of its scalars.
type Document struct {
	text    string
	scalars []Scalar // in document order
	// stringArrays holds the scalar indexes of each array of two or more strings.
	stringArrays [][]int
	// embedded holds the byte ranges of the values that a tool returned as documents of their own.
	embedded []byteRange
	// checkpoints holds those of each long string with escapes, by the offset of its body.
	checkpoints map[int][]checkpoint
}

type byteRange struct{ start, end int }

// A container is an object or array that the parser has not yet closed.
type container struct {
	isObject    bool
	start       int
	parentKey   string
	key         string // in an object, the latest key; in an array, parentKey
	firstMember int    // index in the parser's stack of string members
}

// maxEmbeddedDepth bounds how often one byte is scanned as part of an embedded document.
const maxEmbeddedDepth = 4

// Parse indexes text, which must have passed [Validate]. It skips the body of a string
// with [strings.IndexByte], which on long strings is several times faster than a jsontext.Decoder.
func Parse(text string) *Document {
	d := &Document{text: text, scalars: make([]Scalar, 0, countScalars(text)), checkpoints: map[int][]checkpoint{}}
	stack := []container{{}} // the first holds a document that is one scalar
	var members []int        // scalar indexes of the string members of the open containers
	for offset := 0; offset < len(text); offset++ {
		top := &stack[len(stack)-1]
		switch c := text[offset]; {
		case c == '{' || c == '[':
			stack = append(stack, container{isObject: c == '{', start: offset, parentKey: top.key, key: top.key, firstMember: len(members)})
		case c == '}' || c == ']':
			d.closeContainer(top, members[top.firstMember:])
			if top.parentKey == "structuredContent" && len(stack) <= maxEmbeddedDepth+1 {
				d.embedded = append(d.embedded, byteRange{top.start, offset + 1})
			}
			stack, members = stack[:len(stack)-1], members[:top.firstMember]
		case c == '"':
			end := findClosingQuote(text, offset)
			decoded, checkpoints := unescape(text[offset+1 : end])
			scalar := Scalar{Label: top.key, Text: decoded, start: offset + 1, end: end}
			if checkpoints != nil {
				d.checkpoints[scalar.start] = checkpoints
			}
			switch {
			case top.isObject && strings.HasPrefix(skipWhitespace(text[end+1:]), ":"):
				scalar.Kind, scalar.Label, top.key = Key, "", scalar.Text
			case isMediaURL(scalar.Text):
				scalar.Kind = media
			default:
				members = append(members, len(d.scalars))
			}
			d.scalars, offset = append(d.scalars, scalar), end
		case c == '-' || isDigit(c):
			end := offset + (charset.Alnum | charset.Plus | charset.Dash | charset.Dot).PrefixLength(text[offset:])
			d.scalars = append(d.scalars, Scalar{Kind: Number, Label: top.key, Text: text[offset:end], start: offset, end: end})
			offset = end - 1
		}
	}
	return d
}

// countScalars returns an upper bound of the number of scalars in text. Counting costs less than growing a large slice.
func countScalars(text string) int {
	count := 1
	for offset := 0; offset < len(text); offset++ {
		switch text[offset] {
		case '"':
			offset = findClosingQuote(text, offset)
		case ',', ':':
			count++
		}
	}
	return min(count, MaxScalars)
}

const whitespace = " \t\r\n"

func skipWhitespace(text string) string {
	return text[(charset.Blank | charset.Newline).PrefixLength(text):]
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// closeContainer classifies the string members of c, which depends on their siblings.
func (d *Document) closeContainer(c *container, members []int) {
	if !c.isObject {
		if len(members) > 1 {
			d.stringArrays = append(d.stringArrays, slices.Clone(members))
		}
		return
	}
	name, hasMediaType := "", false
	for _, index := range members {
		member := &d.scalars[index]
		hasMediaType = hasMediaType || declaresMedia(member.Label, member.Text)
		if name == "" && (strings.EqualFold(member.Label, "name") || strings.EqualFold(member.Label, "key")) {
			name = member.Text
		}
	}
	for _, index := range members {
		switch member := &d.scalars[index]; {
		case isMediaKey(c.parentKey, member.Label, hasMediaType) && startsAsBase64(member.Text):
			member.Kind = media
		case name != "" && strings.EqualFold(member.Label, "value"):
			member.Label = name
		}
	}
}

// findClosingQuote returns the offset of the quote that ends the string that opens at offset, or len(text).
func findClosingQuote(text string, offset int) int {
	for {
		index := strings.IndexByte(text[offset+1:], '"')
		if index < 0 {
			return len(text)
		}
		offset += 1 + index
		if charset.Backslash.SuffixLength(text[:offset])%2 == 0 {
			return offset
		}
	}
}
