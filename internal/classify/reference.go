package classify

import (
	"slices"
	"strings"

	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

// HasReferencePrefix reports whether value starts like the address of a secret, a checksum, ciphertext or a public key.
func HasReferencePrefix(value string) bool {
	if isCiphertext(value) {
		return true
	}
	head := value[:min(len(value), 16)] // each prefix is one word and the punctuation after it
	return rules.IsReferencePrefix(head[:min(charset.Alnum.PrefixLength(head)+1, len(head))]) || rules.IsPublicKeyPrefix(head[:min(len(head), 8)])
}

// isCiphertext matches the encrypted values of Sealed Secrets, AWS KMS and Spring Cloud Config. The first
// starts with the length of a key that RSA-4096 has encrypted, 0x0200.
func isCiphertext(value string) bool {
	const minKMSLength = 128
	isSealed := len(value) >= MaxValueBytes && hasAnyPrefix(value, "AgA", "AgB", "AgC", "AgD") && charset.Base64.ContainsAll(value[:MaxValueBytes])
	return isSealed || len(value) >= minKMSLength && hasAnyPrefix(value, "AQICAH") || hasAnyPrefix(value, "{cipher}")
}

// IsReference reports whether value is a variable, a template, a URL or already masked. set is charset.Of(value).
func IsReference(value string, set charset.Set) bool {
	switch {
	case hasReferenceSyntax(value, set):
		return true
	case set&^(charset.Token&^charset.Percent) == 0:
		return set&charset.Dot != 0 && strings.Contains(value, "...") || strings.Contains(value, "…")
	}
	return set&(charset.OpeningBracket|charset.Percent) != 0 && hasTemplateMarker(value) || hasLongMarker(value, set)
}

// hasReferenceSyntax matches the sigils and delimiters of variables and placeholders.
func hasReferenceSyntax(value string, set charset.Set) bool {
	const nameChars = charset.Letter | charset.Underscore | charset.Dash | charset.Dot
	rest, last := value[1:], value[len(value)-1]
	switch value[0] {
	case '$':
		return isVariable(rest)
	case '<':
		return last == '>' || charset.Letter.ContainsAll(rest)
	case '[':
		return last == ']'
	case '(':
		return last == ')'
	case '_':
		return last == '_'
	case '{':
		return last == '}' || hasAnyPrefix(rest, "{", "0}")
	case '%':
		return last == '%' || rest[0] == '(' || len(value) <= 5 || isEncodedPlaceholder(value)
	case '@':
		return last == '@' || strings.HasPrefix(rest, "Microsoft.") || nameChars.ContainsAll(rest)
	case '*':
		isYAMLAlias := set&charset.Upper == 0 && charset.Base64URL.ContainsAll(rest) && IsSecretName(value)
		return isYAMLAlias || nameChars.ContainsAll(rest)
	case '&', ':', '!', '#':
		return hasAnyPrefix(value, "&lt;", "&#") || nameChars.ContainsAll(rest)
	}
	return hasAnyPrefix(value, `\u`, `\U`, "-----", "process.env.", "import.meta.")
}

// isEncodedPlaceholder matches words in percent-encoded brackets: %5BFiltered%5D.
func isEncodedPlaceholder(value string) bool {
	rest := value[len("%5B"):]
	closer := rest[(charset.Letter | charset.Underscore | charset.Dash).PrefixLength(rest):]
	return slices.Contains([]string{"%5B%5D", "%3C%3E", "%7B%7D"}, value[:len("%5B")]+closer)
}

// isVariable reports whether rest, the text after a dollar sign, is a variable or a substitution.
func isVariable(rest string) bool {
	name := rest[:charset.Word.PrefixLength(rest)]
	if name == "" {
		return hasAnyPrefix(rest, "{", "(", "$")
	}
	if charset.Digit.Contains(name[0]) {
		return len(rest) <= 2
	}
	set := charset.Of(name)
	isWord, isUpperCase := set&charset.Digit == 0 && !strings.ContainsAny(rest, "!#@`^&*~%"), set&charset.Lower == 0 && name == rest
	return isWord || isUpperCase || IsSecretName(name)
}

func hasTemplateMarker(value string) bool {
	return slices.ContainsFunc([]string{"${", "{{", "$(", "#{", "<%", "%{", "%s", `\(`}, func(marker string) bool {
		_, rest, found := strings.Cut(value, marker)
		return found && (rest == "" || isTemplateBody(marker, rest))
	})
}

// isTemplateBody distinguishes the text after the marker of a template from the rest of a generated password.
func isTemplateBody(marker, rest string) bool {
	closers := "} "
	switch marker[1] {
	case 's':
		return !charset.Alnum.Contains(rest[0])
	case '(':
		closers = ") "
	case '%':
		closers = "% "
	}
	return strings.ContainsAny(rest, closers) || (charset.Dotted|charset.Equals|charset.Slash).ContainsAll(rest) && !IsRandom(rest)
}

// hasLongMarker matches the markers of URLs, omissions and regular expressions, which are too long to occur by chance.
func hasLongMarker(value string, set charset.Set) bool {
	markers := []string{"://", `:\/\/`, "***", "...", "…", "•••", "(?:", "(?=", "[a-z", "[A-Z", "[0-9", `[^\`, "/[\\"}
	return slices.ContainsFunc(markers, func(marker string) bool {
		return charset.OfByte(marker[0])&^set == 0 && strings.Contains(value, marker)
	})
}
