// Package mask formats and recognizes the placeholders that replace secrets: <REDACTED:length> and <SECRET:NAME>.
// In an agent's session a mask also has a tag, a keyed hash of the masked bytes: <REDACTED:32:k7f2>.
package mask

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"secrets-guard/internal/text/charset"
)

const (
	LengthPrefix = "<REDACTED:"
	NamePrefix   = "<SECRET:"
	MaxName      = 64
	TagLength    = 4
	// MaxLength is the length of the longest mask.
	MaxLength = len(NamePrefix) + MaxName + len(":>") + TagLength
)

// A Mask is one mask in a text.
type Mask struct {
	Start, End int
	Name       string // of <SECRET:NAME>
	Length     int    // of <REDACTED:length>
	Tag        string // empty if the mask has none
}

// Placeholder returns the untagged mask that replaces value, with its length in characters.
func Placeholder(value string) string { return TaggedPlaceholder(value, nil) }

// TaggedPlaceholder is [Placeholder] with the tag that key gives value.
func TaggedPlaceholder(value string, key *Key) string {
	return string(AppendPlaceholder(nil, utf8.RuneCountInString(value), key.Tag(value)))
}

// AppendPlaceholder appends <REDACTED:length:tag> to out, or <REDACTED:length> if tag is empty.
func AppendPlaceholder(out []byte, length int, tag string) []byte {
	return appendTag(strconv.AppendInt(append(out, LengthPrefix...), int64(length), 10), tag)
}

// AppendNamed appends <SECRET:name:tag> to out, or <SECRET:name> if tag is empty.
func AppendNamed(out []byte, name, tag string) []byte {
	return appendTag(append(append(out, NamePrefix...), name...), tag)
}

func appendTag(out []byte, tag string) []byte {
	if tag != "" {
		out = append(append(out, ':'), tag...)
	}
	return append(out, '>')
}

// LeadingLength returns the length of the mask that text starts with, or 0.
func LeadingLength(text string) int {
	bodyChars := charset.Digit
	rest, ok := strings.CutPrefix(text, LengthPrefix)
	if !ok {
		bodyChars = charset.Dotted | charset.Slash
		if rest, ok = strings.CutPrefix(text, NamePrefix); !ok {
			return 0
		}
	}
	length := bodyChars.PrefixLength(rest)
	if rest = rest[length:]; len(rest) > TagLength && rest[0] == ':' && (charset.Lower | charset.Digit).ContainsAll(rest[1:1+TagLength]) {
		rest = rest[1+TagLength:]
	}
	if length == 0 || !strings.HasPrefix(rest, ">") {
		return 0
	}
	return len(text) - len(rest) + 1
}

// Find returns the masks in text, in order.
func Find(text string) (masks []Mask) {
	for offset := 0; ; offset++ {
		distance := strings.IndexByte(text[offset:], '<')
		if distance < 0 {
			return masks
		}
		offset += distance
		if length := LeadingLength(text[offset:]); length > 0 {
			m := Mask{Start: offset, End: offset + length}
			_, body, _ := strings.Cut(text[m.Start:m.End-1], ":")
			if m.Name, m.Tag, _ = strings.Cut(body, ":"); strings.HasPrefix(text[offset:], LengthPrefix) {
				m.Length, _ = strconv.Atoi(m.Name) // an overflow gives a length that no value has
				m.Name = ""
			}
			masks = append(masks, m)
		}
	}
}

// CutOutsideMasks is [strings.Cut], but ignores a separator inside a mask.
func CutOutsideMasks(text string, separator byte) (before, after string, found bool) {
	for offset := 0; offset < len(text); offset += max(1, LeadingLength(text[offset:])) {
		if text[offset] == separator {
			return text[:offset], text[offset+1:], true
		}
	}
	return text, "", false
}

// ContainsMask reports whether text contains the prefix of a mask.
func ContainsMask(text string) bool {
	return strings.IndexByte(text, '<') >= 0 && (strings.Contains(text, LengthPrefix) || strings.Contains(text, NamePrefix))
}
