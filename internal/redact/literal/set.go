package literal

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/text/charset"
)

// A Set matches a list of values and their fragments. It is safe for concurrent use.
//
// A search has two steps. An anchor or a window shows where some needle may start, and a
// binary search then selects the needles that agree with the text there. So the time for
// one offset does not depend on how many values have the same prefix.
type Set struct {
	// Anchors are for the caller's prefilter, which passes each hit to [Set.MatchAnchor].
	Anchors []Anchor

	needles []*Needle // sorted by key
	windows windowTable
}

// An Anchor is a prefilter literal that occurs near the start of one or more needles.
type Anchor struct {
	Text       string
	IgnoreCase bool
	isSecond   bool // it follows the first anchor of its needle
}

// NewSet returns the Set of values.
func NewSet(values []Value) *Set {
	needles := buildNeedles(values)
	s := &Set{needles: make([]*Needle, len(needles))}
	windowCount := 0
	for i := range needles {
		n := &needles[i]
		n.hasWindows, n.keyPrefix = hasPlainPrefix(n.text, windowedLength), packKeyPrefix(n)
		if s.needles[i] = n; n.hasWindows {
			windowCount += windowLength
		} else {
			n.visitAnchors(func(text string, isSecond bool) {
				s.Anchors = append(s.Anchors, Anchor{text[:min(len(text), maxAnchorLength)], n.ignoresCase(), isSecond})
			})
		}
	}
	s.Anchors = mergeAnchors(s.Anchors)
	slices.SortFunc(s.needles, compareKeys)

	for _, v := range values {
		windowCount += max(0, min(len(v.Value), maxEncodedBytes)-windowLength+1)
	}
	s.windows = newWindowTable(windowCount)
	for _, n := range s.needles {
		if n.hasWindows {
			s.windows.addNeedle(n.text)
		}
	}
	for _, v := range values {
		if !v.NoFragments {
			s.windows.addFragments(v)
		}
	}
	return s
}

// mergeAnchors drops duplicates. It replaces a large group that has a common prefix by
// that prefix, because the prefilter would compare each member in turn.
func mergeAnchors(anchors []Anchor) []Anchor {
	const maxGroupSize = 8
	getPrefix := func(a Anchor) Anchor {
		a.Text = a.Text[:min(len(a.Text), MinValueLength)]
		return a
	}
	anchors = dropDuplicates(anchors)
	groupSizes := make(map[Anchor]int, len(anchors))
	for _, a := range anchors {
		groupSizes[getPrefix(a)]++
	}
	for i, a := range anchors {
		if !a.isSecond && groupSizes[getPrefix(a)] > maxGroupSize { // a hit of a second anchor is too slow to be frequent
			anchors[i] = getPrefix(a)
		}
	}
	return dropDuplicates(anchors)
}

func dropDuplicates(anchors []Anchor) []Anchor {
	seen := make(map[Anchor]bool, len(anchors))
	return slices.DeleteFunc(anchors, func(a Anchor) bool {
		isDuplicate := seen[a]
		seen[a] = true
		return isDuplicate
	})
}

// MatchAnchor matches the needles for a hit of s.Anchors[index] at offset.
func (s *Set) MatchAnchor(c *lex.Cursor, index, offset int) {
	if !s.Anchors[index].isSecond {
		c.FirstAnchorEnd = offset + maxAnchorLength
		s.matchNeedles(c, offset)
	} else if offset != c.FirstAnchorEnd || offset == 0 { // else the two anchors are adjacent, and not wrapped
		s.matchWrappedNeedles(c, offset)
	}
}

// matchWrappedNeedles matches the needles that start on the line before offset.
func (s *Set) matchWrappedNeedles(c *lex.Cursor, offset int) {
	const lineBreakBytes = "\r\n\\%" // which start a line break or its escape
	from := max(0, offset-maxWrapDistance, c.WrappedEnd)
	if from >= offset {
		return
	}
	lineEnd := from + strings.LastIndexAny(c.Text[from:offset], lineBreakBytes)
	for start := from; start < lineEnd; start++ {
		if strings.ContainsAny(c.Slice(start+1, start+1+windowLength+maxEscapeLength), lineBreakBytes) {
			s.matchNeedles(c, start)
		}
	}
	c.WrappedEnd = max(c.WrappedEnd, lineEnd)
}

// BufferPartialNeedles matches needles at the end of a stream, where a value may be too incomplete for an anchor or a window.
func (s *Set) BufferPartialNeedles(c *lex.Cursor) {
	if c.Input == lex.InputEnded {
		return
	}
	end, distance := len(c.Text)-charset.Newline.SuffixLength(c.Lookbehind(len(c.Text))), 2*maxAnchorLength
	if c.Input == lex.InputIdle {
		distance = maxWrapDistance
	}
	for start := max(0, end-distance); start < end; start++ {
		s.matchNeedles(c, start)
	}
}

// matchNeedles matches the needles whose keys agree with the text at start.
func (s *Set) matchNeedles(c *lex.Cursor, start int) {
	candidates := s.needles
	match := func(needles []*Needle) {
		for _, n := range needles {
			if n.mayStartWith(c.Text[start]) {
				matchNeedle(c, n, start)
			}
		}
	}
	for depth := 0; len(candidates) > 1; depth++ {
		key := toKeyByte(c.ByteAt(start + depth))
		if key != endOfKey && candidates[0].getKeyByte(depth) == key && candidates[len(candidates)-1].getKeyByte(depth) == key {
			continue
		}
		findFirst := func(key byte) int {
			return sort.Search(len(candidates), func(i int) bool { return candidates[i].getKeyByte(depth) >= key })
		}
		if key == endOfKey {
			if depth == 0 { // an escape, so the needle cannot start with a letter or a digit
				candidates = candidates[:findFirst(unescapableKey)]
			}
			break
		}
		match(candidates[:findFirst(endOfKey+1)])
		candidates = candidates[findFirst(key):findFirst(key+1)]
	}
	match(candidates)
}

// The key of a needle is its text up to the first byte that could start an escape or a line
// break. Bytes that can replace each other are equal in a key.
const (
	endOfKey       = 0
	unescapableKey = 0x80 // set for the letters and digits
)

func toKeyByte(b byte) byte {
	switch {
	case charset.Alnum.Contains(b):
		return b | 0x20 | unescapableKey
	case b == '+' || b == ' ':
		return '-'
	case b == '/':
		return '_'
	case b < ' ' || b > '~' || b == '\\' || b == '%' || b == '&' || b == '\'':
		return endOfKey
	}
	return b
}

// getKeyByte returns byte depth of the key of n. The key must have at least depth bytes.
func (n *Needle) getKeyByte(depth int) byte {
	if depth == min(len(n.text), lex.MaxLookahead) {
		return endOfKey
	}
	return toKeyByte(n.text[depth])
}

// packKeyPrefix returns the first 8 bytes of the key of n as a number in the same order.
func packKeyPrefix(n *Needle) (prefix uint64) {
	for depth := 0; depth < 8 && n.getKeyByte(depth) != endOfKey; depth++ {
		prefix |= uint64(n.getKeyByte(depth)) << (56 - 8*depth)
	}
	return prefix
}

func compareKeys(a, b *Needle) int {
	if a.keyPrefix != b.keyPrefix {
		return cmp.Compare(a.keyPrefix, b.keyPrefix)
	}
	for depth := 0; ; depth++ {
		if key := a.getKeyByte(depth); key == endOfKey || key != b.getKeyByte(depth) {
			return cmp.Or(cmp.Compare(key, b.getKeyByte(depth)), cmp.Compare(a.order, b.order))
		}
	}
}
