package format

import (
	"strings"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/redact/syntax"
	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

var kubernetesMatchers = []lex.Matcher{{Match: matchKubernetesData, Literals: []string{"data:", `data":`, "stringData"}}}

// matchKubernetesData matches the values of a Secret, whatever their keys are.
// kubectl prints the kind after the data, so a stream has to buffer them.
func matchKubernetesData(c *lex.Cursor, offset int) {
	end := c.Skip(offset, charset.Letter)
	colon := end + len(c.QuoteAt(end))
	if charset.Word.Contains(c.ByteAt(offset-1)) || c.ByteAt(colon) != ':' {
		return
	}
	valueStart, isBase64 := c.Skip(colon+1, charset.Blank), c.Text[offset:end] == "data"
	if c.ByteAt(valueStart) != '{' && !c.EndsLine(valueStart) {
		return
	}
	if c.ByteAt(valueStart) == '{' && !c.EndsLine(valueStart+1) {
		matchInlineData(c, valueStart+1, isBase64)
		return
	}
	kind, isObject := "Secret", true
	if isBase64 {
		kind, isObject = findKindBefore(c, offset)
	}
	if !isObject || kind != "" && kind != "Secret" {
		return
	}
	spanCount := len(c.Spans)
	kindAfter, isComplete := matchDataLines(c, c.LineAt(offset), isBase64, kind == "")
	switch {
	case kind != "" || kindAfter == "Secret" || len(c.Spans) == spanCount:
	case isComplete:
		c.Spans = c.Spans[:spanCount]
	case c.Input == lex.InputStreaming && c.NeedsRescan(offset):
		c.BufferFrom(c.Spans[spanCount].Start)
		c.Spans = c.Spans[:spanCount]
	}
}

// findKindBefore returns the kind of the object around offset, or "" if no kind field precedes offset.
func findKindBefore(c *lex.Cursor, offset int) (kind string, isObject bool) {
	text := c.Text[max(0, offset-4*lex.MaxLookbehind):offset]
	versionStart, kindStart := strings.LastIndex(text, "apiVersion"), strings.LastIndex(text, "kind")
	// A kind on the line before apiVersion also belongs to this object.
	if kindStart < 0 || kindStart < versionStart && strings.Count(text[kindStart:versionStart], "\n") > 1 {
		return "", versionStart >= 0
	}
	return parseKind(text[kindStart:]), true
}

// parseKind returns the value of the kind field that text starts with, or "".
func parseKind(text string) string {
	const punctuation = charset.Quote | charset.Blank | charset.Colon | charset.Comma | charset.Backslash
	rest, found := strings.CutPrefix(text[punctuation.PrefixLength(text):], "kind")
	if !found {
		return ""
	}
	rest = rest[punctuation.PrefixLength(rest):]
	return rest[:charset.Letter.PrefixLength(rest)]
}

// matchDataLines matches the values nested under parent. If needsKind is set, it reads on to the kind field.
func matchDataLines(c *lex.Cursor, parent lex.Line, isBase64, needsKind bool) (kind string, isComplete bool) {
	for line, ok := c.LineAfter(parent.End); ok; line, ok = c.LineAfter(line.End) {
		text := c.Text[line.Content:line.End]
		if line.Indent <= parent.Indent {
			if needsKind && (strings.HasPrefix(text, "}") || strings.Contains(text, "immutable")) {
				continue
			}
			return parseKind(text), line.Start < c.PartialLineStart
		}
		if key, _, found := strings.Cut(text, ": "); found {
			matchDataValue(c, c.Skip(line.Content+len(key)+1, charset.Blank), isBase64)
		} else if isBareValue(text) {
			matchDataValue(c, line.Content, isBase64)
		}
	}
	return "", false
}

// isBareValue reports whether line, in a block scalar, is a value and not part of an embedded configuration file.
func isBareValue(line string) bool {
	return line != "" && lex.CountValueBytes(line, charset.Graphic) == len(line) && !strings.ContainsAny(strings.TrimRight(line, "="), `=:<"`)
}

// matchInlineData matches {"data":{"key":"…"},"kind":"Secret"}. start follows the inner opening brace.
func matchInlineData(c *lex.Cursor, start int, isBase64 bool) {
	body, _, hasBrace := strings.Cut(c.Slice(start, start+lex.MaxBlockBytes), "{")
	if hasBrace && strings.IndexByte(body, '}') < 0 {
		return // a Secret's data is flat
	}
	body = body[:(charset.Token | charset.Quote | charset.Colon | charset.Comma | charset.Blank | charset.Symbol).PrefixLength(body)]
	end := start + len(body)
	if end+len(`},"kind":"Secret"`) > len(c.Text) && strings.Contains(c.Lookbehind(start), "apiVersion") {
		c.MarkIncomplete(start)
	}
	if isBase64 && parseKind(c.Lookahead(end+1)) != "Secret" && !followsSecretKind(c, start) {
		return
	}
	for i := range len(body) {
		if strings.HasPrefix(body[i:], `":`) {
			matchDataValue(c, c.Skip(start+i+len(`":`), charset.Blank), isBase64)
		}
	}
}

func followsSecretKind(c *lex.Cursor, offset int) bool {
	before, _, found := strings.Cut(c.Lookbehind(offset), `Secret"`)
	return found && strings.Contains(before[max(0, len(before)-len(`kind": "`)):], "kind")
}

func matchDataValue(c *lex.Cursor, start int, isBase64 bool) {
	if !isBase64 {
		syntax.MatchValue(c, start, rules.Strong, classify.ContextEntry)
		return
	}
	start += len(c.QuoteAt(start))
	end := start + charset.Base64.PrefixLength(c.Text[start:])
	value := c.Text[start:end]
	if len(value) < 4 || value == "null" {
		return
	}
	if isDelimited := charset.Quote.Contains(c.ByteAt(end)) || c.EndsLine(end); isDelimited && (len(value)%4 == 0 || classify.IsRandomToken(value)) {
		c.AddProvisionalSpan(start, end, "kubernetes-secret")
	}
}
