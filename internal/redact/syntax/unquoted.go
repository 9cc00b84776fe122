package syntax

import (
	"slices"
	"strings"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

// matchAssignedUnquoted matches an assigned value without quotes, whose extent and context follow
// from the text around it. isUnspaced is set if there is no blank on either side of the operator.
func matchAssignedUnquoted(cursor *lex.Cursor, l *label, operator, start int, isUnspaced bool) {
	isWeakSetting := l.strength == rules.Weak && isUnspaced
	switch {
	case isUnspaced && cursor.ByteAt(operator) == ':' && isLocation(cursor, l, start):
		return
	case isWeakSetting && (matchDotenvKey(cursor, l, start) || isTooShortForWeakLabel(cursor, start)), isPodChecksum(cursor, l, start):
		return
	case l.name == "pass" && isCount(cursor, start): // of tests
		return
	}
	stops, context := inferContext(cursor, l, operator, start, isUnspaced)
	switch isPassword := l.strength == rules.Password; {
	case isPassword && context == classify.ContextSetting && matchEnclosedPassword(cursor, l, start, stops):
	case isPassword && matchPassphrase(cursor, l, operator, start, isUnspaced):
	default:
		if _, found := MatchUnquotedValue(cursor, start, stops, l.strength, context); !found {
			matchExpression(cursor, l, start)
		}
	}
}

func isCount(cursor *lex.Cursor, start int) bool {
	end := cursor.Skip(start, charset.Digit)
	return end < len(cursor.Text) && end == cursor.SkipWord(start, charset.Graphic&^charset.Comma)
}

// matchDotenvKey matches a key with punctuation that fills its line of a dotenv file.
func matchDotenvKey(cursor *lex.Cursor, l *label, start int) bool {
	if isVariable := l.isConstant() && (cursor.StartsLine(l.start) || cursor.HasSuffix(l.start, "export ")); !isVariable || cursor.InString() {
		return false
	}
	value := cursor.ReadLine(start)
	if set := charset.Of(value); set&charset.Symbol == 0 || !classify.IsSalt(value) && !classify.IsGeneratedKey(value, set, classify.ContextSetting) {
		return false
	}
	cursor.AddSpan(start, start+len(value), lex.RuleLabel)
	return true
}

// isTooShortForWeakLabel is a fast path that rejects values such as key=user:42.
func isTooShortForWeakLabel(cursor *lex.Cursor, start int) bool {
	end := cursor.Skip(start, charset.Token)
	mayContinue := end == len(cursor.Text) || cursor.ByteAt(end) == '(' || cursor.HasPrefix(start, "base64:")
	return end-start < classify.MinLength(rules.Weak, classify.ContextEntry) && !mayContinue
}

// isLocation matches colons that are not assignments: token.go:14, arn:…:secret:name, user:token@host.
func isLocation(cursor *lex.Cursor, l *label, start int) bool {
	switch before := cursor.ByteAt(l.start - 1); {
	case before == '/' && !strings.HasPrefix(l.name, "_") && cursor.ByteAt(l.start-2) != ' ', before == ':' && !cursor.StartsLine(l.start),
		cursor.ByteAt(cursor.Skip(start, charset.Digit)) == ':', before == '+' && cursor.HasSuffix(cursor.SkipBack(l.start, charset.Dotted|charset.Plus), "://"):
		return l.quote == ""
	}
	return false
}

// isPodChecksum matches the lines of Podfile.lock, such as FirebaseAuth: 0a1b…
func isPodChecksum(cursor *lex.Cursor, l *label, start int) bool {
	const sha1Length = 40
	isIndentedKey := l.strength == rules.Weak && cursor.ByteAt(l.end) == ':' && cursor.HasSuffix(l.start, "  ")
	isPodName := isIndentedKey && charset.Alnum.ContainsAll(l.name) && !charset.Lower.Contains(l.name[0])
	return isPodName && cursor.Skip(start, charset.Hex) == start+sha1Length && cursor.EndsLine(start+sha1Length)
}

// inferContext returns the bytes that terminate the value at start, and its context, from the form of the assignment.
func inferContext(cursor *lex.Cursor, l *label, operator, start int, isUnspaced bool) (stops string, context classify.ValueContext) {
	switch before := cursor.ByteAt(l.start - 1); {
	case !isUnspaced:
		end := FindUnquotedValueEnd(cursor, start, "", lex.MaxLookahead)
		if endsLine := cursor.EndsLine(end) && !cursor.HasByteIn(end-1, charset.Comma); endsLine && l.quote == "" && isConfigEntry(cursor, l, operator) {
			if l.isConstant() && l.strength == rules.Password && cursor.ByteAt(operator) == ':' && charset.Lower.ContainsAll(cursor.Text[start:end]) {
				return "", classify.ContextSetting // a variable in a Compose file
			}
			return "", classify.ContextEntry
		}
		return "", classify.ContextExpression
	case l.quote != "":
		return ",}]", classify.ContextExpression
	case cursor.ByteAt(operator) == '%':
		return `&"`, classify.ContextExpression
	case l.name == "pass" && followsPassFlag(cursor, l):
		return "", classify.ContextSetting
	case cursor.ByteAt(operator) != '=':
		return `,;"`, classify.ContextExpression
	case cursor.HasByteOf(l.start-1, "?&#"), cursor.HasSuffix(l.start, `\u0026`), cursor.HasSuffix(l.start, "&amp;"):
		return `&#"'<>)`, classify.ContextSetting
	case before == ';' && charset.Upper.Contains(l.name[0]), isInConnectionString(cursor, l, start):
		return `;"`, classify.ContextSetting
	case !l.isConstant() && !cursor.StartsLine(l.start) && findFieldSeparator(cursor, start) != "":
		return findFieldSeparator(cursor, start), classify.ContextEntry
	case before == '\'' || before == '"':
		return cursor.Text[l.start-1 : l.start], classify.ContextSetting
	case isMemberAccess(l.name), cursor.HasByteOf(l.start-1, "(,;{})|"):
		return `,;)}&|"`, classify.ContextExpression
	case !l.isConstant() && !l.isFlag() && cursor.HasByteOf(FindUnquotedValueEnd(cursor, start, "", lex.MaxLookahead)-1, ",);"):
		return "", classify.ContextExpression
	case isKeywordArgument(cursor, l, start):
		return "", classify.ContextExpression
	}
	return "", classify.ContextSetting
}

// followsPassFlag matches OpenSSL's -passin pass:….
func followsPassFlag(cursor *lex.Cursor, l *label) bool {
	end := cursor.SkipBack(l.start, charset.Blank|charset.Quote|charset.Comma|charset.Backslash)
	return end < l.start && cursor.HasPrefix(cursor.SkipBack(end, charset.Base64URL), "-pass")
}

// isKeywordArgument matches the last argument of a line, if it is a member or is named like its parameter: password=user.name.
func isKeywordArgument(cursor *lex.Cursor, l *label, start int) bool {
	if !cursor.HasSuffix(l.start, ", ") && !cursor.HasSuffix(l.start, "    ") || !(charset.Lower | charset.Digit | charset.Underscore).ContainsAll(l.name) {
		return false
	}
	value := cursor.RunAt(start, charset.Word|charset.Dot)
	return (value == l.name || strings.Contains(value, ".")) && cursor.EndsLine(start+len(value))
}

func isMemberAccess(name string) bool {
	return strings.HasPrefix(name, "this.") || strings.HasPrefix(name, "self.") || strings.IndexByte(name, '.') == 1
}

// isConfigEntry distinguishes a line of YAML or INI from a line of source code.
func isConfigEntry(cursor *lex.Cursor, l *label, operator int) bool {
	isStatement := cursor.ByteAt(operator) == '=' && cursor.HasByteIn(l.start-1, charset.Blank) && cursor.LineAt(l.start).Indent > 1
	return !isStatement && cursor.ByteAt(operator+1) != '=' && cursor.StartsLine(l.start)
}

// isInConnectionString reports whether a semicolon and another Name=value field follow the value at start.
func isInConnectionString(cursor *lex.Cursor, l *label, start int) bool {
	if !strings.Contains(cursor.Lookahead(start), ";") || l.isConstant() {
		return false
	}
	_, rest, _ := strings.Cut(cursor.Text[start:FindUnquotedValueEnd(cursor, start, "", lex.MaxLookahead)], ";")
	nameLength := charset.Letter.PrefixLength(rest)
	return nameLength > 2 && strings.HasPrefix(rest[nameLength:], "=") || rest == "User"
}

// findFieldSeparator returns the & or comma between the value at start and a name=value field after it, or "".
func findFieldSeparator(cursor *lex.Cursor, start int) string {
	end := cursor.Skip(start, charset.Token)
	if equals := cursor.Skip(end+1, charset.Lower|charset.Underscore|charset.Dot); equals > end+2 && cursor.ByteAt(equals) == '=' && cursor.HasByteOf(end, "&,") {
		return cursor.Text[end : end+1]
	}
	return ""
}

// matchEnclosedPassword matches a password that the enclosing syntax terminates: ODBC's Pwd={…}, the
// semicolon of a connection string, and the quotes around "PASSWORD=…" after -e or in a list of variables.
func matchEnclosedPassword(cursor *lex.Cursor, l *label, start int, stops string) bool {
	closer := stops
	switch {
	case strings.HasPrefix(stops, ";") && cursor.ByteAt(start) == '{':
		start, closer = start+1, "}"
	case strings.HasPrefix(stops, ";") && cursor.ByteAt(l.start-1) == ';':
		closer = ";"
	case len(stops) != 1 || !precedesVariable(cursor.Lookbehind(max(0, l.start-1))):
		return false
	}
	value, _, closed := strings.Cut(cursor.ReadLine(start), closer)
	_, laterWords, _ := strings.Cut(value, " ")
	isOneValue := closed && !strings.Contains(value, `"`) && !strings.Contains(laterWords, "=")
	if !isOneValue || !classify.IsSecretValue(value, l.strength, classify.ContextSetting) {
		return false
	}
	cursor.AddSpan(start, start+len(value), lex.RuleLabel)
	return true
}

// precedesVariable reports whether text ends with -e, Environment= or an item of a list such as ["LANG=C", …
func precedesVariable(text string) bool {
	list, isItem := strings.CutSuffix(strings.TrimRight(text, " \r\n"), `",`)
	item := list[strings.LastIndexByte(list, '"')+1:]
	nameLength := (charset.Upper | charset.Digit | charset.Underscore).PrefixLength(item)
	isVariable := nameLength > 0 && strings.HasPrefix(item[nameLength:], "=") && !strings.Contains(item, " ")
	return isItem && isVariable || strings.HasSuffix(text, "-e ") || strings.HasSuffix(text, "Environment=")
}

// matchPassphrase matches several unquoted words that extend to the end of the line.
func matchPassphrase(cursor *lex.Cursor, l *label, operator, start int, isUnspaced bool) bool {
	const chars = charset.Alnum | charset.Blank | charset.Symbol | charset.Dash
	isLogField := isUnspaced && !l.isConstant() && !l.hasAnySuffix("phrase", "mnemonic")
	if isLogField || l.name == "pass" || l.name == "psk" {
		return false
	}
	value, complete := cursor.RestOfLine(start)
	value, _, _ = strings.Cut(value, " #")
	value = strings.TrimRight(value, " \t")
	firstWord, _, hasBlank := strings.Cut(value, " ")
	if isPhrase := complete && hasBlank && lex.CountValueBytes(value, chars) == len(value); !isPhrase || !isConfigEntry(cursor, l, operator) {
		return false
	}
	isCommand := isUnspaced && l.isConstant() && lex.CountValueBytes(value, charset.Lower|charset.Blank) < len(value) // PGPASSWORD=… psql -h db
	isSecret := !isCommand && !classify.IsRandomToken(firstWord) && classify.IsSecretValue(value, l.strength, classify.ContextEntry)
	if isSecret = isSecret || isAppPassword(value); isSecret {
		cursor.AddProvisionalSpan(start, start+len(value), lex.RuleLabel)
	}
	return isSecret
}

// isAppPassword matches the passwords that services issue to apps, in groups of four characters.
func isAppPassword(value string) bool {
	groups := strings.Split(value, " ")
	return len(groups) >= 4 && classify.HasMixedCase(charset.Of(value)) && !slices.ContainsFunc(groups, func(group string) bool { return len(group) != 4 })
}
