package jsontree

import "strings"

// FindMember returns the undecoded value of the first member of object that has key, or "" if there
// is none. object may be truncated. Unlike gjson.Get, it does not decode a value that is a string.
func FindMember(object, key string) string {
	if !strings.HasPrefix(skipWhitespace(object), "{") {
		return ""
	}
	depth, valueStart := 0, -1
	var lastString string
	for offset := 0; offset < len(object); offset++ {
		c := object[offset]
		if depth == 1 && valueStart >= 0 && (c == ',' || c == '}') {
			return strings.Trim(object[valueStart:offset], whitespace)
		}
		switch c {
		case '"':
			end := findClosingQuote(object, offset)
			lastString, offset = object[offset+1:end], end
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		case ':':
			if depth == 1 && isSameKey(lastString, key) {
				valueStart = offset + 1
			}
		}
	}
	return ""
}

// isSameKey reports whether body, the undecoded text of a string, spells key.
func isSameKey(body, key string) bool {
	if body == key || !strings.Contains(body, `\`) || Validate(`"`+body+`"`) != nil {
		return body == key
	}
	decoded, _ := unescape(body)
	return decoded == key
}
