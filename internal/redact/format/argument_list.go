package format

import (
	"slices"
	"strings"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/redact/syntax"
	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

// An argument is an item of a list in source code, JSON or YAML.
type argument struct {
	start, end int // with its quotes
	text       string
	isLiteral  bool // a string, or an item of a YAML block
}

// readNextArgument returns the item after the one that ends at offset. It also enters the list of
// arguments that follows a program's name: spawn("mysql", […]) and {name: "auth", args: […]}.
func readNextArgument(c *lex.Cursor, offset int) (next argument, ok bool) {
	hasComma := c.ByteAt(offset) == ','
	if !hasComma && !c.HasByteIn(offset, charset.Newline) {
		return next, false
	}
	start := c.SkipToNextWord(c.SkipPrefix(offset, ","))
	if key := c.SkipQuote(start); c.HasPrefix(key, "args") && c.ByteAt(c.SkipQuote(key+len("args"))) == ':' {
		start, hasComma = c.SkipToNextWord(c.SkipQuote(key+len("args"))+1), true
	}
	if hasComma && c.ByteAt(start) == '[' {
		start = c.SkipToNextWord(start + 1)
	}
	next.start = c.SkipBullet(start)
	if next.isLiteral = next.start > start; !hasComma && !next.isLiteral {
		return next, false
	}
	if quote := c.QuoteAt(next.start); quote != "" {
		end, closed := c.FindClosingQuote(next.start+len(quote), quote, lex.MaxLookahead)
		next.text, next.end, next.isLiteral = c.Text[next.start+len(quote):end], c.SkipQuote(end), true
		return next, closed || end == len(c.Text)
	}
	chars := charset.Token
	if next.isLiteral {
		chars = charset.Graphic
	}
	next.text = c.ReadRun(next.start, chars)
	next.end = next.start + len(next.text)
	next.isLiteral = next.isLiteral || strings.HasPrefix(next.text, "-") || classify.IsRandomToken(next.text) // in YAML's [a, b]
	return next, next.text != ""
}

// isListItem reports whether the program name that ends at end may be an item of a list.
func isListItem(c *lex.Cursor, end int) bool {
	switch char := c.ByteAt(end); {
	case char == ',':
		return c.HasPrefix(end, ", -")
	case charset.Newline.Contains(char):
		start := c.SkipBack(end, charset.Dotted|charset.Slash)
		return c.HasSuffix(start, "- ") || c.HasSuffix(start, "command: ")
	}
	next := c.SkipQuote(end)
	return next > end && (c.ByteAt(next) == ',' || c.HasByteIn(next, charset.Newline) && c.HasSuffix(c.SkipBack(end, charset.Graphic), "- "))
}

// matchListedFlags is [matchFlags] for a command that is a list: ["redis-cli", "-a", "…"].
func matchListedFlags(c *lex.Cursor, client *rules.Client, offset int) {
	const maxArguments = 32
	followsFlag := false
	for range maxArguments {
		item, ok := readNextArgument(c, offset)
		if !ok {
			return
		}
		switch start := c.SkipQuote(item.start); {
		case !item.isLiteral:
		case followsFlag && !client.Joined:
			matchFlagValue(c, client, item.start)
		case strings.HasPrefix(item.text, "-") && !slices.Contains(client.Flags, item.text):
			matchFlag(c, client, start, item.text)
		}
		offset, followsFlag = item.end, slices.Contains(client.Flags, item.text)
	}
}

// matchAuthArguments matches the last argument of Redis's AUTH, as its clients report a failed command.
func matchAuthArguments(c *lex.Cursor, _ int) {
	offset := c.HitEnd - len(",")
	if !c.HasByteIn(c.HitStart-1, charset.Quote) {
		return
	}
	if c.ByteAt(c.HitStart) != 'A' && !c.HasPrefix(c.SkipQuote(c.SkipToNextWord(c.HitEnd)), "args") {
		return
	}
	item, ok := readNextArgument(c, offset)
	if ok && c.ByteAt(item.end) == ',' {
		c.MarkIncomplete(item.start)
		if password, hasSecond := readNextArgument(c, item.end); hasSecond {
			item = password
		} else if c.NeedsRescan(c.HitStart) {
			c.BufferFrom(item.start)
		}
	}
	if ok && c.HasQuote(item.start) {
		c.MarkIncomplete(item.start)
		context := classify.ContextLiteral
		if c.ByteAt(c.HitStart) == 'A' {
			context = classify.ContextExpression // it may be a list of commands
		}
		syntax.MatchQuotedValue(c, item.start, c.QuoteAt(item.start), rules.Password, context)
	}
}
