package dotenv

import (
	"strings"
	"sync"
)

// parseValue parses rest, the text after "=", and any continuation lines. For an unclosed quote it
// returns false and consumes no further line.
func (p *parser) parseValue(rest string) (value, comment string, ok bool) {
	text := strings.TrimLeftFunc(rest, isSpace)
	if value, ok := decodeANSIQuotes(text); ok {
		return value, "", true
	}
	if text == "" || !strings.ContainsAny(text[:1], "\"'`") {
		value, comment = cutComment(rest)
		return p.readPEMBlocks(value), comment, true
	}
	first := p.cursor
	if value, comment, ok = p.parseQuoted(text); ok {
		return value, comment, true
	}
	p.cursor = first
	return parseUnbalancedQuotes(text)
}

// cutComment ends a value at a "#" that follows a space.
func cutComment(text string) (value, comment string) {
	for i := 1; i < len(text); i++ {
		if text[i] == '#' && (text[i-1] == ' ' || text[i-1] == '\t') {
			return strings.TrimSpace(text[:i]), text[i+1:]
		}
	}
	return strings.TrimSpace(text), ""
}

// parseQuoted parses up to the closing quote. If anything but a comment follows it, that quote opens a
// later entry's value, and ok is false.
func (p *parser) parseQuoted(text string) (value, comment string, ok bool) {
	quote, line := text[0], text[1:]
	var lines []string
	end := indexClosingQuote(line, quote)
	for ; end < 0; end = indexClosingQuote(line, quote) {
		if p.offset == len(p.Text) {
			return "", "", false
		}
		lines = append(lines, line)
		line = p.readLine()
	}
	after, comment := cutComment(line[end+1:])
	if text, ok := strings.CutPrefix(after, "#"); ok && lines == nil {
		after, comment = "", text
	}
	value = strings.Join(append(lines, line[:end]), "\n")
	if quote == '"' && strings.Contains(value, `\`) {
		value = escapeDecoder().Replace(value)
	}
	return value, comment, after == "" || after == ";"
}

func indexClosingQuote(line string, quote byte) int {
	for i := 0; i < len(line); i++ {
		switch {
		case line[i] == quote:
			return i
		case line[i] == '\\' && quote == '"':
			i++
		}
	}
	return -1
}

// parseUnbalancedQuotes parses one line such as "{"a":1}" or "$HOME/bin":$PATH.
func parseUnbalancedQuotes(text string) (value, comment string, ok bool) {
	value, comment = cutComment(text)
	quote := value[:1]
	inner, closed := strings.CutSuffix(value[1:], quote)
	if !closed {
		return value, comment, strings.Contains(inner, quote)
	}
	// A shell writes a quote as '\'' or '"'"', and several dotenv libraries as \'.
	return strings.NewReplacer(`'\''`, `'`, `'"'"'`, `'`, `\`+quote, quote).Replace(inner), comment, true
}

// escapeDecoder decodes the escapes that dotenv libraries agree on, and preserves all others.
var escapeDecoder = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(`\n`, "\n", `\r`, "\r", `\t`, "\t", `\"`, `"`, `\\`, `\`, `\$`, `$`)
})
