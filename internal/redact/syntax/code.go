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

// matchExpression searches the source code that is assigned to l for the string literal that supplies
// its value: `: String = "…"`, `env.X ?? "…"`, `Secret("…")`. The code itself is never masked.
func matchExpression(cursor *lex.Cursor, l *label, start int) {
	const maxBytes = 120
	depth := 0
	for offset := start; offset < min(start+maxBytes, len(cursor.Text)); offset++ {
		switch char, code := cursor.Text[offset], cursor.Text[start:offset+1]; {
		case char == '(' && cursor.EndsLine(offset+1) && endsWithConversion(code), char == '=' && cursor.EndsLine(offset+1) && isTypeAndEquals(code):
			matchBlock(cursor, l, offset) // a formatter has moved the string to its own line
			return
		case charset.Token.Contains(char):
		case char == '#' && cursor.ByteAt(offset-1) == 'r' && cursor.ByteAt(offset+1) == '"': // Rust's raw string
			MatchUntilCloser(cursor, `"#`, offset+len(`#"`), l.strength)
			return
		case cursor.HasByteOf(offset, "\r\n#{"), charset.Comma.Contains(char) && depth == 0, mask.LeadingLength(cursor.Text[offset:]) > 0,
			char == '\\' && !cursor.HasQuote(offset), char == '"' && cursor.ByteAt(offset-1) != '\\' && cursor.InString():
			return
		case char == '(' || char == '[':
			depth++
		case char == ')' || char == ']':
			if depth--; depth < 0 {
				return
			}
		case charset.Quote.Contains(char) && !cursor.HasPrefix(offset, "'static"):
			offset = matchStringLiteral(cursor, l, cursor.Text[start:offset], offset) - 1
		}
	}
}

// matchDeclaration matches a type that follows its name with no colon: `string = "…"`,
// `As String = "…"`, `TYPE string VALUE '…'`.
func matchDeclaration(cursor *lex.Cursor, l *label, start int) bool {
	start = cursor.SkipPrefix(cursor.SkipPrefix(start, "As "), "TYPE ")
	typeName := cursor.RunAt(start, charset.Letter)
	switch next := cursor.SkipBlanks(start + len(typeName)); {
	case !rules.IsStringType(typeName):
		return false
	case cursor.ByteAt(next) == '=':
		matchExpression(cursor, l, start)
	case cursor.HasPrefix(next, "VALUE '"):
		MatchValue(cursor, next+len("VALUE "), l.strength, classify.ContextLiteral)
	default:
		return false
	}
	return true
}

// matchStringLiteral classifies the string at offset by the code that precedes it, and returns its end.
func matchStringLiteral(cursor *lex.Cursor, l *label, code string, offset int) (end int) {
	backslashCount := charset.Backslash.SuffixLength(code)
	offset, code = offset-backslashCount, code[:len(code)-backslashCount]
	quote := cursor.Text[offset : offset+backslashCount+1]
	strength, context := l.strength, classify.ContextExpression
	switch trimmed := strings.TrimRight(code, " "); {
	case endsWithFallback(trimmed), isTypeAndEquals(code), len(code) <= 2 && (charset.Letter | charset.Symbol).ContainsAll(code):
		context = classify.ContextLiteral
	case strings.HasSuffix(trimmed, ",") && l.acceptsLogin():
		if strength = rules.Password; code[0] == '(' {
			context = classify.ContextLiteral // a tuple of a user and a password
		}
	case endsWithJoin(trimmed):
		matchInlineList(cursor, l.strength, offset)
	case endsWithWrapper(trimmed):
		context = classify.ContextLiteral
	case endsWithConversion(trimmed), strings.HasSuffix(trimmed, ",") && strings.Contains(strings.ToLower(code), "env"):
	default:
		strength, context = rules.None, classify.ContextLiteral
	}
	end, _ = MatchQuotedValue(cursor, offset, quote, strength, context)
	return max(end, offset+len(quote))
}

func endsWithFallback(code string) bool {
	operators := []string{"??", "||", "||=", "??=", "?:", " or", "default=", "_or(", "orElse(", "|_|", "default("}
	return slices.ContainsFunc(operators, func(operator string) bool { return strings.HasSuffix(code, operator) })
}

