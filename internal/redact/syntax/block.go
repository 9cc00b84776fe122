package syntax

import (
	"strings"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/mask"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

// opensBlock reports whether the value that would be at offset starts on the next line.
func opensBlock(cursor *lex.Cursor, offset int) bool {
	if cursor.HasByteIn(offset, charset.Alnum) || cursor.HasByteIn(offset+1, charset.Alnum) && !cursor.HasByteIn(offset, charset.Newline) {
		return false
	}
	switch rest, _ := cursor.RestOfLine(offset); strings.TrimRight(rest, " ") {
	case "", "|", "|-", "|+", ">", ">-", ">+", "[", "{", "(", `\`, `"""`, "'''", "<<EOT", "<<-EOT", "<<EOF", "<<-EOF":
		return true
	}
	return false
}

// matchBlock matches a scalar, a list or a mapping on the lines after l. offset is that of the block's opener.
func matchBlock(cursor *lex.Cursor, l *label, offset int) {
	cursor.MarkIncomplete(offset) // the opener may be the start of a password
	parent := uncommentLine(cursor, cursor.LineAt(l.start))
	key := cursor.SkipBullet(parent.Content)
	parent.Indent += key - parent.Content
	isKey := cursor.StartsLine(l.start-len(l.quote)) || parent.Commented && key == l.start-len(l.quote)
	if cursor.HasByteOf(offset, `|>"'<`) {
		matchBlockScalar(cursor, l, offset, parent)
		return
	}
	const maxMisses = 12 // the label is weaker evidence for each further line without a secret
	for isFirst, missCount := true, 0; missCount < maxMisses; {
		line, ok := readBlockLine(cursor, offset, parent)
		if !ok {
			return
		}
		if offset = line.End; line.IsBlank() {
			missCount += maxMisses / 3
			continue
		}
		item := cursor.SkipBullet(line.Content)
		isNested := line.Indent > parent.Indent || line.Indent == parent.Indent && item > line.Content
		if cursor.HasAnyPrefix(item, `b"`, "b'") {
			item++ // Python's bytes
		}
		switch {
		case isFirst && isNested && isStringValue(cursor, item):
			matchString(cursor, item, l.strength, classify.ContextExpression)
			continue
		case !isNested || !isKey:
			if isFirst && l.strength > rules.Weak && cursor.EndsLine(cursor.Skip(item, charset.Token)) && !startsVariable(cursor, item) {
				MatchUnquotedValue(cursor, item, "", l.strength, classify.ContextProse)
			}
			return
		case !matchBlockItem(cursor, l, skipScheme(cursor, item)):
			missCount++
		}
		isFirst = false
	}
}

// startsVariable distinguishes the next line of a dotenv file from a padded token.
func startsVariable(cursor *lex.Cursor, offset int) bool {
	name := cursor.RunAt(offset, charset.Upper|charset.Digit|charset.Underscore)
	return name != "" && cursor.ByteAt(offset+len(name)) == '=' && (strings.Contains(name, "_") || !classify.IsRandom(name))
}

// readBlockLine is [lex.Cursor.LineAfter], but a commented-out block ends with its comment.
func readBlockLine(cursor *lex.Cursor, offset int, parent lex.Line) (line lex.Line, ok bool) {
	if line, ok = cursor.LineAfter(offset); ok && parent.Commented {
		line = uncommentLine(cursor, line)
		return line, line.Commented
	}
	return line, ok
}

// uncommentLine counts a leading "# " as indentation.
func uncommentLine(cursor *lex.Cursor, line lex.Line) lex.Line {
	if line.Commented = cursor.HasPrefix(line.Content, "# "); line.Commented {
		content := cursor.SkipBlanks(line.Content + 1)
		line.Indent, line.Content = line.Indent+content-line.Content, content
	}
	return line
}

// matchBlockItem matches one line of a list or a mapping.
func matchBlockItem(cursor *lex.Cursor, l *label, start int) (found bool) {
	quote := cursor.QuoteAt(start)
	key := cursor.RunAt(start+len(quote), charset.Dotted)
	operator := cursor.SkipBlanks(start + len(key) + 2*len(quote))
	switch isEntry := cursor.HasByteOf(operator, ":=") && cursor.HasByteIn(operator+1, charset.Blank); {
	case isEntry && isValueField(key):
		_, found = MatchValue(cursor, cursor.SkipBlanks(operator+1), l.strength, classify.ContextExpression)
	case isEntry:
		_, found = matchMember(cursor, l, key, cursor.SkipBlanks(operator+1))
	case quote != "" || isLastValueOfLine(cursor, start):
		_, found = matchItem(cursor, start, "", l.strength)
	}
	return found
}

// matchBlockScalar matches every line of a text block if its first line is secret.
func matchBlockScalar(cursor *lex.Cursor, l *label, offset int, parent lex.Line) {
	isIndented := cursor.HasByteOf(offset, "|>")
	for isFirst := true; ; isFirst = false {
		line, ok := readBlockLine(cursor, offset, parent)
		if !ok || isIndented && line.Indent <= parent.Indent {
			return
		}
		value := strings.TrimRight(cursor.Slice(line.Content, line.End), " \t\"'")
		isTerminator := value == "" || value == "EOT" || value == "EOF"
		if isTerminator || mask.ContainsMask(value) {
			return
		}
		if isFirst && !classify.IsSecretValue(value, l.strength, classify.ContextLiteral) {
			return
		}
		cursor.MarkIncomplete(line.Content)
		cursor.AddLineSpan(line.Content, line.Content+len(value), lex.RuleLabel, !isFirst)
		if offset = line.End; !isIndented && cursor.HasByteIn(offset-1, charset.Quote) {
			return
		}
	}
}
