package prompt

import (
	"slices"
	"strings"
	"unicode"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

// isSecretIn classifies value in context, as if it had a password label.
func isSecretIn(context classify.ValueContext, value string) bool {
	return classify.Value(value, rules.Password, context).Secret
}

// matchValue returns the secret that words start with, or "". The lower level is, the more evidence the value must provide.
func (s sentence) matchValue(words []word, level confidence) string {
	w := words[0]
	if _, password, found := strings.Cut(w.text, ":"); found && isSecretIn(classify.ContextPromptNearLogin, password) {
		return password // user:password
	}
	acceptsComplex := level > low || s.hasPasswordNoun() || s.name != "key" && strings.ContainsAny(w.text, "!@#")
	switch {
	case acceptsComplex && isSecretIn(classify.ContextPromptNearLogin, w.text):
		return w.text
	case classify.IsTicketID(w.text) && (level < high || !s.isStatement() || containsAny(s.before, rules.TicketNouns)):
		return ""
	case level == low, isAddress(w.text), isTechnicalTerm(w.key):
		return ""
	case s.isToken(w, level), rules.PasswordNouns.Contains(s.name) && s.isPassword(words, level):
		return w.text
	case level == high && s.hasPasswordNoun() && s.isStatement():
		return s.matchPlainWords(words)
	}
	return ""
}

// hasPasswordNoun reports whether the noun can only mean a password.
func (s sentence) hasPasswordNoun() bool {
	return rules.PasswordNouns.Contains(s.name) && !rules.AmbiguousNouns.Contains(s.name)
}

// isPassword classifies words[0] if it has digits, symbols or quotes.
func (s sentence) isPassword(words []word, level confidence) bool {
	w, isStated := words[0], level == high && s.isStatement()
	switch {
	case charset.Digit.ContainsAll(w.text):
		isQuantity := !w.endsClause() && len(words) > 1 && !words[1].isFunctionWord() // 4096 bytes
		isLongEnough := len(w.text) >= 6 || len(w.text) >= 4 && level == high
		return !isQuantity && isLongEnough && (s.hasPasswordNoun() || isStated)
	case s.name == "pin", w.terminator == ',' && s.noun.terminator == ':' && strings.HasPrefix(w.text, s.name): // Password: password16,
		return false
	case isSecretIn(classify.ContextPromptPassword, w.text):
		isLogin := classify.HasMixedCaseAndDigit(w.text) && (s.isStatement() || containsAny(s.before, rules.AccountNouns))
		isAnnounced := s.hasPasswordNoun() || isLogin || isStated && s.name != "pass"
		return isAnnounced && isSecretIn(classify.ContextEntry, w.text)
	}
	isAnnounced := s.hasPasswordNoun() && s.isStatement() && (level == high || s.isPossessive())
	return w.quoted && isAnnounced && !w.isState() && isSecretIn(classify.ContextLiteral, w.key)
}

// isToken reports whether w is a generated value that the sentence calls a secret.
func (s sentence) isToken(w word, level confidence) bool {
	if !isSecretIn(classify.ContextPromptToken, w.text) {
		return false
	}
	neighbors := slices.Concat(lastN(s.before, 1), s.after[:min(len(s.after), 3)])
	switch {
	case containsAny(neighbors, rules.PublicNouns), containsAny(neighbors, rules.LookupKeys):
		return false
	case rules.KeyNouns.Contains(s.name) && !containsAny(neighbors, rules.SecretKeys):
		return level == high && s.isStatement() || classify.IsUnlabelledSecret(w.text) && !charset.Hex.ContainsAll(w.text)
	}
	return rules.PasswordNouns.Contains(s.name) || rules.TokenNouns.Contains(s.name)
}

// matchPlainWords returns the rest of the clause if it is a password of one word or a passphrase of four or more.
func (s sentence) matchPlainWords(words []word) string {
	var phrase []string
	for i, w := range words {
		if i == 1 && s.isPossessive() && w.in(rules.Continuations) {
			break
		}
		if w.isFunctionWord() || w.quoted || !s.isPlain(w.text) {
			return ""
		}
		if phrase = append(phrase, w.text); w.endsClause() {
			break
		}
	}
	first, last, value := words[0], words[len(phrase)-1], strings.Join(phrase, " ")
	acceptsAnyWord := s.isPossessive() && len(value) >= 6
	switch {
	case last.terminator == '?', last.terminator == ':', last.isState():
		return ""
	case len(phrase) == 1 && (isSecretIn(classify.ContextEntry, first.key) || acceptsAnyWord && isSecretIn(classify.ContextLiteral, first.key)),
		len(phrase) >= 4 && !rules.StateEndings.Match(first.key) && isSecretIn(classify.ContextLiteral, normalize(value)):
		return value
	}
	return ""
}

// isPlain reports whether text is letters and dashes. Only the user's own password may be in snake case.
func (s sentence) isPlain(text string) bool {
	allowsUnderscore := s.isPossessive() && text == strings.ToLower(text)
	return !strings.ContainsFunc(strings.TrimRight(text, "!"), func(char rune) bool {
		return !unicode.IsLetter(char) && char != '-' && (char != '_' || !allowsUnderscore)
	})
}

// isDescription reports whether value, which follows the text before, only describes a secret.
// The redactor masks such a value, because questions about passwords are rare in tool output.
func isDescription(before, value string) bool {
	key := normalize(value)
	first, _, isList := strings.Cut(key, "|")
	switch {
	case isList:
		validator, _, _ := strings.Cut(first, ":")
		return rules.Validators.Contains(validator)
	case strings.HasSuffix(before, "=password ") && value[0] == '-': // a setting and the next flag
		return true
	case strings.HasSuffix(before, ": "):
		return rules.States.Contains(key) && rules.ClassifyLabel(key) == rules.None
	}
	return (strings.HasSuffix(before, " is ") || strings.HasSuffix(before, " was ") || strings.HasSuffix(before, " to ")) && isTechnicalTerm(key)
}

// isTechnicalTerm matches sha256, 128-bit and base64-encoded.
func isTechnicalTerm(key string) bool {
	return len(key) < 24 && (charset.Base64URL | charset.Slash).ContainsAll(strings.TrimPrefix(key, "pkcs#")) && rules.TechnicalWords.Match(key)
}

// isAddress matches host names, email addresses and file names.
func isAddress(text string) bool {
	stem, extension, found := strings.CutLast(text, ".")
	return found && stem != "" && charset.Lower.ContainsAll(extension) && len(extension) <= len("internal")
}
