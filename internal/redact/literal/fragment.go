package literal

import (
	"strings"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/text/charset"
)

// MinFragmentLength is the number of consecutive characters of a value's random part that are masked without the rest.
const MinFragmentLength = 12

// addFragments adds the windows of the random parts of v.
func (t *windowTable) addFragments(v Value) {
	kind := knownFragment
	if v.IsLearned {
		kind = learnedFragment
	}
	for _, part := range findRandomParts(v.Value[:min(len(v.Value), maxEncodedBytes)]) {
		t.addGrams(part)
		// Words may precede the random characters with no separator. In letters alone, a window cannot distinguish them.
		letterCount := charset.Letter.PrefixLength(part)
		if letterCount == len(part) || charset.Hex.ContainsAll(part) {
			letterCount = 0
		}
		startsWithWords := letterCount >= windowLength && !classify.CouldBeRandom(part[:letterCount])
		for start := 0; start+windowLength <= len(part); start++ {
			window := part[start : start+windowLength]
			isWord := start+windowLength <= letterCount && (startsWithWords || !classify.CouldBeRandom(window))
			if !isWord && !isFiller(window) {
				t.addWindow(window, kind)
			}
		}
	}
}

// isFiller reports whether window is mostly padding or a sequence, as unrelated values and ordinary text also have.
func isFiller(window string) bool {
	const zeroBytes = "AAAAA" // in base64
	return classify.IsRepetitive(window) || strings.Contains(window, zeroBytes)
}

// addFragmentSpan adds a span for the window at start, without the bytes that may be the syntax around a string.
func addFragmentSpan(c *lex.Cursor, start int, rule string) {
	const syntax = charset.Quote | charset.Backslash
	end := start + windowLength
	if !charset.Graphic.ContainsAll(c.Text[start:end]) { // ignoring case also equates some control characters with punctuation
		return
	}
	if end == len(c.Text) {
		c.MarkIncomplete(start)
	}
	start = c.SkipEscape(start + syntax.PrefixLength(c.Text[start:end]))
	if end -= syntax.SuffixLength(c.Text[min(start, end):end]); start >= end {
		return
	}
	if count := len(c.Spans); count > 0 {
		if last := &c.Spans[count-1]; last.Rule == rule && last.Name == "" && last.Start <= start && start < last.End {
			last.End = max(last.End, end)
			return
		}
	}
	if !isInPublicKey(c, start) {
		c.AddSpan(start, end, rule)
	}
}

// isInPublicKey reports whether offset is in an OpenSSH public key, of which the private key has a copy.
func isInPublicKey(c *lex.Cursor, offset int) bool {
	wordStart := offset - charset.Base64.SuffixLength(c.Lookbehind(offset))
	return c.HasPrefix(wordStart, "AAAAC3NzaC1lZDI1NTE5") || c.HasPrefix(wordStart, "AAAAE2VjZHNhLXNoYTIt")
}
