package classify

import (
	"strings"

	"secrets-guard/internal/text/charset"
	"secrets-guard/internal/text/textmap"
	"secrets-guard/rules"
)

const (
	separators = charset.Dash | charset.Underscore | charset.Dot | charset.Slash | charset.Colon
	symbols    = charset.Symbol | charset.Percent | charset.Plus | charset.Tilde | charset.Equals
)

func classifyLabelled(value string, strength rules.LabelStrength, context ValueContext) Result {
	if strength == rules.None {
		return Result{RuleID: "no-label"}
	}
	value = stripColorEscapes(value[:min(len(value), MaxValueBytes)])
	if len(value) < MinLength(strength, context) {
		return Result{RuleID: "too-short"}
	}
	if text, isASCII := UnescapeNonASCII(value); !isASCII {
		return evaluate(nonASCIIRules, newCandidate(text, strength, context))
	}
	return classifyASCII(value, strength, context)
}

// classifyASCII classifies a labelled value of at least [MinLength] bytes by its ASCII characters alone.
func classifyASCII(value string, strength rules.LabelStrength, context ValueContext) Result {
	if strength == rules.Weak {
		value = strings.TrimPrefix(value, "base64:")
	}
	return evaluate(labelledRules, newCandidate(value, strength, context))
}

// MinLength returns the length in bytes of the shortest secret that can follow a label of strength in context.
func MinLength(strength rules.LabelStrength, context ValueContext) int {
	switch {
	case strength == rules.Weak, strength == rules.Strong && context == ContextProse:
		return 16
	case strength == rules.Strong:
		return 8
	case context == ContextProse:
		return 6
	}
	return 4
}

var labelledRules = []rule{
	{id: "salt", secret: true, anyOf: charset.Symbol, matches: func(c candidate) bool { return c.context >= ContextLiteral && IsSalt(c.text) }},
	{id: "field", anyOf: charset.Equals, matches: func(c candidate) bool { return c.context == ContextProse && isField(c.text) }},
	{matches: func(c candidate) bool { return c.strength == rules.Weak }, group: weakLabelRules},
	{id: "escaped-bytes", secret: true, anyOf: charset.Backslash, matches: func(c candidate) bool { return c.context == ContextLiteral && strings.Count(c.text, `\x`) >= 8 }},
	{id: "java-object", anyOf: charset.Dot, matches: isJavaObject},
	{id: "interpolation", anyOf: charset.OpeningBracket, matches: startsWithInterpolation},
	{id: "css-color", anyOf: charset.Symbol, matches: isCSSColor},
	{id: "random-password", secret: true, anyOf: ^charset.Alnum, matches: func(c candidate) bool { return c.context >= ContextEntry && IsRandomPassword(c.text, c.set, c.context) }},
	{group: nonSecretRules},
	{matches: func(c candidate) bool { return c.context == ContextProse }, group: []rule{
		{id: "prose-fingerprint", matches: isFingerprint},
		{id: "next-flag", anyOf: charset.Dash, matches: isLongFlag},
		{id: "ticket-id", anyOf: charset.Dash, matches: func(c candidate) bool { return IsTicketID(c.text) }},
		{id: "encoding-name", matches: isEncodingName},
	}},
	{anyOf: charset.Blank, group: []rule{
		{id: "passphrase", secret: true, matches: func(c candidate) bool { return c.strength == rules.Password && isPassphrase(c) }},
		{id: "message"},
	}},
	{id: "random-token", secret: true, matches: func(c candidate) bool { return IsRandomToken(c.text) && (len(c.text) >= 12 || !IsSecretName(c.text)) }},
	{id: "possibly-random", secret: true, matches: isPossiblyRandom},
	{group: humanChosenRules},
}

// weakLabelRules accept only a random value that has no other explanation.
var weakLabelRules = []rule{
	{id: "generated-key", secret: true, anyOf: charset.Symbol, matches: func(c candidate) bool { return c.context >= ContextEntry && IsGeneratedKey(c.text, c.set, c.context) }},
	{id: "not-a-token", anyOf: ^charset.Token},
	{id: "not-random", matches: func(c candidate) bool { return !IsRandomToken(c.text) }},
	{id: "snake-case", anyOf: charset.Underscore, matches: func(c candidate) bool { return c.set&charset.Upper == 0 && strings.Count(c.text, "_") >= 3 }},
	{id: "uuid", anyOf: charset.Dash, matches: func(c candidate) bool { return IsUUID(c.text) }},
	{id: "mongodb-object-id", matches: func(c candidate) bool { return len(c.text) == 24 && charset.Hex.ContainsAll(c.text) }},
	{id: "hashed-name", anyOf: separators, matches: isHashedName},
	{id: "fingerprint", matches: isFingerprint},
	{group: nonSecretRules},
	{id: "random-key", secret: true},
}

