package syntax

import (
	"slices"
	"strings"
	"unicode/utf8"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/mask"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

// MatchValue matches the quoted or unquoted value at offset, and returns its end.
func MatchValue(cursor *lex.Cursor, offset int, strength rules.LabelStrength, context classify.ValueContext) (end int, found bool) {
	if offset = min(offset, len(cursor.Text)); !isString(cursor, offset) {
		if end, found = matchGeneratedPassword(cursor, offset, strength, context); found {
			return end, true
		}
	}
	if quote := cursor.QuoteAt(offset); quote != "" {
		return MatchQuotedValue(cursor, offset, quote, strength, classify.ContextLiteral)
	}
	return MatchUnquotedValue(cursor, offset, "", strength, context)
}

// matchItem matches a list item or a table cell, which may be an identifier even if it is quoted.
func matchItem(cursor *lex.Cursor, offset int, stops string, strength rules.LabelStrength) (end int, found bool) {
	if quote := cursor.QuoteAt(offset); quote != "" {
		return MatchQuotedValue(cursor, offset, quote, strength, classify.ContextExpression)
	}
	return MatchUnquotedValue(cursor, offset, stops, strength, classify.ContextExpression)
}

// MatchUnquotedValue matches the unquoted value at start, and returns its end. Any byte of stops terminates it.
func MatchUnquotedValue(cursor *lex.Cursor, start int, stops string, strength rules.LabelStrength, context classify.ValueContext) (end int, found bool) {
	if context != classify.ContextProse && strength == rules.Password {
		cursor.MarkIncomplete(start) // the rest of the line may make it a passphrase
	}
	value := readUnquotedValue(cursor, start, stops)
	if end = start + len(value); len(value) < classify.MinLength(strength, context) {
		return end, false
	}
	if len(value) < lex.MaxLookahead {
		value = trimPunctuation(trimNextField(value))
	}
	if cursor.TouchesMask(start, end) || !classify.IsSecretValue(value, strength, context) || continuesAsPhrase(cursor, start, end) {
		return start + len(value), false
	}
	if len(value) == lex.MaxLookahead {
		value = trimPunctuation(trimNextField(cursor.Text[start:FindUnquotedValueEnd(cursor, start, stops, len(cursor.Text))]))
	}
	cursor.AddSpan(start, start+len(value), lex.RuleLabel)
	return start + len(value), true
}

// matchPlainToken is the fast path for the most common secret: a long random word with an unambiguous end, in any syntax.
func matchPlainToken(cursor *lex.Cursor, offset int, strength rules.LabelStrength) bool {
	if strength == rules.Weak {
		return false
	}
	start := cursor.SkipPrefix(offset, `"`)
	end := cursor.Skip(start, charset.Base64URL)
	isDelimited := cursor.HasPrefix(end, " ") || cursor.HasPrefix(end, "\n")
	if start > offset {
		isDelimited = cursor.HasPrefix(end, `",`) || cursor.HasPrefix(end, `"}`)
	}
	switch value := cursor.Text[start:end]; {
	case len(value) < 20, !isDelimited, value[0] == '-', !classify.IsRandom(value), classify.HasReferencePrefix(value),
		value[1] == 'x' && classify.IsNumber(value, charset.Alnum, strength):
		return false
	}
	cursor.AddSpan(start, end, lex.RuleLabel)
	cursor.LabelEnd = end // neither a Bearer before the token nor a stem inside it can add a span
	return true
}

// SchemeLength returns the length of the authentication scheme, such as "Bearer ", at the start of value.
func SchemeLength(value string) int {
	if value == "" || !charset.Letter.Contains(value[0]) {
		return 0
	}
	length := strings.IndexByte(value[:min(len(value), 17)], ' ')
	if length < 3 || !slices.ContainsFunc(rules.AuthSchemes[:], func(scheme string) bool { return len(scheme) == length && strings.EqualFold(value[:length], scheme) }) {
		return 0
	}
	length += charset.Blank.PrefixLength(value[length:])
	if rest, found := strings.CutPrefix(value[length:], "token="); found && charset.Alnum.PrefixLength(rest) > 0 {
		length += len("token=")
	}
	return length
}

func skipScheme(cursor *lex.Cursor, offset int) int {
	return offset + SchemeLength(cursor.Lookahead(offset))
}

// readUnquotedValue returns the unquoted value at start. A stream buffers it unless its terminator is complete.
func readUnquotedValue(cursor *lex.Cursor, start int, stops string) string {
	end := FindUnquotedValueEnd(cursor, start, stops, lex.MaxLookahead)
	if end+len(`\r\`) >= len(cursor.Text) && !cursor.HasByteIn(end, charset.Blank) {
		cursor.MarkIncomplete(start)
	}
	return cursor.Text[start:end]
}

func isLastValueOfLine(cursor *lex.Cursor, start int) bool {
	return cursor.EndsLine(FindUnquotedValueEnd(cursor, start, "", lex.MaxLookahead))
}

// FindUnquotedValueEnd returns the end of the unquoted value at start, reading at most limit bytes. The
// value ends at a blank, at a byte of stops, or where the enclosing syntax resumes.
func FindUnquotedValueEnd(cursor *lex.Cursor, start int, stops string, limit int) int {
	text := cursor.Slice(start, start+limit)
	length, allowsUnspaced := 0, false
	for size := 1; size > 0 && length < len(text); length += size {
		if length += charset.Token.PrefixLength(text[length:]); length == len(text) {
			break
		}
		var char rune
		switch char, size = charset.DecodeChar(cursor.Text[start+length:]); {
		case char < utf8.RuneSelf:
			size = measureValueChar(cursor, start+length, stops)
		case !charset.IsValueChar(char):
			size = 0
		case !allowsUnspaced && charset.IsUnspacedLetter(char):
			if allowsUnspaced = length == 0 || !cursor.FollowsUnspacedText(start); !allowsUnspaced {
				size = 0
			}
		}
	}
	return start + min(length, len(text))
}

// measureValueChar returns the length of the ASCII character or escape at offset, or 0 if it terminates an unquoted value.
func measureValueChar(cursor *lex.Cursor, offset int, stops string) int {
	switch char, next := cursor.ByteAt(offset), cursor.ByteAt(offset+1); {
	case !charset.Graphic.Contains(char), strings.IndexByte(stops, char) >= 0, char == '<' && next == '/', char == '[' && next == '\\':
		return 0
	case charset.Quote.Contains(char):
		isInsideWord := charset.Alnum.Contains(next) || cursor.HasPrefix(offset+1, mask.LengthPrefix) || cursor.StartsCasedLetter(offset+1)
		if !isInsideWord || char == '"' && cursor.InString() {
			return 0
		}
	case char != '\\':
	case isEscapedValueChar(cursor, offset, stops):
		return len(`\u0026`)
	case cursor.HasQuote(offset), cursor.HasByteOf(offset+1, "nrtu") && cursor.InString(), charset.Newline.Contains(next),
		next == 'n' && !cursor.HasByteIn(offset+2, charset.Lower), cursor.HasPrefix(offset, `\r\n`):
		return 0
	case next == '\\':
		return 2
	}
	return 1
}

// isEscapedValueChar reports whether there is an & or < at offset, as Go's JSON escapes them, that is inside a value.
func isEscapedValueChar(cursor *lex.Cursor, offset int, stops string) bool {
	isAmpersand := cursor.HasPrefix(offset, `\u0026`) && !strings.Contains(stops, "&")
	isLessThan := cursor.HasPrefix(offset, `\u003c`) && !strings.Contains(stops, "<")
	end := cursor.Skip(offset+len(`\u0026`), charset.Word)
	isBeforeWord := end > offset+len(`\u0026`) && !cursor.HasAnyPrefix(end, "=", ";", `\u003e`) // not a field, an entity or a tag
	return (isAmpersand || isLessThan) && isBeforeWord
}

// trimPunctuation removes the trailing punctuation that belongs to the text around value.
func trimPunctuation(value string) string {
	for ; value != "" && !charset.Alnum.Contains(value[len(value)-1]); value = value[:len(value)-1] {
		last := value[len(value)-1]
		kind := strings.IndexByte(")]}>", last)
		isUnmatchedBracket := kind >= 0 && strings.IndexByte(value, "([{<"[kind]) < 0
		endsClause := (last == '.' || last == ':') && !strings.HasSuffix(value, "..")
		if !isUnmatchedBracket && !endsClause && !charset.Comma.Contains(last) {
			break
		}
	}
	return value
}

// trimNextField removes the fields after a token, as in "0a1b…,ttl=900". A password may contain the same separators.
func trimNextField(value string) string {
	length := charset.Token.PrefixLength(value)
	if length < 16 || length == len(value) || strings.IndexByte(",;&|", value[length]) < 0 {
		return value
	}
	rest := value[length+1:]
	if nameLength := (charset.Letter | charset.Underscore | charset.Dash).PrefixLength(rest); nameLength > 1 && strings.IndexAny(rest, "=:") == nameLength {
		return value[:length]
	}
	return value
}
