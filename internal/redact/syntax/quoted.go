package syntax

import (
	"strings"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

// MatchQuotedValue matches the string whose opening quote is at offset, and returns its end.
func MatchQuotedValue(cursor *lex.Cursor, offset int, quote string, strength rules.LabelStrength, context classify.ValueContext) (end int, found bool) {
	content, closed := cursor.ReadQuoted(offset+len(quote), quote)
	value := content[max(SchemeLength(content), measureUnlistedScheme(content, strength)):]
	end = offset + len(quote) + len(content)
	switch { // The quote may close a string: "Password: " + name
	case !closed && strings.Contains(value, " "), closed && isCodeBetweenStrings(value),
		quote == `"` && cursor.HasByteIn(offset+1, charset.Comma|charset.ClosingBracket|charset.Colon) && cursor.InStringAt(offset):
		return end, false
	}
	if strength >= rules.Strong && strings.HasPrefix(value, "{") && matchJSONToken(cursor, end-len(value)+1, end) {
		return cursor.SkipQuote(end), true
	}
	if found = classify.IsSecretValue(value, strength, context); found {
		start := end - len(value)
		if !closed {
			end, closed = cursor.FindClosingQuote(offset+len(quote), quote, len(cursor.Text))
		}
		cursor.AddSpan(start, end, lex.RuleLabel)
	} else if closed && strength != rules.None && !strings.Contains(value, " ") && mayBeConcatenated(cursor, offset, end+len(quote)) {
		cursor.ScanConcatenation(end-len(value), end)
	}
	if closed {
		end += len(quote)
	}
	return end, found
}

// mayBeConcatenated reports whether an operator follows the string Text[start:end], or it has a line to itself.
func mayBeConcatenated(cursor *lex.Cursor, start, end int) bool {
	next := cursor.SkipBlanks(end)
	return cursor.HasByteOf(next, `+.&|<\`) || cursor.HasByteIn(next, charset.Newline) && (cursor.ByteAt(start-1) == '(' || cursor.StartsLine(start))
}

// measureUnlistedScheme is [SchemeLength] for any word that only a random token follows.
func measureUnlistedScheme(value string, strength rules.LabelStrength) int {
	const maxSchemeLength, minTokenLength = 24, 16
	if strength != rules.Strong {
		return 0
	}
	scheme, token, _ := strings.Cut(value, " ")
	isScheme := len(token) >= minTokenLength && len(scheme) <= maxSchemeLength && charset.Base64URL.ContainsAll(scheme)
	if isScheme && (charset.Token | charset.Colon).ContainsAll(token) && classify.IsRandomToken(token) {
		return len(scheme) + 1
	}
	return 0
}

// matchJSONToken matches the random members of a token that is a JSON object in Text[offset:end], such as its signature.
func matchJSONToken(cursor *lex.Cursor, offset, end int) (found bool) {
	for offset < end {
		offset = cursor.SkipBlanks(offset)
		quote := cursor.QuoteAt(offset)
		key := cursor.RunAt(offset+len(quote), charset.Dotted)
		colon := offset + len(key) + 2*len(quote)
		if quote == "" || colon >= end || cursor.ByteAt(colon) != ':' {
			break
		}
		start := cursor.SkipBlanks(colon + 1)
		if offset = cursor.Skip(start, charset.Dotted); cursor.HasPrefix(start, quote) {
			value, _ := cursor.ReadQuoted(start+len(quote), quote)
			offset = start + len(value) + 2*len(quote)
			if isPublic := rules.IsIdentifierName(key) && key != "signature"; !isPublic && offset <= end && classify.IsSecretValue(value, rules.Weak, classify.ContextLiteral) {
				cursor.AddSpan(start+len(quote), offset-len(quote), lex.RuleLabel)
				found = true
			}
		}
		if cursor.ByteAt(offset) != ',' {
			break
		}
		offset++
	}
	return found
}

// matchString is [MatchQuotedValue] if there is a quote at offset, and otherwise does nothing.
func matchString(cursor *lex.Cursor, offset int, strength rules.LabelStrength, context classify.ValueContext) (end int, found bool) {
	if quote := cursor.QuoteAt(offset); quote != "" {
		return MatchQuotedValue(cursor, offset, quote, strength, context)
	}
	return offset, false
}

// isCodeBetweenStrings reports whether text, which is between two quotes, is source code.
func isCodeBetweenStrings(text string) bool {
	if text == "" || charset.Alnum.Contains(text[0]) {
		return false
	}
	isStatement := strings.IndexByte(" ,):;}]", text[0]) >= 0 && strings.ContainsAny(text, " (")
	isConcatenation := strings.IndexByte("+.,", text[0]) >= 0 && text[len(text)-1] == text[0]
	isCode := isStatement || isConcatenation
	return isCode && !classify.IsRandomPassword(text, charset.Of(text), classify.ContextLiteral) && !classify.IsSalt(text)
}

// MatchUntilCloser matches the text from start to a closer of several bytes: """…""", or
// ""…"", which is a JSON string inside a string of CSV or SQL.
func MatchUntilCloser(cursor *lex.Cursor, closer string, start int, strength rules.LabelStrength) (closed bool) {
	value, _, closed := strings.Cut(cursor.ReadLine(start), closer)
	if scheme := SchemeLength(value); closed && classify.IsSecretValue(value[scheme:], strength, classify.ContextLiteral) {
		cursor.AddSpan(start+scheme, start+len(value), lex.RuleLabel)
	}
	return closed
}

// isString reports whether a quote at offset, after any brackets and prefix, delimits a string and is not part of a password.
func isString(cursor *lex.Cursor, offset int) bool {
	const delimiters = charset.ClosingBracket | charset.Comma | charset.Quote | charset.Backslash | charset.Colon | charset.Plus | charset.Dot | charset.Slash
	if offset = cursor.Skip(offset, charset.OpeningBracket); cursor.HasByteOf(offset, "@$brfuNEL") {
		offset++
	}
	if !cursor.HasQuote(offset) {
		return false
	}
	next, closed := cursor.ByteAfterString(offset)
	isDelimited := closed && (next <= ' ' || delimiters.Contains(next))
	return isDelimited || cursor.InStringAt(offset)
}

// isStringValue reports whether there is a string at offset that is not the key of a field.
func isStringValue(cursor *lex.Cursor, offset int) bool {
	if !cursor.HasQuote(offset) {
		return false
	}
	next, closed := cursor.ByteAfterString(offset)
	return !closed || next != ':'
}
