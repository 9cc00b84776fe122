package redact

import (
	"strings"
	"unicode"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/redact/syntax"
	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

// IsSecretVariable reports whether the variable name=value contains a secret. Unlike in other text, a random value needs no label.
func IsSecretVariable(name, value string) bool { return len(FindVariableSecrets(name, value)) > 0 }

// IsGeneratedValue reports whether value looks generated, unlike a placeholder or a human-chosen
// password.
func IsGeneratedValue(value string) bool {
	return classify.Value(value, rules.None, classify.ContextExampleFile).Secret || IsSecretVariable("", value)
}

// FindVariableSecrets returns the secrets of the variable name=value: the whole value,
// or parts of a URL, a list, JSON or options. They may overlap.
func FindVariableSecrets(name, value string) (secrets []string) {
	if value == "" {
		return nil
	}
	if classify.Variable(name, value, classify.ContextVariable).Secret {
		if secrets = append(secrets, value); charset.Base64URL.ContainsAll(value) {
			return secrets
		}
	}
	for _, span := range New(Options{MaskDefaults: true}).Find([]byte(value)) {
		secrets = append(secrets, value[span.Start:span.End])
	}
	parts := strings.FieldsFuncSeq(strings.ReplaceAll(value, " = ", "="), func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune(",;{}[]", r)
	})
	for part := range parts {
		secrets = appendSecretsInPart(secrets, name, part)
	}
	return secrets
}

// appendSecretsInPart appends the token in the path of a URL, in user:token or in -Ddb.password=value.
func appendSecretsInPart(secrets []string, name, part string) []string {
	const quotes = `"'`
	if _, address, ok := strings.Cut(part, "://"); ok {
		for segment := range strings.SplitSeq(address, "/") {
			if classify.IsUnexplainedToken(name, segment) {
				secrets = append(secrets, segment)
			}
			name = segment
		}
		return secrets
	}
	if i := strings.IndexAny(part, "=:"); i > 0 {
		if value := strings.Trim(part[i+1:], quotes); value != "" && classify.Variable(strings.Trim(part[:i], quotes), value, classify.ContextVariable).Secret {
			return append(secrets, value)
		}
	}
	if part = strings.Trim(part, quotes); classify.IsUnexplainedToken(name, part) {
		return append(secrets, part)
	}
	return secrets
}

// findInField returns the spans of value if its label name, which is not part of the text, makes it a secret.
func findInField(name, value string) (spans []lex.Span) {
	strength := rules.ClassifyLabel(name)
	if strength == rules.None {
		return nil
	}
	if strings.EqualFold(name, "cookie") || strings.EqualFold(name, "set-cookie") {
		s := lex.Cursor{PartialLineStart: len(value), Text: value}
		syntax.MatchCookies(&s, 0)
		return s.Spans
	}
	start := syntax.SchemeLength(value)
	first, _, _ := strings.Cut(value[start:], "\n")
	if !classify.IsSecretValue(strings.TrimSpace(first), strength, classify.ContextLiteral) {
		return nil
	}
	for line := range strings.Lines(value[start:]) {
		if n := len(strings.TrimRight(line, "\r\n")); n > 0 {
			spans = append(spans, lex.Span{Start: start, End: start + n, Rule: lex.RuleLabel, Continues: len(spans) > 0})
		}
		start += len(line)
	}
	return spans
}
