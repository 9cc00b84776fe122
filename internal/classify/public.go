package classify

import (
	"encoding/base64"
	"strings"

	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

// IsDefaultPassword reports whether value is too well known to protect anything: 123456, or up to four
// words such as "my", "secret" and "postgres", optionally followed by such a sequence of digits.
// A year or a symbol makes it a password that a user chose.
func IsDefaultPassword(value string) bool {
	const maxLength, maxWords = 28, 4
	if len(value) > maxLength || !charset.Base64URL.ContainsAll(value) {
		return false
	}
	wordsEnd := len(value) - charset.Digit.SuffixLength(value)
	if charset.Of(value[:wordsEnd])&charset.Digit != 0 || !isDigitSequence(value[wordsEnd:]) {
		return false
	}
	return wordsEnd == 0 || consistsOfDefaultWords(strings.ToLower(value[:wordsEnd]), maxWords, false)
}

// isDigitSequence matches at most one digit, a repeated digit, and the runs 1234… and …4321.
func isDigitSequence(digits string) bool {
	//nolint:gocritic // digits is the prefix or suffix
	isRun := strings.HasPrefix("12345678901234567890", digits) || strings.HasPrefix("0123456789", digits) || strings.HasSuffix("0987654321", digits)
	return len(digits) <= 1 || isRun || digits == "123123" || strings.Count(digits, digits[:1]) == len(digits)
}

// consistsOfDefaultWords reports whether text is at most maxWords default words and qualifiers.
// Unless hasDefaultWord is set, one of them must be a default word.
func consistsOfDefaultWords(text string, maxWords int, hasDefaultWord bool) bool {
	if text = strings.TrimLeft(text, "-_"); text == "" || maxWords == 0 {
		return text == "" && hasDefaultWord
	}
	for length := min(len(text), rules.MaxDefaultWordLength); length > 0; length-- {
		isDefault := rules.IsDefaultWord(text[:length])
		if (isDefault || rules.IsDefaultQualifier(text[:length])) && consistsOfDefaultWords(text[length:], maxWords-1, hasDefaultWord || isDefault) {
			return true
		}
	}
	return false
}

// IsAccountName reports whether text gives value as the name of a user, a database or a service. It
// ignores the occurrences at whose offset isSecret is true, as in "password for db: X".
func IsAccountName(value, text string, isSecret func(offset int) bool) bool {
	const maxLength, maxMixedLength, maxOccurrences = 32, 12, 16
	if value == "" || len(value) > maxLength || !charset.Dotted.ContainsAll(value) {
		return false
	}
	if len(value) > maxMixedLength && hasMixedCaseAndDigit(charset.Of(value)) { // most tokens skip the search
		return false
	}
	for offset, count := 0, 0; count < maxOccurrences; offset, count = offset+len(value), count+1 {
		index := strings.Index(text[offset:], value)
		if index < 0 {
			break
		}
		offset += index
		before, after := text[:offset], text[offset+len(value):]
		if isWhole := charset.Dotted.SuffixLength(before) == 0 && charset.Dotted.PrefixLength(after) == 0; isWhole && isNamePosition(before, after) && !isSecret(offset) {
			return !MayBeGenerated(value)
		}
	}
	return false
}

// isNamePosition reports whether the word between before and after is the user or the database of a URL,
// the key of a service in YAML, or the value of an account's label.
func isNamePosition(before, after string) bool {
	const separators = charset.Blank | charset.Quote | charset.Backslash | charset.Equals | charset.Colon
	word := before[len(before)-(charset.Graphic&^charset.Quote).SuffixLength(before):]
	switch {
	case strings.Contains(word, "://"):
		return strings.HasSuffix(word, "://") && strings.HasPrefix(after, ":") || strings.HasSuffix(word, "/") && strings.Contains(word, "@")
	case word == "" && strings.HasSuffix(before, "  ") && hasAnyPrefix(after, ":\n", ":\r\n", `:\n`):
		return true
	case strings.HasSuffix(word, "/"): // the namespace of an image
		before = before[:len(before)-(charset.Dotted|charset.Slash).SuffixLength(before)]
	}
	label := strings.TrimSuffix(before[:len(before)-separators.SuffixLength(before)], "=>")
	if strings.HasSuffix(label, `",`) || strings.HasSuffix(label, "',") { // getenv("DB_USER", "wiki")
		label = label[:len(label)-1]
	}
	label = label[:len(label)-separators.SuffixLength(label)]
	return rules.IsAccountLabel(label[len(label)-charset.Dotted.SuffixLength(label):])
}

// MayBeGenerated reports whether value, or a part of it, may come from a random generator. In doubt it
// returns true, because its callers leave other values unmasked.
func MayBeGenerated(value string) bool {
	const minDigits, minBase64Length, minPassphraseWords = 12, 12, 6
	if decoded, err := base64.StdEncoding.DecodeString(value); err == nil && len(value) >= minBase64Length && charset.Graphic.ContainsAll(string(decoded)) {
		value = string(decoded) // Basic credentials, or the data of a Kubernetes Secret
	}
	set := charset.Of(value)
	switch {
	case len(value) > MaxValueBytes, len(strings.Fields(value)) >= minPassphraseWords, strings.Count(value, "-") >= minPassphraseWords-1:
		return true
	case set&charset.Letter == 0:
		return len(value) >= minDigits && !IsRepetitive(value)
	case IsRandomToken(value), IsRandomPassword(value, set, ContextLiteral), CouldBeRandom(value) && !IsSecretName(strings.TrimRight(value, "0123456789")), hasFrequentClassChanges(value):
		return true
	}
	for part := range strings.FieldsFuncSeq(value, func(char rune) bool { return char > 0x7f || !charset.Alnum.Contains(byte(char)) }) {
		if len(part) >= minDigits && (IsRandom(part) || charset.Digit.ContainsAll(part) && !IsRepetitive(part)) {
			return true
		}
	}
	return false
}

// hasFrequentClassChanges reports whether value alternates between letter cases, digits and symbols more
// often than words do. It identifies the generated passwords that are too short for a bigram score.
func hasFrequentClassChanges(value string) bool {
	const minLength = 8
	runCount, previous := 0, uint8(0xff)
	for i := range len(value) {
		class := byteClasses[charset.OfByte(value[i])&charset.Alnum]
		runCount += int(Bit(class != previous && value[i] != ' ' && (previous != upperClass || class != lowerClass)))
		previous = class
	}
	return len(value) >= minLength && 5*runCount >= 2*len(value) && runCount >= 4 && HasMixedCase(charset.Of(value))
}

// IsTicketID reports whether word is the key of an issue in a tracker: PROJ-1234.
func IsTicketID(word string) bool {
	project, number, _ := strings.Cut(word, "-")
	isProject := len(project) >= 2 && len(project) <= 10 && charset.Upper.Contains(project[0]) && (charset.Upper | charset.Digit).ContainsAll(project)
	return isProject && number != "" && len(number) <= 6 && charset.Digit.ContainsAll(number)
}
