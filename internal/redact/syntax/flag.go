package syntax

import (
	"unicode/utf8"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

// matchFlag matches --password value.
func matchFlag(cursor *lex.Cursor, l *label, start int) {
	switch {
	case isFlagAt(cursor, start):
		matchGeneratedPassword(cursor, start, l.strength, classify.ContextProse)
	case matchPlainToken(cursor, start, l.strength), l.hasSuffix("cookie") && MatchCookies(cursor, start), l.acceptsLogin() && MatchUserAndPassword(cursor, start):
	case start-l.end > 1, cursor.StartsLine(l.start), isFlagDescription(cursor, start), cursor.ByteAt(l.start-1) >= utf8.RuneSelf:
		MatchValue(cursor, start, l.strength, classify.ContextProse) // help text
	default:
		MatchValue(cursor, start, l.strength, classify.ContextEntry)
	}
}

// isFlagAt distinguishes the next flag from a token that starts with dashes.
func isFlagAt(cursor *lex.Cursor, start int) bool {
	if cursor.ByteAt(start) != '-' {
		return false
	}
	word := cursor.WordAt(start)
	isToken := charset.Base64URL.ContainsAll(word) && classify.HasMixedCase(charset.Of(word)) && classify.IsRandom(word)
	return len(word) < 16 || word[1] == '-' && !isToken
}

// isFlagDescription reports whether the words at start continue a sentence such as "the --password option is …".
func isFlagDescription(cursor *lex.Cursor, start int) bool {
	end := cursor.Skip(start, charset.Lower)
	isNoun := rules.IsFlagNoun(cursor.Text[start:end]) && !cursor.HasByteIn(end, charset.Base64)
	endsSentence := cursor.ByteAt(end) == '.' && !cursor.HasByteIn(end+1, charset.Alnum)
	return isNoun || endsSentence || rules.IsProseWord(cursor.RunAt(cursor.SkipBlanks(end), charset.Lower))
}

// matchFlagOnNextLine matches the value of a flag in a list that has one argument per line.
func matchFlagOnNextLine(cursor *lex.Cursor, l *label, offset int) {
	if line, ok := cursor.LineAfter(offset); ok {
		start := cursor.SkipBullet(line.Content)
		if isItem := start > line.Content || cursor.HasQuote(start); isItem && cursor.ByteAt(cursor.SkipQuote(start)) != '-' {
			MatchValue(cursor, start, l.strength, classify.ContextExpression)
		}
	}
}
