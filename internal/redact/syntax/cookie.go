package syntax

import (
	"strings"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/mask"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

const minCookieLength = 12

// MatchCookies matches the random values in the list of name=value pairs at offset, and reports whether there is a list.
func MatchCookies(cursor *lex.Cursor, offset int) (found bool) {
	offset = cursor.SkipQuote(cursor.SkipPrefix(offset, "["))
	for limit := offset + lex.MaxBlockBytes; offset < limit; {
		name := cursor.RunAt(offset, charset.Dotted)
		equals := offset + len(name)
		if name == "" || cursor.ByteAt(equals) != '=' || cursor.ByteAt(equals+1) == '=' {
			break
		}
		end := matchCookieValue(cursor, equals+1, name)
		if found = true; cursor.ByteAt(end) != ';' || strings.HasSuffix(strings.ToLower(name), "cookie") { // a label, which has its own hit
			break
		}
		offset = cursor.SkipBlanks(end + 1)
	}
	return found
}

func matchCookieValue(cursor *lex.Cursor, start int, name string) (end int) {
	const chars = charset.Token | charset.Colon | charset.Symbol
	if content := cursor.SkipQuote(start); cursor.HasByteIn(content, charset.Token) {
		start = content
	}
	value := cursor.ReadRun(start, chars)
	end = start + len(value)
	isCandidate := len(value) >= minCookieLength && !cursor.HasPrefix(end, mask.LengthPrefix) && !rules.IsTrackingCookie(name)
	if isCandidate && classify.IsRandomToken(value) && !classify.IsReference(value, charset.Of(value)) {
		end += chars.PrefixLength(cursor.Text[end:])
		cursor.AddSpan(start, end, "cookie")
	}
	return end
}

// isInCookieObject reports whether the fields before offset are those of a cookie, as browser drivers list it.
func isInCookieObject(cursor *lex.Cursor, offset int) bool {
	before := cursor.Lookbehind(offset)
	_, after, found := strings.Cut(before[strings.LastIndexByte(before, '{')+1:], "httpOnly")
	return found && !strings.Contains(after, "}")
}

// matchSessionCookie matches session=… outside a Cookie header, as in curl -b.
func matchSessionCookie(cursor *lex.Cursor, _ int) {
	if cursor.ByteAt(cursor.HitEnd-1) == '=' && cursor.MayHaveRun(cursor.HitEnd, charset.Token, 24) {
		MatchUnquotedValue(cursor, cursor.HitEnd, `;&"'`, rules.Weak, classify.ContextSetting)
	}
}

// matchCookieJar matches the last fields of a line in a cookie file of curl or wget: expiry, name and value.
func matchCookieJar(cursor *lex.Cursor, _ int) {
	name := cursor.Skip(cursor.HitEnd, charset.Digit) + 1
	hasExpiry := name > cursor.HitEnd+1 && cursor.ByteAt(name-1) == '\t'
	if end := cursor.Skip(name, charset.Dotted); hasExpiry && end > name && cursor.ByteAt(end) == '\t' {
		matchCookieValue(cursor, end+1, cursor.Text[name:end])
	}
}
