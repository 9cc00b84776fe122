package format

import (
	"encoding/base64"
	"strings"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/redact/syntax"
	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

// loginMatchers find a user name and a password that only their layout identifies.
var loginMatchers = []lex.Matcher{
	{Match: matchBasicLogin, Literals: []string{"Basic "}},
	{Match: matchEncodedLogin, Literals: []string{"4encode(", "btoa(", "ncode64(", "4_encode", "er.from("}},
	{Match: matchRelayLogin, Literals: []string{"]:1", "]:2", "]:3", "]:4", "]:5", "]:6", "]:7", "]:8", "]:9", "smtp.", "smtp-"}},
	{Match: matchPgpass, Literals: pgpassLiterals},
}

// pgpassLiterals are parts of the usual ports, hosts and databases. A colon and any two digits would be a hit in every timestamp.
var pgpassLiterals = []string{
	":60", ":61", ":62", ":63", ":64", ":65", ":66", ":67", ":68", ":69", ":70", ":71", ":72", ":73", ":74", ":75", ":76", ":77", ":78", ":79",
	":80", ":81", ":82", ":83", ":84", ":85", ":86", ":87", ":88", ":89", ":90", ":91", ":92", ":93", ":94", ":95", ":96", ":97", ":98", ":99",
	":543", ":544", ":500", ":555", ":2506", ":2625", "432:", "433:", ":*:", ":postgre", ":default",
	".com:", ".net:", ".org:", ".io:", ".co:", ".dev:", ".cloud:", ".tech:", ".test:", ".example", "nternal:", "local:", ".lan:", ".corp:", ".svc:", "lhost:", ".0.1:", "db:",
}

// matchBasicLogin matches the credentials of HTTP's Basic scheme without the name of their header.
func matchBasicLogin(c *lex.Cursor, _ int) {
	encoded := c.ReadRun(c.HitEnd, charset.Base64)
	if len(encoded) < len("dXNlcjpw") {
		return
	}
	decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
	if login := string(decoded); err == nil && strings.Contains(login, ":") && (charset.Graphic | charset.Blank).ContainsAll(login) {
		c.AddSpan(c.HitEnd, c.HitEnd+charset.Base64.PrefixLength(c.Text[c.HitEnd:]), lex.RuleLabel)
	}
}

// matchEncodedLogin matches "Basic " + btoa("ann:…").
func matchEncodedLogin(c *lex.Cursor, offset int) {
	start := c.SkipPrefix(c.SkipPrefix(c.HitEnd, "("), "b")
	if c.HasQuote(start) && containsAny(strings.ToLower(c.LineBefore(offset)), "auth", "basic", "cred") {
		syntax.MatchLogin(c, start, ':')
	}
}

// matchRelayLogin matches a line of Postfix's password table: [smtp.example.com]:587 ann:…, with or without the brackets and the port.
func matchRelayLogin(c *lex.Cursor, offset int) {
	start, end := c.SkipBack(offset, charset.Dotted), c.Skip(offset, charset.Dotted)
	host := c.Text[start:end]
	if c.ByteAt(start-1) == '[' {
		start, end = start-1, c.SkipPrefix(end, "]")
	}
	if c.ByteAt(end) == ':' {
		end = c.Skip(end+1, charset.Alnum)
	}
	login := c.SkipBlanks(end)
	if login == end || c.ByteAt(end-1) == ':' || !strings.Contains(host, ".") || !c.StartsLine(start) {
		return
	}
	if colon := c.Skip(login, charset.Token|charset.Symbol); colon > login && c.ByteAt(colon) == ':' && c.EndsLine(c.SkipWord(colon, charset.Graphic)) {
		c.MarkIncomplete(colon)
		syntax.MatchLogin(c, login, ':')
	}
}

// matchPgpass matches host:port:database:user:password. offset is in one of the first four fields.
func matchPgpass(c *lex.Cursor, offset int) {
	const fieldChars = charset.Dotted | charset.Symbol
	if next := c.Skip(c.HitEnd, fieldChars); c.ByteAt(next) != ':' || c.ByteAt(offset) == ':' && c.HasByteIn(next+1, charset.Digit|charset.Blank) {
		return
	}
	const maxLeadingFields = 4 // a file name and a line number may precede the host
	start := c.SkipBack(offset, fieldChars|charset.Colon)
	for count := 0; count < maxLeadingFields && start <= c.HitEnd; count++ {
		if start = c.Skip(start, fieldChars) + 1; c.ByteAt(start-1) != ':' {
			return
		}
		port := c.RunAt(start, fieldChars)
		if isPort := port == "*" || len(port) >= 4 && charset.Digit.ContainsAll(port); isPort && matchPgpassFields(c, start+len(port)) {
			return
		}
	}
}

// matchPgpassFields reports whether :database:user: is at offset, and matches the password after it.
func matchPgpassFields(c *lex.Cursor, offset int) bool {
	for range 2 {
		end := c.Skip(offset+1, charset.Dotted|charset.Symbol)
		if c.ByteAt(offset) != ':' || end == offset+1 || c.ByteAt(end) != ':' || c.HasByteIn(offset+1, charset.Digit) {
			return false
		}
		offset = end
	}
	if c.EndsLine(c.SkipWord(offset+1, charset.Graphic&^charset.Quote)) {
		syntax.MatchValue(c, offset+1, rules.Password, classify.ContextSetting)
	}
	return true
}
