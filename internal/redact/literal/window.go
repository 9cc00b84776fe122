package literal

import (
	"encoding/binary"
	"math/bits"

	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/text/zerocopy"
)

// A window is windowLength consecutive bytes, and a gram is gramLength. Both ignore ASCII letter case.
const (
	windowLength = MinFragmentLength
	gramLength   = 8
	// gramStride is the number of grams in a window, so a search that samples at this stride finds one of them.
	gramStride = windowLength - gramLength + 1
	// windowedLength is the length of the prefix of a needle that has an unbroken window wherever a line break splits it.
	windowedLength = 2*windowLength - 1

	caseBits = 0x2020202020202020
)

// A windowKind is a set of reasons for which a window is in a [windowTable].
type windowKind uint64

const (
	needleStart windowKind = 1 << iota
	needleContinuation
	knownFragment
	learnedFragment
	allKinds windowKind = 1<<iota - 1
)

// A windowTable finds a set of windows in a text, and reads only every gramStride-th offset of most texts.
type windowTable struct {
	filter []uint64 // a Bloom filter of the windows' grams, with one of patterns in one word for each
	slots  []uint64 // open addressing; the hash of a window, with its kinds in the low bits

	patterns *[patternCount]uint64 // of up to three bits each; a load is faster than three shifts
}

const patternCount = 1024

func newWindowTable(capacity int) windowTable {
	size := 1 << bits.Len(uint(capacity+capacity/8+8)) //nolint:gosec // not negative
	t := windowTable{filter: make([]uint64, max(size/4, 256)), slots: make([]uint64, size), patterns: new([patternCount]uint64)}
	for i := range uint32(patternCount) {
		t.patterns[i] = getProbeBits((i + 1) * 0x9e3779b1 >> 14)
	}
	return t
}

func hashGram(text []byte) uint64 {
	return (binary.LittleEndian.Uint64(text) | caseBits) * 0x9e3779b97f4a7c15
}

func hashWindow(text []byte) uint64 {
	high, low := bits.Mul64((binary.LittleEndian.Uint64(text)|caseBits)^0xa0761d6478bd642f, (binary.LittleEndian.Uint64(text[windowLength-8:])|caseBits)^0xe7037ed1a0b428db)
	return (high ^ low) &^ uint64(allKinds)
}

// locateGram returns the index of the word and of the pattern for the hash of a gram. wordCount is a power of two.
func locateGram(hash uint64, wordCount int) (wordIndex, patternIndex uint64) {
	return hash >> 38 & uint64(wordCount-1), hash >> 54 //nolint:gosec // not negative
}

// findSlot returns the slot that has hash, or the empty slot for it.
func (t *windowTable) findSlot(hash uint64) *uint64 {
	mask := uint64(len(t.slots) - 1) //nolint:gosec // not negative
	for index := hash >> 8; ; index++ {
		if slot := &t.slots[index&mask]; *slot == 0 || *slot&^uint64(allKinds) == hash {
			return slot
		}
	}
}

// addGrams adds every gram of text to the filter.
func (t *windowTable) addGrams(text string) {
	for data := zerocopy.Bytes(text); len(data) >= gramLength; data = data[1:] {
		wordIndex, patternIndex := locateGram(hashGram(data), len(t.filter))
		t.filter[wordIndex] |= t.patterns[patternIndex]
	}
}

// addWindow adds the window that text starts with. The caller adds its grams.
func (t *windowTable) addWindow(text string, kind windowKind) {
	hash := hashWindow(zerocopy.Bytes(text))
	*t.findSlot(hash) |= hash | uint64(kind)
}

// hasPlainPrefix reports whether text starts with length bytes that are never escaped.
func hasPlainPrefix(text string, length int) bool {
	return len(text) >= length && neverEscaped.ContainsAll(text[:length])
}

// addNeedle adds the first window of text, and each that follows a line break inside the first.
func (t *windowTable) addNeedle(text string) {
	t.addGrams(text[:windowedLength])
	t.addWindow(text, needleStart)
	for offset := 1; offset < windowLength; offset++ {
		t.addWindow(text[offset:], needleContinuation)
	}
}

// findGram returns the first of offset, offset+gramStride and so on whose gram passes the
// filter, or an offset that has no whole gram.
func (t *windowTable) findGram(text []byte, offset int) int {
	filter, patterns := t.filter, t.patterns
	passes := func(gram []byte) bool {
		wordIndex, patternIndex := locateGram(hashGram(gram), len(filter))
		return patterns[patternIndex]&^filter[wordIndex] == 0
	}
	const blockLength = 3*gramStride + gramLength
	for _, _ = filter[0], patterns[0]; offset <= len(text)-blockLength; offset += 4 * gramStride { // the checks, outside the loop
		block := (*[blockLength]byte)(text[offset : offset+blockLength])
		if passes(block[:]) || passes(block[gramStride:]) || passes(block[2*gramStride:]) || passes(block[3*gramStride:]) {
			break
		}
	}
	for offset <= len(text)-gramLength && !passes(text[offset:]) {
		offset += gramStride
	}
	return offset
}

// findWindowStarts returns the first and last start of the windows that contain the gram at offset and
// whose other grams pass the filter. For a false positive the range is nearly always empty, which
// saves gramStride lookups in the much larger t.slots.
func (t *windowTable) findWindowStarts(text []byte, offset int) (from, to int) {
	passes := func(offset int) bool {
		if offset > len(text)-gramLength {
			return false
		}
		wordIndex, patternIndex := locateGram(hashGram(text[offset:]), len(t.filter))
		return t.patterns[patternIndex]&^t.filter[wordIndex] == 0
	}
	first, last := offset, offset
	for first > offset-(gramStride-1) && passes(first-1) {
		first--
	}
	for last < offset+gramStride-1 && passes(last+1) {
		last++
	}
	return first, min(last-(gramStride-1), len(text)-windowLength)
}

// MatchWindows matches the fragments, and the needles without anchors, that start in the window of c.
func (s *Set) MatchWindows(c *lex.Cursor) {
	c.FirstAnchorEnd, c.WrappedEnd = 0, 0 // this pass starts at the beginning again
	text := zerocopy.Bytes(c.Slice(0, c.To+windowLength-1))
	for start := c.From; start+windowLength <= len(text); {
		last := s.windows.findGram(text, start+gramStride-1)
		from, to := s.windows.findWindowStarts(text, last)
		for start = from; start <= to; start++ {
			if kind := windowKind(*s.windows.findSlot(hashWindow(text[start:]))) & allKinds; kind != 0 {
				s.matchWindow(c, start, kind)
			}
		}
		start = last + 1
	}
}

func (s *Set) matchWindow(c *lex.Cursor, start int, kind windowKind) {
	isAfterStart := start < c.FirstAnchorEnd // so no line break is between them
	if kind&needleStart != 0 && !c.IsCoveredBySpan(start) {
		c.FirstAnchorEnd = start + windowLength
		s.matchNeedles(c, start)
	}
	if kind&needleContinuation != 0 && !isAfterStart && c.StartsWord(start) {
		s.matchWrappedNeedles(c, start)
	}
	if kind&knownFragment != 0 {
		addFragmentSpan(c, start, lex.RuleKnown)
	} else if kind&learnedFragment != 0 {
		addFragmentSpan(c, start, lex.RuleLearned)
	}
}
