package prompt

import (
	"strings"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

// findAssigned returns the values of names in Portuguese and Spanish word order, such
// as SENHA_BANCO and claveAdmin. The redactor classifies a name by its last word.
func findAssigned(text string) (values []string) {
	const maxNameLength = 64
	for start, end := range splitFields(text) {
		if length := strings.IndexAny(text[start:end], "=:"); length >= 0 {
			end = start + length
		}
		if end-start > maxNameLength || !startsWithNoun(strings.Trim(text[start:end], `"'{$`)) {
			continue
		}
		rest := strings.TrimLeft(text[end:min(len(text), end+maxQuotationLength)], " \t")
		if strings.IndexAny(rest, "=:") != 0 {
			continue
		}
		line, _, _ := strings.Cut(rest[1:], "\n")
		for first := range splitWords(line) {
			if isAssignedPassword(first) {
				values = append(values, first.text)
			}
			break
		}
	}
	return values
}

func startsWithNoun(name string) bool {
	length := strings.IndexAny(name, "_-.")
	if length < 0 {
		length = charset.Lower.PrefixLength(name)
	}
	return length < len(name) && rules.LeadingNouns.Contains(normalize(name[:length])) && !rules.IsIdentifierName(name)
}

func isAssignedPassword(w word) bool {
	isIdentifier := !w.quoted && strings.ContainsAny(w.text, "._(") && !isSecretIn(classify.ContextPromptNearLogin, w.text)
	isName := isIdentifier || isAddress(w.text) || isTechnicalTerm(w.key)
	return !isName && isSecretIn(classify.ContextPromptPassword, w.text) && isSecretIn(classify.ContextEntry, w.text)
}
