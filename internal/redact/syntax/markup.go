package syntax

import (
	"strings"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/text/charset"
)

const maxFieldBytes = 16 * lex.MaxLookahead // of an element's text or a value field

// isStartTag reports whether l is the name of a start tag, with or without a namespace.
func isStartTag(cursor *lex.Cursor, l *label) bool {
	start := l.start
	if cursor.ByteAt(start-1) == ':' {
		start = cursor.SkipBack(start-1, charset.Word)
	}
	return cursor.ByteAt(start-1) == '<' && l.quote == ""
}

// matchHTMLCell matches the table cell or definition whose start tag is at offset.
func matchHTMLCell(cursor *lex.Cursor, l *label, offset int) {
	if tag, _, closed := strings.Cut(cursor.Lookahead(offset), ">"); closed && cursor.HasAnyPrefix(offset, "<td", "<dd") {
		MatchUnquotedValue(cursor, offset+len(tag)+1, "<", l.strength, classify.ContextExpression)
	}
}

// matchElement matches the text of <password>…</password>, which is at start.
func matchElement(cursor *lex.Cursor, l *label, start int) {
	switch before := cursor.ByteAt(l.start - 1); {
	case before == '/' && l.quote == "":
		return // an end tag
	case before == '<':
		if child := cursor.SkipToNextWord(start); cursor.HasPrefixFold(child, "<value>") {
			start = child + len("<value>")
		}
		if cursor.EndsLine(start) {
			if line, ok := cursor.LineAfter(start); ok && cursor.EndsLine(cursor.SkipWord(line.Content, charset.Graphic)) {
				MatchUnquotedValue(cursor, line.Content, "<", l.strength, classify.ContextProse)
			}
			return
		}
	}
	closer := "</"
	if cursor.HasPrefix(start, "<![CDATA[") {
		start, closer = start+len("<![CDATA["), "]]>"
	}
	value := cursor.ReadUntil(start, closer, maxFieldBytes)
	endTag, _, isClosed := strings.Cut(cursor.Lookahead(start+len(value)+len(closer)), ">")
	isPlaceholder := cursor.ByteAt(l.start-1) == '<' && start == l.end+1 && isClosed && !strings.EqualFold(strings.TrimSpace(endTag), l.name) // user:<password>@host
	if value != "" && !isPlaceholder && classify.IsSecretValue(value, l.strength, classify.ContextLiteral) {
		cursor.AddSpan(start, start+len(value), lex.RuleLabel)
	}
}
