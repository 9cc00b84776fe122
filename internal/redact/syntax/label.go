package syntax

import (
	"slices"
	"strings"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/mask"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

// A label is a name in the text that indicates that its value may be secret.
type label struct {
	start, end int
	name       string
	strength   rules.LabelStrength
	quote      string // the quote after the name, if any
}

func (l *label) isFlag() bool { return l.name[0] == '-' && !strings.HasPrefix(l.name, "---") }

// isConstant reports whether the name has no lowercase letter, like an environment variable.
func (l *label) isConstant() bool { return charset.Of(l.name)&charset.Lower == 0 }

func (l *label) isBeforeEquals(cursor *lex.Cursor) bool { return cursor.ByteAt(l.end) == '=' }

// hasSuffix reports whether the name ends with suffix, ignoring case.
func (l *label) hasSuffix(suffix string) bool {
	index := len(l.name) - len(suffix)
	return index >= 0 && l.name[index]|0x20 == suffix[0]|0x20 && strings.EqualFold(l.name[index:], suffix)
}

func (l *label) hasAnySuffix(suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, l.hasSuffix)
}

// acceptsLogin reports whether the value may be a user name followed by a password.
func (l *label) acceptsLogin() bool {
	return strings.IndexByte("hnls", l.name[len(l.name)-1]|0x20) >= 0 && l.hasAnySuffix("auth", "authentication", "credential", "credentials", "creds")
}

// followsMask reports whether offset is in a word whose start is masked. The whole word was not a label.
func followsMask(cursor *lex.Cursor, offset int) bool {
	if cursor.ByteAt(offset-1) != '>' {
		return false
	}
	before := cursor.Lookbehind(offset)
	last := before[max(0, strings.LastIndexByte(before, '<')):]
	return strings.HasPrefix(last, mask.LengthPrefix) && mask.LeadingLength(last) == len(last)
}

// classifyLabel returns the strength of l, from its name and the text around it.
func classifyLabel(cursor *lex.Cursor, l *label) rules.LabelStrength {
	before, strength := cursor.ByteAt(l.start-1), cursor.Strengths.Classify(l.name)
	switch {
	case l.name == "PASS" && !l.isBeforeEquals(cursor) && !strings.Contains(cursor.Lookbehind(l.start), "USER"):
		return rules.None // a test result, not a command of FTP or POP
	case l.name == "PWD" && before == ';':
		return rules.Password // in a connection string, not the working directory
	case before == '/' && cursor.HasSuffix(l.start, "checksum/"):
		return rules.None // the annotation that restarts a pod when its secret changes
	case strength == rules.Password && l.hasSuffix("pw") && isBase64Suffix(cursor, l):
		return rules.None
	case strength == rules.None && l.hasSuffix("key") && isProviderKey(cursor, l):
		return rules.Weak
	case strength == rules.Weak && hasQualifiedPassword(cursor, l):
		return rules.Password
	case strength != rules.Weak && l.name != "pass", before != ' ', !charset.Letter.ContainsAll(l.name):
		return strength
	}
	if _, isMasked := cursor.EnclosingSpanStart(l.start - 2); isMasked {
		return strength
	}
	strength = cursor.Strengths.Classify(cursor.Text[cursor.SkipBack(l.start-1, charset.Word):l.end]) // "API key", "sort key"
	if strength == rules.Weak && cursor.ByteAt(l.end) == ':' && containsAny(cursor.TextSinceLastSpan(l.start), "ache ", "ache, ") {
		return rules.None // cache hit, action key: …
	}
	return strength
}

func isBase64Suffix(cursor *lex.Cursor, l *label) bool {
	isPadded := cursor.HasByteOf(l.start-1, "/+") && l.isBeforeEquals(cursor)
	return isPadded || len(l.name) >= 12 && classify.IsRandom(l.name)
}

// isProviderKey matches the secrets that are named like the key of a table or a message.
func isProviderKey(cursor *lex.Cursor, l *label) bool {
	switch {
	case l.hasSuffix("primarykey"): // Azure's is a string of padded base64, which may be incomplete
		rest := cursor.RunAt(l.end, charset.Base64|charset.Quote|charset.Colon|charset.Blank)
		return l.end+len(rest) == len(cursor.Text) || strings.Contains(rest, `="`)
	case l.name == "primary_key": // Active Record
		return strings.Contains(cursor.Lookbehind(l.start), "encryption:")
	}
	return l.hasAnySuffix("routing_key", "encryption_primary_key") // PagerDuty, Active Record
}

// hasQualifiedPassword reports whether l has a password word before its last word, and a password as its value.
func hasQualifiedPassword(cursor *lex.Cursor, l *label) bool {
	operator := cursor.Skip(l.end, charset.Quote|charset.Blank)
	if len(l.name) <= len("token") || !cursor.HasByteOf(operator, "=:") || !rules.HasPasswordWord(l.name) {
		return false
	}
	return classify.IsQualifiedPassword(l.name, cursor.ReadWord(cursor.Skip(operator+1, charset.Quote|charset.Blank), charset.Graphic&^charset.Quote))
}