// humanChosenRules classify a value without spaces that is not random, after a strong label.
var humanChosenRules = []rule{
	{matches: func(c candidate) bool { return c.set&charset.Letter == 0 }, group: []rule{
		{id: "recovery-password", secret: true, matches: isRecoveryPassword},
		{id: "numeric-password", secret: true, matches: func(c candidate) bool {
			return c.set == charset.Digit && c.strength == rules.Password && c.context >= ContextEntry
		}},
		{id: "numeric-token", secret: true, matches: func(c candidate) bool {
			return c.set == charset.Digit && c.context >= ContextLiteral && len(c.text) >= 16
		}},
		{id: "no-letters"},
	}},
	{id: "digit-and-inner-symbol", secret: true, anyOf: charset.Digit, matches: func(c candidate) bool { return charset.Of(c.text[1:])&charset.Symbol != 0 }},
	{id: "placeholder", matches: func(c candidate) bool {
		return isPlaceholder(c.text) && (!HasMixedCase(c.set) || !hasDigitForLetter(c.text))
	}},
	{id: "digit-and-symbol", secret: true, anyOf: symbols, matches: func(c candidate) bool { return c.set&charset.Digit != 0 }},
	{id: "inner-symbol", secret: true, anyOf: charset.Symbol, matches: func(c candidate) bool { return c.context >= ContextEntry && strings.ContainsAny(c.text[1:], "!$#") }},
	{id: "random-letters", secret: true, matches: isRandomLetters},
	{matches: func(c candidate) bool { return c.strength == rules.Strong }, group: tokenLabelRules},
	{matches: func(c candidate) bool { return c.set&charset.Digit == 0 }, group: wordPasswordRules},
	{id: "member-or-path", anyOf: charset.Dot | charset.Underscore | charset.Slash, matches: func(c candidate) bool { return c.context < ContextEntry }},
	{id: "numbered-secret-name", matches: isNumberedSecretName},
	{id: "word-and-digit", secret: true},
}

// tokenLabelRules are for labels that the name of a secret follows as often as its value.
var tokenLabelRules = []rule{
	{id: "token-variable", matches: func(c candidate) bool { return c.context < ContextEntry }},
	{id: "token-type", matches: func(c candidate) bool {
		return c.set&charset.Digit == 0 && (!charset.Graphic.ContainsAll(c.text) || isShortPascalCase(c))
	}},
	{id: "token-setting", secret: true, matches: func(c candidate) bool { return c.context == ContextSetting && isTokenSetting(c) }},
	{id: "hyphenated-token", secret: true, matches: func(c candidate) bool { return c.set&separators == charset.Dash && isMixedNonName(c) }},
	{id: "token-identifier", anyOf: separators},
	{id: "token-with-digit", secret: true, anyOf: charset.Digit, matches: func(c candidate) bool { return charset.Digit.SuffixLength(c.text) != 1 || !IsSecretName(c.text) }},
	{id: "token-word"},
}

// wordPasswordRules distinguish a password without digits from a type, a variable or a translated caption.
var wordPasswordRules = []rule{
	{id: "password-variable", matches: func(c candidate) bool { return c.context < ContextEntry }},
	{id: "metavariable", matches: func(c candidate) bool {
		return c.set&^(charset.Upper|charset.Underscore) == 0 || !charset.Graphic.ContainsAll(c.text)
	}},
	{id: "secret-name", matches: func(c candidate) bool { return IsSecretName(c.text) && !isConcatenatedWords(c.text) }},
	{id: "translated-caption", matches: isTranslatedCaption},
	{id: "password-setting", secret: true, matches: func(c candidate) bool { return c.context == ContextSetting }},
	{id: "caption", matches: func(c candidate) bool { return isCapitalized(c.text) && len(c.text) <= len("Confirm") }},
	{id: "quoted-word", secret: true, matches: func(c candidate) bool { return c.context == ContextLiteral }},
	{id: "word-and-symbol", secret: true, anyOf: symbols},
	{id: "password-identifier", anyOf: ^(charset.Letter | charset.Dash)},
	{id: "hyphenated-words", secret: true, anyOf: charset.Dash},
	{id: "word", secret: true, matches: func(c candidate) bool { return isCapitalized(c.text) || len(c.text) >= 6 && c.set&charset.Upper == 0 }},
	{id: "password-type"},
}

