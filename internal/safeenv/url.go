package safeenv

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/mask"
	"secrets-guard/internal/redact"
	"secrets-guard/rules"
)

// urlPattern captures the scheme, the user information, the hosts with their ports, and the rest. Unlike
// url.Parse, it keeps the original text, and accepts several hosts and an "@" or "%" in a password. It
// rejects a URL whose host could be the end of a password that contains a delimiter.
var urlPattern = sync.OnceValue(func() *regexp.Regexp {
	const host = `(?:[\w.-]+|\[[\da-fA-F:.]+\])(?::\d{1,5})?`
	return regexp.MustCompile(`^((?:jdbc:)?[a-z][a-z\d+.-]{0,30}://)(?:([^/?#;]*)@)?(` + host + `(?:,` + host + `)*)([/?#;][^@]*)?$`)
})

const urlDelimiters = "/?#;&"

// maskURL returns the value of v with only its secret parts masked, if it is a URL.
func (m Masker) maskURL(v Variable) (masked string, ok bool) {
	if !strings.Contains(v.Value, "://") || strings.ContainsFunc(v.Value, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", false
	}
	parts := urlPattern().FindStringSubmatch(v.Value)
	if parts == nil {
		return "", false
	}
	scheme, userInfo, hosts, rest := parts[1], parts[2], parts[3], parts[4]
	if userInfo == "" && m.enrolled[v.Value] || rules.ClassifyLabel(v.Name) == rules.Password || m.hasURLSecret(hosts) {
		return "", false
	}
	maskedRest, isLocated := m.maskURLPath(rest)
	if len(rest) > 1 && (userInfo == "" && (!isLocated || rules.IsSecretName(v.Name)) || m.hasKnownPart(maskedRest) || strings.Contains(rest, "://")) {
		maskedRest = rest[:1] + mask.Placeholder(rest[1:])
	}
	masked = scheme + m.maskUserInfo(userInfo) + hosts + maskedRest
	return masked, masked != v.Value && !m.hasKnownPart(masked)
}

// maskUserInfo masks the password, and the user too if it may be a token.
func (m Masker) maskUserInfo(userInfo string) string {
	const maxUserLength = 32
	user, password, _ := strings.Cut(userInfo, ":")
	switch {
	case userInfo == "":
		return ""
	case len(password) < 2 || password == "x-oauth-basic" || len(user) > maxUserLength || m.hasURLSecret(user): // as in TOKEN:X@
		return mask.Placeholder(userInfo) + "@"
	}
	return user + ":" + mask.Placeholder(password) + "@"
}

// maskURLPath masks each secret segment and parameter in rest, the text after the host, and reports
// whether there was one.
func (m Masker) maskURLPath(rest string) (masked string, isLocated bool) {
	if m.spansDelimiter(rest) {
		return rest[:1] + mask.Placeholder(rest[1:]), true
	}
	var out strings.Builder
	for rest != "" {
		end := strings.IndexAny(rest[1:], urlDelimiters) + 1
		if end == 0 {
			end = len(rest)
		}
		name, value, isParameter := strings.Cut(rest[1:end], "=")
		switch {
		case m.hasURLSecret(name), isParameter && (m.hasURLSecret(value) || isSecret(name, value) || containsToken(rest[:end])):
			// An unescaped delimiter may be part of the secret, so only named parameters are shown after it.
			start := 1
			if isParameter && !m.hasURLSecret(name) {
				start += len(name) + 1
			}
			end += indexNextParameter(rest[end:])
			out.WriteString(rest[:start] + mask.Placeholder(rest[start:end]))
			isLocated = true
		default:
			out.WriteString(rest[:end])
		}
		rest = rest[end:]
	}
	return out.String(), isLocated
}

// indexNextParameter returns the index of the delimiter before the next name=value in text, or len(text).
func indexNextParameter(text string) int {
	if location := parameterPattern().FindStringIndex(text); location != nil {
		return location[0]
	}
	return len(text)
}

var parameterPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[?&;][a-zA-Z][a-zA-Z_.-]{1,40}=[^=]`) })

// spansDelimiter reports whether rest contains a secret, such as base64, that its delimiters would split.
func (m Masker) spansDelimiter(rest string) bool {
	return slices.ContainsFunc(m.getURLRedactor().Find([]byte(rest)), func(span redact.Span) bool {
		return strings.ContainsAny(rest[span.Start:span.End], urlDelimiters)
	})
}

// hasURLSecret reports whether part, a component of a URL, contains a known value or a random word.
func (m Masker) hasURLSecret(part string) bool {
	isRandom := func(word string) bool {
		return classify.IsUUID(word) || classify.IsURLToken(word) || len(word) >= 16 && classify.IsRandomToken(word) && !strings.Contains(word, "-")
	}
	words := strings.FieldsFunc(part, func(r rune) bool { return r == '.' || r == ':' || r == ',' })
	return part != "" && (m.enrolled[part] || slices.ContainsFunc(words, isRandom) || len(m.getURLRedactor().Find([]byte(part))) > 0)
}

func (m Masker) hasKnownPart(text string) bool {
	return len(m.getURLRedactor().FindKnown([]byte(text))) > 0
}
