package prefilter

import "encoding/binary"

const prefixHashBits = 16

// The masks of the first 3, 4 and 6 bytes of a word, without their case bits.
const (
	shortPrefixMask  = 0xdfdfdf
	mediumPrefixMask = 0xdfdfdfdf
	longPrefixMask   = 0xdfdfdfdfdfdf
)

// A prefixFilter is a Bloom filter with one bit for the longest of those prefixes that each literal has.
type prefixFilter [1 << prefixHashBits / 64]uint64

func hashPrefix(prefix uint64) uint64 { return prefix * 0x9e3779b97f4a7c15 >> (64 - prefixHashBits) }

func (f *prefixFilter) add(e *entry) {
	mask := uint64(shortPrefixMask)
	if e.length >= 6 {
		mask = longPrefixMask
	} else if e.length >= 4 {
		mask = mediumPrefixMask
	}
	hash := hashPrefix(e.word & mask)
	f[hash/64] |= 1 << (hash % 64)
}

// filterOffsets keeps, in place, the offsets of text at which a literal may start. No branch depends on text.
func (f *prefixFilter) filterOffsets(offsets []int, text []byte) []int {
	lookUp := func(prefix uint64) uint64 {
		hash := hashPrefix(prefix)
		return f[hash/64] >> (hash % 64)
	}
	count := uint64(0)
	for _, offset := range offsets {
		word := binary.LittleEndian.Uint64(text[offset:])
		offsets[count] = offset
		count += (lookUp(word&shortPrefixMask) | lookUp(word&mediumPrefixMask) | lookUp(word&longPrefixMask)) & 1
	}
	return offsets[:count]
}
