package literal

import (
	"encoding/binary"
	"encoding/hex"
	"strings"

	"secrets-guard/internal/text/zerocopy"
)

// shortGramLength is the length of the probes for a needle that has few consecutive plain bytes.
const shortGramLength = 4

// A Selector finds the few of many values that may occur in a short text, in much less time than
// [NewSet] takes for all of them. It indexes the text, and looks up some grams of each value, its
// probes. They are chosen so that each match of a [Set] contains one. It is not safe for concurrent use.
type Selector struct {
	values     []Value
	isSelected []bool
	probes     []uint32
	owners     []uint32 // for each value, the end of its probes
	filter     []uint64 // a Bloom filter of the current text

	hasShortGrams bool
	minLength     int // of a text that can have a match
}

// NewSelector returns a Selector for values.
func NewSelector(values []Value) *Selector {
	const typicalProbeCount = 22
	s := &Selector{
		values: values, isSelected: make([]bool, len(values)), minLength: MinFragmentLength,
		probes: make([]uint32, 0, typicalProbeCount*len(values)), owners: make([]uint32, len(values)),
	}
	for i, v := range values {
		visitTexts(v.Value, func(text string) { s.isSelected[i] = !s.addValueProbes(text) || s.isSelected[i] })
		for rest := v.Value[:min(len(v.Value), maxEncodedBytes)]; len(rest) >= gramLength; rest = rest[gramStride:] {
			s.addProbes(rest, 0) // for fragments
		}
		s.owners[i] = uint32(len(s.probes)) //nolint:gosec // limited by memory
	}
	return s
}

// addValueProbes adds the probes for the needles of value, and reports whether each has enough.
func (s *Selector) addValueProbes(value string) bool {
	const headLength = 20 // bytes, whose encodings are longer than windowedLength
	var shifted [2 + headLength]byte
	var buffer [2 * headLength]byte
	head := value[:copy(shifted[2:], value)]
	// The base64 of plain bytes has no plus sign or slash.
	isPlain := hasPlainPrefix(head, headLength)
	addEncoded := func(encoded []byte) bool {
		if text := zerocopy.String(encoded); !isPlain && !hasPlainPrefix(text, windowedLength) {
			return s.addAnchorProbes(text)
		}
		for offset := gramStride - 1; offset+gramLength <= windowedLength; offset += gramStride {
			s.probes = append(s.probes, uint32(hashGram(encoded[offset:])>>32))
		}
		return true
	}
	hasProbes := addEncoded(hex.AppendEncode(buffer[:0], shifted[2:2+min(len(head), windowLength)]))
	for offset := range 3 {
		hasProbes = addEncoded(encodeShifted(buffer[:0], shifted[2-offset:2+len(head)], offset)) && hasProbes
	}
	if isPlain {
		s.addProbes(value, 0, maxAnchorLength)
		return true
	}
	value = NormalizeValue(value)
	firstLine, _, _ := strings.Cut(value, "\n")
	s.minLength = min(s.minLength, len(firstLine)/2) // a Latin-1 character is half as long
	return s.addAnchorProbes(value) && hasProbes
}

// addAnchorProbes adds two probes for text, as a line break may split one. It reports whether text has two.
func (s *Selector) addAnchorProbes(text string) bool {
	if hasPlainPrefix(text, 2*maxAnchorLength) {
		s.addProbes(text, 0, maxAnchorLength)
		return true
	}
	count := 0
	for ; count < 2 && text != ""; text = text[1:] {
		if hasPlainPrefix(text, shortGramLength) {
			s.probes, s.hasShortGrams = append(s.probes, hashShortGram(zerocopy.Bytes(text))), true
			count, text = count+1, text[shortGramLength-1:]
		}
	}
	return count == 2
}

func (s *Selector) addProbes(text string, offsets ...int) {
	for _, offset := range offsets {
		s.probes = append(s.probes, uint32(hashGram(zerocopy.Bytes(text[offset:]))>>32))
	}
}

func hashShortGram(text []byte) uint32 {
	return uint32(uint64(binary.LittleEndian.Uint32(text)|caseBits>>32) * 0xe7037ed1a0b428db >> 32)
}

// getProbeBits returns the bits of a word of the filter that represent probe.
func getProbeBits(probe uint32) uint64 {
	return 1<<(probe%64) | 1<<(probe>>6%64) | 1<<(probe>>12%64)
}

// IsTooShort reports whether text is shorter than any match.
func (s *Selector) IsTooShort(text []byte) bool { return len(text) < s.minLength }

// Select adds the values that may occur in text to the selection, and reports whether it added any.
func (s *Selector) Select(text []byte) (hasGrown bool) {
	wordCount := uint64(max(len(text), 64))
	if uint64(cap(s.filter)) < wordCount {
		s.filter = make([]uint64, wordCount+wordCount/8) // the text may be followed by its JSON
	}
	filter := s.filter[:wordCount]
	clear(filter)
	getWord := func(probe uint32) *uint64 { return &filter[uint64(probe)*wordCount>>32] }
	for rest := text; len(rest) >= gramLength; rest = rest[1:] {
		probe := uint32(hashGram(rest) >> 32)
		*getWord(probe) |= getProbeBits(probe)
	}
	for rest := text; s.hasShortGrams && len(rest) >= shortGramLength; rest = rest[1:] {
		probe := hashShortGram(rest)
		*getWord(probe) |= getProbeBits(probe)
	}
	owner := 0
	for i, probe := range s.probes {
		if word := *getWord(probe); word&(1<<(probe%64)) != 0 && getProbeBits(probe)&^word == 0 {
			for int(s.owners[owner]) <= i {
				owner++
			}
			hasGrown, s.isSelected[owner] = hasGrown || !s.isSelected[owner], true
		}
	}
	return hasGrown
}

// Selection returns the values that may occur in any text so far, in their original order.
func (s *Selector) Selection() (values []Value) {
	for i, isSelected := range s.isSelected {
		if isSelected {
			values = append(values, s.values[i])
		}
	}
	return values
}
