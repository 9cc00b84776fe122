package learned

import (
	"slices"
	"strconv"
	"strings"

	"secrets-guard/internal/redact"
	"secrets-guard/internal/session"
)

// authoredList has keyed hashes, not values.
var authoredList = session.List{Name: "authored", MaxLength: 2000}

// separator joins values so that no match continues from one to the next.
const separator = " ; \n"

// AddAuthored stores the hashes of values, except of those that contain a learned value or one of the
// inventory, in any form. It calls loadInventory only if a value is new.
func (s *Session) AddAuthored(values []string, loadInventory func() *redact.Redactor) {
	if len(values) == 0 || !s.key.IsUsable() {
		return
	}
	if values = slices.DeleteFunc(slices.Clone(values), s.IsAuthored); len(values) == 0 {
		return
	}
	redactor, text := s.Extend(loadInventory()), []byte(strings.Join(values, separator))
	spans := redactor.FindKnown(text)
	if findMore := redactor.Options().FindMore; findMore != nil {
		spans = redact.MergeSpans(append(spans, findMore(text)...))
	}
	var hashes []string
	start := 0
	for _, value := range values {
		end := start + len(value)
		if !slices.ContainsFunc(spans, func(span redact.Span) bool { return span.Start < end && span.End > start }) {
			hashes = append(hashes, s.formatHash(value))
		}
		start = end + len(separator)
	}
	s.store.Add(authoredList, hashes...)
	s.authored = nil
}

// IsAuthored reports whether the model wrote value before it was learned or in the inventory.
func (s *Session) IsAuthored(value string) bool {
	if s.authored == nil {
		hashes := s.store.Values(authoredList)
		s.authored = make(map[string]bool, len(hashes))
		for _, hash := range hashes {
			s.authored[hash] = true
		}
	}
	return len(s.authored) > 0 && s.authored[s.formatHash(value)]
}

// formatHash returns "" if the key is not usable.
func (s *Session) formatHash(value string) string {
	hash, ok := s.key.Hash(value)
	if !ok {
		return ""
	}
	return strconv.FormatUint(hash, 36)
}
