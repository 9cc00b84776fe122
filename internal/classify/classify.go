// Package classify decides whether a value is a secret. Each [ValueContext] has an ordered list of named
// rules, and the first rule that matches decides. Every rule has samples in testdata/rules.txt.
package classify

import (
	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

// A ValueContext is where a value occurs, which determines what it could be other than a secret.
type ValueContext uint8

// The contexts of a labelled value, in ascending order of the probability that it is a literal.
const (
	ContextProse      ValueContext = iota // after a space: probably the next word of a sentence
	ContextExpression                     // unquoted, where a program would have a variable
	ContextEntry                          // unquoted, in a line of a configuration file
	ContextLiteral                        // quoted
	ContextSetting                        // where only a value is valid: NAME=value, --flag=value
)

// The contexts in which the label strength is ignored. The last three are for [Variable].
const (
	ContextAnywhere        = ContextSetting + 1 + iota // a copy of a known secret, in any text
	ContextListing                                     // a copy of a known secret, in a list of variables
	ContextExampleFile                                 // in a file that is expected to contain placeholders
	ContextPromptWord                                  // an unlabelled word of a prompt
	ContextPromptToken                                 // a word that a prompt calls a token
	ContextPromptPassword                              // a word that a prompt calls a password
	ContextPromptNearLogin                             // a word that is only near such a noun
	ContextVariable                                    // the whole value of a variable
	ContextSecretFile                                  // an entry of a file that is configured as a source
	ContextInventory                                   // a variable that is about to be searched for secrets
)

// MaxValueBytes is the number of leading bytes that decide the classification of a labelled value.
const MaxValueBytes = 256

// A Result is a classification and the ID of the rule that decided it.
type Result struct {
	Secret bool
	RuleID string
}

// Value classifies value, given the strength of its label and its context.
func Value(value string, strength rules.LabelStrength, context ValueContext) Result {
	switch context {
	case ContextProse, ContextExpression, ContextEntry, ContextLiteral, ContextSetting:
		return classifyLabelled(value, strength, context)
	case ContextAnywhere:
		return classifyDistinctive(value)
	case ContextVariable:
		return classifyVariable("", value)
	case ContextPromptPassword, ContextPromptNearLogin:
		value = transliteratePassword(value)
	}
	return evaluate(contextRules[context], newCandidate(value, strength, context))
}

// IsSecretValue reports whether [Value] classifies value as a secret.
func IsSecretValue(value string, strength rules.LabelStrength, context ValueContext) bool {
	return Value(value, strength, context).Secret
}

// Variable is [Value] for a value whose label is the variable name.
func Variable(name, value string, context ValueContext) Result {
	if context < ContextVariable {
		return Value(value, rules.ClassifyLabel(name), context)
	}
	if context == ContextVariable {
		return classifyVariable(name, value)
	}
	return evaluate(contextRules[context], candidate{text: value, name: name, set: charset.Of(value)})
}

var contextRules = [...][]rule{
	ContextListing: listingRules, ContextExampleFile: exampleFileRules, ContextSecretFile: secretFileRules, ContextInventory: inventoryRules,
	ContextPromptWord: promptWordRules, ContextPromptToken: promptTokenRules,
	ContextPromptPassword: promptPasswordRules, ContextPromptNearLogin: promptNearLoginRules,
}

// A rule classifies the candidates that satisfy both anyOf and matches. An unset condition is always satisfied.
// Rules are composite literals, so they need no initialization at start-up.
type rule struct {
	id      string
	secret  bool
	anyOf   charset.Set // the candidate has at least one of these bytes; cheaper than a call of matches
	matches func(candidate) bool
	group   []rule // replaces id and secret: these rules apply, and if none matches, evaluation continues
}

// A candidate is the input of a rule. It is passed by value, because a pointer would escape to the heap.
type candidate struct {
	text, name string      // name is that of the variable, if any
	set        charset.Set // charset.Of(text)
	strength   rules.LabelStrength
	context    ValueContext
}

func newCandidate(text string, strength rules.LabelStrength, context ValueContext) candidate {
	return candidate{text: text, set: charset.Of(text), strength: strength, context: context}
}

// evaluate returns the result of the first rule in list that matches c, or the zero Result.
func evaluate(list []rule, c candidate) Result {
	for i := range list {
		switch r := &list[i]; {
		case r.anyOf != 0 && r.anyOf&c.set == 0, r.matches != nil && !r.matches(c):
		case r.group == nil:
			return Result{r.secret, r.id}
		default:
			if result := evaluate(r.group, c); result.RuleID != "" {
				return result
			}
		}
	}
	return Result{}
}
