// Package textmap copies a text without its control sequences or escapes, and maps offsets between the two.
package textmap

import (
	"sort"
	"strconv"
	"strings"

	"secrets-guard/internal/text/charset"
)

// A MappedText is a decoded copy of a text, and a map between its offsets and the original's.
type MappedText struct {
	Text     []byte
	mappings []mapping
}

// A mapping is a pair of equivalent offsets, after bytes that were dropped or replaced.
type mapping struct{ mapped, original int }

// OriginalOffset returns the offset in the original of m.Text[mapped].
func (m *MappedText) OriginalOffset(mapped int) int {
	previous := m.mappings[sort.Search(len(m.mappings), func(i int) bool { return m.mappings[i].mapped > mapped })-1]
	return previous.original + mapped - previous.mapped
}

// MappedOffset is the inverse of [MappedText.OriginalOffset].
func (m *MappedText) MappedOffset(original int) int {
	next := sort.Search(len(m.mappings), func(i int) bool { return m.mappings[i].original > original })
	mapped := m.mappings[next-1].mapped + original - m.mappings[next-1].original
	if next < len(m.mappings) {
		return min(mapped, m.mappings[next].mapped)
	}
	return mapped
}

// Unescape sets m.Text to the unescaped text up to quote or a line break, and returns the number of bytes read.
func (m *MappedText) Unescape(text string, quote byte) (length int) {
	m.Text, m.mappings = m.Text[:0], append(m.mappings[:0], mapping{})
	for {
		runLength := strings.IndexAny(text[length:], "\\\r\n"+string(quote))
		if runLength < 0 {
			runLength = len(text) - length
		}
		m.Text, length = append(m.Text, text[length:length+runLength]...), length+runLength
		rest := text[length:]
		if len(rest) < len(`\n`) || rest[0] != '\\' || charset.Newline.Contains(rest[1]) {
			return length
		}
		char, _, after, err := strconv.UnquoteChar(rest, quote)
		if err != nil { // as for JSON's \/
			char, after = rune(rest[1]), rest[len(`\/`):]
		}
		length = len(text) - len(after)
		m.Text = append(m.Text, byte(min(char, 0x80))) // one byte, so that no span can end inside an escape
		m.mappings = append(m.mappings, mapping{len(m.Text), length})
	}
}
