package literal

import (
	"encoding/binary"
	"encoding/hex"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/text/charset"
	"secrets-guard/internal/text/utf16map"
)

const (
	neverEscaped    = charset.Dotted
	maxEscapeLength = len(`\ud83d\ude00`)
)

func getFirstChar(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return text[:size]
}

// listEscapeForms returns the forms of char in JSON, URLs, shells and HTML.
// char itself is last, since an escape may start with it.
func (n *Needle) listEscapeForms(char string) []string {
	percent, unicodeEscape := escapePercent(char), escapeUnicode(char)
	forms := append(make([]string, 0, 12), percent, strings.ToUpper(percent),
		unicodeEscape, strings.ReplaceAll(strings.ToUpper(unicodeEscape), "U", "u"), strings.ReplaceAll(unicodeEscape, `\`, `\\`))
	if len(char) == 1 {
		forms = append(forms, `\\\`+char, `\\`+char, `\`+char)
	}
	forms = append(forms, listLatin1Forms(char)...)
	switch {
	case n.encoding == encodingBase64 && char == "+":
		forms = append(forms, "-")
	case n.encoding == encodingBase64:
		forms = append(forms, "_")
	case char[0] < utf8.RuneSelf:
		forms = append(forms, specialForms[char[0]]...)
	}
	return append(forms, char)
}

// listLatin1Forms returns the forms that a Latin-1 character has in the other of UTF-8
// and Latin-1, and after a host has replaced its byte as invalid UTF-8.
func listLatin1Forms(char string) []string {
	switch code, size := utf8.DecodeRuneInString(char); {
	case char[0] < utf8.RuneSelf:
	case size == 1:
		return []string{string(rune(char[0])), utf16map.ReplacementChar}
	case code <= unicode.MaxLatin1:
		return []string{string([]byte{byte(code)}), utf16map.ReplacementChar}
	}
	return nil
}

// specialForms has the forms of a byte that follow no general rule.
var specialForms = [utf8.RuneSelf][]string{
	' ': {"+"}, '\t': {`\t`}, '&': {"&amp;"}, '<': {"&lt;"}, '>': {"&gt;"}, '"': {"&quot;", "&#34;"},
	'\'': {`'\''`, `'"'"'`, "&#39;", "&#x27;", "&apos;"},
}

func escapePercent(char string) string {
	var out []byte
	for _, c := range []byte(char) {
		out = hex.AppendEncode(append(out, '%'), []byte{c})
	}
	return string(out)
}

func escapeUnicode(char string) string {
	var out []byte
	for _, unit := range utf16.Encode([]rune(char)) {
		out = hex.AppendEncode(append(out, `\u`...), binary.BigEndian.AppendUint16(nil, unit))
	}
	return string(out)
}

// matchEscapedChar compares the first character of expected with the start of text.
// It returns the number of bytes matched in each. textLength is 0 if they differ.
func (n *Needle) matchEscapedChar(expected, text string) (expectedLength, textLength int) {
	if n.isVerbatim {
		return 1, int(classify.Bit(expected[0] == text[0]))
	}
	if run := charset.Backslash.PrefixLength(expected); run > 0 && text[0] == '\\' {
		// Each level of escaping doubles the run. What is left over escapes the next character.
		for _, factor := range [...]int{4, 2, 1} {
			if charset.Backslash.PrefixLength(text[:min(len(text), factor*run)]) == factor*run {
				return run, factor * run
			}
		}
		return 0, 0
	}
	char := getFirstChar(expected)
	return len(char), n.matchEscapeForm(char, text)
}

// matchEscapeForm returns the length of the longest form of char that text starts with, or 0.
func (n *Needle) matchEscapeForm(char, text string) int {
	if !startsEscape(text[0]) {
		if first := getFirstChar(text); first == char || slices.Contains(listLatin1Forms(char), first) {
			return len(first)
		}
		return 0
	}
	longest := 0
	for _, form := range n.listEscapeForms(char) {
		if strings.HasPrefix(text, form) {
			longest = max(longest, len(form))
		}
	}
	return longest
}

func startsEscape(c byte) bool { return strings.IndexByte(`\%&'+-_`, c) >= 0 }

// matchLineBreaks returns the length of the line breaks, escaped or not, and blank lines that text starts with.
func (n *Needle) matchLineBreaks(text string) (length int) {
	text = text[:min(len(text), lex.MaxLookahead)]
	forms := []string{"\n", "\r", `\n`, `\r`, `\\n`, `\\r`, "%0A", "%0a", "%0D", "%0d"}
	if n.isVerbatim {
		forms = forms[:2]
	}
	for next := 0; ; next = length + charset.Blank.PrefixLength(text[length:]) {
		i := slices.IndexFunc(forms, func(form string) bool { return strings.HasPrefix(text[next:], form) })
		if i < 0 {
			return length
		}
		length = next + len(forms[i])
	}
}
