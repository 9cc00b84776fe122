package syntax

import (
	"strings"
	"unicode/utf8"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

// A generated password with punctuation can start like a call, a path or a template, and can contain
// the delimiters of other values. It is therefore classified by its statistics before any syntax is parsed.

// IsGeneratedPassword is [classify.IsRandomPassword] for a value that may have non-ASCII characters.
// extra is added to its character set.
func IsGeneratedPassword(value string, extra charset.Set, context classify.ValueContext) bool {
	if text, isASCII := classify.UnescapeNonASCII(value); !isASCII {
		if !classify.HasPasswordPattern(text) {
			return false
		}
		value = classify.Transliterate(text)
	}
	return classify.IsRandomPassword(value, charset.Of(value)|extra, context)
}

// matchGeneratedPassword matches an unquoted generated password.
func matchGeneratedPassword(cursor *lex.Cursor, start int, strength rules.LabelStrength, context classify.ValueContext) (end int, found bool) {
	tokenEnd := cursor.Skip(start, charset.Token)
	hasPunctuation := cursor.HasByteIn(tokenEnd, charset.Graphic) || cursor.ByteAt(tokenEnd) >= utf8.RuneSelf
	if strength < rules.Strong || tokenEnd == start+lex.MaxLookahead || !hasPunctuation {
		return start, false
	}
	switch word := cursor.WordAt(start); {
	case len(word) < classify.MinGeneratedLength, len(word) >= lex.MaxLookahead:
	case context < classify.ContextEntry && !classify.HasMixedCase(charset.Of(word)), classify.PunctuationScore(word[:min(len(word), 16)]) < -100:
	default:
		if value := trimEnclosingSyntax(cursor, start, word); !containsLongToken(value) && IsGeneratedPassword(value, 0, context) {
			cursor.AddProvisionalSpan(start, start+len(value), lex.RuleLabel)
			return start + len(value), true
		}
	}
	return start, false
}

// containsLongToken reports whether word has so long a run without punctuation that it is probably a token inside syntax.
func containsLongToken(word string) bool {
	const minLength = 24
	for i := 0; i < len(word); i++ {
		length := charset.Base64URL.PrefixLength(word[i:])
		if i += length; length >= minLength {
			return true
		}
	}
	return false
}

// trimEnclosingSyntax returns the prefix of word, which is at start, that does not belong to the surrounding syntax.
func trimEnclosingSyntax(cursor *lex.Cursor, start int, word string) string {
	const minTokenLength = 16 // a generated password seldom has so long a run without punctuation
	if n := charset.Token.PrefixLength(word); n >= minTokenLength && classify.PunctuationScore(word[n:]) <= 0 && !charset.Symbol.ContainsAll(word[n:]) {
		return word[:n]
	}
	before, inString := cursor.LineBefore(start), cursor.InStringAt(start)
	for i := 0; i < len(word); i++ {
		switch {
		case charset.Alnum.Contains(word[i]):
		case endsString(cursor, start+i, before, inString), startsField(word[i:], before), closesBracket(word, i, before),
			word[i] == ';' && strings.Contains(before, ";") && endsString(cursor, start+i+1, before, inString): // a connection string's last field
			return word[:i]
		case word[i] == '\\' && inString:
			i++
		}
	}
	end := start + len(word)
	if cursor.HasByteOf(end-1, ",;.") && (!cursor.EndsLine(end) || !cursor.StartsLine(cursor.SkipBack(cursor.HitStart, charset.Dotted))) {
		return word[:len(word)-1]
	}
	return word
}

// endsString reports whether a quote or an escaped line break at offset belongs to a string that starts in before.
func endsString(cursor *lex.Cursor, offset int, before string, inString bool) bool {
	switch char, next := cursor.ByteAt(offset), cursor.ByteAt(offset+1); {
	case char == '[':
		return cursor.HasAnyPrefix(offset, `[\r]`, `[\n]`) // Apache HttpClient's traffic log
	case char == '\\' && inString:
		isWhitespace := next <= ' ' || cursor.HasByteOf(offset+1, "nrt")
		return isWhitespace || cursor.HasQuote(offset) && strings.Contains(before, `\"`)
	case char == '\\':
		return next == 'n' && strings.Contains(before, `\n`)
	case char == '"' && inString:
		return true
	default:
		return charset.Quote.Contains(char) && !charset.Alnum.Contains(next) && strings.Count(before, cursor.Text[offset:offset+1])%2 == 1
	}
}

// closesBracket reports whether word[index] closes a bracket that opens in before.
func closesBracket(word string, index int, before string) bool {
	kind := strings.IndexByte(")]}", word[index])
	if kind < 0 || charset.Alnum.PrefixLength(word[index+1:]) > 0 {
		return false
	}
	isOpen := func(text string) bool {
		return strings.Count(text, "([{"[kind:kind+1]) > strings.Count(text, word[index:index+1])
	}
	return isOpen(before) && !isOpen(word[:index])
}

// startsField reports whether text starts with &user=…, ;Database=… or </password>. before is the line before the value.
func startsField(text, before string) bool {
	separator, rest := text[0], text[1:]
	switch {
	case strings.HasPrefix(text, "</"):
		length := (charset.Dotted | charset.Colon).PrefixLength(rest[1:])
		return length > 0 && strings.HasPrefix(rest[1+length:], ">")
	case strings.IndexByte(",;&|", separator) < 0, strings.HasPrefix(text, "&amp;"), strings.HasPrefix(text, "&quot;"):
		return separator == '&'
	}
	name := rest[:charset.Dotted.PrefixLength(rest)]
	hasEquals := strings.HasPrefix(rest[len(name):], "=")
	isCapitalized := len(name) >= 4 && charset.Upper.Contains(rest[0]) && charset.Lower.ContainsAll(rest[1:]) // ;User Id=…
	if hasOperator := hasEquals || strings.HasPrefix(rest[len(name):], ":"); !hasOperator && (separator != ';' || !isCapitalized) {
		return false
	}
	isInList := strings.IndexByte(before, separator) >= 0 || separator == '&' && strings.Contains(before, "?")
	isQueryName := name != "" && separator == '&' && hasEquals
	isListName := (len(name) >= 4 || isQueryName) && (charset.Lower | charset.Underscore).ContainsAll(name)
	isWord := len(name) >= 3 && classify.PunctuationScore(name) < -40 || rules.IsShortFieldName(name)
	return isInList && isListName || isWord
}

// matchAssignedPassword matches a generated password after operator, unless it is quoted.
func matchAssignedPassword(cursor *lex.Cursor, l *label, operator, start int) (found bool) {
	switch {
	case l.strength < rules.Strong, cursor.ByteAt(operator) == '%', isString(cursor, start), isODBCBraces(cursor, l, start):
	case cursor.ByteAt(operator) == ':' && start == operator+1 && isLocation(cursor, l, start):
	case l.strength == rules.Password || l.isConstant() || l.isFlag():
		_, found = matchGeneratedPassword(cursor, start, l.strength, classify.ContextEntry)
	default:
		_, found = matchGeneratedPassword(cursor, start, l.strength, classify.ContextExpression)
	}
	return found
}

// isODBCBraces matches ;Pwd={…}.
func isODBCBraces(cursor *lex.Cursor, l *label, start int) bool {
	if cursor.ByteAt(start) != '{' || cursor.ByteAt(l.start-1) != ';' {
		return false
	}
	rest, _ := cursor.RestOfLine(start)
	return containsAny(rest, "};", `}"`) || strings.HasSuffix(rest, "}")
}
