package prompt

import (
	"encoding/base64"
	"slices"
	"strings"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

// findRandomStrings returns the long random strings in text that their context does not explain.
func findRandomStrings(text string) (values []string) {
	for end := 0; end < len(text); end++ {
		start := end
		if end += (charset.Token &^ charset.Equals).PrefixLength(text[start:]); end-start < classify.MinPromptWordLength {
			continue
		}
		value := strings.TrimRight(text[start:end+charset.Equals.PrefixLength(text[end:])], ".")
		isRandom := isSecretIn(classify.ContextPromptWord, value) && !isEncodedText(value)
		if isRandom && isStandalone(text, start, start+len(value)) && !endsWithPublicLabel(text[:start]) {
			values = append(values, value)
		}
	}
	return values
}

// isEncodedText reports whether value is base64 of text that contains no secret.
func isEncodedText(value string) bool {
	decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(value, "="))
	if err != nil || classify.Fraction(string(decoded), charset.Graphic|charset.Blank|charset.Newline) < 0.85 {
		return false
	}
	_, password, _ := strings.Cut(string(decoded), ":")
	return !isSecretIn(classify.ContextPromptPassword, password) && !redact.IsSecretVariable("", string(decoded))
}

// isStandalone reports whether text[start:end] is a word or a whole string, and not part of a URL, an expression or a base64 block.
func isStandalone(text string, start, end int) bool {
	before, after := text[:start], text[end:]
	isAssignmentTarget := strings.HasPrefix(strings.TrimLeft(after, " \t"), "= ")
	if isAssignmentTarget || !isBoundary(before[max(0, start-1):], "=(*:") || !isBoundary(after[:min(1, len(after))], ".,;)?!*") {
		return false
	}
	prefix := before[max(0, start-2*classify.MaxPromptWordLength):]
	prefix = prefix[len(prefix)-(charset.Graphic&^charset.Quote).SuffixLength(prefix):]
	isInURL := strings.ContainsAny(prefix, "/?&") || strings.HasPrefix(text[start:], "//")
	return !isInURL && !isChecksumPrefix(prefix) && !isInBase64Block(before, after, end-start)
}

// isBoundary reports whether adjacent, which is one byte or empty, ends a word: a space, a quote or one of delimiters.
func isBoundary(adjacent, delimiters string) bool {
	return charset.Of(adjacent)&(charset.Graphic&^charset.Quote) == 0 || strings.Contains(delimiters, adjacent)
}

// isChecksumPrefix matches sha256: and h1:.
func isChecksumPrefix(prefix string) bool {
	name, found := strings.CutSuffix(prefix, ":")
	return found && (rules.IsReferencePrefix(prefix) || len(name) == 2 && charset.Digit.Contains(name[1]))
}

// isInBase64Block reports whether a value of length bytes is adjacent to a full line of base64 or to a PEM boundary.
func isInBase64Block(before, after string, length int) bool {
	const separators, fullLineLength = charset.Blank | charset.Newline | charset.Quote | charset.Backslash, 60
	above, below := before[:len(before)-separators.SuffixLength(before)], after[separators.PrefixLength(after):]
	hasFullLine := charset.Base64.SuffixLength(above) >= fullLineLength || length >= fullLineLength && charset.Base64.PrefixLength(below) >= fullLineLength
	return hasFullLine || strings.HasSuffix(above, "-----") || strings.HasPrefix(below, "-----")
}

// endsWithPublicLabel reports whether the last words of text introduce an ID or a checksum.
func endsWithPublicLabel(text string) bool {
	const maxBytes, maxWords = 80, 4
	text = text[max(0, len(text)-maxBytes):]
	names := strings.FieldsFunc(normalize(text), func(char rune) bool { return char > 0x7f || !charset.Alnum.Contains(byte(char)) })
	isAdjacent := true
	for _, name := range slices.Backward(lastN(names, maxWords)) {
		if rules.PublicNouns.Contains(name) || rules.LookupKeys.Contains(name) || isAdjacent && rules.EntityNouns.Contains(name) {
			return true
		}
		isAdjacent = isAdjacent && rules.Copulas.Contains(name)
	}
	label := strings.TrimRight(text, " \t\"'`:=")
	return strings.ContainsAny(text[len(label):], ":=") && rules.IsIdentifierName(label[len(label)-charset.Base64URL.SuffixLength(label):])
}
