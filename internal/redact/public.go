package redact

import (
	"slices"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/text/charset"
	"secrets-guard/internal/text/zerocopy"
)

// IsLabelOnly reports whether only its label or its position makes span a secret, and not its format or the inventory.
func IsLabelOnly(span Span) bool {
	switch span.Rule {
	case lex.RuleLabel, "url-password", "signed-url", "kubernetes-secret", "cookie":
		return true
	}
	return false
}

// dropPublicValues deletes the label-only spans that are a well-known default, or equal the name of a
// user, a database or a service before them. A stream cannot await the text after them.
func dropPublicValues(text string, spans []Span) []Span {
	spans = slices.DeleteFunc(spans, func(span Span) bool {
		return isWholeLabelOnly(span) && classify.IsDefaultPassword(text[span.Start:span.End])
	})
	return dropAccountNames(text, spans, lex.MaxLookbehind, 0)
}

// DropAccountNames deletes the label-only spans that equal the name of a user, a database or a service on
// either side of them. It completes [Redactor.Find] for a caller that has the whole text.
func DropAccountNames(text string, spans []Span) []Span {
	const maxDistance = 512
	return dropAccountNames(text, spans, maxDistance, maxDistance)
}

func dropAccountNames(text string, spans []Span, lookbehind, lookahead int) []Span {
	var starts, ends, droppedStarts map[int]bool // allocated on first use
	for _, span := range spans {
		if span.Start < 0 || !isWholeLabelOnly(span) { // a stream may have discarded the start
			continue
		}
		from, to := max(0, span.Start-lookbehind), span.Start
		if lookahead > 0 {
			to = min(len(text), span.End+lookahead)
		}
		isSecret := func(offset int) bool {
			if starts == nil {
				starts, ends, droppedStarts = make(map[int]bool, len(spans)), make(map[int]bool, len(spans)), map[int]bool{}
				for _, other := range spans {
					starts[other.Start], ends[other.End] = true, true
				}
			}
			// A label that is the end of another secret is absent from the masked text.
			labelEnd := from + offset - (charset.Blank | charset.Quote | charset.Colon | charset.Equals).SuffixLength(text[from:from+offset])
			return starts[from+offset] || ends[labelEnd] || startsSecret(text[from:to], offset) // spans lacks those that a stream has written
		}
		if classify.IsAccountName(text[span.Start:span.End], text[from:to], isSecret) {
			droppedStarts[span.Start] = true
		}
	}
	if len(droppedStarts) == 0 {
		return spans
	}
	return slices.DeleteFunc(spans, func(span Span) bool { return droppedStarts[span.Start] && IsLabelOnly(span) })
}

// startsSecret reports whether the built-in rules find a secret at offset of text.
func startsSecret(text string, offset int) bool {
	return slices.ContainsFunc(New(Options{MaskDefaults: true}).Find(zerocopy.Bytes(text)), func(span Span) bool { return span.Start == offset })
}

func isWholeLabelOnly(span Span) bool { return IsLabelOnly(span) && !span.Continues }