func isPossiblyRandom(c candidate) bool {
	isSecretExpected := c.context >= ContextEntry || len(c.text) >= 16
	return isSecretExpected && CouldBeRandom(c.text) && !isPlaceholder(c.text)
}

// isTranslatedCaption matches a capitalized word that ends with a translation of "password" and an inflection: Contrasenya.
func isTranslatedCaption(c candidate) bool {
	const minStemLength, maxEndingLength = 6, 4
	if c.context == ContextSetting || !isCapitalized(c.text) {
		return false
	}
	lower := strings.ToLower(c.text)
	for stem := range rules.PasswordTranslations.All() {
		if _, ending, found := strings.Cut(lower, stem); found && len(stem) >= minStemLength && len(ending) <= maxEndingLength {
			return true
		}
	}
	return false
}

// isRandomLetters matches letters that are too few or too divided for a token, and do not form words.
func isRandomLetters(c candidate) bool {
	hasOnlyLetters := c.set&^(charset.Letter|charset.Dash|charset.Underscore) == 0
	return c.context >= ContextEntry && hasOnlyLetters && len(c.text) >= 5 && IsRandom(c.text) && !IsSecretName(c.text)
}

// isRecoveryPassword matches groups of digits that are too long for a telephone number.
func isRecoveryPassword(c candidate) bool {
	return c.set == charset.Digit|charset.Dash && c.strength == rules.Password && len(c.text) >= 24
}

// isNumberedSecretName matches password2 in code, and db-password-2 anywhere.
func isNumberedSecretName(c candidate) bool {
	isIdentifier := c.context < ContextEntry || c.set&separators != 0 && !HasMixedCase(c.set)
	return isIdentifier && IsSecretName(c.text)
}

// isShortPascalCase matches the token types of a lexer, such as LeftParen.
func isShortPascalCase(c candidate) bool {
	return len(c.text) < 16 && isCapitalized(c.text[:1]) && c.set&charset.Lower != 0 && charset.Letter.ContainsAll(c.text)
}

func isTokenSetting(c candidate) bool {
	if c.set&(charset.Slash|charset.Colon) != 0 {
		return isMixedNonName(c)
	}
	return c.set&charset.Digit != 0 || isConcatenatedWords(c.text) || !IsSecretName(c.text)
}

func isMixedNonName(c candidate) bool { return hasMixedCaseAndDigit(c.set) && !IsSecretName(c.text) }

// isPassphrase distinguishes a password of several words from a message about a password.
func isPassphrase(c candidate) bool {
	const minSeedPhraseWords = 12 // the word list of a seed phrase includes common words
	wordCount, proseScore := 0, 0
	for word := range splitWords(c.text) {
		if wordCount++; rules.IsPlaceholderWord(word) || rules.ClassifyLabel(word) > rules.Weak {
			proseScore += 2
		} else if c.context != ContextSetting && isCommonWord(word) {
			proseScore++
		}
	}
	switch {
	case c.context == ContextSetting && proseScore == 0:
		return wordCount > 0
	case c.set&^(charset.Lower|charset.Blank) == 0:
		isSeedPhrase := wordCount >= minSeedPhraseWords && wordCount%3 == 0 && proseScore <= 2
		return isSeedPhrase || wordCount >= 3 && proseScore == 0
	case wordCount == 0, c.set&charset.Digit == 0:
		return false
	}
	return proseScore == 0 && c.set&(charset.OpeningBracket|charset.Equals) == 0 || proseScore <= 1 && strings.ContainsAny(c.text, "!#@&")
}

// stripColorEscapes removes the escaped color codes of a string in a script: PASS="\033[32mPASS\033[0m".
func stripColorEscapes(value string) string {
	if !strings.HasPrefix(value, `\`) {
		return value
	}
	for _, escape := range [...]string{`\033[`, `\x1b[`, `\x1B[`, `\e[`} {
		if strings.HasPrefix(value, escape) {
			var stripped textmap.MappedText
			stripped.Strip(strings.ReplaceAll(value, escape, "\x1b["))
			return string(stripped.Text)
		}
	}
	return value
}
