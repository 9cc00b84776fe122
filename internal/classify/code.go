package classify

import (
	"strings"

	"secrets-guard/internal/text/charset"
)

// isCode reports whether value is a call, an index expression, a generic type or a member access.
func isCode(value string, context ValueContext) bool {
	if context == ContextSetting && charset.Upper.Contains(value[0]) && !strings.ContainsAny(value, `._"'`) {
		return strings.HasSuffix(value, "()")
	}
	if strings.HasPrefix(value, `@"`) {
		return true
	}
	value = strings.TrimLeft(value, "&*!(<[]{.-+@$")
	length := (charset.Word | charset.Dot).PrefixLength(value)
	name, rest := value[:length], value[length:]
	switch {
	case len(name) > 2 && len(rest) > 1 && isJavaScriptMember(name, rest):
		return !hasRandomPart(name)
	case name == "", charset.Digit.Contains(name[0]) && !strings.HasPrefix(name, "0x"):
		return value == ""
	case rest == "":
		return context != ContextSetting && strings.Contains(name, ".") && !isDottedPassword(name)
	case hasAnyPrefix(rest, "::", "->", "?.", "!.", "()", "!(", "([", "[]", "{}", `("`, `('`, `["`, `['`):
		return len(name) < 32 || !hasRandomPart(name)
	case charset.Quote.Contains(rest[0]):
		return len(name) <= 2 && strings.Trim(name, "brfuNELR") == "" // the prefix of a string literal
	case charset.Comma.Contains(rest[0]):
		return IsSecretName(name)
	}
	return charset.OpeningBracket.Contains(rest[0]) && !hasRandomPart(name) && isBracketedCode(rest, context)
}

// isJavaScriptMember matches this.#field and util$1.call(, split after the identifier.
func isJavaScriptMember(name, rest string) bool {
	isBundledCall := rest[0] == '$' && strings.Contains(rest, "(") && strings.Contains(rest, ".")
	return isBundledCall || rest[0] == '#' && strings.HasSuffix(name, ".")
}

// isBracketedCode distinguishes arguments in brackets from a generated password, which has invalid syntax after its bracket.
func isBracketedCode(text string, context ValueContext) bool {
	switch end := strings.IndexAny(text, ")]}>") + 1; end {
	case 0:
		return !strings.ContainsAny(text, "!#@^~%") && (context < ContextEntry || charset.Of(text)&charset.Digit == 0)
	case len(text):
		return true
	default:
		return !charset.Alnum.Contains(text[end]) && !strings.ContainsAny(text[end:], "#@^~") && !strings.ContainsAny(text[:end], "#^~")
	}
}

// isDottedPassword matches Lamp.Fjord.41, Lamp.41Fjord and N0va.Burst, but not L10n.password.
func isDottedPassword(name string) bool {
	if last := name[strings.LastIndexByte(name, '.')+1:]; len(last) >= 2 && charset.Digit.Contains(last[0]) || hasRandomPart(name) {
		return true
	}
	i := strings.IndexAny(name, "0123456789")
	hasInnerDigit := i > 0 && charset.Letter.Contains(name[i-1]) && charset.Lower.PrefixLength(name[i+1:]) >= 2
	return hasInnerDigit && charset.Upper.Contains(name[0]) && !IsSecretName(name)
}

func hasRandomPart(name string) bool {
	for part := range strings.SplitSeq(name, ".") {
		isWholeWithDigit := len(part) >= 6 && part == name && charset.Of(part)&charset.Digit != 0
		if (len(part) >= 16 || isWholeWithDigit) && IsRandom(part) {
			return true
		}
	}
	return false
}
