package format

import (
	"slices"
	"strings"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/mask"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/redact/syntax"
	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

// buildClientMatchers returns the matchers of [rules.Clients] and [rules.LoginCalls].
func buildClientMatchers() []lex.Matcher {
	return []lex.Matcher{
		{Match: matchClient, Literals: listLiterals(rules.Clients[:], func(client *rules.Client) string { return client.Program })},
		{Match: matchLoginCall, Literals: listLiterals(rules.LoginCalls[:], func(call *rules.LoginCall) string { return call.Name })},
	}
}

// matchClient matches the password on the command line of a program such as mysql or curl.
func matchClient(c *lex.Cursor, offset int) {
	client := &rules.Clients[c.HitLiteral]
	if !c.HasPrefix(offset, client.Program) {
		return
	}
	end := c.Skip(c.HitEnd-1, charset.Dotted)
	isInsideWord := charset.Letter.Contains(c.ByteAt(offset)) && !c.StartsWord(offset)
	switch {
	case client.Operand != 0:
		matchOperand(c, client.Operand, end, strings.Contains(c.Text[c.HitEnd:end], "b"))
	case !isInsideWord || c.ByteAt(offset-1) == 'x': // as in xfreerdp
		matchFlags(c, client, end)
	}
}

// matchFlags reads a command line, which a backslash may continue, from offset to its end.
func matchFlags(c *lex.Cursor, client *rules.Client, offset int) {
	const maxWords = 32
	if !charset.Blank.Contains(c.ByteAt(offset)) {
		if isListItem(c, offset) {
			matchListedFlags(c, client, c.SkipQuote(offset))
		}
		return
	}
	for range maxWords {
		offset = c.Skip(offset, charset.Blank)
		word := peekWord(c, offset)
		switch {
		case word == "", word == "|", word == "&&", word == ";":
			return
		case word == `\`:
			next, ok := c.LineAfter(offset)
			if !ok {
				return
			}
			offset = next.Content
			continue
		case word[0] == '-' || word[0] == '/':
			matchFlag(c, client, offset, word)
		}
		if offset += len(word); word[len(word)-1] == ';' || strings.Contains(word, `\n`) {
			return
		}
	}
}

// matchFlag matches the value of word, which is at offset, if word is one of client.Flags.
func matchFlag(c *lex.Cursor, client *rules.Client, offset int, word string) {
	i := slices.IndexFunc(client.Flags, func(flag string) bool {
		rest, found := strings.CutPrefix(word, flag)
		allowsJoinedValue := client.Joined || len(flag) == 2 && flag[0] == '-'
		return found && (allowsJoinedValue || rest == "" || rest[0] == '=')
	})
	if i < 0 {
		return
	}
	offset += len(client.Flags[i])
	if c.ByteAt(offset) == '=' {
		offset++
	} else if !client.Joined {
		offset = c.Skip(offset, charset.Blank)
	}
	matchFlagValue(c, client, offset)
}

// matchFlagValue matches the value at offset of one of client.Flags.
func matchFlagValue(c *lex.Cursor, client *rules.Client, offset int) {
	value := strings.Trim(c.ReadWord(offset, charset.Graphic), `"',]`)
	isFlagOrPort := strings.HasPrefix(value, "-") && (c.ByteAt(offset) == '-' || len(value) <= 2) || !c.HasQuote(offset) && (charset.Digit|charset.Colon).ContainsAll(value)
	if client.LoginSeparator != 0 {
		syntax.MatchLogin(c, offset, client.LoginSeparator)
	} else if client.Joined || !isFlagOrPort {
		syntax.MatchValue(c, offset, rules.Password, classify.ContextSetting)
	}
}

// matchOperand matches the password among the operands from offset on. position is a [rules.Client.Operand].
func matchOperand(c *lex.Cursor, position, offset int, hasFlagB bool) {
	const maxWords = 12
	count, lastStart := 0, 0
	for range maxWords {
		start := c.Skip(offset, charset.Blank)
		word, _, _ := strings.Cut(peekWord(c, start), `\n`)
		if start == offset || endsCommand(word) {
			break
		}
		if mask.ContainsMask(word) {
			return
		}
		if offset = start + len(word); word[0] == '-' {
			if !strings.HasPrefix(word, "--") {
				hasFlagB = hasFlagB || strings.Contains(word, "b")
			} else if !strings.Contains(word, "=") {
				offset = c.SkipWord(c.Skip(offset, charset.Blank), charset.Graphic) // the long flag's value
			}
			continue
		}
		if count, lastStart = count+1, start; count == position {
			break
		}
	}
	if isLastAfterB := position == rules.LastOperandWithFlagB && hasFlagB && count >= 2; count != position && !isLastAfterB {
		return
	}
	context := classify.ContextEntry
	if charset.Of(peekWord(c, lastStart))&charset.Digit == 0 {
		context = classify.ContextExpression // it may be a word in a sentence about the program
	}
	syntax.MatchValue(c, lastStart, rules.Password, context)
}

// endsCommand reports whether word is empty, a shell operator, a redirection or the start of a comment.
func endsCommand(word string) bool {
	return word == "" || strings.HasPrefix(word, "2>") || len(word) <= 2 && strings.IndexByte("|&;>#", word[0]) >= 0
}

// matchLoginCall matches the password among the arguments of a call such as login("ann", "…").
func matchLoginCall(c *lex.Cursor, offset int) {
	const argumentChars = charset.Graphic&^(charset.Comma|charset.OpeningBracket|charset.ClosingBracket) | charset.Blank
	call := &rules.LoginCalls[c.HitLiteral]
	if !c.HasPrefix(offset, call.Name) {
		return
	}
	offset = c.SkipToNextWord(c.HitEnd)
	for range call.Argument - 1 {
		if quote := c.QuoteAt(offset); quote != "" {
			offset, _ = c.FindClosingQuote(offset+len(quote), quote, lex.MaxLookahead)
		} else if c.ByteAt(offset) == '{' { // a token's claims
			claims, _ := c.RestOfLine(offset)
			offset += strings.IndexByte(claims, '}') + 1
		}
		if offset = c.SkipWord(offset, argumentChars); c.ByteAt(offset) != ',' {
			return
		}
		offset = c.SkipToNextWord(offset + 1)
	}
	if quote := c.QuoteAt(offset); quote != "" {
		syntax.MatchQuotedValue(c, offset, quote, rules.Password, classify.ContextExpression)
	}
}
