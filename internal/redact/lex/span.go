package lex

import (
	"cmp"
	"slices"

	"secrets-guard/internal/text/utf16map"
)

// A Span is the location of a secret in a text. It never contains a line break: a
// secret of several lines has a span on each.
type Span struct {
	Start, End int
	Rule       string // a stable ID, such as "github-pat" or "labelled-value"
	Name       string // of a known value, if the span is that value and nothing else
	Continues  bool   // a further line of the secret in the span before
	QuoteSize  uint8  // of the quotes, with their backslashes, that the mask of a JSON number needs
	Encoding   utf16map.MaskEncoding
}

// MergeSpans sorts spans and joins those that overlap, reusing the slice. The span that
// starts first determines the rule; at the same start, a format takes precedence over a label,
// and a known value over both. A name is kept only if its value is the whole of the result.
func MergeSpans(spans []Span) []Span {
	for i := 1; i < len(spans); i++ {
		if spans[i].Start < spans[i-1].Start {
			slices.SortStableFunc(spans, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
			break
		}
	}
	count := 0
	for i := range spans {
		if count > 0 && spans[i].Start < spans[count-1].End {
			spans[count-1].join(&spans[i])
			continue
		}
		spans[count] = spans[i]
		count++
	}
	return spans[:count]
}

// join extends s by next, which starts inside s.
func (s *Span) join(next *Span) {
	if next.Start == s.Start && next.overridesRule(s) {
		s.Rule = next.Rule
	}
	if next.End > s.End {
		s.End, s.Name = next.End, ""
		s.Encoding = s.Encoding.Join(next.Encoding)
	}
	if next.Start != s.Start {
		return
	}
	if next.End == s.End {
		s.Name = cmp.Or(s.Name, next.Name)
	}
	s.Continues = s.Continues || next.Continues && (next.Rule == RuleKnown || next.Rule == RuleLearned)
}

// overridesRule reports whether s determines the rule instead of previous, which has the same start.
// A learned value overrides a label only if it is the whole of the labelled value.
func (s *Span) overridesRule(previous *Span) bool {
	switch previous.Rule {
	case RuleLabel:
		return s.Rule != RuleLearned || s.End >= previous.End
	case RuleLearned:
		return s.Rule != RuleLabel || s.End > previous.End
	}
	return s.Rule == RuleKnown
}

// Quoted returns s with a mask in quotes, as a JSON number needs.
func (s Span) Quoted() Span {
	s.QuoteSize = 1
	return s
}

// Escaped returns s with the quotes of its mask, if any, escaped for one more enclosing string.
func (s Span) Escaped() Span {
	s.QuoteSize = min(2*s.QuoteSize, uint8(len(EscapedQuote)))
	return s
}

// Unescaped is the inverse of [Span.Escaped]. It removes quotes that are not escaped.
func (s Span) Unescaped() Span {
	s.QuoteSize /= 2
	return s
}

// IsLabelled reports whether only a label makes the span a secret.
func (s Span) IsLabelled() bool { return s.Rule == RuleLabel }

const (
	RuleKnown = "known-value"    // the rule of a value that is known exactly
	RuleLabel = "labelled-value" // the rule of a value that only its label identifies
	// RuleLearned is the rule of a value that a label or a format identified in an earlier text.
	RuleLearned = "learned-value"
)
