package lex

import (
	"strings"

	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

// BoxBar is the vertical line of tables and of bat's line numbers.
const BoxBar = "│"

// logPrefixes are the line prefixes of log collectors, as layouts for [MatchLayout].
var logPrefixes = [...]string{
	"9-9-9T9:9:9.9Z ", "9-9-9T9:9:9Z ", // CI, and --timestamps
	"#9 9.9 ",              // BuildKit
	"[pod/*] ",             // kubectl logs --prefix
	"A 9 9:9:9 * *: ",      // syslog and the journal
	"remote: ", "> ", "< ", // git, curl, diff and quotations
}

// measureLinePrefix returns the length of what other programs prepended to line.
// After the prefix, a line of a log has the same indentation and meaning as in a file.
func measureLinePrefix(line string) (length int) {
	for n := measureLogPrefix(line); n > 0; n = measureLogPrefix(line[length:]) {
		length += n
	}
	return length + measureViewerPrefix(line[length:])
}

func measureLogPrefix(line string) int {
	if line == "" {
		return 0
	}
	first := line[0] // as a layout would have it
	if charset.Digit.Contains(first) {
		first = '9'
	}
	for _, layout := range &logPrefixes {
		if layout[0] != first && (layout[0] != 'A' || !charset.Letter.Contains(first)) {
			continue
		}
		if length := MatchLayout(line, layout); length > 0 {
			return length
		}
	}
	nameEnd := charset.Dotted.PrefixLength(line)
	bar := nameEnd + charset.Blank.PrefixLength(line[nameEnd:])
	number := nameEnd - charset.Digit.SuffixLength(line[:nameEnd])
	switch isReplica := number > 1 && number < nameEnd && line[number-1] == '-'; {
	case isReplica && strings.HasPrefix(line[bar:], "| "): // Compose: web-1  |
		return bar + len("| ")
	case strings.HasPrefix(line, "E   "): // pytest
		return len("E")
	}
	if job, step, found := strings.Cut(line, "\t"); found && job != "" { // gh run view --log
		if _, rest, found := strings.Cut(step, "\t"); found && MatchLayout(rest, logPrefixes[0]) > 0 {
			return len(line) - len(rest)
		}
	}
	return 0
}

// MatchLayout returns the length of the prefix of text that matches layout, or 0. In layout, 9 matches
// a number, A matches a word, and * matches up to the next space or the byte that follows it in layout.
func MatchLayout(text, layout string) (length int) {
	for i := range len(layout) {
		rest, n := text[length:], 0
		switch char := layout[i]; {
		case char == '9':
			n = charset.Digit.PrefixLength(rest)
		case char == 'A':
			n = charset.Letter.PrefixLength(rest)
		case char == '*':
			n = max(0, strings.IndexAny(rest, " "+layout[i+1:i+2]))
		case rest != "" && rest[0] == char:
			n = 1
		}
		if n == 0 {
			return 0
		}
		length += n
	}
	return length
}

// measureViewerPrefix matches "12\t", "12: ", "Line 12: ", "app.conf:12:", "app.conf-12-", "app.yaml:", or the sign of a diff.
func measureViewerPrefix(line string) int {
	number := strings.TrimPrefix(line[charset.Blank.PrefixLength(line):], "Line ")
	width := charset.Digit.PrefixLength(number)
	if isGroupedNumber := width >= 4 && MatchLayout(number, "9-9-9") == 3*width+len("--"); width > 0 && !isGroupedNumber { // 482913-603845-117260
		for _, separator := range [...]string{"\t", ":", "-", "|", " |", "→", " " + BoxBar} {
			if rest, found := strings.CutPrefix(number[width:], separator); found {
				return len(line) - len(rest)
			}
		}
	}
	isRemovedKey := strings.HasPrefix(line, "-") && strings.HasPrefix(line[1+charset.Letter.PrefixLength(line[1:]):], ":")
	if isRemovedKey || strings.HasPrefix(line, "+") || strings.HasPrefix(line, "-  ") {
		return 1
	}
	path := line[:(charset.Dotted | charset.Slash | charset.Colon | charset.Backslash).PrefixLength(line)]
	for i := 1; i < len(path); i++ {
		if separator := path[i]; separator == ':' || separator == '-' {
			end := i + 1 + charset.Digit.PrefixLength(path[i+1:])
			if hasLineNumber := end > i+1 && end < len(path) && path[end] == separator; hasLineNumber && strings.ContainsAny(path[:i], "./") {
				return end + 1
			}
			if hasStructuredExtension(path[:i]) && charset.Blank.PrefixLength(line[i+1:]) != 1 { // one space follows a key that is named after a file
				return i + 1
			}
		}
	}
	return 0
}

func hasStructuredExtension(path string) bool {
	dot := len(path) - charset.Lower.SuffixLength(path) - 1
	return dot > 0 && path[dot] == '.' && rules.StructuredExtensions.Contains(path[dot+1:])
}
