package syntax

import (
	"strings"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/mask"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/redact/privatekey"
	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

// matchAssignment matches the value after the operator in Text[operator:operatorEnd].
func matchAssignment(cursor *lex.Cursor, l *label, operator, operatorEnd int) {
	if cursor.HasPrefix(operatorEnd, "** ") {
		operatorEnd += len("**") // **Password:** …
	}
	if cursor.HasSuffix(l.start, "${") {
		matchShellDefault(cursor, l, operatorEnd)
		return
	}
	start := skipTypeTag(cursor, operator, cursor.SkipBlanks(operatorEnd))
	isEmptyVariable := start > operatorEnd && l.isBeforeEquals(cursor) && l.isConstant()
	switch {
	case isEmptyVariable && !isLastValueOfLine(cursor, start): // TOKEN= command
	case matchPlainToken(cursor, start, l.strength), l.strength > rules.Weak && isOverlongWord(cursor, start):
	case matchAlternativeQuotes(cursor, l, start, start > operatorEnd), isSubstitution(cursor, l, start), opensFieldList(cursor, start):
	case l.quote == "" && matchAssignedPassword(cursor, l, operator, start):
	case opensBlock(cursor, start):
		matchBlock(cursor, l, start)
	case !matchCompoundValue(cursor, l, start):
		matchAssignedValue(cursor, l, operator, operatorEnd, start)
	}
}

// matchAssignedValue matches the string, number, list, object or unquoted value at start.
func matchAssignedValue(cursor *lex.Cursor, l *label, operator, operatorEnd, start int) {
	const goSlice = "[]string{"
	if cursor.HasPrefix(start, `r"`) && isString(cursor, start) && !cursor.InStringAt(start) {
		start++ // a raw string
	}
	switch quote := cursor.QuoteAt(start); {
	case quote != "" && start == operatorEnd && closesString(cursor, l, quote):
		cursor.ScanConcatenation(start, start)
	case quote != "" && cursor.HasPrefix(start+len(quote), quote) && cursor.HasPrefix(start+2*len(quote), ".join("):
		matchExpression(cursor, l, start+2*len(quote))
	case quote != "":
		matchAssignedString(cursor, l, start, quote)
	case l.strength == rules.Password && cursor.ByteAt(operator) == ':' && matchNumber(cursor, l, start):
	case opensList(cursor, start) && matchInlineList(cursor, l.strength, start+1):
	case cursor.HasPrefix(start, goSlice) && matchInlineList(cursor, l.strength, start+len(goSlice)):
	case cursor.ByteAt(start) == '{' && cursor.HasQuote(cursor.SkipBlanks(start+1)):
		matchValueField(cursor, l, start+1)
		matchInlineGroup(cursor, l, start+1)
	default:
		if cursor.ByteAt(start) == '{' {
			matchInlineGroup(cursor, l, start+1) // unquoted keys, unless a password starts with the brace
		}
		matchAssignedUnquoted(cursor, l, operator, start, start == operatorEnd && operator <= l.end+len(l.quote)+1)
	}
}

// opensFieldList matches CREDENTIALS=(KEY_ID='…' …), whose fields have their own labels.
func opensFieldList(cursor *lex.Cursor, start int) bool {
	if cursor.ByteAt(start) != '(' {
		return false
	}
	end := cursor.Skip(start+1, charset.Word)
	return end > start+4 && cursor.ByteAt(end) == '=' && cursor.HasQuote(end+1)
}

// isOverlongWord is a fast path that rejects non-random text with no delimiter within the lookahead.
func isOverlongWord(cursor *lex.Cursor, start int) bool {
	const chars = charset.Token | charset.OpeningBracket
	end := start + lex.MaxLookahead
	return cursor.HasByteIn(end-1, chars) && cursor.Skip(start, chars) == end && !classify.IsRandom(cursor.Text[start:end])
}

// skipTypeTag skips a word that gives the type or address of a value: a YAML tag or anchor,
// a debugger's pointer, or the type in a Go test's diff or in R's str().
func skipTypeTag(cursor *lex.Cursor, operator, offset int) int {
	switch char := cursor.ByteAt(offset); {
	case char == '!' && cursor.HasAnyPrefix(offset, "!!", "!unsafe "), char == '&' && cursor.ByteAt(operator) == ':' && cursor.HasByteIn(offset+1, charset.Graphic):
		if end := cursor.Skip(offset+2, charset.Letter|charset.Underscore); cursor.ByteAt(end) == ' ' && cursor.ByteAt(end+1) != '=' {
			return end + 1
		}
	case cursor.HasPrefix(offset, "0x"):
		if end := cursor.Skip(offset+2, charset.Hex); cursor.HasPrefix(end, ` "`) {
			return end + 1
		}
	case char == '(':
		return offset + lex.MatchLayout(cursor.Lookahead(offset), "(*) (len=9) ")
	case cursor.HasPrefix(offset, `chr "`):
		return offset + len("chr ")
	}
	return offset
}

// matchAlternativeQuotes matches the doubled quotes of CSV and SQL, and Perl's q{…}.
func matchAlternativeQuotes(cursor *lex.Cursor, l *label, start int, afterBlank bool) bool {
	switch {
	case len(l.quote) == 2 && charset.Quote.Contains(l.quote[0]) && cursor.HasPrefix(start, l.quote):
		if !MatchUntilCloser(cursor, l.quote, start+2, l.strength) {
			MatchValue(cursor, start+1, l.strength, classify.ContextLiteral)
		}
	case afterBlank && cursor.ByteAt(start) == 'q' && cursor.HasByteOf(start+1, "{("):
		MatchUnquotedValue(cursor, start+len("q{"), "})", l.strength, classify.ContextLiteral)
	default:
		return false
	}
	return true
}

// matchCompoundValue matches the values whose format follows from their label:
// cookies, a login, a private key, a scheme with its token, or a UUID.
func matchCompoundValue(cursor *lex.Cursor, l *label, start int) bool {
	switch {
	case l.hasSuffix("cookie") && MatchCookies(cursor, start), l.acceptsLogin() && MatchUserAndPassword(cursor, cursor.SkipQuote(start)):
		return true
	case l.name == "client-key-data" && cursor.HasPrefix(start, "LS0tLS1C"): // a kubeconfig's key, of any PEM type
		privatekey.MatchBody(cursor, start)
		return true
	}
	if token := skipAuthScheme(cursor, l, start); token > start {
		if strength := max(l.strength, rules.Strong); !matchPlainToken(cursor, token, strength) {
			MatchValue(cursor, token, strength, classify.ContextExpression)
		}
		return true
	}
	if l.strength == rules.Weak && isKeyVariable(cursor, l, start) { // in a variable, a UUID is a provider's key and not a row ID
		start = cursor.SkipQuote(start)
		if value := cursor.ReadRun(start, charset.Base64URL); classify.IsUUID(value) {
			cursor.AddSpan(start, start+len(value), lex.RuleLabel)
			return true
		}
	}
	return false
}

// isKeyVariable matches ACME_KEY=…, and acme_key = "…" or acmeKey = "…" in a program.
func isKeyVariable(cursor *lex.Cursor, l *label, start int) bool {
	if !l.hasSuffix("_key") && !strings.HasSuffix(l.name[1:], "Key") {
		return false
	}
	return l.isConstant() || cursor.ByteAt(cursor.SkipBlanks(l.end)) == '=' && cursor.HasQuote(start) && !strings.Contains(l.name, ".")
}

// isSubstitution matches NAME=`command` and YAML's !secret name, which supply a value indirectly.
func isSubstitution(cursor *lex.Cursor, l *label, start int) bool {
	isBacktick := cursor.ByteAt(start) == '`' && l.isBeforeEquals(cursor) && start == l.end+1
	if !isBacktick && cursor.ByteAt(start) != '!' {
		return false
	}
	end := cursor.Skip(start+1, charset.Letter)
	hasArgument := cursor.ByteAt(end) == ' ' && cursor.HasByteIn(end+1, charset.Graphic) && cursor.ByteAt(end+1) != '#'
	return end > start+1 && hasArgument
}

// skipAuthScheme is [skipScheme], but accepts any word as the scheme of an Authorization header.
func skipAuthScheme(cursor *lex.Cursor, l *label, start int) int {
	if end := skipScheme(cursor, start); end > start || !l.hasSuffix("authorization") {
		return end
	}
	if token := cursor.Skip(start, charset.Base64URL) + 1; token > start+1 && cursor.ByteAt(token-1) == ' ' {
		if cursor.HasPrefix(token, "Credential=") || classify.IsRandomToken(cursor.Text[start:token-1]) {
			return start
		}
		if cursor.MayHaveRun(token, charset.Token, 16) || cursor.HasPrefix(token, mask.LengthPrefix) {
			return token
		}
	}
	return start
}

// matchNumber matches a password that is a JSON number.
func matchNumber(cursor *lex.Cursor, l *label, start int) bool {
	const minDigits = 6 // a shorter number is a count, or an index in a vocabulary
	end := cursor.Skip(start, charset.Digit)
	isJSONKey := l.quote != "" && strings.HasSuffix(lex.EscapedQuote, l.quote) && l.name != "pass" //nolint:gocritic // l.quote is the suffix
	if end-start < minDigits || !isJSONKey || !cursor.HasByteOf(cursor.SkipBlanks(end), ",}\\\r\n") {
		return false
	}
	cursor.AddNumberSpan(start, end, l.quote)
	return true
}

// matchShellDefault matches the default value in ${PASSWORD:-value} and ${password:value}.
func matchShellDefault(cursor *lex.Cursor, l *label, start int) {
	if !cursor.HasByteOf(start, "?+") {
		MatchUnquotedValue(cursor, cursor.SkipPrefix(start, "-"), `}"`, l.strength, classify.ContextEntry)
	}
}

// opensList distinguishes a list from a password that starts with a bracket and fills its line.
func opensList(cursor *lex.Cursor, start int) bool {
	if cursor.ByteAt(start) != '[' {
		return false
	}
	end := cursor.SkipWord(start, charset.Graphic&^charset.Quote)
	return end < start+lex.MaxLookahead && !cursor.EndsLine(end) || cursor.HasByteIn(end-1, charset.ClosingBracket|charset.Comma)
}

// matchInlineList matches the items of a one-line list, and reports whether any is secret.
func matchInlineList(cursor *lex.Cursor, strength rules.LabelStrength, offset int) (found bool) {
	for limit := offset + lex.MaxBlockBytes; offset < limit; offset++ {
		start := skipScheme(cursor, cursor.SkipBlanks(offset))
		var isSecret bool
		if cursor.HasQuote(start) {
			offset, isSecret = matchString(cursor, start, strength, classify.ContextExpression)
		} else {
			offset, isSecret = MatchUnquotedValue(cursor, start, `,]"`, strength, classify.ContextProse)
		}
		isSecret = isSecret || mask.ContainsMask(cursor.Text[start:offset])
		if found = found || isSecret; !isSecret || cursor.ByteAt(offset) != ',' {
			break
		}
	}
	return found
}
