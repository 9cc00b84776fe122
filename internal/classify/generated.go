package classify

import (
	"strings"

	"secrets-guard/internal/mask"
	"secrets-guard/internal/text/charset"
)

// MinGeneratedLength is the length in bytes of the shortest value that [IsRandomPassword] accepts.
const MinGeneratedLength = 10

// IsRandomPassword reports whether value is most probably a generated password with punctuation. set is charset.Of(value).
func IsRandomPassword(value string, set charset.Set, context ValueContext) bool {
	hasPasswordAlphabet := set&^charset.Token != 0 && set&charset.Blank == 0 && set&charset.Letter != 0
	if len(value) < MinGeneratedLength || !hasPasswordAlphabet {
		return false
	}
	minScore := 20
	if context < ContextEntry || !HasMixedCase(set) {
		minScore = 150 // minified code and regular expressions are also dense
	}
	return PunctuationScore(value) > minScore && charset.Graphic.ContainsAll(value) && !isStructured(value, set)
}

// IsGeneratedKey is [IsRandomPassword] for a weak label, which requires a longer value and a higher score.
func IsGeneratedKey(value string, set charset.Set, context ValueContext) bool {
	isLongPassword := len(value) >= 24 && HasMixedCase(set) && IsRandomPassword(value, set, context)
	return isLongPassword && PunctuationScore(value) > 100 && !isCryptHash(value)
}

// isCryptHash matches the modular crypt format: $2b$12$…
func isCryptHash(value string) bool {
	return value[0] == '$' && strings.HasPrefix(value[1+(charset.Alnum|charset.Dash).PrefixLength(value[1:]):], "$")
}

// IsSalt reports whether value is a WordPress key or salt, which has spaces among its punctuation.
func IsSalt(value string) bool {
	if len(value) != 64 || charset.Of(value)&charset.Symbol == 0 {
		return false
	}
	value = strings.ReplaceAll(value, " ", "")
	isRandom := charset.Graphic.ContainsAll(value) && PunctuationScore(value) > 50
	return isRandom && !mask.ContainsMask(value) && !isCryptHash(value)
}

// isStructured matches references, templates, versions, calls, escaped text and paths by syntax that is improbable in random text.
func isStructured(value string, set charset.Set) bool {
	isEnclosed := func(prefix, suffix string) bool {
		return strings.HasPrefix(value, prefix) && strings.HasSuffix(value, suffix)
	}
	switch {
	case mask.ContainsMask(value), HasReferencePrefix(value), hasLongMarker(value, set),
		isEnclosed("${", "}"), isEnclosed("{{", "}"), isEnclosed("$(", ")"), isEnclosed("#{", "}#"),
		strings.HasSuffix(value, ")") && strings.Count(value, ".") >= 4 && isVersion(value):
		return true
	case set&(charset.Quote|charset.Backslash|charset.Slash) == 0:
		return false
	}
	for _, call := range [...][2]string{{`("`, `")`}, {`('`, `')`}, {`["`, `"]`}, {`['`, `']`}, {`(\"`, `\")`}} {
		if _, rest, found := strings.Cut(value, call[0]); found && strings.Contains(rest, call[1]) {
			return true
		}
	}
	if _, code, _ := strings.Cut(value, `\u`); charset.Hex.PrefixLength(code) >= 4 || strings.Contains(value, `\U000`) {
		return true
	}
	return isPath(value) && (charset.Token | charset.Colon | charset.Backslash).ContainsAll(value)
}
