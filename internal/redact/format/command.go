package format

import (
	"strings"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/redact/syntax"
	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

// commandMatchers find passwords in command lines that no row of [rules.Clients] can describe.
var commandMatchers = []lex.Matcher{
	{Match: matchUserFlag, Literals: []string{" --user"}},
	{Match: matchPasswordFlag, Literals: []string{" -p ", `"-p", `, `'-p', `}},
	{Match: matchPipedPassword, Literals: []string{"echo ", "printf "}},
	{Match: matchHereString, Literals: []string{"chpasswd <<<"}},
	{Match: matchShareLogin, Literals: []string{"net use "}},
	{Match: matchAuthArguments, Literals: []string{`auth',`, `auth",`, `AUTH',`, `AUTH",`}},
	{Match: matchSourceError, Literals: []string{": line ", "found: "}},
	{Match: matchRedisUser, Literals: []string{" on >", " on '>", ` on ">`}},
}

// matchUserFlag matches --user ann:… for any program.
func matchUserFlag(c *lex.Cursor, _ int) {
	end := c.Skip(c.HitEnd, charset.Lower)
	if separator := c.ByteAt(end); separator == ' ' || separator == '=' {
		syntax.MatchUserAndPassword(c, end+1+len(c.QuoteAt(end+1)))
	}
}

// matchPasswordFlag matches -p … for any program that was also given a user.
func matchPasswordFlag(c *lex.Cursor, offset int) {
	if line := c.LineBefore(offset); !containsAny(line, rules.UserFlags[:]...) && !containsAny(line, `"-u"`, `'-u'`, `"--user`, `'--user`) {
		return
	}
	c.MarkIncomplete(c.HitEnd)
	if classify.IsPasswordLike(strings.Trim(peekWord(c, c.HitEnd), `"',])`)) {
		syntax.MatchValue(c, c.HitEnd, rules.Password, classify.ContextEntry)
	}
}

// matchPipedPassword matches echo … | docker login --password-stdin, and other programs that read a password.
func matchPipedPassword(c *lex.Cursor, _ int) {
	start := c.HitEnd
	if c.HasPrefix(start, "-n ") {
		start += len("-n ")
	}
	rest, _ := c.RestOfLine(c.SkipWord(start, charset.Graphic))
	if rest == "" || rest == " " || strings.HasPrefix(rest, " |") {
		c.MarkIncomplete(start)
	}
	switch {
	case !strings.HasPrefix(rest, " | "):
	case strings.Contains(rest, "chpasswd"):
		syntax.MatchLogin(c, start, ':')
	case containsAny(rest, "-stdin", "sudo -S", "--with-token"), strings.Contains(rest, " secret") && containsAny(rest, " create ", " set ", " put "):
		syntax.MatchValue(c, start, rules.Password, classify.ContextEntry)
	}
}

// matchHereString matches chpasswd <<< "ann:…".
func matchHereString(c *lex.Cursor, offset int) {
	if c.HasPrefix(offset, "chpasswd <<<") {
		syntax.MatchLogin(c, c.Skip(c.HitEnd, charset.Blank), ':')
	}
}

// matchShareLogin matches the password in Windows' net use Z: \\host\share …, with switches in any position.
func matchShareLogin(c *lex.Cursor, _ int) {
	const maxWords = 6
	followsShare := false
	for offset, wordCount := c.HitEnd, 0; wordCount < maxWords && !c.EndsLine(offset); wordCount++ {
		offset = c.Skip(offset, charset.Blank)
		c.MarkIncomplete(offset)
		word := peekWord(c, offset)
		if followsShare && !strings.HasPrefix(word, "/") {
			if classify.IsPasswordLike(strings.Trim(word, `"`)) {
				syntax.MatchValue(c, offset, rules.Password, classify.ContextEntry)
			}
			return
		}
		followsShare = followsShare || strings.Contains(word, `\\`)
		offset += len(word)
	}
}

// matchRedisUser matches the password in a Redis ACL rule: user ann on >…
func matchRedisUser(c *lex.Cursor, offset int) {
	if !containsAny(lex.LastLine(c.Lookbehind(offset)), "user ", "SETUSER ") {
		return
	}
	if quote := c.QuoteAt(offset + len(" on ")); quote != "" {
		syntax.MatchUntilCloser(c, quote, c.HitEnd, rules.Password)
	} else {
		syntax.MatchUnquotedValue(c, c.HitEnd, "", rules.Password, classify.ContextExpression) // it may be the target of a redirection
	}
}

// matchSourceError matches the part of a value that a shell took for a command when it read a dotenv file.
//
//	.env: line 4: …: command not found      .env:4: command not found: …
func matchSourceError(c *lex.Cursor, offset int) {
	start, fileEnd := c.HitEnd, offset
	if c.ByteAt(offset) == ':' {
		start = c.SkipPrefix(c.SkipPrefix(c.Skip(start, charset.Digit), ": "), "export: `")
	} else if c.HasSuffix(offset, ": command not ") {
		fileEnd -= len(": command not ")
	}
	if file := c.Text[c.SkipBack(fileEnd, charset.Dotted|charset.Colon):fileEnd]; containsAny(file, "env", "secret", "credentials") {
		word := c.ReadRun(start, charset.Graphic&^(charset.Colon|charset.Quote|charset.Backslash))
		if classify.IsPasswordLike(word) || classify.IsRandomToken(word) {
			syntax.MatchUnquotedValue(c, start, ":", rules.Password, classify.ContextProse)
		}
	}
}
