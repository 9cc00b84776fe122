// Package taint tracks secret values through the text that the guard evaluates.
//
// A marker is one character from Unicode's last private use plane that represents text the guard does not have.
// Being characters, markers survive concatenation, field splitting and parsing by a nested shell. Text is tainted
// if it contains the marker of a [Source]. Markers are internal: unlike the redactor's masks, they are never printed.
package taint

import "strings"

// Markers that do not taint text.
const (
	Unknown    = "\U00100000" // any text that is not known to be secret
	AnyName    = "\U00100001" // the name of each variable in a dump
	SecretPath = "\U00100002" // the path of some secret file
)

const (
	firstMarker       = '\U00100000'
	firstSourceMarker = '\U00100010' // marker - firstSourceMarker is an index into Table.sources
	markerLeadByte    = 0xF4         // the first UTF-8 byte of every marker
)

// HasMarker reports whether text contains any marker, and so is not fully known.
func HasMarker(text string) bool { return strings.IndexByte(text, markerLeadByte) >= 0 }

// IsTainted reports whether text contains the marker of a [Source].
func IsTainted(text string) bool { return HasMarker(text) && Index(text) >= 0 }

// Index returns the byte offset of the first [Source] marker in text, or -1.
func Index(text string) int {
	return strings.IndexFunc(text, func(char rune) bool { return char >= firstSourceMarker })
}

// Extract returns only the [Source] markers of texts, each once.
func Extract(texts ...string) (markers string) {
	for _, text := range texts {
		if !HasMarker(text) {
			continue
		}
		for _, char := range text {
			if char >= firstSourceMarker && !strings.ContainsRune(markers, char) {
				markers += string(char)
			}
		}
	}
	return markers
}

// ReplaceMarkers returns text with replacement substituted for every marker.
func ReplaceMarkers(text string, replacement rune) string {
	if !HasMarker(text) {
		return text
	}
	return strings.Map(func(char rune) rune {
		if char >= firstMarker {
			return replacement
		}
		return char
	}, text)
}
