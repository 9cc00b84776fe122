package mcpserver

import (
	"cmp"
	"fmt"
	"math"
	"strings"
)

// maxPageBytes keeps a result below the size at which agents truncate it. Copilot CLI's is the lowest.
const maxPageBytes = 19_000

// A pagination contains the arguments of every tool that returns a list.
type pagination struct {
	Offset uint `json:"offset,omitempty" jsonschema:"How many results to skip. A full page ends with the offset of the next."`
	Limit  uint `json:"limit,omitempty" jsonschema:"The most results to return: 200 by default, and 1000 at most."`
}

const (
	defaultLimit = 200
	maxLimit     = 1000
)

func (p pagination) offset() int { return int(min(p.Offset, math.MaxInt32/2)) }

func (p pagination) limit() int { return int(min(cmp.Or(p.Limit, defaultLimit), maxLimit)) }

// requiredCount is the number of results that fill the page and show whether another follows.
func (p pagination) requiredCount() int { return p.offset() + p.limit() + 1 }

// formatPage formats the requested range of results, one per line.
func formatPage[T any](p pagination, results []T, emptyMessage string, format func(T) string) string {
	switch {
	case len(results) == 0:
		return emptyMessage + "\n"
	case p.offset() >= len(results):
		return fmt.Sprintf("[Nothing at that offset: there are %d results.]\n", len(results))
	}
	var text strings.Builder
	for i, result := range results[p.offset():] {
		line := format(result)
		if i == p.limit() || i > 0 && text.Len()+len(line) > maxPageBytes {
			fmt.Fprintf(&text, "[There is more: call again with offset=%d.]\n", p.offset()+i)
			break
		}
		text.WriteString(line + "\n")
	}
	return text.String()
}
