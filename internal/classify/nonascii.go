package classify

import (
	"encoding/binary"
	"strings"
	"unicode"
	"unicode/utf8"

	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

// nonASCIIRules distinguish passwords with characters outside ASCII from prose and translations.
var nonASCIIRules = []rule{
	{id: "too-few-characters", matches: func(c candidate) bool { return len(Transliterate(c.text)) < MinLength(c.strength, c.context) }},
	{id: "unspaced-sentence", matches: func(c candidate) bool {
		return strings.ContainsAny(c.text, "。、，：；？！（）「」") && hasUnspacedLetter(c.text)
	}},
	{matches: func(c candidate) bool { return c.strength == rules.Weak }, group: []rule{
		{id: "non-ascii-key", secret: true, matches: func(c candidate) bool { return HasPasswordPattern(c.text) && hasSecretASCIIPart(c) }},
		{id: "non-ascii-non-key"},
	}},
	{matches: func(c candidate) bool { return strings.Contains(c.text, " ") }, group: []rule{
		{id: "non-ascii-passphrase", secret: true, matches: func(c candidate) bool { return isPasswordEntry(c) && isNonASCIIPassphrase(c) }},
		{id: "non-ascii-message"},
	}},
	{matches: func(c candidate) bool { return !HasPasswordPattern(c.text) }, group: []rule{
		{id: "non-ascii-word-password", secret: true, matches: func(c candidate) bool { return isPasswordEntry(c) && isNonASCIIWordPassword(c) }},
		{id: "non-ascii-word"},
	}},
	{id: "transliterated-secret", secret: true, matches: func(c candidate) bool { return classifyASCII(Transliterate(c.text), c.strength, c.context).Secret }},
	{id: "secret-ascii-part", secret: true, matches: hasSecretASCIIPart},
	{id: "non-ascii-password", secret: true, matches: isNonASCIIPassword},
	{id: "non-ascii-identifier"},
}

// IsPrintableASCII reports whether text has 8 or more bytes, all ASCII and none below the space. It
// tests 8 bytes at a time.
func IsPrintableASCII(text string) bool {
	const spaces, highBits = 0x2020202020202020, 0x8080808080808080
	if len(text) < 8 {
		return false
	}
	var union uint64
	for offset := 0; offset < len(text); offset += 8 {
		word := binary.LittleEndian.Uint64([]byte(text[min(offset, len(text)-8):][:8]))
		union |= word | (word - spaces)
	}
	return union&highBits == 0
}

// UnescapeNonASCII returns value with its \u escapes decoded and each invalid byte replaced
// by U+FFFD. If it has no value character outside ASCII, isASCII is true and value is unchanged.
func UnescapeNonASCII(value string) (text string, isASCII bool) {
	if (IsPrintableASCII(value) || charset.Graphic.ContainsAll(value)) && strings.IndexByte(value, '\\') < 0 {
		return value, true
	}
	isASCII = true
	var buffer [MaxValueBytes]byte
	decoded := buffer[:0]
	for rest := value; rest != ""; {
		char, size := charset.DecodeChar(rest)
		decoded, rest = utf8.AppendRune(decoded, char), rest[size:]
		isASCII = isASCII && (!charset.IsValueChar(char) || char == '…')
	}
	if isASCII {
		return value, true
	}
	return string(decoded), false
}

// Transliterate replaces each value character outside ASCII with an ASCII letter of the same
// case or with a symbol, so that the rules for ASCII apply. The letters read as a word.
func Transliterate(value string) string {
	const letters = "resontalimed"
	index := 0
	return strings.Map(func(char rune) rune {
		if !charset.IsValueChar(char) || char == '…' {
			return char
		}
		letter := rune(letters[index%len(letters)])
		index++
		switch {
		case unicode.IsUpper(char):
			return unicode.ToUpper(letter)
		case unicode.IsDigit(char):
			return '7'
		case isNonASCIISymbol(char):
			return '!'
		}
		return letter
	}, value)
}

// transliteratePassword transliterates value only if it has a password pattern, so a word of any language is unchanged.
func transliteratePassword(value string) string {
	if text, isASCII := UnescapeNonASCII(value); !isASCII && HasPasswordPattern(text) {
		return Transliterate(text)
	}
	return value
}

func isNonASCIISymbol(char rune) bool {
	return charset.IsValueChar(char) && unicode.In(char, unicode.S, unicode.P) && !strings.ContainsRune("\uFFFD…·", char)
}

// MentionsPassword reports whether text contains a word for a secret in any language.
func MentionsPassword(text string) bool {
	text = strings.Map(func(char rune) rune {
		if char == '_' || char == '&' || unicode.Is(unicode.Cf, char) { // a menu accelerator, or a zero-width character
			return -1
		}
		return unicode.ToLower(char)
	}, text)
	for stem := range rules.PasswordTranslations.All() {
		if strings.Contains(text, stem) {
			return true
		}
	}
	return false
}

func hasUnspacedLetter(text string) bool { return strings.ContainsFunc(text, charset.IsUnspacedLetter) }

func isPasswordEntry(c candidate) bool {
	return c.strength == rules.Password && c.context >= ContextEntry
}

func hasSecretASCIIPart(c candidate) bool {
	return !hasUnspacedLetter(c.text) && classifyASCII(c.text, c.strength, c.context).Secret
}

func isNonASCIIPassword(c candidate) bool {
	ascii := newCandidate(Transliterate(c.text), c.strength, c.context)
	isLiteral := (c.context >= ContextEntry || ascii.set&charset.Digit != 0) && ascii.set&separators == 0
	return isLiteral && !isNonSecret(ascii) && !isPlaceholder(ascii.text)
}

// isNonASCIIWordPassword classifies a value that is only words. Captions start with a
// capital letter or have no letter case, so those are accepted only in ContextSetting.
func isNonASCIIWordPassword(c candidate) bool {
	ascii := Transliterate(c.text)
	isLowerCaseWord := startsWithLowerCase(c.text) && len(ascii) >= 8 && c.set&charset.Underscore == 0
	isWord := (c.context == ContextSetting || isLowerCaseWord) && charset.Base64URL.ContainsAll(ascii)
	return isWord && !charset.Digit.Contains(ascii[0]) && !isPlaceholder(ascii) && !MentionsPassword(c.text)
}

// isNonASCIIPassphrase distinguishes a password of several words from a message about a password.
func isNonASCIIPassphrase(c candidate) bool {
	const maxWordCount, yearLength = 5, 4
	wordCount, hasPattern := 0, false
	for word := range strings.FieldsSeq(c.text) {
		wordCount++
		isPassword := len(word) > yearLength && HasPasswordPattern(word) && !isTechnicalName(word)
		hasPattern = hasPattern || isPassword || charset.Digit.PrefixLength(word) >= yearLength
	}
	isLowerCaseSetting := c.context == ContextSetting && startsWithLowerCase(c.text) && !MentionsPassword(c.text)
	if !isLowerCaseSetting && (!hasPattern || wordCount > maxWordCount) {
		return false
	}
	ascii := newCandidate(Transliterate(c.text), c.strength, c.context)
	return !isNonSecret(ascii) && classifyASCII(ascii.text, c.strength, c.context).Secret
}

func startsWithLowerCase(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLower(first)
}

// HasPasswordPattern reports whether word has digits, symbols or changes of letter case that
// the words of a language lack. A count, as in "8-значный" or "至少8位", is not such a digit.
func HasPasswordPattern(word string) bool {
	if word = strings.ReplaceAll(word, "%0A", ""); hasUnspacedLetter(word) {
		return hasUnspacedPasswordPattern(word)
	}
	word = strings.TrimRight(strings.TrimLeft(word, "¡¿*"), "!?*")
	if count := charset.Digit.PrefixLength(word); count > 0 && count <= 3 && strings.HasPrefix(word[count:], "-") {
		word = word[count:]
	}
	caseChangeCount, previous := 0, ' '
	for _, char := range word {
		if unicode.IsDigit(char) || strings.ContainsRune("!@#$&*^", char) || isNonASCIISymbol(char) {
			return true
		}
		caseChangeCount += int(Bit(unicode.IsLower(previous) && unicode.IsUpper(char)))
		if char != utf8.RuneError {
			previous = char
		}
	}
	return caseChangeCount >= 2
}

// hasUnspacedPasswordPattern is [HasPasswordPattern] for text that may be a whole sentence.
func hasUnspacedPasswordPattern(text string) bool {
	const minNumberLength = 4
	maxNumberLength := 0
	for i := 0; i < len(text); i++ {
		length := charset.Digit.PrefixLength(text[i:])
		maxNumberLength, i = max(maxNumberLength, length), i+length
	}
	if maxNumberLength >= minNumberLength || charset.Digit.SuffixLength(strings.TrimRight(text, "!?@#$*")) >= 2 {
		return true
	}
	hasSymbol := strings.ContainsAny(strings.TrimRight(text, "!*"), "!@#&*^")
	if MentionsPassword(text) {
		return maxNumberLength > 0 && (hasSymbol || HasMixedCase(charset.Of(text)))
	}
	isNotCount := charset.Of(text)&(charset.Letter|charset.Symbol) != 0 || charset.Digit.SuffixLength(text) > 0 || maxNumberLength == minNumberLength-1
	return hasSymbol || maxNumberLength > 0 && isNotCount
}
