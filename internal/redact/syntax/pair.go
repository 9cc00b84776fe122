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

// matchPair matches a label that is the value of a name field, with its secret in
// an adjacent value field. It reports whether l is such a label.
//
//	name: DB_PASSWORD      <add key="ApiKey" value="…"/>
//	value: …               <key>Token</key><string>…</string>
func matchPair(cursor *lex.Cursor, l *label, next int) bool {
	if l.quote == "" && !cursor.HasByteOf(next, "\r\n<,") {
		return false
	}
	start := cursor.SkipBack(l.start, charset.Dotted|charset.Slash|charset.Colon) // /prod/db/password
	fieldEnd := cursor.SkipBack(start, charset.Blank|charset.Quote|charset.Backslash|charset.Colon|charset.Equals|charset.ClosingBracket)
	field := cursor.Text[cursor.SkipBack(fieldEnd, charset.Letter):fieldEnd]
	isPasswordInput := field == "type" && l.name == "password" && l.quote != ""
	if !strings.ContainsAny(cursor.Text[fieldEnd:start], ":=>") || !isNameField(field) && !isPasswordInput {
		return false
	}
	if !cursor.HasSuffix(fieldEnd, "form-data; name") {
		matchValueField(cursor, l, next)
	} else if gap, ok := cursor.LineAfter(next); ok && gap.IsBlank() { // the body of a multipart field follows a blank line
		if body, ok := cursor.LineAfter(gap.End); ok {
			MatchValue(cursor, body.Content, l.strength, classify.ContextEntry)
		}
	}
	return true
}

// matchValueBeforeName matches a value field that precedes its name field.
// A stream buffers the value only if its line shows that another field follows.
func matchValueBeforeName(cursor *lex.Cursor, offset int) {
	isListItem, isAttribute := cursor.ByteAt(offset) == '-', cursor.ByteAt(offset) == ' '
	start := cursor.SkipBlanks(cursor.HitEnd)
	if isAttribute {
		start = cursor.HitEnd - 1 // the literal includes the quote
	}
	quote := cursor.QuoteAt(start)
	end := cursor.SkipWord(start, charset.Graphic)
	if quote != "" {
		end, _ = cursor.FindClosingQuote(start+len(quote), quote, maxFieldBytes)
		end += len(quote)
	} else if !isListItem {
		return
	}
	cursor.MarkIncomplete(start)
	if end-start >= minCookieLength && quote != "" && isInCookieObject(cursor, offset) {
		matchCookieValue(cursor, start, "")
	}
	isLastMember := cursor.HasByteIn(offset, charset.Quote) && cursor.ByteAt(end) != ','
	if isLastField := isLastMember || isAttribute && cursor.EndsLine(end); isLastField || end-start < 6 {
		return
	}
	next := cursor.SkipToNextWord(cursor.SkipPrefix(end, ","))
	if rest, _ := cursor.RestOfLine(next); next+len(rest) >= len(cursor.Text) || cursor.NeedsRescan(offset) && rest == "" {
		cursor.BufferFrom(start)
	}
	next = cursor.SkipQuote(next)
	switch field := cursor.RunAt(next, charset.Letter); {
	case field == "domain" && quote != "":
		matchCookieValue(cursor, start, "")
	case field != "id" && isNameField(field):
		name := cursor.Skip(next+len(field), charset.Quote|charset.Colon|charset.Equals|charset.Blank)
		MatchValue(cursor, start, cursor.Strengths.Classify(cursor.RunAt(name, charset.Dotted|charset.Slash)), classify.ContextEntry)
	}
}

// matchSecureParameter matches the value that follows its type in a parameter of AWS Systems Manager.
func matchSecureParameter(cursor *lex.Cursor, offset int) {
	if cursor.HasPrefix(offset, `SecureString",`) {
		matchValueField(cursor, &label{strength: rules.Password}, cursor.HitEnd)
	}
}

func isNameField(field string) bool {
	return slices.Contains([]string{"name", "Name", "key", "Key", "ParameterKey", "ParameterName", "OptionName", "keyName", "variable", "id", "path"}, field)
}

func isValueField(field string) bool {
	return slices.Contains([]string{"value", "Value", "ParameterValue", "default", "defaultValue", "string", "content", "plaintext"}, field)
}

// matchValueField matches the value field among the fields of an object that follow offset.
func matchValueField(cursor *lex.Cursor, l *label, offset int) {
	const maxLines = 4
	for range maxLines {
		rest, _ := cursor.RestOfLine(offset)
		for end := offset + len(rest); offset < end; {
			word, char, before := cursor.RunAt(offset, charset.Word), cursor.ByteAt(offset), cursor.ByteAt(offset-1)
			switch endsTag := char == '>' && charset.Quote.Contains(before); {
			case char == '}', cursor.HasPrefix(offset, "/>"), char == '<' && mask.LeadingLength(cursor.Lookahead(offset)) > 0:
				return
			case endsTag && cursor.ByteAt(offset+1) != '<' && !cursor.EndsLine(offset+1):
				matchElement(cursor, l, offset+1) // <entry key="password">…</entry>
				return
			case word == "":
				offset++
				continue
			case before == '<' && rules.IsIdentifierName(word):
				return // <sha256 value="…"/>
			}
			offset += len(word)
			switch operator := cursor.SkipBlanks(cursor.SkipQuote(offset)); {
			case before == '/', !cursor.HasByteOf(operator, ":=>"): // an end tag, or not a field
			case isValueField(word):
				matchFieldContent(cursor, l, operator)
				return
			case word != "id" && isNameField(word), word == "valueFrom":
				return
			}
		}
		line, ok := cursor.LineAfter(offset)
		if !ok || cursor.HasPrefix(line.Content, "- ") {
			return
		}
		offset = line.Content
	}
}

func matchFieldContent(cursor *lex.Cursor, l *label, operator int) {
	switch start := cursor.SkipBlanks(operator + max(1, OperatorLength(cursor, operator))); {
	case cursor.ByteAt(operator) == '>':
		matchElement(cursor, l, start)
	case cursor.HasByteOf(start, "|>"):
		matchBlockScalar(cursor, l, start, uncommentLine(cursor, cursor.LineAt(operator)))
	case !cursor.HasByteIn(operator-1, charset.Quote) && isLastValueOfLine(cursor, start):
		MatchValue(cursor, start, l.strength, classify.ContextEntry)
	default:
		MatchValue(cursor, skipScheme(cursor, start), l.strength, classify.ContextExpression)
	}
}
