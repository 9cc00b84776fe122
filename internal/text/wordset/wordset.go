// Package wordset provides sets of words that are string constants, and so need no initialization.
package wordset

import (
	"iter"
	"strings"

	"github.com/tidwall/match"
)

// A Set is a list of words with white space between them.
type Set string

// All yields the words.
func (s Set) All() iter.Seq[string] { return strings.FieldsSeq(string(s)) }

// Contains reports whether word is one of the words.
func (s Set) Contains(word string) bool {
	for from := 0; word != ""; {
		i := strings.Index(string(s[from:]), word)
		if i < 0 {
			break
		}
		start, end := from+i, from+i+len(word)
		if startsWord := start == 0 || s[start-1] <= ' '; startsWord && (end == len(s) || s[end] <= ' ') {
			return !strings.ContainsAny(word, " \t\n")
		}
		from = start + 1
	}
	return false
}

// Match is like [Set.Contains] for words that may contain the wildcards * and ?.
func (s Set) Match(text string) bool {
	for pattern := range s.All() {
		if MatchWildcard(pattern, text) {
			return true
		}
	}
	return false
}

// MatchWildcard reports whether text matches pattern, which must not be empty. Most mismatches are found at either end.
func MatchWildcard(pattern, text string) bool {
	if text != "" && (Differs(pattern[0], text[0]) || Differs(pattern[len(pattern)-1], text[len(text)-1])) {
		return false
	}
	return match.Match(text, pattern)
}

// Differs reports whether the byte pattern, which may be a wildcard, cannot match the byte text.
func Differs(pattern, text byte) bool { return pattern != text && pattern != '*' && pattern != '?' }
