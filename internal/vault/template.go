package vault

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"mime"
	"net/url"
	"strings"
)

const placeholderStart, placeholderEnd = "{{secret:", "}}"

// A template is text with placeholders. literals and names alternate, starting and ending with a literal.
type template struct{ literals, names []string }

func parseTemplate(text string) (template, error) {
	segments := strings.Split(text, placeholderStart)
	t := template{literals: segments[:1:1]}
	for _, segment := range segments[1:] {
		name, literal, closed := strings.Cut(segment, placeholderEnd)
		if !closed {
			return template{}, errors.New("a placeholder is not closed; write {{secret:NAME}}")
		}
		t.names, t.literals = append(t.names, strings.TrimSpace(name)), append(t.literals, literal)
	}
	return t, nil
}

// expand does not rescan values, so a placeholder within a value is not expanded.
func (t template) expand(lookup func(name string) string, escape func(string) string) string {
	var text strings.Builder
	for i, name := range t.names {
		text.WriteString(t.literals[i] + escape(lookup(name)))
	}
	return text.String() + t.literals[len(t.names)]
}

// expandSample substitutes a letter that continues no escape sequence. If the result is well-formed, no
// escape in t can consume the start of a value, whose remainder would not be masked in an echo.
func (t template) expandSample() string {
	return t.expand(func(string) string { return "Z" }, escapeNone)
}

func escapeNone(value string) string { return value }

func escapeURL(value string) string { return strings.ReplaceAll(url.QueryEscape(value), "+", "%20") }

func escapeJSON(value string) string {
	quoted, _ := json.Marshal(value) // a string always encodes
	return string(quoted[1 : len(quoted)-1])
}

func escapeXML(value string) string {
	var text strings.Builder
	_ = xml.EscapeText(&text, []byte(value)) // a Builder cannot fail
	return text.String()
}

// encodeInvalidURLBytes percent-encodes the bytes of literal that a URL cannot contain, but no delimiter.
func encodeInvalidURLBytes(literal string) string {
	var text strings.Builder
	for _, c := range []byte(literal) {
		if c <= ' ' || c > '~' || strings.IndexByte("\"<>\\^`{|}", c) >= 0 {
			fmt.Fprintf(&text, "%%%02X", c)
		} else {
			text.WriteByte(c)
		}
	}
	return text.String()
}

// selectBodyEscaper returns the function that escapes a value in a body of contentType.
func selectBodyEscaper(contentType string, body template) (func(string) string, error) {
	mediaType, _, _ := mime.ParseMediaType(contentType)
	switch {
	case len(body.names) == 0:
		return escapeNone, nil
	case strings.HasSuffix(mediaType, "json"):
		if !json.Valid([]byte(body.expandSample())) {
			return nil, errors.New("the body must be valid JSON, with each placeholder inside a string")
		}
		return escapeJSON, nil
	case mediaType == "application/x-www-form-urlencoded":
		if _, err := url.QueryUnescape(body.expandSample()); err != nil {
			return nil, errors.New("the form has a % that starts no escape; write it as %25")
		}
		return escapeURL, nil
	case strings.HasSuffix(mediaType, "xml"):
		return escapeXML, nil
	case mediaType == "":
		return nil, errors.New("a body with a placeholder needs a Content-Type header, which decides how the value is escaped")
	}
	return escapeNone, nil
}
