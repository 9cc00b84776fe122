package classify

import (
	"strings"
	"unicode"

	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

// MinDistinctiveLength is the length in bytes of the shortest value that [IsDistinctive] accepts.
const MinDistinctiveLength = 8

// IsDistinctive reports whether a line of value differs so much from ordinary text that it can be masked wherever it occurs.
func IsDistinctive(value string) bool {
	for line := range strings.Lines(value) {
		if IsDistinctiveLine(strings.TrimSpace(line)) {
			return true
		}
	}
	return false
}

// IsDistinctiveLine is [IsDistinctive] for one trimmed line.
func IsDistinctiveLine(line string) bool { return classifyDistinctive(line).Secret }

func classifyDistinctive(value string) Result {
	if len(value) < MinDistinctiveLength {
		return Result{RuleID: "too-short"}
	}
	value = value[:min(len(value), MaxValueBytes)]
	if text, isASCII := UnescapeNonASCII(value); !isASCII {
		if value = Transliterate(text); isNonASCIIWordWithDigit(value) {
			return Result{true, "non-ascii-word-and-digit"}
		}
	}
	return evaluate(distinctiveRules, newCandidate(value, rules.Password, ContextLiteral))
}

var distinctiveRules = []rule{
	{id: "long-number", secret: true, matches: func(c candidate) bool { return c.set == charset.Digit && len(c.text) >= 16 && !IsRepetitive(c.text) }},
	{id: "ordinary-number", matches: func(c candidate) bool { return c.set == charset.Digit }},
	{id: "default-password", matches: func(c candidate) bool { return IsDefaultPassword(c.text) }},
	{id: "distinctive-password", secret: true, matches: func(c candidate) bool { return IsRandomPassword(c.text, c.set, c.context) }},
	{group: nonSecretRules},
	{id: "host-name", anyOf: charset.Dot, matches: isHostName},
	{id: "json-member", anyOf: charset.Quote, matches: func(c candidate) bool { return strings.Contains(c.text, `": `) }},
	{id: "distinctive-token", secret: true, matches: isDistinctiveToken},
	{id: "unusual-words", secret: true, matches: func(c candidate) bool { return hasUnusualWords(c) && !isPlaceholder(c.text) }},
	{id: "ordinary-text"},
}

// listingRules are less strict than distinctiveRules, because a listing contains no prose. They
// reject a password such as "postgres": masking the user name that equals it would reveal it.
var listingRules = []rule{
	{id: "short-copy", matches: func(c candidate) bool { return len(c.text) < MinDistinctiveLength }},
	{id: "copy", secret: true, matches: func(c candidate) bool { return strings.TrimFunc(c.text, unicode.IsLower) != "" }},
	{id: "lower-case-copy"},
}

// exampleFileRules distinguish a generated value from a placeholder or a human-chosen password.
var exampleFileRules = []rule{
	{id: "short-or-ordinary-example", matches: func(c candidate) bool { return len(c.text) < 12 || !IsDistinctive(c.text) }},
	{id: "generated-example", secret: true, matches: func(c candidate) bool { return IsUUID(c.text) || IsRandom(c.text) }},
	{id: "human-chosen-example"},
}

// isNonASCIIWordWithDigit accepts a short transliterated text, because such a word occurs in no program and its alphabet is larger.
func isNonASCIIWordWithDigit(text string) bool {
	set := charset.Of(text)
	isWordWithDigit := set&charset.Digit != 0 && set&^(charset.Alnum|charset.Symbol) == 0
	return isWordWithDigit && len(text) >= MinDistinctiveLength && !isPlaceholder(text)
}

func isDistinctiveToken(c candidate) bool {
	isToken := c.set&charset.Blank == 0 && IsRandomToken(c.text)
	return isToken && (len(c.text) >= 20 || !IsSecretName(c.text))
}

// isHostName matches a host name, with or without a port or a user.
func isHostName(c candidate) bool {
	host := strings.TrimRight(c.text, "0123456789:")
	_, domain, _ := strings.CutLast(host, ".")
	hasDomain := len(domain) >= 2 && len(domain) <= len("internal") && charset.Lower.ContainsAll(domain)
	return hasDomain && (charset.Lower | charset.Digit | charset.Dash | charset.Dot).ContainsAll(strings.Replace(host, "@", "", 1))
}

// hasUnusualWords matches a human-chosen value. The fewer character classes it
// has, the longer it must be to differ from the identifiers of a project.
func hasUnusualWords(c candidate) bool {
	hasDigit, length := c.set&charset.Digit != 0, len(c.text)
	switch {
	case hasDigit && c.set&symbols != 0:
		return length >= 9
	case IsSecretName(c.text):
		return hasDigit && length >= 20
	case hasMixedCaseAndDigit(c.set), c.set&symbols != 0:
		return length >= 11
	case hasDigit:
		return length >= 14
	case HasMixedCase(c.set) && c.set&^charset.Letter == 0:
		return length >= 16
	}
	return length >= 24
}
