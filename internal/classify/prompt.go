package classify

import (
	"strings"

	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

// The lengths of an unlabelled secret in a prompt. Shorter random strings are mostly IDs, and longer ones data.
const MinPromptWordLength, MaxPromptWordLength = 24, 200

var promptWordRules = []rule{
	{id: "id-or-data-length", matches: func(c candidate) bool { return len(c.text) < MinPromptWordLength || len(c.text) > MaxPromptWordLength }},
	{id: "id-alphabet", matches: hasIDAlphabet},
	{id: "percent-encoded", anyOf: charset.Percent},
	{id: "id-prefix", anyOf: charset.Underscore | charset.Dash, matches: hasIDPrefix},
	{id: "explained-string", matches: func(c candidate) bool { return !IsUnlabelledSecret(c.text) }},
	{id: "mostly-words", matches: func(c candidate) bool { return !isMostlyRandom(c.text) }},
	{id: "encoded-file", matches: func(c candidate) bool { return rules.DataPrefixes.Match(c.text) || strings.Contains(c.text, "AAAA") }},
	{id: "mostly-digits", matches: func(c candidate) bool { return Fraction(c.text, charset.Digit) > 0.55 }},
	{id: "random-string", secret: true},
}

// promptTokenRules also accept hexadecimal and UUIDs, because the prompt calls the value a key or a token.
var promptTokenRules = []rule{
	{anyOf: charset.Digit, matches: func(c candidate) bool { return len(c.text) >= 16 && charset.Token.ContainsAll(c.text) }, group: []rule{
		{id: "embedded-token", secret: true, anyOf: charset.Dash, matches: hasEmbeddedToken},
		{id: "announced-token", secret: true, matches: func(c candidate) bool {
			return IsRandomToken(c.text) && classifyLabelled(c.text, rules.Strong, ContextEntry).Secret
		}},
	}},
	{id: "announced-non-token"},
}

// promptPasswordRules accept a word with a digit or a symbol that no word of a natural language has.
var promptPasswordRules = []rule{
	{id: "short-or-numeric-word", matches: func(c candidate) bool { return len(c.text) < 5 || c.set&charset.Letter == 0 }},
	{id: "delimited-text", anyOf: charset.Blank | charset.Quote | charset.Slash | charset.Backslash | charset.Colon | charset.Equals},
	{id: "call", anyOf: charset.OpeningBracket, matches: func(c candidate) bool { return !hasMixedCaseAndDigit(c.set) }},
	{id: "announced-digit", secret: true, anyOf: charset.Digit},
	{id: "announced-symbol", secret: true, matches: func(c candidate) bool {
		return strings.ContainsAny(strings.TrimRight(c.text[1:], "!"), passwordSymbols)
	}},
	{id: "natural-word"},
}

// promptNearLoginRules accept only what a password policy demands: both letter cases, a digit and a symbol.
var promptNearLoginRules = []rule{
	{id: "complex-password", secret: true, matches: func(c candidate) bool {
		return meetsPasswordPolicy(c) && classifyLabelled(c.text, rules.Password, ContextEntry).Secret
	}},
	{id: "simple-word"},
}

const passwordSymbols = "!@#$%&*"

func meetsPasswordPolicy(c candidate) bool {
	const alphabet = charset.Base64URL | charset.Symbol | charset.Percent
	isComplex := len(c.text) >= 8 && hasMixedCaseAndDigit(c.set) && strings.ContainsAny(c.text[1:], passwordSymbols)
	return isComplex && alphabet.ContainsAll(c.text) && charset.Alnum.Contains(c.text[0])
}

// HasMixedCaseAndDigit reports whether word has a digit and letters of both cases, in any script.
func HasMixedCaseAndDigit(word string) bool {
	return hasMixedCaseAndDigit(charset.Of(transliteratePassword(word)))
}

// hasIDAlphabet matches the alphabets of checksums and IDs. Below 32 characters, a token has both letter cases and a digit.
func hasIDAlphabet(c candidate) bool {
	if len(c.text) < 32 {
		return !hasMixedCaseAndDigit(c.set)
	}
	return !HasMixedCase(c.set) && (c.set&charset.Digit == 0 || c.set&^charset.Alnum != 0)
}

func hasIDPrefix(c candidate) bool {
	length := charset.Lower.PrefixLength(c.text)
	return hasAnyPrefix(c.text[length:], "_", "-") && rules.IDPrefixes.Contains(c.text[:length])
}

// isMostlyRandom distinguishes a token from a name, a path or a checksum that has a few random characters.
func isMostlyRandom(value string) bool {
	randomLength := 0
	for part := range strings.FieldsFuncSeq(value, func(char rune) bool { return strings.ContainsRune("-_./", char) }) {
		set := charset.Of(part)
		isShortMixed := len(part) < 8 && set&charset.Upper != 0 && set&(charset.Lower|charset.Digit) != 0
		isHash := charset.Hex.SuffixLength(part) >= min(len(part), MinPromptWordLength)
		if isShortMixed && !charset.Lower.ContainsAll(part[1:]) || !isHash && IsRandomToken(part) {
			randomLength += len(part)
		}
	}
	return randomLength >= 20 && randomLength*2 > len(value)
}

// hasEmbeddedToken matches a token in which names and numbers surround the random part.
func hasEmbeddedToken(c candidate) bool {
	for part := range strings.SplitSeq(c.text, "-") {
		if len(part) >= 32 && IsRandomToken(part) {
			return strings.Count(c.text, "-") > 2
		}
	}
	return false
}

// Fraction returns the fraction of the bytes of text that are in set.
func Fraction(text string, set charset.Set) float64 {
	count := 0
	for i := range len(text) {
		count += int(Bit(set.Contains(text[i])))
	}
	return float64(count) / float64(len(text))
}
