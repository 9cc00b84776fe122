package guard

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/guard/taint"
	"secrets-guard/internal/inventory/dotenv"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/text/charset"
	"secrets-guard/internal/text/wordset"
	"secrets-guard/rules"
)

// Past these limits, a selection of lines counts as the whole file.
const (
	maxSelectableBytes = 256 << 10
	maxSelectableFiles = 32 // that one glob matches
)

type line struct {
	text     string // without "\n"
	isSecret bool
}

// readLines returns the classified lines of file, followed by the text appended. ok is false if they are not known.
func (sh *shell) readLines(file, appended string) (lines []line, ok bool) {
	rule := sh.paths.WithVariables(sh.getAssignedPath).Classify(file)
	if rule == nil { // one of several operands
		return nil, filesystem.IsFile(file) && sh.getFileState(file).original != sh.classifyFile(taint.SecretPath)
	}
	content, err := filesystem.ReadLimited(file, maxSelectableBytes)
	text := string(content) + appended
	sh.stepCount += len(text) / 16
	// Programs disagree on the lines of text in another encoding or with other line endings.
	isPlain := utf8.ValidString(text) && !strings.ContainsAny(strings.ReplaceAll(text, "\r\n", ""), "\x00\r\uFEFF")
	if err != nil || !isPlain || rule.Format == rules.BinaryFormat || !sh.consumeStep() {
		return nil, false
	}
	for lineText := range strings.Lines(text) {
		lines = append(lines, line{strings.TrimSuffix(lineText, "\n"), !isPublicLine(strings.TrimSpace(lineText), rule)})
	}
	spans := sh.GetInventoryRedactor(sh.startDir).Find([]byte(text))
	if rule.Encoding == rules.Pairs {
		spans = append(spans, flagSecretEntries(lines, text)...)
	}
	spans = redact.MergeSpans(spans)
	start := 0
	for i := range lines {
		end := start + len(lines[i].text)
		for len(spans) > 0 && spans[0].End <= start {
			spans = spans[1:]
		}
		if len(spans) > 0 && spans[0].Start < end && !isPEMBoundary(strings.TrimSpace(lines[i].text)) {
			lines[i].isSecret = true
		}
		isAppended := start >= len(content) // it is the literal text of the call
		if isAppended || lines[i].isSecret && rule.Encoding == rules.Pairs && sh.assignsAuthoredValue(lines[i].text) {
			lines[i].isSecret = false
		}
		start = end + 1
	}
	return lines, true
}

// assignsAuthoredValue reports whether text is only NAME=value, with a value that the model wrote.
func (sh *shell) assignsAuthoredValue(text string) bool {
	name, value, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(text), "export "), "=")
	return isIdentifier(name) && value != "" && sh.IsAuthored(dotenv.Unquote(value))
}

// flagSecretEntries flags the lines of each secret NAME=value entry of text, and returns the copies of their values.
func flagSecretEntries(lines []line, text string) []redact.Span {
	var values []redact.Value
	for _, entry := range dotenv.Parse([]byte(text)).Entries {
		for _, secret := range redact.FindVariableSecrets(entry.Name, entry.Value) {
			for number := entry.Line; number <= min(entry.LastLine, len(lines)); number++ {
				lines[number-1].isSecret = true
			}
			if classify.IsDistinctive(secret) {
				values = append(values, redact.Value{Name: entry.Name, Value: secret})
			}
		}
	}
	return redact.New(redact.Options{Values: values}).FindKnown([]byte(text))
}

func isPEMBoundary(text string) bool {
	return wordset.Set("-----BEGIN?*----- -----END?*-----").Match(text) && strings.Count(text, "-----") == 2 && text == strings.ToUpper(text)
}

// isPublicLine reports whether text, a trimmed line of a file that rule matches, has no secret when it is considered alone.
func isPublicLine(text string, rule *rules.PathRule) bool {
	if text == "" || isPEMBoundary(text) {
		return true
	}
	if rule.Encoding == rules.Unlabeled || rule.Encoding == rules.PEM {
		return false
	}
	words := strings.FieldsFunc(text, func(char rune) bool { return unicode.IsSpace(char) || strings.ContainsRune(`"'=#`, char) })
	assignment, isComment := strings.CutPrefix(text, "#")
	assignment = strings.TrimPrefix(strings.TrimLeft(assignment, "# \t-"), "export ")
	separator := strings.IndexByte(assignment, '=')
	if colon := strings.Index(assignment+" ", ": "); colon >= 0 && (separator < 0 || colon < separator) {
		separator = colon
	}
	var name, value string
	if separator > 0 {
		name, value = strings.Trim(assignment[:separator], "\"' \t"), strings.Trim(assignment[separator+1:], "\"', \t")
	}
	isPair := name != "" && (charset.Dotted | charset.Slash | charset.Colon).ContainsAll(strings.TrimPrefix(name, "@"))
	if isPair {
		if redact.IsSecretVariable(name, value) || rule.SecretKeys.Match(strings.ToLower(name)) {
			return false
		}
		_, comment, _ := strings.Cut(value, " #")
		words = append(strings.Fields(comment), name)
	}
	if slices.ContainsFunc(words, func(word string) bool { return redact.IsSecretVariable("X", word) }) {
		return false
	}
	isStructure := strings.Trim(text, "{}[],-") == "" || text[0] == '[' && strings.HasSuffix(text, "]") && !strings.ContainsAny(text, `",`)
	switch {
	case isStructure, rule.Format == rules.ShellFormat:
		return true
	case rule.Encoding == rules.Pairs, rule.Format == rules.NpmrcFormat:
		return isPair || isComment
	}
	// In a document of credentials, any field may be secret unless its name is known not to be.
	isScalar := !strings.ContainsAny(value, `{["`)
	return isPair && (strings.Trim(value, "{[") == "" || isScalar && (rules.IsNonSecretField(name) || rule.ContentCheck == rules.IfSettingsSecret))
}
