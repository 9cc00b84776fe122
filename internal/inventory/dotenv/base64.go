package dotenv

import (
	"strings"
	"unicode"

	"secrets-guard/internal/text/charset"
)

// In an unquoted multi-line key, the last line of base64 parses as "name=". This file prevents that,
// because names are printed.

const pemBegin, pemEnd = "-----BEGIN ", "-----END "

// readPEMBlocks returns first followed by the rest of any PEM block that it opens, and by adjacent
// blocks.
func (p *parser) readPEMBlocks(first string) string {
	if strings.LastIndex(first, pemBegin) <= strings.LastIndex(first, pemEnd) {
		return first
	}
	lines := []string{first}
	lineCount, end := 1, p.cursor
	for inBlock := true; p.offset < len(p.Text); {
		line := strings.TrimSpace(p.readLine())
		isEnd := strings.HasPrefix(line, pemEnd)
		isPEMLine := strings.HasPrefix(line, pemBegin) || inBlock && (isEnd || isPEMBody(line))
		if !isPEMLine {
			break
		}
		inBlock = !isEnd
		if lines = append(lines, line); line != "" {
			lineCount, end = len(lines), p.cursor
		}
	}
	p.cursor = end
	return strings.Join(lines[:lineCount], "\n")
}

// isPEMBody reports whether line is base64, blank, or a header such as "Proc-Type: 4,ENCRYPTED".
func isPEMBody(line string) bool {
	if header, _, ok := strings.Cut(line, ": "); ok {
		return isName(header)
	}
	return charset.UnpaddedBase64.ContainsAll(strings.Trim(line, `=\`))
}

// endsEncodedText reports whether line, which follows before, is padded base64 or base32 and not an
// empty assignment.
func endsEncodedText(before, line string) bool {
	line = strings.TrimRight(line, " \t\"'`")
	name := strings.TrimRight(line, "=")
	padding := len(line) - len(name)
	switch {
	case padding == 0 || strings.ContainsAny(name, "= \t"):
		return false
	case padding > 1:
		return true
	}
	continuesBase64 := charset.UnpaddedBase64.ContainsAll(name) && endsInWrappedBase64(before)
	return len(line)%4 == 0 && (continuesBase64 || !isWordLike(name))
}

// endsInWrappedBase64 reports whether text ends in a full-width line of base64.
func endsInWrappedBase64(text string) bool {
	const minLineWidth = 60
	text = strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r")
	return len(text) >= minLineWidth && charset.UnpaddedBase64.ContainsAll(text[len(text)-minLineWidth:])
}

// isWordLike distinguishes DB_HOST and apiHost from random letters.
func isWordLike(name string) bool {
	const maxWordLength, minAverageWordLength = 22, 3
	if name == strings.ToUpper(name) || name == strings.ToLower(name) {
		return len(name) <= maxWordLength || strings.ContainsAny(name, "_.-")
	}
	boundaryCount := 0
	for _, r := range name {
		if unicode.IsUpper(r) || unicode.IsDigit(r) {
			boundaryCount++
		}
	}
	return boundaryCount*minAverageWordLength < len(name)
}
