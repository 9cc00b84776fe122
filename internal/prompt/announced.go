package prompt

import (
	"slices"
	"strings"

	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

// The maximum distances in words between a noun and its value. They keep the time linear.
const (
	maxWordsBefore, maxWordsAfter = 12, 24
	maxQualifierWords             = 7 // as in "for the admin account on staging"
)

// findAnnounced returns the values that the sentences of text give for a password or a token.
func findAnnounced(text string) (values []string) {
	const batchSize = 1024 // bounds the memory for a large prompt
	var words []word
	index := 0
	scanUpTo := func(end int) {
		for ; index < end; index++ {
			if s, ok := getSentence(words, index); ok {
				values = append(values, s.findValues()...)
			} else if w := words[index]; w.quoted && strings.Contains(w.text, " ") {
				values = append(values, findAnnounced(w.text)...)
			}
		}
	}
	for w := range splitWords(text) {
		if words = append(words, w); len(words) == batchSize {
			scanUpTo(batchSize - maxWordsAfter)
			words, index = slices.Delete(words, 0, index-maxWordsBefore), maxWordsBefore
		}
	}
	scanUpTo(len(words))
	return values
}

// A sentence is the words around a noun such as "password".
type sentence struct {
	before, after []word
	noun          word
	name          string // noun.key without punctuation or a possessive suffix
}

// getSentence returns the words around words[index], up to its next occurrence, if it is a noun for a secret.
func getSentence(words []word, index int) (sentence, bool) {
	name := strings.TrimSuffix(strings.Trim(words[index].key, "*!:"), "'s")
	if len(name) < 2 || charset.Of(name)&(charset.Digit|charset.Equals|charset.Dot) != 0 || !isSecretNoun(name) {
		return sentence{}, false
	}
	after := words[index+1 : min(len(words), index+maxWordsAfter)]
	if repeat := slices.IndexFunc(after, func(w word) bool { return w.key == name }); repeat >= 0 {
		after = after[:repeat+1]
	}
	return sentence{before: lastN(words[:index], maxWordsBefore), noun: words[index], after: after, name: name}, true
}

func isSecretNoun(name string) bool {
	return rules.PasswordNouns.Contains(name) || rules.TokenNouns.Contains(name) || rules.LoginWords.Contains(name)
}

func (s sentence) findValues() (values []string) {
	if value := s.findValueBefore(); value != "" {
		values = append(values, value)
	}
	p := s.newParser()
	for i, w := range s.after {
		if value := s.matchValue(s.after[i:], p.consume(w)); value != "" {
			values = append(values, value)
		}
	}
	return values
}

// findValueBefore returns X in "X is my password" and "use X as the admin password", or "".
func (s sentence) findValueBefore() string {
	words := lastN(s.before, 5)
	for i := len(words) - 2; i >= 0 && !words[i+1].endsClause(); i-- {
		level, link := low, words[i+1]
		isDefinition := link.in(rules.Copulas) && i+2 < len(words) && words[i+2].in(rules.Determiners)
		if (isDefinition || link.key == "as" || link.key == "como") && !s.isModifier() {
			level = medium
		}
		if value := s.matchValue(words[i:i+1], level); value != "" {
			return value
		}
	}
	return ""
}

// isModifier reports whether the noun modifies the next word, as in "X is the password field".
func (s sentence) isModifier() bool {
	return !s.noun.endsClause() && len(s.after) > 0 && !s.after[0].isFunctionWord()
}

// isPartitive matches "the hash of the password is", whose subject is the hash.
func (s sentence) isPartitive() bool {
	count := len(s.before)
	if count > 0 && s.before[count-1].in(rules.Determiners) {
		count--
	}
	return count > 1 && s.before[count-1].in(rules.Partitives) && !strings.HasPrefix(s.before[count-2].key, "val")
}

// isStatement reports whether the noun is definite, as in "my wifi password", and its clause is not a condition or a question.
func (s sentence) isStatement() bool {
	isDefinite := len(s.before) == 0
	for i, w := range slices.Backward(s.before) {
		if w.endsClause() {
			break
		}
		if w.in(rules.Conditions) {
			return false
		}
		isDefinite = isDefinite || len(s.before)-i <= 3 && w.in(rules.Determiners)
	}
	return isDefinite
}

// isPossessive reports whether the noun belongs to the user: "my wifi password".
func (s sentence) isPossessive() bool { return containsAny(lastN(s.before, 3), rules.Possessives) }
