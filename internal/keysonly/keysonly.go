// Package keysonly masks every value of a document and keeps its keys and structure.
//
// Unlike the redactor, it does not search for secrets: it copies only what it recognizes as syntax or as a key.
package keysonly

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"secrets-guard/internal/mask"
	"secrets-guard/internal/redact"
	"secrets-guard/rules"
)

// Mask returns text with each value replaced by a mask. JSON stays JSON, and text keeps its line count.
// isProgram reports whether the first word of a line names a program, which is kept in a list of commands.
func Mask(text string, isProgram func(name string) bool) string {
	if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
		return mask.Placeholder(text) + "\n"
	}
	if masked, ok := maskJSON(text); ok {
		return masked
	}
	m := newLineMasker(text, isProgram)
	var output strings.Builder
	for line := range strings.Lines(text) {
		content := strings.TrimSpace(line)
		indent := strings.Index(line, content)
		output.WriteString(line[:indent] + m.maskLine(content, indent) + line[indent+len(content):])
	}
	return output.String()
}

// maskJSON masks the strings and numbers of text, if it is a sequence of JSON objects or arrays.
func maskJSON(text string) (masked string, ok bool) {
	decoder := jsontext.NewDecoder(bytes.NewBufferString(text), jsontext.AllowDuplicateNames(true))
	var output strings.Builder
	for start := 0; ; {
		token, err := decoder.ReadToken()
		if err != nil {
			return output.String() + text[start:], errors.Is(err, io.EOF)
		}
		end := int(decoder.InputOffset())
		raw := strings.TrimLeft(text[start:end], " \t\r\n,:")
		output.WriteString(text[start : end-len(raw)])
		if kind := token.Kind(); kind == '"' || kind == '0' {
			container, length := decoder.StackIndex(decoder.StackDepth())
			if container == 0 {
				return "", false
			}
			isKey := container == '{' && length%2 == 1
			if value := token.String(); value != "" && (!isKey || isRandom(value)) {
				raw = `"` + mask.Placeholder(value) + `"`
			}
		}
		output.WriteString(raw)
		start = end
	}
}

func isRandom(key string) bool { return redact.IsSecretVariable("X", key) }

// A lineMasker masks the line-based formats: YAML, TOML, INI, HCL, dotenv, PEM and tables.
type lineMasker struct {
	syntax, section, pair, plainKey, command *regexp.Regexp

	isProgram    func(name string) bool
	isSingleLine bool
	// A value continues on the lines that are indented beyond valueIndent, and up to the line that contains terminator.
	valueIndent int
	terminator  string
}

const noValue = 1 << 30 // the valueIndent outside a value

func newLineMasker(text string, isProgram func(string) bool) *lineMasker {
	const key = `[\pL_/@.][\pL\d_./@:-]*`
	return &lineMasker{
		syntax:   regexp.MustCompile(`^(?:[\[\]{}(),]{0,3}|---|[-=+─┼┌┐└┘├┤┬┴ ]{6,}|-----(?:BEGIN|END) [A-Z\d ]+-----)$`),
		section:  regexp.MustCompile(`^(?:\[\[?[\w ."@/-]+\]\]?|[a-z_]+(?: "[\w-]+")* \{)$`),
		pair:     regexp.MustCompile(`^((?:- +|export +|[│|] +)?(["']?)(` + key + `)["']?( *= *|:(?:\s+|$)|\s+[│|]\s+|\t+| {2,}))(.*)$`),
		plainKey: regexp.MustCompile(`^(?:[A-Z][A-Z\d_]+|[a-z@/._:-]+)$`),
		command:  regexp.MustCompile(`^((?:\d+ +|: \d+:\d+;)?([a-z][\w.-]*) )(.*)$`),

		isProgram: isProgram, isSingleLine: !strings.Contains(strings.TrimSpace(text), "\n"), valueIndent: noValue,
	}
}

// maskLine masks line, from which indent bytes of leading space were removed.
func (m *lineMasker) maskLine(line string, indent int) string {
	switch {
	case line == "":
		return ""
	case m.terminator != "":
		if strings.Contains(line, m.terminator) {
			m.terminator = ""
		}
		return mask.Placeholder(line)
	case indent > m.valueIndent:
		return mask.Placeholder(line)
	}
	m.valueIndent = noValue
	if m.syntax.MatchString(line) || !m.isSingleLine && m.section.MatchString(line) && !isRandom(strings.Trim(line, "[]")) {
		return line
	}
	if match := m.pair.FindStringSubmatch(line); match != nil && m.isKey(match[3], match[4], match[5]) {
		return match[1] + m.maskValue(match[5], indent+strings.Index(line, match[2]+match[3]))
	}
	if item, isItem := strings.CutPrefix(line, "- "); isItem {
		return "- " + m.maskValue(item, indent)
	}
	if match := m.command.FindStringSubmatch(line); match != nil && !m.isSingleLine && m.isProgram(match[2]) {
		return match[1] + mask.Placeholder(match[3])
	}
	m.terminator = findTerminator(line[strings.IndexByte(line, '=')+1:])
	return mask.Placeholder(line)
}

// isKey distinguishes a key from the start of a bare password or of padded base64.
func (m *lineMasker) isKey(key, separator, value string) bool {
	name := key[strings.LastIndexAny(key, ":/")+1:]
	switch {
	case slices.ContainsFunc(strings.Split(key, ":"), isRandom) || isRandom(name): // grep puts FILE: before a key
		return false
	case separator != "=":
		return !m.isSingleLine || value != "" && strings.ContainsAny(separator, "=:")
	case strings.HasPrefix(value, "="):
		return false
	}
	return rules.ClassifyLabel(name) != rules.None || m.plainKey.MatchString(key) && (!m.isSingleLine || strings.Contains(key, "_"))
}

// maskValue masks the value of a key that starts at column keyIndent.
func (m *lineMasker) maskValue(value string, keyIndent int) string {
	bare := strings.TrimSuffix(value, ",")
	switch bare {
	case "", "{", "[", "{}", "[]", `""`, "true", "false", "null":
		return value
	}
	m.valueIndent, m.terminator = keyIndent, findTerminator(bare)
	if len(bare) > 1 && bare[0] == '"' && strings.HasSuffix(bare, `"`) {
		return `"` + mask.Placeholder(bare[1:len(bare)-1]) + value[len(bare)-1:]
	}
	return mask.Placeholder(value)
}

// findTerminator returns the text that ends value on a later line, or "" if value is complete.
func findTerminator(value string) string {
	if marker, isHeredoc := strings.CutPrefix(value, "<<"); isHeredoc {
		return strings.TrimPrefix(marker, "-")
	}
	for _, quote := range []string{`"""`, "'''", `"`, "'"} {
		if rest, isQuoted := strings.CutPrefix(value, quote); isQuoted {
			if strings.Contains(strings.ReplaceAll(rest, `\"`, ""), quote) {
				return ""
			}
			return quote
		}
	}
	return ""
}
