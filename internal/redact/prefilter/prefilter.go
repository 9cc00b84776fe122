// Package prefilter finds where any of a few hundred short literals start, at
// about one processor cycle a byte and with microseconds of set-up.
//
// It is a shift-or matcher over pairs of bytes. The literals are distributed over
// eight buckets, and one table records, for each pair, in which buckets it cannot
// be the first, second, third or fourth. An offset that passes four pairs in a
// row, and then a Bloom filter of the literals' prefixes, is compared with the literals
// that start with its three bytes.
package prefilter

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"
	"unicode/utf8"
)

// MinLength is the length of the shortest literal that a Set accepts.
const MinLength = 3

const (
	depth          = 4 // pairs compared at each offset
	pairCount      = 1 << 16
	slotBits       = 11
	maxShortText   = 256       // bytes, which are faster to confirm than to filter
	tableThreshold = 128 << 10 // bytes in all, which are faster to confirm than to build a table for
	groupSize      = 8         // offsets tested at once
	maxGroups      = 64        // groups tested before their candidates are confirmed: the bits of a word
)

// A Literal is text to search for. Only its first eight bytes are compared.
type Literal struct {
	Text       string
	IgnoreCase bool // ignore ASCII letter case
}

// A Hit is an occurrence of a literal.
type Hit struct {
	Offset  int
	Literal int // index in the list given to New
}

// A Set is a list of literals, ready for searching. It is safe for concurrent use.
type Set struct {
	slots   [1 << slotBits]uint32
	entries []entry // chained from slots; index 0 ends a chain

	// The table is built once there has been enough text. Most hooks never see that much.
	searchedBytes atomic.Int64
	once          sync.Once
	table         *table
	prefixes      *prefixFilter
}

// A table has a byte for each depth, and in it a bit for each bucket that excludes a pair.
type table [pairCount]uint32

type entry struct {
	word, mask  uint64
	next        uint32
	length      uint8
	ignoresCase bool
}

// New prepares a search for literals of at least [MinLength] bytes.
func New(literals []Literal) *Set {
	return NewFunc(len(literals), func(index int) Literal { return literals[index] })
}

// NewFunc is [New] for count literals that are not in a slice.
func NewFunc(count int, getLiteral func(index int) Literal) *Set {
	s := &Set{entries: make([]entry, 1+count)}
	for i := count - 1; i >= 0; i-- { // so that chains run forwards
		s.insertEntry(1+i, getLiteral(i))
	}
	return s
}

// With returns a Set of the literals of s followed by literals.
func (s *Set) With(literals []Literal) *Set {
	if len(literals) == 0 {
		return s // which is immutable
	}
	first := len(s.entries)
	extended := &Set{slots: s.slots, entries: make([]entry, first+len(literals))}
	copy(extended.entries, s.entries)
	for i, l := range slices.Backward(literals) {
		extended.insertEntry(first+i, l)
	}
	return extended
}

func (s *Set) insertEntry(index int, l Literal) {
	e := &s.entries[index]
	e.length, e.ignoresCase = uint8(min(8, len(l.Text))), l.IgnoreCase
	for i := range int(e.length) {
		e.mask |= uint64(^l.getCaseBit(i)) << (8 * i)
		e.word |= uint64(l.Text[i]&^l.getCaseBit(i)) << (8 * i)
	}
	slot := &s.slots[hashSlot(e.word)]
	e.next, *slot = *slot, uint32(index)
}

// getCaseBit returns the bit of byte i that a match may differ in, if any.
func (l Literal) getCaseBit(i int) byte {
	if c := l.Text[i] | 0x20; l.IgnoreCase && 'a' <= c && c <= 'z' {
		return 0x20
	}
	return 0
}

func (s *Set) buildTable() {
	s.table, s.prefixes = new(table), new(prefixFilter)
	for i := range s.table {
		s.table[i] = ^uint32(shortBuckets << (8 * (depth - 1)))
	}
	for i := 1; i < len(s.entries); i++ {
		s.table.allowPairs(&s.entries[i])
		s.prefixes.add(&s.entries[i])
	}
}

// shortBuckets contain the three-byte literals, and so accept any fourth pair.
const shortBuckets = 0b11

// getBucket groups literals of a similar form, so that their pairs do not combine into common words.
func (e *entry) getBucket() int {
	isLower := func(index int) bool { return byte(e.word>>(8*index))-'a' < 26 }
	first := byte(e.word)
	startsWithLetter := e.ignoresCase || isLower(0)
	switch {
	case first >= utf8.RuneSelf, !startsWithLetter && (first-'A' < 26 || e.length == MinLength):
		return 0
	case e.length == MinLength:
		return 1
	case e.length == MinLength+1 && (e.ignoresCase || isLower(3)):
		return 2
	case e.ignoresCase:
		return 3
	case !startsWithLetter:
		return 4
	case !isLower(2) || !isLower(3):
		return 5
	}
	return 6 + int(e.word%2)
}

