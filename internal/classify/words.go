package classify

import (
	"iter"
	"strings"

	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

// splitWords yields the words of value in lower case. It also splits camelCase.
func splitWords(value string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for offset := 0; offset < len(value); {
			length := charset.Upper.PrefixLength(value[offset:])
			if length <= 1 {
				length += charset.Lower.PrefixLength(value[offset+length:])
			}
			if length > 0 && !yield(strings.ToLower(value[offset:offset+length])) {
				return
			}
			offset += max(length, 1)
		}
	}
}

// IsSecretName reports whether value is the name of a secret: db-password, apiKeyFromVault.
func IsSecretName(value string) bool {
	for word := range splitWords(value) {
		if rules.ClassifyLabel(word) != rules.None {
			return true
		}
	}
	return false
}

// isPlaceholder reports whether value is a keyword, a type, filler or text that the user is to replace.
func isPlaceholder(value string) bool {
	lower := strings.ToLower(value)
	switch {
	case rules.IsKeyword(lower), rules.IsSizedType(strings.Trim(lower, "*&-0123456789")), len(value) > 12 && IsRepetitive(value),
		strings.Count(value, value[:1]) == len(value), strings.Contains(value, "xxxx"), strings.Contains(value, "XXXX"):
		return true
	}
	for word := range splitWords(value) {
		if rules.IsPlaceholderWord(word) {
			return true
		}
	}
	return false
}

// hasDigitForLetter matches Upl0ad, a substitution that occurs in passwords and not in placeholders.
func hasDigitForLetter(value string) bool {
	for i := 2; i+1 < len(value); i++ {
		if strings.IndexByte("0134", value[i]) >= 0 && charset.Letter.ContainsAll(value[i-2:i]) && charset.Lower.Contains(value[i+1]) {
			return true
		}
	}
	return false
}

// isConcatenatedWords matches supersecret and mysecretpassword, which are values and not names.
func isConcatenatedWords(value string) bool {
	return len(value) > len("passphrase") && charset.Lower.ContainsAll(value)
}

func isCommonWord(word string) bool {
	return rules.IsProseWord(word) || rules.IsKeyword(word) || word == "characters"
}

func isCapitalized(word string) bool {
	return charset.Upper.Contains(word[0]) && charset.Lower.ContainsAll(word[1:])
}

// HasMixedCase reports whether set has letters of both cases.
func HasMixedCase(set charset.Set) bool { return set&charset.Lower != 0 && set&charset.Upper != 0 }

func hasMixedCaseAndDigit(set charset.Set) bool { return HasMixedCase(set) && set&charset.Digit != 0 }
