// Package literal matches values that are known exactly: verbatim, escaped, in hex or base64, and wrapped over lines.
// It also matches fragments of their random parts.
package literal

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"strings"
	"unicode/utf8"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/mask"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/text/charset"
	"secrets-guard/internal/text/zerocopy"
)

// A Value is a secret that is known exactly, and the name that its mask shows.
type Value struct {
	Name, Value string
	IsLearned   bool // a label or a format identified it in an earlier text; its mask shows no name
	NoFragments bool // it may include public text, so only the whole value is masked
}

// MinValueLength is the length in bytes of the shortest [Value] that is masked.
const MinValueLength = 4

const (
	minEncodedLength = 6        // characters; fewer would occur by chance
	maxEncodedBytes  = 32 << 10 // bytes of a value that are searched for in hex and base64
	maxAnchorLength  = 8        // bytes that the prefilter compares
)

// A Needle is one form of a known value.
type Needle struct {
	name     string // empty for a learned value
	text     string // with no blank line, and no space around a line
	encoding encoding
	order    int32 // of two needles that match the same text, the lower determines the name
	// Whether the base64 characters before and after text contain some bits of the value.
	sharesFirst, sharesLast bool

	keyPrefix    uint64 // for sorting
	hasWindows   bool   // windows find it; anchors, which would fill the table of the prefilter, are for short or escaped text
	looksEscaped bool   // text has a byte that may start an escape
	isVerbatim   bool   // no character of text may be escaped
}

type encoding uint8

const (
	encodingNone encoding = iota
	encodingHex
	encodingBase64
)

// buildNeedles returns the forms of each value, and of its distinctive lines.
func buildNeedles(values []Value) []Needle {
	const formCount = 5
	needles, seen := make([]Needle, 0, formCount*len(values)), make(map[string]bool, len(values))
	for _, v := range values {
		name := ""
		if !v.IsLearned {
			name = sanitizeName(v.Name)
		}
		visitTexts(v.Value, func(text string) {
			if !seen[text] {
				needles, seen[text] = appendForms(needles, name, text), true
			}
		})
	}
	for i := range needles {
		needles[i].order = int32(i) //nolint:gosec // limited by memory
	}
	return needles
}

// visitTexts calls visit with the texts whose forms are matched: value and, if it has several lines, each distinctive one.
func visitTexts(value string, visit func(text string)) {
	if value = strings.TrimSpace(value); len(value) >= MinValueLength {
		visit(value)
	}
	if hasLineBreak(value) {
		for _, line := range splitTrimmedLines(value) {
			if classify.IsDistinctiveLine(line) {
				visit(line)
			}
		}
	}
}

func hasLineBreak(text string) bool {
	return strings.IndexByte(text, '\n') >= 0 || strings.IndexByte(text, '\r') >= 0
}

func (n *Needle) getRule() string {
	if n.name == "" {
		return lex.RuleLearned
	}
	return lex.RuleKnown
}

// ignoresCase reports whether the letters of n match in either case.
func (n *Needle) ignoresCase() bool { return n.encoding == encodingHex }

func appendForms(needles []Needle, name, value string) []Needle {
	if text := NormalizeValue(value); text != "" {
		needles = append(needles, Needle{name: name, text: text, looksEscaped: strings.ContainsAny(text, `\%&'`)})
	}
	// Inside longer base64, a value's characters depend on its offset modulo three.
	shifted := []byte("\x00\x00" + value[:min(len(value), maxEncodedBytes)])
	for offset := range 3 {
		data := shifted[2-offset:]
		text := zerocopy.String(encodeShifted(nil, data, offset))
		if len(text) >= minEncodedLength {
			needles = append(needles, Needle{name: name, text: text, encoding: encodingBase64, sharesFirst: offset > 0, sharesLast: len(data)%3 > 0})
		}
	}
	return append(needles, Needle{name: name, text: hex.EncodeToString(shifted[2:]), encoding: encodingHex})
}

// encodeShifted returns the base64 characters that depend only on data[offset:]. It uses the capacity of buffer.
func encodeShifted(buffer, data []byte, offset int) []byte {
	return base64.RawStdEncoding.AppendEncode(buffer, data)[(8*offset+5)/6 : 8*len(data)/6]
}

// NormalizeValue trims the lines of value, and drops blank lines and the leading lines that are too short for an anchor.
func NormalizeValue(value string) string {
	if !hasLineBreak(value) {
		return value
	}
	lines := splitTrimmedLines(value)
	for len(lines) > 0 && len(lines[0]) < MinValueLength {
		lines = lines[1:]
	}
	return strings.Join(lines, "\n")
}

func splitTrimmedLines(text string) (lines []string) {
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\r' || r == '\n' }) {
		if line = strings.Trim(line, " \t"); line != "" { // the blanks that matching skips
			lines = append(lines, line)
		}
	}
	return lines
}

// sanitizeName replaces the characters of name that would end a mask or need an escape.
func sanitizeName(name string) string {
	return strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf && charset.Dotted.Contains(byte(r)) {
			return r
		}
		return '_'
	}, cmp.Or(name[:min(len(name), mask.MaxName)], "VALUE"))
}

// visitAnchors calls add with the prefilter literals of n. They are taken from two
// offsets, as a line break may occur inside the first anchor.
func (n *Needle) visitAnchors(add func(anchor string, isSecond bool)) {
	first, second := n.splitFirstLine()
	n.visitPrefixes("", first, func(anchor string) { add(anchor, false) })
	if second != "" {
		n.visitPrefixes("", second, func(anchor string) { add(anchor, true) })
	}
}

// splitFirstLine cuts the first line of n where its second anchor starts. second is empty if the line is too short.
func (n *Needle) splitFirstLine() (first, second string) {
	line, _, _ := strings.Cut(n.text, "\n")
	cut := min(len(line)/2, maxAnchorLength)
	for cut > 0 && !utf8.RuneStart(line[cut]) {
		cut--
	}
	if cut < MinValueLength {
		return line, ""
	}
	return line[:cut], line[cut:]
}

// visitPrefixes calls add with prefix followed by each escape form of the start of text.
func (n *Needle) visitPrefixes(prefix, text string, add func(string)) {
	plainLength := neverEscaped.PrefixLength(text[:min(len(text), maxAnchorLength)])
	prefix, text = prefix+text[:plainLength], text[plainLength:]
	if len(prefix) >= MinValueLength || text == "" {
		add(prefix)
		return
	}
	char := getFirstChar(text)
	for _, form := range n.listEscapeForms(char) {
		n.visitPrefixes(prefix+form, text[len(char):], add)
	}
}
