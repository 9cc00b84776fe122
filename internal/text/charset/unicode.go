package charset

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// DecodeChar returns the first character of text, which may be a \u escape, and its size.
// A byte of an 8-bit encoding such as Latin-1 is returned as [utf8.RuneError].
func DecodeChar(text string) (char rune, size int) {
	const escapeSize = len(`\u00f1`)
	if len(text) >= escapeSize && strings.HasPrefix(text, `\u`) {
		if code, err := strconv.ParseUint(text[len(`\u`):escapeSize], 16, 16); err == nil && code >= utf8.RuneSelf {
			if utf16.IsSurrogate(rune(code)) {
				return utf8.RuneError, escapeSize
			}
			return rune(code), escapeSize
		}
	}
	return utf8.DecodeRuneInString(text)
}

// IsValueChar reports whether char is outside ASCII and can be part of an unquoted value.
// Spaces, quotation marks, sentence punctuation, arrows and box drawing characters cannot.
func IsValueChar(char rune) bool {
	const lastLatin1, firstEmoji, zeroWidthJoiner = 0xff, 0x1f000, 0x200d
	if char <= lastLatin1 {
		return char > '\u00a0' && char != '«' && char != '»'
	}
	switch char {
	case utf8.RuneError, zeroWidthJoiner, '…', '№':
		return true
	}
	isEmoji := char >= '☀' && char <= '❤' || char >= firstEmoji
	return isEmoji || unicode.In(char, unicode.L, unicode.M, unicode.N, unicode.Sc)
}

// IsUnspacedLetter reports whether char is of a script in which no space separates a value from the next word.
func IsUnspacedLetter(char rune) bool {
	return char >= 'ก' && (char == 'ー' || unicode.In(char, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}
