package dotenv

import "strings"

// ParseLikeNode models util.parseEnv, which of the common dotenv libraries differs most from
// [Parse]: any "#" ends an unquoted value, the first matching quote or else the line ends a quoted
// one, and \n is the only escape. The lines of text end in LF. The result is indexed by first line.
func ParseLikeNode(text string) map[int]Entry {
	values := map[int]Entry{}
	for lineNumber := 1; text != ""; lineNumber++ {
		line, next, _ := strings.Cut(text, "\n")
		if name, _, ok := strings.Cut(line, "="); ok && !strings.HasPrefix(strings.TrimSpace(name), "#") {
			var value string
			value, next = cutNodeValue(text[len(name)+1:])
			first := lineNumber
			lineNumber += strings.Count(strings.TrimSuffix(text[:len(text)-len(next)], "\n"), "\n")
			name = strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(name), "export "))
			values[first] = Entry{Name: name, Value: value, Line: first, LastLine: lineNumber}
		}
		text = next
	}
	return values
}

// cutNodeValue returns the value at the start of text, and the lines after it.
func cutNodeValue(text string) (value, next string) {
	if !strings.HasPrefix(text, "\n") {
		text = strings.TrimLeft(text, " \t\n") // after "NAME= ", Node.js takes the next line as the value
	}
	if text != "" && strings.ContainsAny(text[:1], "\"'`") {
		if value, rest, closed := strings.Cut(text[1:], text[:1]); closed {
			if text[0] == '"' {
				value = strings.ReplaceAll(value, `\n`, "\n")
			}
			_, next, _ = strings.Cut(rest, "\n")
			return value, next
		}
		value, next, _ = strings.Cut(text, "\n")
		return value, next
	}
	value, next, _ = strings.Cut(text, "\n")
	value, _, _ = strings.Cut(value, "#")
	return strings.Trim(value, " \t"), next
}
