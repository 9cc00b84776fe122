package syntax

import (
	"slices"
	"strings"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

// closesString distinguishes "token=" + value from token="value".
func closesString(cursor *lex.Cursor, l *label, quote string) bool {
	next := cursor.SkipBlanks(l.end + 1 + len(quote))
	isBeforeCode := cursor.HasByteOf(next, "+,)") && !cursor.HasByteIn(next+1, charset.Alnum)
	return l.quote == "" && isBeforeCode && strings.Count(cursor.LineBefore(l.start), quote)%2 == 1
}

func matchAssignedString(cursor *lex.Cursor, l *label, start int, quote string) {
	if len(quote) == 1 && cursor.ByteAt(start+1) == quote[0] && cursor.ByteAt(start+2) == quote[0] {
		if MatchUntilCloser(cursor, cursor.Text[start:start+3], start+3, l.strength) {
			return
		}
		start += 2
	}
	context := classify.ContextLiteral
	if isUnspaced := start == l.end+1 && l.isBeforeEquals(cursor); isUnspaced && (l.isConstant() || l.name == "psk") {
		context = classify.ContextSetting
	}
	if l.name == "token" && l.quote != "" {
		word := cursor.RunAt(start+len(quote), charset.Lower)
		if cursor.HasPrefix(cursor.Skip(start+len(quote)+len(word), charset.Digit), quote) && !classify.IsSecretName(word) {
			context = classify.ContextExpression // the token of a lexer or a search index
		}
	}
	strength := l.strength
	switch words := cursor.Slice(start+len(quote), cursor.SkipWord(start+len(quote), charset.Lower|charset.Blank)); {
	case words == "" || !cursor.HasPrefix(start+len(quote)+len(words), quote):
	case l.strength == rules.Strong && isSecretValueName(l.name) && isChosenSecret(words):
		strength, context = rules.Password, classify.ContextSetting // users choose a session's secret as they do a password
	case l.strength == rules.Password && start == l.end+1 && l.isBeforeEquals(cursor) && !strings.Contains(words, " ") && !charset.Lower.ContainsAll(words):
		context = classify.ContextSetting // a keyword argument is not a translated caption
	}
	end, found := MatchQuotedValue(cursor, start, quote, strength, context)
	// A second string is the new value in a Terraform plan, or the rest of a concatenation.
	if next := cursor.SkipBlanks(end); cursor.HasAnyPrefix(next, "->", "=>") || found && cursor.ByteAt(next) == '+' {
		next = cursor.Skip(next, charset.Dash|charset.Equals|charset.ClosingBracket|charset.Plus)
		matchString(cursor, cursor.SkipBlanks(next), l.strength, classify.ContextLiteral)
	}
}

// isSecretValueName matches session_secret, but not the names that refer to a Kubernetes Secret.
func isSecretValueName(name string) bool {
	qualifier, found := strings.CutSuffix(strings.ToLower(name), "secret")
	return found && !containsAny(qualifier, "pull", "tls", "cert", "existing")
}

// isChosenSecret reports whether words are in lower case, and are neither a message nor the name of a secret.
func isChosenSecret(words string) bool {
	isMessage := slices.ContainsFunc(strings.Fields(words), rules.IsProseWord)
	return (charset.Lower | charset.Blank).ContainsAll(words) && !isMessage && !classify.IsSecretName(words) && !strings.Contains(words, "secret")
}
