package syntax

import (
	"strings"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

// getOperandContext returns the context of a string that is compared with a variable. A token
// or a compiler's pass is as often compared with a name as with a secret.
func getOperandContext(name string, strength rules.LabelStrength) classify.ValueContext {
	if strength == rules.Password && name != "pass" {
		return classify.ContextLiteral
	}
	return classify.ContextExpression
}

// skipComparisonMethod returns the offset of the argument in `).toBe("…")` or `().equals("…")` at offset, or offset.
func skipComparisonMethod(cursor *lex.Cursor, offset int) int {
	dot := cursor.SkipPrefix(cursor.SkipPrefix(offset, "()"), ")")
	if cursor.ByteAt(dot) != '.' {
		return offset
	}
	if end := cursor.Skip(dot+1, charset.Dotted); cursor.ByteAt(end) == '(' && rules.ComparisonFunctions.Contains(cursor.Text[dot+1:end]) {
		return end + 1
	}
	return offset
}

// isComparisonArgument reports whether the name that ends at end is the first argument of strcmp or the like.
func isComparisonArgument(cursor *lex.Cursor, end int) bool {
	start := cursor.SkipBack(end, charset.Dotted|charset.Symbol)
	return cursor.ByteAt(start-1) == '(' && rules.ComparisonFunctions.Contains(cursor.Text[cursor.SkipBack(start-1, charset.Word):start-1])
}

// matchExpectedValue matches assertEquals("…", user.getPassword()), whose label comes last.
func matchExpectedValue(cursor *lex.Cursor, _ int) {
	quote := cursor.HitEnd - 1
	content, closed := cursor.ReadQuoted(quote+1, cursor.Text[quote:quote+1])
	if end := quote + 1 + len(content) + 1; closed && cursor.ByteAt(end) == ',' {
		matchLeftOperand(cursor, quote, end+1)
	}
}

// matchReversedComparison matches "…" == password and "…".equals(password). offset is that of the closing quote.
func matchReversedComparison(cursor *lex.Cursor, offset int) {
	before := cursor.Text[cursor.SkipBack(offset, charset.Graphic):offset]
	if index := strings.LastIndexByte(before, cursor.Text[offset]); index >= 0 {
		matchLeftOperand(cursor, offset-len(before)+index, cursor.SkipPrefix(cursor.SkipPrefix(cursor.HitEnd, "="), "("))
	}
}

// matchLeftOperand matches the string at quote if the right operand, at offset, is a label.
func matchLeftOperand(cursor *lex.Cursor, quote, offset int) {
	start := cursor.SkipPrefix(cursor.SkipBlanks(offset), "$")
	name := cursor.RunAt(start, charset.Dotted)
	if end := cursor.SkipPrefix(start+len(name), "()"); cursor.HasByteOf(end, "[(") {
		return // the name of a function or a collection
	}
	if strength := cursor.Strengths.Classify(name); strength >= rules.Strong {
		matchString(cursor, quote, strength, getOperandContext(name, strength))
	}
}