// allowPairs clears the bits that exclude the pairs of e.
func (t *table) allowPairs(e *entry) {
	for i := range min(depth, int(e.length)) {
		bit := uint32(1) << (8*i + e.getBucket())
		// free has the bits that a match may differ in: letter case, and all of a byte past the end.
		pair, free := uint16(e.word>>(8*i)), ^uint16(e.mask>>(8*i))
		for subset := free; ; subset = (subset - 1) & free {
			if t[pair|subset] &^= bit; subset == 0 {
				break
			}
		}
	}
}

func hashSlot(word uint64) uint32 { return uint32(word) & 0xdfdfdf * 0x9e3779b1 >> (32 - slotBits) }

// Find appends, in order, the hits that start in text[from:to].
func (s *Set) Find(hits []Hit, text []byte, from, to int) []Hit {
	if len(text) > maxShortText && (s.searchedBytes.Load() > tableThreshold || s.searchedBytes.Add(int64(to-from)) > tableThreshold) {
		hits, from = s.findInGroups(hits, text, from, to)
	}
	for ; from < min(to, len(text)-8); from++ {
		hits = s.confirm(hits, binary.LittleEndian.Uint64(text[from:]), from)
	}
	for ; from < to; from++ {
		var padded [8]byte
		copy(padded[:], text[from:])
		hits = s.confirm(hits, binary.LittleEndian.Uint64(padded[:]), from)
	}
	return hits
}

// findInGroups also returns where the last whole group ended. Most candidates are false, so it
// collects and filters them in batches: a branch on each would often be mispredicted.
func (s *Set) findInGroups(hits []Hit, text []byte, from, to int) (found []Hit, end int) {
	s.once.Do(s.buildTable)
	var groups [maxGroups]group
	var buffer [2 * maxGroups * groupSize]int
	offsets, offset := buffer[:0], from
	for last := min(to, len(text)-groupSize); offset+groupSize <= last; {
		count := min((last-offset)/groupSize, maxGroups)
		candidateGroups := s.table.filterGroups(&groups, text[offset:offset+(count+1)*groupSize])
		for candidateGroups = bits.Reverse64(candidateGroups << (maxGroups - count)); candidateGroups != 0; candidateGroups &= candidateGroups - 1 {
			i := bits.TrailingZeros64(candidateGroups)
			for candidates := markNonzeroBytes(bits.ReverseBytes64(^groups[i])); candidates != 0; candidates &= candidates - 1 {
				offsets = append(offsets, offset+i*groupSize+bits.TrailingZeros64(candidates)/8)
			}
		}
		if offset += count * groupSize; len(offsets) > len(buffer)/2 || offset+groupSize > last {
			for _, start := range s.prefixes.filterOffsets(offsets, text) {
				hits = s.confirm(hits, binary.LittleEndian.Uint64(text[start:]), start)
			}
			offsets = buffer[:0]
		}
	}
	return hits, offset
}

// markNonzeroBytes returns a word with the high bit of each byte set that is not zero in word.
func markNonzeroBytes(word uint64) uint64 {
	const lowBits = 0x7f7f7f7f7f7f7f7f
	return (word&lowBits + lowBits | word) &^ lowBits
}

// A group has a byte for each of eight consecutive offsets, the first highest, and in it the buckets that are excluded there.
type group = uint64

// filterGroups fills in the groups of text, whose last group is only read. It returns a bit for each, last group
// lowest, which is set if the group has a candidate. No branch depends on the text, and nor does the address of
// any store, which some processors would make the next loads wait for.
func (t *table) filterGroups(groups *[maxGroups]group, text []byte) (candidateGroups uint64) {
	_, _ = t[0], groups[0] // the nil checks, outside the loop
	pair := func(b []byte) uint64 { return uint64(t[binary.LittleEndian.Uint16(b)]) }
	state := pair(text)<<16 | pair(text[1:])<<8 | pair(text[2:])
	for offset, last := 0, len(text)-2*groupSize; offset <= last; offset += groupSize {
		b := (*[2 * groupSize]byte)(text[offset : offset+2*groupSize])
		first := state<<32 | (pair(b[3:])<<24 | pair(b[4:])<<16 | pair(b[5:])<<8 | pair(b[6:]))
		state = first<<32 | (pair(b[7:])<<24 | pair(b[8:])<<16 | pair(b[9:])<<8 | pair(b[10:]))
		excluded := first>>24<<32 | uint64(uint32(state>>24))
		groups[uint(offset)/groupSize%maxGroups] = excluded
		_, hasCandidate := bits.Sub64(excluded, math.MaxUint64, 0)
		candidateGroups, _ = bits.Add64(candidateGroups, candidateGroups, hasCandidate)
	}
	return candidateGroups
}

// confirm appends a hit for each literal that word, the eight bytes at offset, starts with.
func (s *Set) confirm(hits []Hit, word uint64, offset int) []Hit {
	for i := s.slots[hashSlot(word)]; i != 0; {
		e := &s.entries[i]
		if word&e.mask == e.word {
			hits = append(hits, Hit{Offset: offset, Literal: int(i) - 1})
		}
		i = e.next
	}
	return hits
}
