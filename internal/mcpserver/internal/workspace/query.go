package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"regexp"
	"regexp/syntax"
	"strings"
)

const maxQueryBytes = 1000

// A Query matches lines.
type Query struct {
	pattern  *regexp.Regexp
	literals requiredLiterals
}

// QueryOptions control how the text of a query is interpreted.
type QueryOptions struct{ Regexp, CaseSensitive bool }

// NewQuery compiles text, which must be a single line.
func NewQuery(text string, options QueryOptions) (Query, error) {
	switch {
	case text == "" || strings.Contains(text, "\n"):
		return Query{}, errors.New("query must be one line, and not empty")
	case len(text) > maxQueryBytes:
		return Query{}, fmt.Errorf("query is longer than the limit of %d bytes", maxQueryBytes)
	case !options.Regexp:
		text = regexp.QuoteMeta(text)
	}
	if !options.CaseSensitive {
		text = "(?i)" + text
	}
	tree, err := syntax.Parse(text, syntax.Perl)
	if syntaxErr, ok := errors.AsType[*syntax.Error](err); ok {
		return Query{}, fmt.Errorf("query is not an RE2 regular expression: %s", syntaxErr.Code)
	}
	pattern, err := regexp.Compile(text)
	if err != nil {
		return Query{}, err
	}
	return Query{pattern, extractLiterals(tree)}, nil
}

// findLines yields the number of each matching line of text, and an excerpt around its first match.
func (q Query) findLines(text []byte, b *buffers) iter.Seq2[int, string] {
	const excerptWidth = 400
	newline := []byte("\n")
	return func(yield func(int, string) bool) {
		b.lower = lowerASCII(b.lower, text)
		findNext := q.literals.newFinder(b.lower)
		for from, lineNumber := 0, 1; from < len(text); lineNumber++ {
			offset := findNext(from)
			if offset == len(text) {
				return
			}
			start := from + bytes.LastIndexByte(text[from:offset], '\n') + 1
			lineNumber += bytes.Count(text[from:start], newline)
			line, _, _ := bytes.Cut(text[start:], newline)
			from = start + len(line) + 1

			line = bytes.TrimSuffix(line, []byte("\r"))
			if match := q.pattern.FindIndex(line); match != nil && !yield(lineNumber, Excerpt(line, match[0], excerptWidth)) {
				return
			}
		}
	}
}
