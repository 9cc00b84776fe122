package workspace

import (
	"bytes"
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// A requiredLiterals are lower-case ASCII strings, at least one of which occurs in every line that matches
// a pattern. Searching for them is many times faster than running it. An empty literal occurs in every line.
type requiredLiterals []string

func extractLiterals(tree *syntax.Regexp) requiredLiterals {
	candidates := []requiredLiterals{{""}}
	switch tree.Op {
	case syntax.OpLiteral:
		for run := range strings.FieldsFuncSeq(string(tree.Rune), func(char rune) bool { return char >= utf8.RuneSelf }) {
			candidates = append(candidates, requiredLiterals{strings.ToLower(run)})
		}
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, part := range tree.Sub {
			candidates = append(candidates, extractLiterals(part))
		}
	case syntax.OpAlternate:
		var alternatives requiredLiterals
		for _, part := range tree.Sub {
			alternatives = append(alternatives, extractLiterals(part)...)
		}
		candidates = append(candidates, alternatives)
	}
	return slices.MaxFunc(candidates, func(a, b requiredLiterals) int { return a.minLength() - b.minLength() })
}

func (l requiredLiterals) minLength() int {
	return len(slices.MinFunc(l, func(a, b string) int { return len(a) - len(b) }))
}

// newFinder returns a function that returns the offset of the first literal at or after from, or
// len(lower). from must not decrease between calls.
func (l requiredLiterals) newFinder(lower []byte) func(from int) int {
	starts := slices.Repeat([]int{-1}, len(l))
	return func(from int) int {
		for i, literal := range l {
			if starts[i] < from {
				before, _, _ := bytes.Cut(lower[from:], []byte(literal))
				starts[i] = from + len(before)
			}
		}
		return slices.Min(starts)
	}
}

// lowerASCII converts text into buffer, eight bytes at a time. Unlike bytes.ToLower, it preserves offsets.
func lowerASCII(buffer, text []byte) []byte {
	const lowBits, highBits = 0x0101010101010101, 0x8080808080808080
	buffer = append(append(buffer[:0], text...), "padding"...)
	for rest := buffer; len(rest) >= 8; rest = rest[8:] {
		word := binary.LittleEndian.Uint64(rest)
		low := word &^ highBits
		fromA, pastZ := low+lowBits*(0x80-'A'), low+lowBits*(0x7f-'Z')
		binary.LittleEndian.PutUint64(rest, word|(fromA&^pastZ&^word&highBits)>>2)
	}
	return buffer[:len(text)]
}
