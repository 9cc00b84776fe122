// Package privatekey matches private keys: PEM and PuTTY files, bare DER, and JSON web keys.
package privatekey

import (
	"strings"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/mask"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/text/charset"
)

const (
	// RuleID is the rule of every span of a private key.
	RuleID = "private-key"

	// PEM bodies wrap at 64 to 76 characters.
	minFullLineLength = 60
	maxLineLength     = 76
)

// Matchers find private keys by a marker line, by the prefix of their encoding or by a member's name.
var Matchers = []lex.Matcher{
	{Match: matchBeginMarker, Literals: []string{"-BEGIN ", "- BEGIN "}},
	{Match: matchEndMarker, Literals: []string{"--END "}},
	{Match: matchPuttyKey, Literals: []string{puttyHeader}},
	{Match: matchEncodedPEM, Literals: []string{encodedPEMPrefix}},
	{Match: matchDER, Literals: derPrefixes},
	{Match: matchJWKMember, Literals: []string{`"d":`, `"p":`, `"q":`, `"dp":`, `"dq":`, `"qi":`, `"k":`}},
}

// isPrivateType reports whether a PEM type, such as RSA PRIVATE KEY, is secret.
func isPrivateType(pemType string) bool {
	return strings.Contains(pemType, "PRIVATE KEY") || strings.Contains(pemType, "SECRET KEY") || strings.Contains(pemType, "Static key")
}

// matchBeginMarker matches the body after a -----BEGIN line. The markers are kept, to show what was masked.
func matchBeginMarker(c *lex.Cursor, offset int) {
	typeEnd := c.Skip(c.HitEnd, charset.Alnum|charset.Blank)
	if c.ByteAt(typeEnd) != '-' || !isPrivateType(c.Text[c.HitEnd:typeEnd]) {
		return
	}
	inDiff := c.ByteAt(offset-charset.Dash.SuffixLength(c.Lookbehind(offset))-1) == '+'
	spanCount := len(c.Spans)
	if end, isClosed := matchInlineBody(c, c.Skip(typeEnd, charset.Dash)); !isClosed {
		MatchBodyLines(c, end, inDiff, len(c.Spans) > spanCount)
	}
}

// matchInlineBody matches a body whose line breaks are escaped or have become spaces.
func matchInlineBody(c *lex.Cursor, start int) (end int, isClosed bool) {
	const bodyChars = charset.Base64 | charset.Backslash | charset.Blank | charset.Percent
	text, _, _ := strings.Cut(c.Slice(start, start+lex.MaxBlockBytes), "BEGIN ")
	text, _, isClosed = strings.Cut(text, "----")
	if n := lex.LineLength(text); n < len(text) {
		text, isClosed = text[:n], false
	}
	if mask.ContainsMask(text) {
		return start, true
	}
	if !isClosed {
		c.MarkIncomplete(start)
	}
	spanStart, spanEnd := -1, 0
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && charset.Letter.Contains(text[i+1]) {
			i += max(1, lex.EscapeLength(text[i+1]))
			continue
		}
		n := charset.Base64.PrefixLength(text[i:])
		run, extendsSpan := text[i:i+n], spanStart >= 0 && n > 0
		switch {
		case extendsSpan && (isClosed || text[i-1] != ' ' || classify.IsRandomToken(run)):
			spanEnd = i + n
		case n >= 16 && (n >= minFullLineLength || classify.IsRandomToken(run)):
			spanStart, spanEnd = i, i+n
		case spanStart >= 0 && !bodyChars.Contains(text[i]):
			c.AddSpan(start+spanStart, start+spanEnd, RuleID) // one of several concatenated strings
			spanStart = -1
		}
		i += max(n-1, 0)
	}
	if spanStart >= 0 {
		c.AddSpan(start+spanStart, start+spanEnd, RuleID)
	}
	return start + len(text), isClosed
}

// matchEndMarker matches the lines before an end marker, for a key whose start was cut off, as by tail.
func matchEndMarker(c *lex.Cursor, offset int) {
	if !isPrivateType(c.Text[c.HitEnd:c.Skip(c.HitEnd, charset.Alnum|charset.Blank)]) {
		return
	}
	end := offset - lex.LastLineLength(c.Lookbehind(offset))
	for start := findTailStart(c, end); start < end; {
		line := c.ParseLine(start, start+lex.LineLength(c.Text[start:end]))
		if !line.IsBlank() {
			c.AddLineSpan(line.Content, line.End, RuleID, len(c.Spans) > 0)
		}
		start = line.End + 1
	}
}

// findTailStart returns the start of the lines before end that may be the last lines of a key, or end.
func findTailStart(c *lex.Cursor, end int) int {
	start := end
	for lineStart := end; lineStart > max(0, end-lex.MaxKeyTail); {
		lineEnd, isLast := lineStart-1, lineStart == end
		if c.ByteAt(lineEnd-1) == '\r' && c.ByteAt(lineEnd) == '\n' {
			lineEnd--
		}
		lineStart = lineEnd - lex.LastLineLength(c.Lookbehind(lineEnd))
		text := c.Text[c.ParseLine(lineStart, lineEnd).Content:lineEnd]
		isFull := len(text) >= minFullLineLength
		if hasValidLength := len(text) <= maxLineLength && (isFull || isLast && text != ""); !hasValidLength || !charset.Base64.ContainsAll(text) {
			break
		}
		isPadded := isLast && text[len(text)-1] == '='
		if (isPadded || isFull && !charset.Hex.ContainsAll(text)) && classify.IsRandomToken(text) {
			start = lineStart
		}
	}
	return start
}

// BufferTail makes a stream buffer trailing lines of base64 until it is known whether an end marker follows them.
func BufferTail(c *lex.Cursor) {
	if c.Input == lex.InputStreaming && c.PendingKey.Offset == 0 {
		c.BufferFrom(findTailStart(c, len(c.Text)))
	}
}
