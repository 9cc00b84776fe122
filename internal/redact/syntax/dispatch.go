// Package syntax finds labelled values: secrets that are identified by a name such as "password".
//
// [Matchers] registers the entry points. The main one, matchLabel, reads the name around a
// prefilter hit and dispatches on the text after it to the matcher of one syntax: an assignment,
// a flag, a block, a table, markup, source code or a sentence. That matcher determines the
// extent and the context of the value, and package classify decides whether it is secret.
package syntax

import (
	"strings"
	"unicode/utf8"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

// matchLabel reads the name around the stem at offset, and runs the matcher for the syntax that follows.
func matchLabel(cursor *lex.Cursor, offset int) {
	if offset < cursor.LabelEnd || cursor.HitEnd > len(cursor.Text) {
		return
	}
	end := cursor.Skip(cursor.HitEnd, charset.Dotted)
	if cursor.ByteAt(offset)|0x20 == 'p' && cursor.ByteAt(offset+1)|0x20 == 'w' {
		end = cursor.Skip(offset, charset.Dotted) // pw is too short for a literal, so its stems include the operator
	}
	if cursor.LabelEnd = end; !mayHaveValue(cursor, end) {
		return
	}
	l := &label{start: cursor.SkipBack(offset, charset.Dotted), end: end}
	if cursor.ByteAt(l.start-1) == '\\' {
		l.start = min(l.start+lex.EscapeLength(cursor.Text[l.start]), offset)
	}
	if l.name = cursor.Text[l.start:end]; cursor.ByteAt(end) == '(' && l.hasSuffix(".equals") {
		l.name = l.name[:len(l.name)-len(".equals")]
	}
	if l.strength = classifyLabel(cursor, l); l.strength == rules.None || cursor.IsMaskWord(l.start) || followsMask(cursor, l.start) {
		return
	}
	if needsDecoding(cursor, l) {
		cursor.ScanEscapedString(l.start)
	}
	if isSectionHeader(cursor, l) {
		matchSection(cursor, l)
	} else if !matchPHPDump(cursor, l) {
		matchLabelledValue(cursor, l)
	}
}

// mayHaveValue is a fast path that rejects most names in code and prose by the text at their end.
func mayHaveValue(cursor *lex.Cursor, end int) bool {
	switch char, next := cursor.ByteAt(end), cursor.ByteAt(end+1); char {
	case ';', '/', '+', '@':
		return false
	case ')':
		return next == '.' && skipComparisonMethod(cursor, end) > end || next == ' ' && cursor.HasAnyPrefix(end, ") { '", `) { "`)
	case '{':
		return next == '"'
	case '(':
		if next == ')' {
			return skipComparisonMethod(cursor, end) > end
		}
		return !charset.ClosingBracket.Contains(next) && cursor.HasQuote(skipConversion(cursor, end+1))
	case ',':
		return next != ' ' || cursor.HasByteOf(end+2, `"'<`) || cursor.HasPrefix(end+2, "value")
	}
	return true
}

// needsDecoding reports whether l is a tag in escaped XML, or is followed by an escaped line break and an indented line.
func needsDecoding(cursor *lex.Cursor, l *label) bool {
	index := strings.IndexByte(cursor.Slice(l.end, l.end+len(`\": |-\`)), '\\')
	if index < 0 {
		return false
	}
	escape := l.end + index
	if cursor.ByteAt(escape+1) == '"' {
		escape = cursor.Skip(escape+len(`\"`), charset.Graphic&^charset.Backslash|charset.Blank)
	}
	return cursor.HasAnyPrefix(escape, `\n `, `\n-`, `\r\n `) || cursor.HasAnyPrefix(l.end, `\u003e`, `\u003c/`)
}

// matchLabelledValue sets l.quote and dispatches on the operator after l.
func matchLabelledValue(cursor *lex.Cursor, l *label) {
	if l.quote = cursor.QuoteAt(l.end); len(l.quote) == 1 && cursor.ByteAt(l.end+1) == l.quote[0] && cursor.ByteAt(l.end+2) == ':' {
		l.quote = cursor.Text[l.end : l.end+2] // doubled, in a string of CSV or SQL
	}
	end := cursor.SkipPrefix(l.end, "**") + len(l.quote)
	if cursor.ByteAt(end) == ']' || cursor.ByteAt(end) == ')' && l.quote != "" {
		end++ // config["password"] = …
	} else if cursor.HasPrefix(end, `}" `) && cursor.HasSuffix(l.start, `"${`) && cursor.HasAnyPrefix(end+len(`}" `), "= ", "== ", "!= ") {
		end += len(`}"`) // [ "${password}" = "…" ]
	}
	next := cursor.SkipBlanks(end)
	startsWithSymbol := l.isBeforeEquals(cursor) && !cursor.HasByteIn(l.end+1, charset.Alnum) && !cursor.HasByteIn(l.end+2, charset.Blank)
	switch length := OperatorLength(cursor, next); {
	case startsWithSymbol && l.isConstant() && cursor.StartsLine(l.start):
		matchAssignment(cursor, l, l.end, l.end+1) // in a dotenv line, even =~ and == start the value
	case l.isBeforeEquals(cursor) && length != 1 && matchAssignedPassword(cursor, l, l.end, l.end+1):
	case l.quote != "" && (cursor.HasPrefix(next, "}).") || cursor.HasPrefix(next, ", exact: true }).")): // getByRole("textbox", { name: "Password" }).fill("…")
		matchInputMethod(cursor, l, next+strings.IndexByte(cursor.Text[next:], '.')+1)
	case length > 0:
		matchAssignment(cursor, l, next, next+length)
	case !matchPair(cursor, l, next):
		matchWithoutOperator(cursor, l, end, next)
	}
}

// OperatorLength returns the length of the assignment operator at offset, or 0.
func OperatorLength(cursor *lex.Cursor, offset int) int {
	switch char, next := cursor.ByteAt(offset), cursor.ByteAt(offset+1); {
	case char == '=' && next == '>', char == ':' && next == '=', char == '?' && next == '=', char == '<' && next == '-':
		return 2
	case char == '=' && next != '=' && next != '~', char == ':' && next != ':':
		return 1
	case cursor.HasPrefix(offset, "-> "), cursor.HasPrefix(offset, ":: "): // LDIF has two colons
		return 2
	case (char == '%' || char >= utf8.RuneSelf) && cursor.HasAnyPrefix(offset, "%3D", "%3d", "%3A", "%3a", "→", "：", "＝"):
		return 3
	}
	return 0
}

// matchWithoutOperator dispatches the syntaxes that have no assignment operator.
// end follows l and its closing quote or bracket, and next is the first non-blank byte from end.
func matchWithoutOperator(cursor *lex.Cursor, l *label, end, next int) {
	isQuoted := l.quote != ""
	isFlagAndBlank := l.isFlag() && !isQuoted && next > end
	switch char := cursor.ByteAt(next); {
	case char == '.' && isQuoted && cursor.ByteAt(next-1) == ')':
		matchInputMethod(cursor, l, next+1)
	case isFlagAndBlank && charset.Graphic.Contains(char) && cursor.HasByteIn(next+1, charset.Graphic):
		matchFlag(cursor, l, next)
	case (char == ')' || char == '(') && skipComparisonMethod(cursor, next) > next:
		matchString(cursor, skipComparisonMethod(cursor, next), l.strength, getOperandContext(l.name, l.strength))
	case char == ')':
		if cursor.HasSuffix(l.start, "let(:") && cursor.HasPrefix(next, ") { ") { // RSpec
			matchString(cursor, next+len(") { "), l.strength, classify.ContextLiteral)
		}
	case char == ',' && !isQuoted && cursor.HasQuote(cursor.SkipBlanks(next+1)) && isComparisonArgument(cursor, l.end):
		matchString(cursor, cursor.SkipBlanks(next+1), l.strength, getOperandContext(l.name, l.strength))
	case l.name == "AUTH" && isQuoted && next == end+1 && cursor.HasQuote(next): // Redis's MONITOR
		matchLastString(cursor, next)
	case char == '>' && next == end:
		matchElement(cursor, l, next+1)
	case char == '<' && cursor.HasAnyPrefix(next, "</td>", "</th>", "</dt>"):
		matchHTMLCell(cursor, l, cursor.SkipBlanks(next+len("</td>")))
	case isStartTag(cursor, l) && cursor.ByteAt(cursor.Skip(next, charset.Dotted|charset.Colon)) == '=':
		matchValueField(cursor, l, next)
	case cursor.HasPrefix(next, "{ get; "): // C#'s property
		if brace := cursor.Skip(next+1, charset.Lower|charset.Blank|charset.Comma); cursor.HasPrefix(brace, "} = ") {
			matchAssignment(cursor, l, brace+len("} "), brace+len("} ="))
		}
	case (char == '(' || char == '{') && next == l.end:
		matchCall(cursor, l, next+1)
	case char == ',' && cursor.ByteAt(l.start-1) == '{' && (charset.Lower | charset.Underscore).ContainsAll(l.name): // Erlang's {password, <<"…">>}
		if start := cursor.Skip(next+1, charset.Blank|charset.OpeningBracket); cursor.HasQuote(start) {
			MatchValue(cursor, start, l.strength, classify.ContextLiteral)
		}
	case char == ',' && isQuoted:
		matchNextArgument(cursor, l, next+1)
		matchColumn(cursor, l, next)
	case char == ',', char == '|' && cursor.ByteAt(next+1) != '|', char == lex.BoxBar[0] && skipBar(cursor, next) > next:
		matchRow(cursor, l, next)
		matchColumn(cursor, l, next)
	case charset.Newline.Contains(char):
		matchConsoleResult(cursor, l, next)
		matchValueUnderCaption(cursor, l, next)
		matchColumn(cursor, l, next)
	case cursor.HasByteOf(next, "?|=![") || cursor.HasByteOf(next, "o+.-") && cursor.HasAnyPrefix(next, "or ", "+= ", ".= ", "-eq ", "-ne "):
		matchOperand(cursor, l, next)
	case char == '{' && isQuoted:
		if start := cursor.SkipBlanks(next + 1); cursor.HasQuote(start) && cursor.ByteAt(end-1) == ')' {
			MatchValue(cursor, start, l.strength, classify.ContextLiteral) // fetch("TOKEN") { "…" }
		} else {
			matchValueField(cursor, l, start) // variable "password" { default = … }
		}
	case char == '{' && l.hasSuffix("s") && isOnlyKeyOfLine(cursor, l, next+1): // HCL's tokens { … }
		matchBlock(cursor, l, next)
	case next == end:
		matchAfterParticle(cursor, l, next)
	case cursor.ByteAt(l.start-2) == 'm' && strings.HasSuffix(cursor.TextSinceLastSpan(l.start), "@param "): // a description follows
	case isQuoted && !cursor.HasQuote(next) && skipLinkingWords(cursor, l, next) == next:
	case l.isFlag():
		matchFlag(cursor, l, next)
	case next-end > 1 || cursor.ByteAt(end) == '\t':
		matchAlignedTable(cursor, l, next)
	default:
		matchSpaceSeparated(cursor, l, next)
	}
}

// isOnlyKeyOfLine reports whether l starts its line and the line ends at end.
func isOnlyKeyOfLine(cursor *lex.Cursor, l *label, end int) bool {
	return cursor.EndsLine(end) && cursor.StartsLine(l.start)
}
