package jsontree

import (
	"strings"

	"secrets-guard/internal/text/charset"
)

// declaresMedia reports whether the member with key and text marks its object as encoded media.
func declaresMedia(key, text string) bool {
	switch key {
	case "type":
		return text == "image" || text == "audio" || isMediaType(text)
	case "mimeType", "mime_type", "mediaType", "media_type":
		return isMediaType(text)
	}
	return false
}

// isMediaKey reports whether hosts store encoded media under key, in an object under parentKey.
func isMediaKey(parentKey, key string, hasMediaType bool) bool {
	if key == "base64" { // Claude Code's Read gives a PDF no media type
		return hasMediaType || parentKey == "file"
	}
	return hasMediaType && (key == "data" || key == "blob")
}

// isMediaURL reports whether text is one base64 data URL of a media type and nothing else.
func isMediaURL(text string) bool {
	rest, ok := strings.CutPrefix(text, "data:")
	if !ok || !isMediaType(rest) {
		return false
	}
	_, data, ok := strings.Cut(strings.TrimSpace(rest), ";base64,")
	return ok && startsAsBase64(data) && !strings.Contains(data, " ") && !strings.Contains(data, "\n")
}

func isMediaType(text string) bool {
	kind, _, found := strings.Cut(text, "/")
	return found && (kind == "image" || kind == "audio" || kind == "video") || strings.HasPrefix(text, "application/pdf")
}

// startsAsBase64 distinguishes encoded data from text, such as the source of an SVG image, by a prefix of text.
func startsAsBase64(text string) bool {
	const sampleLength = 256
	const alphabet = charset.UnpaddedBase64 | charset.Base64URL | charset.Newline
	sample := strings.TrimRight(text[:min(len(text), sampleLength)], "=\r\n")
	return alphabet.PrefixLength(sample) == len(sample)
}
