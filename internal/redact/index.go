package redact

import (
	"slices"
	"sync"

	"secrets-guard/internal/redact/format"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/redact/literal"
	"secrets-guard/internal/redact/prefilter"
	"secrets-guard/internal/redact/privatekey"
	"secrets-guard/internal/redact/syntax"
)

// An index maps the literals of one prefilter to the code that confirms their hits.
// The literals of matchers come first, then the anchors of known values.
type index struct {
	filter          *prefilter.Set
	matchers        []lex.Matcher
	matcherLiterals []matcherLiteral
	values          *literal.Set // nil if there are none
}

// A matcherLiteral identifies matchers[matcher].Literals[index]. It is small because every hook pays
// a page fault for each 4 KB that it allocates.
type matcherLiteral struct{ matcher, index uint16 }

var getBuiltinIndex = sync.OnceValue(func() *index {
	matchers := slices.Concat(format.Matchers(), privatekey.Matchers, syntax.Matchers)
	capacity := 0
	for m := range matchers {
		capacity += len(matchers[m].Literals)
	}
	owners := make([]matcherLiteral, 0, capacity)
	for m := range matchers {
		for i := range matchers[m].Literals {
			owners = append(owners, matcherLiteral{uint16(m), uint16(i)}) //nolint:gosec // a few hundred
		}
	}
	filter := prefilter.NewFunc(len(owners), func(i int) prefilter.Literal {
		matcher := &matchers[owners[i].matcher]
		return prefilter.Literal{Text: matcher.Literals[owners[i].index], IgnoreCase: matcher.IgnoreCase}
	})
	return &index{filter: filter, matchers: matchers, matcherLiterals: owners}
})

// withValues returns a copy of x whose prefilter also finds the anchors of values.
func (x *index) withValues(values []Value) *index {
	if len(values) == 0 {
		return x
	}
	set := literal.NewSet(values)
	literals := make([]prefilter.Literal, len(set.Anchors))
	for i, anchor := range set.Anchors {
		literals[i] = prefilter.Literal{Text: anchor.Text, IgnoreCase: anchor.IgnoreCase}
	}
	return &index{x.filter.With(literals), x.matchers, x.matcherLiterals, set}
}

// dispatchHit runs the matcher that registered the literal of hit.
func (x *index) dispatchHit(c *lex.Cursor, hit prefilter.Hit) {
	if hit.Literal < len(x.matcherLiterals) {
		owner := x.matcherLiterals[hit.Literal]
		matcher := &x.matchers[owner.matcher]
		c.HitStart, c.HitEnd, c.HitLiteral = hit.Offset, hit.Offset+len(matcher.Literals[owner.index]), int(owner.index)
		spanCount := len(c.Spans)
		if matcher.Match(c, hit.Offset); len(c.Spans) > spanCount {
			c.ExtendLastSpan()
		}
	} else {
		x.values.MatchAnchor(c, hit.Literal-len(x.matcherLiterals), hit.Offset)
	}
}
