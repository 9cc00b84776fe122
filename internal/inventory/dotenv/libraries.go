package dotenv

import (
	"slices"
	"strings"
	"sync"
	"unicode"
)

// addLibraryReadings adds what dotenv libraries and Docker read from the statement source: each way to
// delimit the value, with each way to decode it.
func (c *collector) addLibraryReadings(source string) {
	name, rest, hasColon, ok := cutLooseName(source)
	if !ok || hasColon && c.isComment && strings.ContainsAny(strings.TrimSpace(rest), " \t") { // prose
		return
	}
	nodeValue, _ := cutNodeValue(rest)
	if text := strings.TrimSpace(rest); text != "" && nodeValue != "" && nodeValue[0] == text[0] {
		nodeValue = strings.TrimLeft(nodeValue, quotes) // an unclosed quote
	}
	c.add(name, nodeValue)
	for _, raw := range delimitValue(rest) {
		c.add(name, raw)
		c.add(name, Unquote(raw))
		if strings.ContainsAny(raw, `\$'"`) {
			for _, decoder := range libraryDecoders() {
				c.add(name, decoder.Replace(raw))
			}
		}
	}
}

// cutLooseName splits NAME=value or NAME: value. Unlike cutName, it accepts names such as 2FA_SECRET,
// Db:Password and 'NAME'.
func cutLooseName(source string) (name, rest string, hasColon, ok bool) {
	name, rest, ok = strings.Cut(source, "=")
	if index := strings.Index(strings.ReplaceAll(name, "\t", " "), ": "); index >= 0 {
		name, rest, hasColon, ok = source[:index], source[index+1:], true, true
	}
	name = Unquote(trimKeywords(name))
	return name, rest, hasColon, ok && name != "" && !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_.-:/@[]", r)
	})
}

// delimitValue returns the undecoded texts that loaders take as the value in rest, the text after the separator.
func delimitValue(rest string) (candidates []string) {
	text := strings.TrimSpace(rest)
	uncommented, comment := cutComment(rest)
	if text == "" || strings.IndexByte(quotes, text[0]) < 0 {
		beforeHash, _, _ := strings.Cut(text, "#")
		candidates = []string{uncommented, strings.TrimSpace(beforeHash)}
		if uncommented != "" && !strings.ContainsAny(comment, " \t") { // Docker has no inline comments, and this is not prose
			candidates = append(candidates, text)
		}
		return slices.Compact(candidates)
	}
	quote, inner := text[0], text[1:]
	for i := range len(inner) {
		if inner[i] == quote && (i == 0 || inner[i-1] != '\\') {
			candidates = append(candidates, inner[:i])
			break
		}
	}
	if end := indexClosingQuote(inner, quote); end >= 0 {
		candidates = append(candidates, inner[:end])
	}
	if after := strings.TrimSpace(inner[strings.IndexByte(inner, quote)+1:]); candidates != nil && strings.HasPrefix(after, "#") {
		return slices.Compact(candidates)
	}
	beforeHash, _, _ := strings.Cut(text, "#")
	for _, whole := range [...]string{text, uncommented, strings.TrimSpace(beforeHash)} {
		if unquoted, isClosed := strings.CutSuffix(whole[1:], text[:1]); isClosed || whole != text || text == uncommented {
			candidates = append(candidates, unquoted)
		}
	}
	return slices.Compact(candidates)
}

var libraryDecoders = sync.OnceValue(func() []*strings.Replacer {
	return []*strings.Replacer{
		escapeDecoder(),
		strings.NewReplacer(`\n`, "\n", `\r`, "\r"), // dotenv for Node.js
		strings.NewReplacer(`\\`, `\`, `\'`, `'`),   // python-dotenv, in single quotes
		strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`, // python-dotenv, in double quotes
			`\a`, "\a", `\b`, "\b", `\f`, "\f", `\n`, "\n", `\r`, "\r", `\t`, "\t", `\v`, "\v"),
		strings.NewReplacer(`\$`, `$`),            // dotenv-expand
		strings.NewReplacer(`$$`, `$`),            // Docker Compose and make
		strings.NewReplacer(`''`, `'`, `""`, `"`), // PowerShell and YAML
	}
})
