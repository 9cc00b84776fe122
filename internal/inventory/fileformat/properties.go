package fileformat

import (
	"strconv"
	"strings"
	"unicode/utf16"
)

// Java properties are read here, as java.util.Properties.load specifies, because
// the Go libraries for them would link net/http or crypto into every hook call.

const propertySpace = " \t\f"

func parseProperties(text string) (file File) {
	var logical []byte // a line and its continuations
	for line := range strings.SplitSeq(text+"\n", "\n") {
		line = strings.TrimLeft(line, propertySpace)
		if len(logical) == 0 && (line == "" || line[0] == '#' || line[0] == '!') {
			continue
		}
		if backslashes := len(line) - len(strings.TrimRight(line, `\`)); backslashes%2 == 1 {
			logical = append(logical, line[:len(line)-1]...)
			continue
		}
		key, value := cutProperty(string(logical) + line)
		file.addFlatEntry(unescapeProperty(key), unquote(unescapeProperty(value)))
		logical = logical[:0]
	}
	return file
}

// unquote removes double quotes, unlike Java: Android builds quote a key to insert it into source code.
func unquote(value string) string {
	if last := len(value) - 1; last > 0 && value[0] == '"' && value[last] == '"' {
		return value[1:last]
	}
	return value
}

func cutProperty(line string) (key, value string) {
	for i := 0; i < len(line); i++ {
		if line[i] == '\\' {
			i++
		} else if strings.IndexByte("=:"+propertySpace, line[i]) >= 0 {
			value = strings.TrimLeft(line[i:], propertySpace)
			if value != "" && (value[0] == '=' || value[0] == ':') {
				value = strings.TrimLeft(value[1:], propertySpace)
			}
			return line[:i], value
		}
	}
	return line, ""
}

func unescapeProperty(text string) string {
	const escapeLetters, escapeValues = "tnrf", "\t\n\r\f"
	var out strings.Builder
	for text != "" {
		if runes, rest := cutUnicodeEscapes(text); runes != "" {
			out.WriteString(runes)
			text = rest
			continue
		}
		c := text[0]
		if text = text[1:]; c == '\\' && text != "" {
			c, text = text[0], text[1:]
			if i := strings.IndexByte(escapeLetters, c); i >= 0 {
				c = escapeValues[i]
			}
		}
		out.WriteByte(c)
	}
	return out.String()
}

// cutUnicodeEscapes decodes a whole run of \uXXXX, since two may form one character.
func cutUnicodeEscapes(text string) (runes, rest string) {
	const width = len(`\uXXXX`)
	var units []uint16
	for ; len(text) >= width && strings.HasPrefix(text, `\u`); text = text[width:] {
		unit, err := strconv.ParseUint(text[2:width], 16, 16)
		if err != nil {
			break
		}
		units = append(units, uint16(unit))
	}
	return string(utf16.Decode(units)), text
}
