package safeenv

import (
	"maps"
	"slices"
	"strings"

	"secrets-guard/internal/text/terminal"
)

// Diff returns a line for each variable whose last values in a and b differ, sorted by name: "-NAME=value"
// for a, and "+NAME=value" for b.
func (m Masker) Diff(a, b Listing) (lines []string) {
	pairs := map[string][2]*Variable{}
	for side, l := range [...]Listing{a, b} {
		for i, v := range l.Variables {
			pair := pairs[v.Name]
			pair[side] = &l.Variables[i]
			pairs[v.Name] = pair
		}
	}
	for _, name := range slices.Sorted(maps.Keys(pairs)) {
		pair := pairs[name]
		if pair[0] != nil && pair[1] != nil && pair[0].Value == pair[1].Value {
			continue
		}
		for side, v := range pair {
			if v != nil {
				lines = append(lines, "-+"[side:side+1]+terminal.QuoteIfUnsafe(name)+"="+m.FormatValue(*v))
			}
		}
	}
	return lines
}

// HasSameInvalidLines reports whether the lines that [Masker.Diff] cannot compare are equal in l and other.
func (l Listing) HasSameInvalidLines(other Listing) bool {
	return slices.Equal(l.getInvalidText(), other.getInvalidText())
}

func (l Listing) getInvalidText() (texts []string) {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(l.text), "\n")
	for _, number := range l.InvalidLines {
		texts = append(texts, strings.TrimSpace(lines[number-1]))
	}
	return texts
}
