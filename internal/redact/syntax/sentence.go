package syntax

import (
	"slices"
	"strings"
	"unicode/utf8"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

// matchSpaceSeparated matches a value that only a space separates from l: in netrc and
// server configuration, in SQL, after Bearer, and in sentences.
func matchSpaceSeparated(cursor *lex.Cursor, l *label, start int) {
	switch isPath := cursor.ByteAt(l.start-1) == '/'; {
	case isPath && cursor.HasPrefix(start, "password "): // debconf's question, type and answer
		MatchUnquotedValue(cursor, start+len("password "), "", l.strength, classify.ContextEntry)
	case l.name == "pass" && followsUserName(cursor, l) && (cursor.HasQuote(start) || classify.IsPasswordLike(cursor.ReadWord(start, charset.Graphic))):
		MatchValue(cursor, start, l.strength, classify.ContextEntry)
	case isPath, slices.Contains([]string{"pass", "Pass", "pw", "proxy_pass", ".htpasswd"}, l.name), l.hasSuffix("mnemonic"): // a file, a verb or an opcode
	case cursor.HasQuote(start):
		matchSpaceSeparatedString(cursor, l, start)
	case l.strength < rules.Password && isOrdinaryWord(cursor, start) && !l.isConstant():
	case cursor.Skip(start, charset.Hex) < start+16 && matchPlainToken(cursor, start, l.strength), l.acceptsLogin() && MatchUserAndPassword(cursor, start):
	case l.name == "AUTH" && matchAuthCommand(cursor, start), cursor.HasByteOf(start, "ATSstv") && matchDeclaration(cursor, l, start):
	default:
		if value := skipLinkingWords(cursor, l, start); value == start && isDirective(cursor, l, start) {
			MatchUnquotedValue(cursor, start, "", l.strength, classify.ContextEntry)
		} else {
			matchSentenceValue(cursor, l, value)
		}
	}
}

// matchLastString matches the password in "…" or "user" "…".
func matchLastString(cursor *lex.Cursor, offset int) {
	quote := cursor.QuoteAt(offset)
	cursor.MarkIncomplete(offset)
	if end, _ := cursor.FindClosingQuote(offset+len(quote), quote, lex.MaxLookahead); cursor.HasPrefix(end, quote+" "+quote) {
		offset = end + len(quote+" ")
	}
	matchString(cursor, offset, rules.Password, classify.ContextLiteral)
}

// followsUserName reports whether "user NAME " precedes l, as in the configuration of a mail client.
func followsUserName(cursor *lex.Cursor, l *label) bool {
	name := cursor.SkipBack(max(0, l.start-1), charset.Graphic)
	return cursor.HasSuffix(name, "user ") || cursor.HasSuffix(name, "username ") || cursor.HasSuffix(name, "login ")
}

func matchSpaceSeparatedString(cursor *lex.Cursor, l *label, start int) {
	end, _ := cursor.FindClosingQuote(cursor.SkipQuote(start), cursor.QuoteAt(start), lex.MaxLookahead)
	switch {
	case l.name == "AUTH": // Redis
		matchString(cursor, start, rules.Password, classify.ContextExpression)
	case l.strength <= rules.Weak, l.name == "secret" && classify.IsObjectName(cursor.Text[cursor.SkipQuote(start):end]):
	case l.isConstant(), isOnlyKeyOfLine(cursor, l, cursor.Skip(end, charset.Quote|charset.Backslash|charset.Comma)), cursor.HasSuffix(l.start, "with "):
		matchString(cursor, start, l.strength, classify.ContextLiteral)
	default:
		matchString(cursor, start, l.strength, classify.ContextExpression)
	}
}

// isOrdinaryWord reports whether the word at start continues a sentence and does not introduce a value.
func isOrdinaryWord(cursor *lex.Cursor, start int) bool {
	word := cursor.RunAt(start, charset.Lower)
	isWord := cursor.ByteAt(start+len(word)) == ' ' && len(word) < 16
	return isWord && !rules.IsLinkingWord(word) && !rules.IsStringType(word)
}

// matchAuthCommand matches the argument of a mail server's AUTH PLAIN, or of Redis's AUTH.
func matchAuthCommand(cursor *lex.Cursor, start int) bool {
	switch word := cursor.WordAt(start); {
	case cursor.HasAnyPrefix(start, "PLAIN ", "XOAUTH2 ", "OAUTHBEARER "):
		MatchUnquotedValue(cursor, start+len(word)+1, "", rules.Strong, classify.ContextProse)
	case cursor.EndsLine(start+len(word)) && !(charset.Upper | charset.Digit | charset.Dash).ContainsAll(word):
		MatchUnquotedValue(cursor, start, "", rules.Password, classify.ContextProse)
	default:
		return false
	}
	return true
}

// isDirective reports whether l and the value at start end a line of netrc, of server configuration or of a Dockerfile.
func isDirective(cursor *lex.Cursor, l *label, start int) bool {
	if l.strength < rules.Strong || !isKeyword(cursor, l) || !isLastValueOfLine(cursor, start) {
		return false
	}
	value, isASCII := classify.UnescapeNonASCII(cursor.Text[start:FindUnquotedValueEnd(cursor, start, "", lex.MaxLookahead)])
	return isASCII || !strings.Contains(l.name, "-") || classify.HasPasswordPattern(value) // otherwise a word of a translation
}

func isKeyword(cursor *lex.Cursor, l *label) bool {
	switch before := cursor.Lookbehind(l.start); {
	case l.name == "password" && strings.Contains(lex.LastLine(before), " login "):
		return containsAny(before, "machine ", "default ")
	case l.name == "password":
		return strings.Contains(before, "login ") && cursor.StartsLine(l.start)
	}
	isSetting := slices.Contains([]string{"requirepass", "masterauth", "rootpw", "bindpw"}, l.name) || strings.ContainsAny(l.name, "_-") && !l.hasSuffix("words")
	return isSetting && cursor.StartsLine(l.start) || cursor.HasSuffix(l.start, "ENV ")
}

// skipLinkingWords skips the words between l and its value in "password is: ", "key 1 (prod): " and "token for ci: ".
func skipLinkingWords(cursor *lex.Cursor, l *label, start int) int {
	const maxWords = 12
	acceptsAnyWord := cursor.HasSuffix(l.start, "the following ")
	for next, count := start, 0; count < maxWords; count++ {
		end := cursor.SkipWord(next, charset.Graphic)
		word, hasColon := strings.CutSuffix(cursor.Slice(next, end), ":")
		if word == "" && hasColon && count > 0 {
			return cursor.SkipBlanks(end)
		}
		if word == "" || !acceptsAnyWord && !isLinkingWord(word) {
			break
		}
		acceptsAnyWord = acceptsAnyWord || slices.Contains([]string{"for", "FOR", "of"}, word)
		if next = cursor.SkipBlanks(end); hasColon || word == "=" {
			return next
		}
		if word[0] == '-' || slices.Contains([]string{"is", "to", "was", "password", "0", "7"}, word) { // the digits are Cisco's encryption types
			start = next
		}
	}
	return start
}

func isLinkingWord(word string) bool {
	isParenthesized := word[0] == '(' && word[len(word)-1] == ')'
	isIndex := len(word) <= 2 && charset.Digit.ContainsAll(word)
	return isParenthesized || isIndex || rules.IsLinkingWord(word)
}

func matchSentenceValue(cursor *lex.Cursor, l *label, start int) {
	followsColon, isWeakWord := cursor.ByteAt(start-2) == ':', l.strength == rules.Weak && !l.isConstant()
	switch {
	case cursor.EndsLine(start) && cursor.ByteAt(start-1) == ':':
		matchBlock(cursor, l, start)
	case isWeakWord && !followsColon && cursor.Skip(start, charset.Hex|charset.Dash) >= cursor.Skip(start, charset.Alnum): // a key's fingerprint
	case cursor.HasQuote(start) && cursor.HasSuffix(start, " is "):
		matchString(cursor, start, l.strength, classify.ContextLiteral)
	case cursor.HasQuote(start):
		matchString(cursor, start, l.strength, classify.ContextExpression)
	case l.isConstant() && strings.Contains(l.name, "_"):
		MatchUnquotedValue(cursor, start, "", l.strength, classify.ContextExpression) // set -x API_KEY …
	case followsColon && l.strength == rules.Password && matchTrailingPassword(cursor, start):
	case len(cursor.ReadWord(start, charset.Graphic)) >= classify.MinLength(l.strength, classify.ContextProse):
		MatchUnquotedValue(cursor, start, "", l.strength, classify.ContextProse)
	}
}

// matchTrailingPassword matches a generated password that ends a message such as "temporary password for root: …".
func matchTrailingPassword(cursor *lex.Cursor, start int) (found bool) {
	if word := cursor.WordAt(start); cursor.EndsLine(start+len(word)) || containsAny(word, `\n`, `"`) && cursor.InStringAt(start) {
		cursor.MarkIncomplete(start)
		_, found = matchGeneratedPassword(cursor, start, rules.Password, classify.ContextEntry)
	}
	return found
}

// matchAfterParticle matches a sentence in Chinese, Japanese or Korean, which has no space after l.
func matchAfterParticle(cursor *lex.Cursor, l *label, offset int) {
	if cursor.HasAnyPrefix(offset, "是", "为", "為", "は", "는", "은") {
		offset += len("是") // all have this length
		matchSentenceValue(cursor, l, cursor.SkipBlanks(offset+OperatorLength(cursor, offset)))
	}
}

// continuesAsPhrase reports whether the value Text[start:end] is the first word of a translated message.
func continuesAsPhrase(cursor *lex.Cursor, start, end int) bool {
	if cursor.ByteAt(end) != ' ' && cursor.ByteAt(end) < utf8.RuneSelf {
		return false
	}
	if value, isASCII := classify.UnescapeNonASCII(cursor.Text[start:end]); isASCII || classify.HasPasswordPattern(value) {
		return false
	}
	if cursor.ByteAt(end) != ' ' { // punctuation or a zero-width space
		return true
	}
	rest, _ := cursor.RestOfLine(end + 1)
	rest, _, _ = strings.Cut(rest, "#")
	rest, isASCII := classify.UnescapeNonASCII(rest)
	next, _, _ := strings.Cut(rest, " ")
	if next == "" || next[0] == '-' || strings.Contains(next, "=") {
		return false
	}
	// After a variable or a flag, an ASCII word is a command or an argument.
	name := cursor.SkipBack(cursor.HitStart, charset.Dotted)
	isVariable := cursor.HasByteIn(cursor.HitStart+1, charset.Upper) && cursor.ByteAt(start-1) == '='
	mayBeCommand := isVariable || cursor.ByteAt(name) == '-' || !cursor.StartsLine(name)
	isMessage := !strings.Contains(rest, " -") && (!isASCII || classify.MentionsPassword(rest))
	return !mayBeCommand || !charset.Graphic.ContainsAll(next) || isMessage
}
