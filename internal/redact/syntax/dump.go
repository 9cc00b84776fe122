package syntax

import (
	"secrets-guard/internal/classify"
	"secrets-guard/internal/mask"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/text/charset"
)

// matchPHPDump matches a field in the output of PHP's serialize, print_r, var_dump or Xdebug.
func matchPHPDump(cursor *lex.Cursor, l *label) bool {
	const scope = charset.Word | charset.Quote | charset.Colon | charset.Backslash // :App\Db:private
	switch before := cursor.ByteAt(l.start - 1); {
	case cursor.HasPrefix(l.end, `";s:`):
		if colon := cursor.Skip(l.end+len(`";s:`), charset.Digit); cursor.ByteAt(colon) == ':' {
			MatchValue(cursor, colon+1, l.strength, classify.ContextLiteral)
		}
		return true
	case before == '[' && cursor.ByteAt(l.end) == ':':
		if end := cursor.Skip(l.end, scope); cursor.HasPrefix(end, "] => ") {
			matchAssignment(cursor, l, end+len("] "), end+len("] =>"))
			return true
		}
	case before == '"' && cursor.ByteAt(l.start-2) == '[':
		end := cursor.Skip(l.end, scope) // the class name is not a value, whatever the next line contains
		return cursor.HasPrefix(end, "]=>") && (matchTypedString(cursor, l, end+len("]=>")) || cursor.EndsLine(end+len("]=>")))
	case before == '\'' && cursor.HasPrefix(l.end, "' =>"), before == '$' && cursor.HasPrefix(l.end, " =>"):
		return matchTypedString(cursor, l, cursor.SkipPrefix(l.end, "'")+len(" =>"))
	}
	return false
}

// matchTypedString matches the value in `string(8) "…"`, which may be on the next line.
func matchTypedString(cursor *lex.Cursor, l *label, offset int) bool {
	offset = cursor.SkipToNextWord(offset)
	typeEnd := cursor.Skip(offset, charset.Graphic)
	if !cursor.HasAnyPrefix(offset, "string(", "string '") || cursor.ByteAt(typeEnd) != ' ' {
		return false
	}
	MatchValue(cursor, typeEnd+1, l.strength, classify.ContextLiteral)
	return true
}

// matchConsoleResult matches what a REPL prints under an expression that ends in l,
// and the value under a name in a list of R or Redis.
func matchConsoleResult(cursor *lex.Cursor, l *label, offset int) {
	input := cursor.LineBefore(l.start)
	hasPrompt := input == "$" || containsAny(input, "> ", "(Pdb) ", "(Pdb++) ", "]: ", `) "`)
	if !hasPrompt || mask.ContainsMask(input) { // a mask ends like a prompt
		return
	}
	if line, ok := cursor.LineAfter(offset); ok {
		offset = line.Content
		for _, resultPrefix := range [...]string{"=> ", "= ", "[9] ", "9) ", "Out[9]: ", "$9 = "} {
			offset += lex.MatchLayout(cursor.Lookahead(offset), resultPrefix)
		}
		if isStringValue(cursor, offset) {
			matchString(cursor, offset, l.strength, classify.ContextLiteral)
		}
	}
}
