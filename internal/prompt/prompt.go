// Package prompt detects secrets in what a user is about to send.
//
// The redactor scans the whole prompt. Typed text is also scanned for passwords announced in words and for
// unlabelled random strings; those rules would have too many false positives in tool output or an attached file.
package prompt

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"secrets-guard/hookio"
	"secrets-guard/internal/classify"
	"secrets-guard/internal/mask"
	"secrets-guard/internal/process"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/text/charset"
)

const overrideKeyword = "secrets-guard:allow"

// Evaluate returns the verdict on the prompt in event: the masked prompt if the host accepts a replacement,
// otherwise a denial, and the zero verdict if it has no secret. The locale in env selects the language.
func Evaluate(env process.Env, redactor *redact.Redactor, event hookio.Event) hookio.Verdict {
	m := newMasker(redactor, event.Typed, mask.OpenSessionKey(env, event.SessionID))
	masked, count := event.Content.Mask(func(_, text string) (string, int) { return m.mask(text) })
	switch {
	case count == 0:
		return hookio.Verdict{}
	case event.Capability == hookio.Replace:
		return hookio.Verdict{Content: masked, Notice: LanguageOf(env).formatNotice(m.first), Rule: m.first.rule, Count: count}
	}
	return hookio.Verdict{Deny: LanguageOf(env).formatRefusal(m.first), Rule: m.first.rule, Count: count}
}

// HasOverride reports whether typed asks to send the prompt unchanged. Pass only what the user typed:
// the keyword has no effect in a file or in tool output. It is also ignored within a pasted refusal.
func HasOverride(typed string) bool {
	if !strings.Contains(typed, overrideKeyword) {
		return false
	}
	typed = strings.Join(strings.Fields(typed), " ") // terminals wrap lines
	for _, language := range languages {
		typed = strings.ReplaceAll(typed, language.override, "")
	}
	return ContainsKeyword(typed, overrideKeyword)
}

// ContainsKeyword reports whether typed contains keyword other than as the start of a longer word.
func ContainsKeyword(typed, keyword string) bool {
	return slices.ContainsFunc(strings.Split(typed, keyword)[1:], func(after string) bool { return charset.Base64URL.PrefixLength(after) == 0 })
}

// A masker masks the texts of one prompt and records the first finding.
type masker struct {
	redactor  *redact.Redactor
	typed     *strings.Replacer // masks the values that only the rules for typed text found; nil if there are none
	typedRule string
	key       *mask.Key
	first     finding
}

// A finding is the rule that detected a secret and, for a known value, its name. It contains no part of the secret.
type finding struct{ rule, name string }

// newMasker returns a masker for the secrets that redactor detects and those in typed.
// The latter are masked wherever they occur, because users repeat a password and hosts copy a prompt.
func newMasker(redactor *redact.Redactor, typed string, key *mask.Key) *masker {
	m, values := &masker{redactor: redactor, key: key}, map[string]bool{}
	isPublic := func(value string) bool { return redactor.Allows(value) || classify.IsDefaultPassword(value) }
	addValues := func(rule string, found []string) {
		for _, value := range slices.DeleteFunc(found, isPublic) {
			values[value], m.typedRule = true, cmp.Or(m.typedRule, rule)
			if rule != "random-string" { // which may be an ID
				redactor.ReportMasked(value, []redact.Span{{End: len(value), Rule: rule}})
			}
		}
	}
	addValues("announced-secret", findAnnounced(typed))
	addValues("assigned-secret", findAssigned(typed))
	addValues("random-string", findRandomStrings(redactor.MaskString(typed)))
	var pairs []string
	for _, value := range slices.SortedFunc(maps.Keys(values), func(a, b string) int { return len(b) - len(a) }) {
		pairs = append(pairs, value, mask.TaggedPlaceholder(value, key))
	}
	if pairs != nil {
		m.typed = strings.NewReplacer(pairs...)
	}
	return m
}

// mask returns text with its secrets masked, and their number.
func (m *masker) mask(text string) (masked string, count int) {
	data := []byte(text)
	spans := slices.DeleteFunc(redact.DropAccountNames(text, m.redactor.Find(data)), func(span redact.Span) bool {
		return span.IsLabelled() && isDescription(text[:span.Start], text[span.Start:span.End])
	})
	m.redactor.ReportMasked(text, spans)
	output, count := redact.MaskSpansTagged(data, spans, m.key)
	if masked = string(output); count > 0 && m.first.rule == "" {
		m.first = finding{spans[0].Rule, spans[0].Name}
	}
	if m.typed == nil {
		return masked, count
	}
	if replaced := m.typed.Replace(masked); replaced != masked {
		m.first.rule = cmp.Or(m.first.rule, m.typedRule)
		return replaced, count + max(1, len(redact.FindMasks(replaced))-len(redact.FindMasks(masked)))
	}
	return masked, count
}
