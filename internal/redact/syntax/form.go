package syntax

import (
	"strings"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

// This file matches the fields of web pages: in HTML, in an accessibility snapshot, and as plain text.

// matchInputTag matches the value of an <input> element, whose attributes may be in any order and on several lines.
func matchInputTag(cursor *lex.Cursor, _ int) {
	const maxAttributes = 24
	strength, value, isIncomplete := rules.None, 0, false
	offset := cursor.HitEnd
	for range maxAttributes {
		start := cursor.SkipToNextWord(offset)
		isIncomplete = start >= cursor.PartialLineStart || cursor.NeedsRescan(cursor.HitStart)
		name := cursor.RunAt(start, charset.Dotted|charset.Colon|charset.Symbol)
		if name == "" || start == offset {
			break
		}
		if offset = start + len(name); cursor.ByteAt(offset) != '=' {
			continue
		}
		start = offset + 1
		content := cursor.RunAt(start, charset.Graphic&^charset.ClosingBracket)
		offset = cursor.SkipPrefix(start+len(content), "}")
		if quote := cursor.QuoteAt(start); quote != "" {
			end, _ := cursor.FindClosingQuote(start+len(quote), quote, maxFieldBytes)
			content, offset = cursor.Text[start+len(quote):end], cursor.SkipQuote(end)
		}
		switch strings.ToLower(name) {
		case "value", "defaultvalue":
			value = start
			cursor.MarkIncomplete(start)
		case "type":
			if rules.CaptionInputTypes.Contains(content) {
				return
			}
			fallthrough
		case "name", "id", "autocomplete", "aria-label":
			strength = max(strength, cursor.Strengths.Classify(content))
		}
	}
	if value > 0 && isIncomplete && strength < rules.Password {
		cursor.BufferFrom(value)
	}
	switch {
	case value == 0:
	case cursor.HasQuote(value):
		matchString(cursor, value, strength, classify.ContextLiteral)
	default:
		MatchUnquotedValue(cursor, value, ">", strength, classify.ContextEntry)
	}
}

// matchTextbox matches the content of a field in the snapshots of Playwright and of Chrome's developer tools.
//
//	textbox "Password" [ref=e8]: …      textbox "Password" focused value="…"
func matchTextbox(cursor *lex.Cursor, _ int) {
	quote := cursor.QuoteAt(cursor.HitEnd)
	if quote == "" {
		return
	}
	end, closed := cursor.FindClosingQuote(cursor.HitEnd+len(quote), quote, lex.MaxLookahead)
	caption, _, _ := strings.Cut(cursor.Text[cursor.HitEnd+len(quote):end], "(")
	strength := rules.ClassifyLabel(caption)
	if strength == rules.Weak && rules.HasPasswordWord(caption) {
		strength = rules.Password
	}
	if !closed || strength == rules.None {
		return
	}
	end += len(quote)
	rest, _ := cursor.RestOfLine(end)
	rest, _, _ = strings.Cut(rest, `\n`)
	attributes, _, hasColon := strings.Cut(rest, ":")
	hasColon = hasColon && (attributes == "" || strings.HasSuffix(attributes, "]"))
	if before, _, found := strings.Cut(attributes, " value="); found {
		matchString(cursor, end+len(before)+len(" value="), strength, classify.ContextSetting)
	} else if start := cursor.SkipBlanks(end + len(attributes) + 1); hasColon && !cursor.EndsLine(start) {
		matchFieldText(cursor, start, strength)
	} else if hasColon {
		matchTextChild(cursor, end, strength)
	}
}

// matchTextChild matches the "- text: …" under a field that also has properties, such as "- /placeholder: …".
func matchTextChild(cursor *lex.Cursor, offset int, strength rules.LabelStrength) {
	line, ok := cursor.LineAfter(offset)
	indent := line.Indent
	for ok && cursor.HasPrefix(line.Content, "- /") {
		line, ok = cursor.LineAfter(line.End)
	}
	if ok && line.Indent == indent && cursor.HasPrefix(line.Content, "- text: ") {
		matchFieldText(cursor, line.Content+len("- text: "), strength)
	}
}

// matchFieldText matches a string, or the text from start to the end of its line.
func matchFieldText(cursor *lex.Cursor, start int, strength rules.LabelStrength) {
	value := cursor.ReadLine(start)
	switch {
	case cursor.HasQuote(start):
		matchString(cursor, start, strength, classify.ContextSetting)
	case strings.ContainsAny(value, `"\`):
		MatchValue(cursor, start, strength, classify.ContextSetting)
	case classify.IsSecretValue(value, strength, classify.ContextSetting):
		cursor.AddSpan(start, start+len(value), lex.RuleLabel)
	}
}

// matchValueUnderCaption matches a word that fills the line under a caption such as "Secret Access Key",
// as in the text of a console's page. offset is the end of the caption's line.
func matchValueUnderCaption(cursor *lex.Cursor, l *label, offset int) {
	const maxCaptionBytes, minTokenLength = 40, 16
	start := cursor.SkipBack(l.start, charset.Alnum|charset.Blank)
	if l.strength < rules.Strong || l.end-start > maxCaptionBytes {
		return
	}
	content := cursor.Skip(start, charset.Digit|charset.Blank)
	if !cursor.HasByteOf(start-1, "\r\n#*") || cursor.HasByteIn(content, charset.Lower) && strings.Count(cursor.Slice(content, l.end), " ") > 1 {
		return
	}
	line, ok := cursor.LineAfter(offset)
	if ok && line.IsBlank() {
		line, ok = cursor.LineAfter(line.End)
	}
	if !ok {
		return
	}
	start = cursor.SkipPrefix(line.Content, "`")
	value := cursor.ReadWord(start, charset.Graphic&^charset.Quote)
	isToken := len(value) >= minTokenLength && charset.Token.ContainsAll(value) && classify.IsRandomToken(value)
	isPassword := l.strength == rules.Password && !l.isConstant() && cursor.HasByteIn(content, charset.Upper) && classify.IsPasswordLike(value)
	if (isToken || isPassword) && cursor.EndsLine(cursor.SkipPrefix(start+len(value), "`")) {
		cursor.MarkIncomplete(start)
		MatchUnquotedValue(cursor, start, "", l.strength, classify.ContextProse)
	}
}
