package prompt

import (
	"strings"

	"secrets-guard/rules"
)

// A confidence is how strongly a sentence implies that a word is the value of its noun.
type confidence uint8

const (
	low    confidence = iota // the word is only nearby: "log in as ann with X"
	medium                   // "the password X", "I changed my password, try X"
	high                     // "my password for staging is X"
)

// A parser assigns a confidence to each word after a noun.
type parser struct {
	previous       word
	subject        confidence // that the noun is still the subject
	next           confidence // of the next word
	pronoun        confidence // that a pronoun refers to the noun
	qualifierWords int        // the remaining words that may specify which password is meant
	lineCount      int        // line breaks since the noun
	hasChangeVerb  bool
}

func (s sentence) newParser() parser {
	p := parser{previous: s.noun, subject: high, next: medium, pronoun: medium, hasChangeVerb: containsAny(lastN(s.before, 5), rules.ChangeVerbs)}
	if s.isPartitive() {
		p.subject = low
	}
	if strings.HasSuffix(s.noun.key, "'s") && s.isPossessive() {
		p.next = p.subject
	}
	switch following := s.after[:min(len(s.after), 1)]; {
	case !s.noun.endsClause() && containsAny(following, rules.CompoundHeads):
		p.pronoun = low
	case s.isPossessive() && (containsAny(following, rules.Pronouns) || containsAny(following, rules.Copulas)):
		p.pronoun = high // "my password, it is X"
	}
	return p
}

// consume returns the confidence of w, the next word.
func (p *parser) consume(w word) confidence {
	if p.previous.terminator == '\n' {
		if p.lineCount++; p.lineCount > 1 {
			p.pronoun = low // in pasted code, "use" and "type" do not refer to the noun
		}
	}
	switch terminator := p.previous.terminator; {
	case terminator == ':':
		p.next = max(p.next, min(p.subject, medium))
	case terminator != 0 && terminator != ')' && !p.previous.in(rules.Copulas):
		p.subject, p.next, p.qualifierWords = low, low, 0
		if w.in(rules.Copulas) { // Portuguese and Spanish omit the pronoun
			p.subject = p.pronoun
		}
	}
	level := p.next
	p.advance(w)
	return level
}

func (p *parser) advance(w word) {
	switch p.previous = w; {
	case w.in(rules.Copulas):
		p.next, p.qualifierWords = p.subject, 0
	case w.in(rules.ChangeVerbs):
		p.next, p.hasChangeVerb = low, true
	case w.in(rules.Directions) && p.hasChangeVerb:
		p.next, p.qualifierWords = min(p.subject, medium), maxQualifierWords
	case w.in(rules.Pronouns):
		p.subject, p.next = max(p.subject, p.pronoun), min(p.pronoun, medium)
		if strings.HasSuffix(w.key, "'s") {
			p.next = p.subject
		} else if w.in(rules.Prepositions) {
			p.qualifierWords = maxQualifierWords
		}
	case w.in(rules.Fillers):
		if w.in(rules.Determiners) {
			p.next = min(p.next, medium)
		}
	case (w.in(rules.Prepositions) || w.in(rules.Directions)) && p.next != high:
		p.next, p.qualifierWords = low, maxQualifierWords
	case p.qualifierWords > 0:
		p.next, p.qualifierWords = low, p.qualifierWords-1
	default:
		p.subject, p.next, p.pronoun = low, low, min(p.pronoun, medium)
	}
}