// isTypeAndEquals matches `String = `, `&str = ` and `Optional[str] = `.
func isTypeAndEquals(code string) bool {
	typeName, found := strings.CutSuffix(strings.TrimRight(code, " b"), "=")
	isType := found && !strings.ContainsAny(typeName, `=("`) && (strings.HasSuffix(typeName, " ") || !strings.Contains(typeName, " "))
	return isType && containsAny(strings.ToLower(typeName), "str", "char", "byte", "u8")
}

func containsAny(text string, substrings ...string) bool {
	return slices.ContainsFunc(substrings, func(substring string) bool { return strings.Contains(text, substring) })
}

// cutFunctionName returns the word before the opening parenthesis at the end of code, if there is one.
func cutFunctionName(code string) (name string, isCall bool) {
	code, isCall = strings.CutSuffix(code, "(")
	return code[len(code)-charset.Word.SuffixLength(code):], isCall
}

func endsWithConversion(code string) bool {
	name, isCall := cutFunctionName(code)
	if name == "decode" { // the argument of raw.decode("cp1252") is not the value
		return isCall && containsAny(code, "ase64", "Hex.", "hex.", "ecoder")
	}
	return isCall && (rules.IsConversionFunction(name) || containsAny(name, "Decode", "Hex", "Base64", "_hex", "hex2"))
}

// endsWithJoin reports whether the strings after code are the parts of one value.
func endsWithJoin(code string) bool {
	function := strings.TrimRight(code, "([!")
	return strings.HasSuffix(function, "concat") || strings.HasSuffix(function, "Concat") || strings.HasSuffix(function, ".join")
}

// endsWithWrapper reports whether the argument of the call at the end of code is certainly
// the value, as in Some("…"). That of Column.of("…") may be a name.
func endsWithWrapper(code string) bool {
	name, _ := cutFunctionName(code)
	isAmbiguous := name == "" || name == "of" || name == "from" || name == "new" || name == "encode"
	return endsWithConversion(code) && rules.IsConversionFunction(name) && (!isAmbiguous || containsAny(code, "Optional.", "String::", "Some(", "Secret::"))
}

// matchCall matches the arguments of setPassword("…") and BasicAuth("user", "…").
func matchCall(cursor *lex.Cursor, l *label, offset int) {
	offset = skipConversion(cursor, offset)
	context := classify.ContextExpression
	if l.strength == rules.Password && (cursor.HasSuffix(l.end, "quals") || l.hasAnySuffix("setPassword", "withPassword") || l.name == ".password") {
		context = classify.ContextLiteral
	}
	end, _ := MatchQuotedValue(cursor, offset, cursor.QuoteAt(offset), l.strength, context)
	if cursor.ByteAt(end) == ',' && l.acceptsLogin() {
		if isConstructor := cursor.HasSuffix(l.start, "new ") || strings.Contains(l.name, "Basic"); isConstructor {
			context = classify.ContextLiteral
		}
		matchString(cursor, cursor.SkipBlanks(end+1), rules.Password, context)
	}
}

// skipConversion skips the prefix or conversion before a string argument: L"…", QString("…").
func skipConversion(cursor *lex.Cursor, offset int) int {
	const nameChars = charset.Blank | charset.Alnum | charset.Dot
	end := cursor.Skip(offset, nameChars)
	if cursor.ByteAt(end) != '(' {
		return end
	}
	if cursor.HasPrefix(end, "().") { // Base64.getDecoder().decode(
		end = cursor.Skip(end+len("()"), nameChars)
	}
	if cursor.ByteAt(end) == '(' && endsWithConversion(cursor.Text[offset:end+1]) {
		return end + 1
	}
	return end
}

// matchHeaderValue matches Swift's setValue("…", forHTTPHeaderField: "X-API-Key"), whose label comes last.
func matchHeaderValue(cursor *lex.Cursor, _ int) {
	if _, name, found := strings.Cut(cursor.ReadLine(cursor.HitEnd), `", forHTTPHeaderField: "`); found {
		MatchQuotedValue(cursor, cursor.HitEnd-1, `"`, cursor.Strengths.Classify(name[:charset.Dotted.PrefixLength(name)]), classify.ContextLiteral)
	}
}

