package dotenv

import (
	"strings"
	"unicode/utf8"

	"secrets-guard/internal/text/charset"
)

// Quote returns value as the right-hand side of an assignment. If isPortable is true, then bash, Node.js,
// dotenv for Node.js, python-dotenv and [Parse] all read exactly value from it. Otherwise no such form
// exists, as for a value with both ' and $, and quoted is a double-quoted form that [Parse] reads.
func Quote(value string) (quoted string, isPortable bool) {
	switch {
	case !strings.ContainsFunc(value, needsQuotes):
		return value, true
	case !utf8.ValidString(value), strings.ContainsAny(value, "\r\x00"):
	case !strings.Contains(value, "'") && !strings.Contains(value+`\`, `\\`) && !strings.Contains(value, "${"):
		return "'" + value + "'", true // python-dotenv decodes \\ and \' and expands ${NAME} even here
	case !strings.ContainsAny(value, "\"`$\\"):
		return `"` + value + `"`, true
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`, "\r", `\r`).Replace(value) + `"`, false
}

func needsQuotes(r rune) bool {
	return !charset.Word.ContainsAll(string(r)) && !strings.ContainsRune("-./:@+=,%", r)
}

// Unquote removes one pair of matching quotes around value. `docker run --env-file` and make keep them
// in a variable.
func Unquote(value string) string {
	if last := len(value) - 1; last > 0 && value[0] == value[last] && strings.IndexByte(quotes, value[0]) >= 0 {
		return value[1:last]
	}
	return value
}
