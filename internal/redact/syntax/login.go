package syntax

import (
	"secrets-guard/internal/classify"
	"secrets-guard/internal/mask"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

// MatchUserAndPassword matches ann:…, ann/… and ann / … after a label such as BASIC_AUTH.
func MatchUserAndPassword(cursor *lex.Cursor, offset int) (found bool) {
	userEnd := cursor.Skip(offset, charset.Lower|charset.Digit|charset.Underscore|charset.Dash)
	start := cursor.SkipPrefix(userEnd, " / ")
	if cursor.HasByteOf(userEnd, ":/") {
		start++
	}
	hasUser := start > userEnd && userEnd-offset >= 3 && userEnd-offset <= 16
	if hasUser && !classify.HasReferencePrefix(cursor.Lookahead(offset)) && classify.IsPasswordLike(readUnquotedValue(cursor, start, "")) {
		_, found = MatchValue(cursor, start, rules.Password, classify.ContextExpression)
	}
	return found
}

// MatchLogin matches a user and a password around separator, or a token that replaces the user.
func MatchLogin(cursor *lex.Cursor, offset int, separator byte) {
	quote := cursor.QuoteAt(offset)
	start := offset + len(quote)
	end := FindUnquotedValueEnd(cursor, start, "", lex.MaxLookahead)
	if quote != "" {
		end, _ = cursor.FindClosingQuote(start, quote, lex.MaxLookahead)
	}
	switch user, password, found := mask.CutOutsideMasks(cursor.ReadRange(start, end), separator); {
	case found && len(password) < 4 && classify.IsURLToken(user):
		cursor.AddSpan(start, start+len(user), lex.RuleLabel)
	case found && classify.IsSecretValue(password, rules.Password, classify.ContextSetting):
		cursor.AddSpan(end-len(password), end, lex.RuleLabel)
	}
}