// matchInputMethod matches what a browser test enters in a field: getByLabel("Password").fill("…").
func matchInputMethod(cursor *lex.Cursor, l *label, start int) {
	if end := cursor.Skip(start, charset.Word); rules.IsInputMethod(cursor.Text[start:end]) && cursor.ByteAt(end) == '(' {
		matchString(cursor, end+1, l.strength, getOperandContext(l.name, l.strength))
	}
}

// matchNextArgument matches getenv("API_KEY", "…") and ["--token", "…"].
func matchNextArgument(cursor *lex.Cursor, l *label, offset int) {
	if offset = cursor.SkipBlanks(offset); cursor.HasPrefix(offset, "default") {
		offset = cursor.Skip(offset, charset.Letter|charset.Equals|charset.Colon|charset.Blank)
	}
	before := strings.TrimRight(cursor.Lookbehind(max(0, l.start-len(l.quote))), " '\"#")
	function, isCall := cutFunctionName(strings.TrimRight(before, "\t\r\n")) // a formatter may have broken the line
	if l.isFlag() && cursor.EndsLine(offset) {
		matchFlagOnNextLine(cursor, l, offset)
	} else if isCall && cursor.EndsLine(offset) && cursor.ByteAt(l.end+len(l.quote)) != ')' {
		offset = cursor.SkipToNextWord(offset)
	}
	offset = cursor.SkipPrefix(offset, "b") // Python's bytes
	switch {
	case !cursor.HasQuote(offset), cursor.ByteAt(cursor.SkipQuote(offset)) == '-' && !l.isConstant():
	case isCall && (l.isConstant() || rules.IsSetterFunction(function)), l.isFlag() && l.strength == rules.Password && !isCall && !strings.Contains(cursor.LineBefore(l.start), `("-`):
		matchString(cursor, offset, l.strength, classify.ContextLiteral)
	case isCall || l.isFlag():
		matchString(cursor, offset, l.strength, classify.ContextExpression)
	case !isStringValue(cursor, offset):
	case strings.HasSuffix(before, "{") || strings.HasSuffix(before, "["): // a key and its value
		matchString(cursor, offset, min(l.strength, rules.Strong), classify.ContextExpression)
	default:
		matchString(cursor, offset, rules.Weak, classify.ContextExpression)
	}
}

// matchOperand matches a string after a fallback, a comparison, or the brackets of C's `char password[] = "…"`.
func matchOperand(cursor *lex.Cursor, l *label, offset int) {
	if cursor.ByteAt(offset) == '[' {
		offset = cursor.SkipBlanks(cursor.Skip(offset+1, charset.Word) + 1)
	}
	operator := cursor.RunAt(offset, charset.Symbol|charset.Equals|charset.Colon|charset.Lower|charset.Plus|charset.Dot|charset.Dash)
	switch operand := cursor.SkipPrefix(cursor.SkipBlanks(offset+len(operator)), "b"); {
	case !cursor.HasQuote(operand):
	case operator == "=" || operator == "or" || endsWithFallback(operator):
		matchString(cursor, operand, l.strength, classify.ContextLiteral)
	case operator == "+=" || operator == ".=":
		matchString(cursor, operand, l.strength, classify.ContextExpression)
	case strings.HasSuffix(operator, "=") || operator == "-eq" || operator == "-ne":
		matchString(cursor, operand, l.strength, getOperandContext(l.name, l.strength))
	}
}

// matchSecureString matches the argument of PowerShell's ConvertTo-SecureString.
func matchSecureString(cursor *lex.Cursor, offset int) {
	if start := cursor.SkipPrefix(cursor.HitEnd, "-String "); offset > 0 && cursor.HasPrefix(offset-1, "-SecureString ") && cursor.HasQuote(start) {
		MatchValue(cursor, start, rules.Password, classify.ContextLiteral)
	}
}
