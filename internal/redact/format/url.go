package format

import (
	"strings"
	"unicode/utf8"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/mask"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/redact/syntax"
	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

const ruleURL = "url-password"

var urlMatchers = []lex.Matcher{
	{Match: matchURL, Literals: []string{"://", `:\/\/`}},
	{Match: matchMySQLDSN, Literals: []string{"@tcp(", "@unix("}},
	{Match: matchOracleLogin, Literals: []string{":thin:", "sqlplus ", "expdp ", "impdp "}},
	{Match: matchURLSignature, Literals: []string{"appid=", "sig=", "ignature=", "?code=", "&code="}},
}

// matchURL matches the password in scheme://user:password@host, or a token that is given as the user.
func matchURL(c *lex.Cursor, _ int) {
	const userChars = charset.Graphic &^ (charset.Slash | charset.Colon | charset.Quote | charset.Backslash)
	start := c.HitEnd
	end := c.SkipWord(start, userChars)
	for c.IsMaskWord(end + 1) { // a tagged mask has two colons
		end = c.Skip(end+1, userChars)
	}
	user, hasColon := c.ReadRange(start, end), c.ByteAt(end) == ':'
	if hasColon && (matchGeneratedURLPassword(c, start, end) || matchURLPassword(c, start, end)) {
		return
	}
	if hasColon || c.HasByteIn(end, charset.Quote) {
		matchConcatenatedURL(c, start, end)
	}
	if len(user) < classify.MinURLTokenLength {
		return
	}
	user, _, hasHost := strings.Cut(user, "@")
	if hasHost = hasHost || hasColon && c.ByteAt(c.Skip(end+1, charset.Base64URL)) == '@'; hasHost && classify.IsURLToken(user) {
		c.AddSpan(start, start+len(user), ruleURL)
	}
}

// matchConcatenatedURL matches a URL whose string literal ends before the @ of its login. end is that of the user name at start.
func matchConcatenatedURL(c *lex.Cursor, start, end int) {
	password := c.RunAt(end, charset.Graphic&^(charset.Quote|charset.Slash|charset.Backslash))
	isHostAndPort := len(password) > 1 && charset.Digit.ContainsAll(password[1:]) || password == "" && strings.Contains(c.Text[start:end], ".")
	if !isHostAndPort {
		c.ScanConcatenation(start, end+len(password))
	}
}

// matchURLPassword reports whether user:password@ is at start, with its colon at colon, and matches its secret parts.
func matchURLPassword(c *lex.Cursor, start, colon int) bool {
	const passwordChars = charset.Graphic &^ charset.Quote
	rest := c.Slice(colon+1, colon+16*lex.MaxLookahead)
	if portLength := charset.Digit.PrefixLength(rest); portLength > 0 && portLength < len(rest) {
		precedesProse := rest[portLength] >= utf8.RuneSelf && strings.Contains(c.Text[max(0, start-len("https://")):start], "http")
		if precedesProse || strings.IndexByte(`/?#\,`, rest[portLength]) >= 0 {
			return false
		}
	}
	end := colon + 1 + lex.CountValueBytes(rest, passwordChars&^charset.Slash)
	if strings.IndexByte(c.Text[colon:end], '@') < 0 { // the password may contain a slash
		end = c.SkipWord(colon+1, passwordChars)
	}
	login := c.ReadRange(start, end)
	user, password := login[:colon-start], cutPassword(login[colon+1-start:])
	if password == "" || !charset.Token.ContainsAll(user) && (strings.ContainsAny(user, "?#[") || strings.Contains(password, "/")) {
		return false
	}
	if classify.IsURLToken(user) && (len(password) < 8 || password == "x-oauth-basic") {
		c.AddSpan(start, colon, ruleURL)
	}
	context := classify.ContextLiteral
	if _, isASCII := classify.UnescapeNonASCII(password); !isASCII {
		context = classify.ContextSetting // in a URL, such a word cannot be a translated caption
	}
	if password[0] != '/' && classify.IsSecretValue(password, rules.Password, context) {
		c.AddSpan(colon+1, colon+1+len(password), ruleURL)
	}
	return true
}

// cutPassword returns the part of text before the @ that precedes the host, or "". Users leave
// @ and / unescaped in passwords, so that is the last @ before the host's path.
func cutPassword(text string) string {
	first := strings.IndexByte(text, '@')
	if first <= 0 || text[first-1] == '/' {
		return ""
	}
	hostEnd := first + lex.CountValueBytes(text[first:], charset.Graphic&^(charset.Slash|charset.Backslash))
	return text[:strings.LastIndexByte(text[:hostEnd], '@')]
}

// isAlnumPassword reports whether only letters and digits are between colon and the URL's only @, which is the usual case.
func isAlnumPassword(c *lex.Cursor, colon int) bool {
	end := c.Skip(colon+1, charset.Alnum)
	if c.ByteAt(end) != '@' {
		return false
	}
	between, _, hasSecond := strings.Cut(c.Lookahead(end+1), "@")
	return !hasSecond || strings.IndexByte(between, ' ') >= 0 || strings.IndexByte(between, '\n') >= 0
}

// matchGeneratedURLPassword matches a generated password that was inserted after colon without escaping.
func matchGeneratedURLPassword(c *lex.Cursor, start, colon int) bool {
	if isAlnumPassword(c, colon) {
		return false
	}
	word := peekWord(c, colon+1)
	if portLength := charset.Digit.PrefixLength(word); portLength > 1 && strings.HasPrefix(word[portLength:], "/") || !charset.Token.ContainsAll(c.Text[start:colon]) {
		return false
	}
	word, _, _ = strings.Cut(c.ReadRange(start, colon+1+len(word))[colon+1-start:], "://")
	if strings.IndexByte(word, '@') < 0 {
		return false
	}
	if c.InStringAt(start) {
		end, _ := c.FindClosingQuote(colon+1, `"`, len(word))
		word = c.Text[colon+1 : end]
	}
	end := strings.LastIndexByte(word, '@')
	for end > 0 { // a query may contain an e-mail address
		previous := strings.LastIndexByte(word[:end], '@')
		if previous < 0 || !startsWithHost(word[previous+1:]) {
			break
		}
		end = previous
	}
	if !syntax.IsGeneratedPassword(word[:max(end, 0)], charset.Symbol, classify.ContextLiteral) {
		return false
	}
	c.AddSpan(colon+1, colon+1+end, ruleURL)
	return true
}

func startsWithHost(text string) bool {
	n := (charset.Lower | charset.Digit | charset.Dot | charset.Dash).PrefixLength(text)
	isDelimited := n >= 2 && n < len(text) && strings.IndexByte(":/?,", text[n]) >= 0
	return isDelimited && classify.PunctuationScore(text[:min(len(text), n+8)]) < -40
}

// matchMySQLDSN matches the password in user:password@tcp(host)/database.
func matchMySQLDSN(c *lex.Cursor, end int) {
	login := c.Text[end-lex.CountValueBytesBack(c.Lookbehind(end), charset.Graphic&^charset.Quote) : end]
	if _, password, found := mask.CutOutsideMasks(login, ':'); found && !strings.HasPrefix(password, "//") && classify.IsSecretValue(password, rules.Password, classify.ContextSetting) {
		c.AddSpan(end-len(password), end, ruleURL)
	}
}

// matchOracleLogin matches user/password@database after the name of a JDBC driver or a client.
func matchOracleLogin(c *lex.Cursor, _ int) {
	userStart := c.Skip(c.HitEnd, charset.Blank)
	if c.ByteAt(userStart) == '-' {
		userStart = c.Skip(c.Skip(userStart, charset.Graphic), charset.Blank)
	}
	start := c.Skip(userStart, charset.Word) + 1
	if start == userStart+1 || c.ByteAt(start-1) != '/' {
		return
	}
	c.MarkIncomplete(start)
	password, _, _ := strings.CutLast(c.Text[start:syntax.FindUnquotedValueEnd(c, start, "", lex.MaxLookahead)], "@")
	if classify.IsSecretValue(password, rules.Password, classify.ContextSetting) {
		c.AddSpan(start, start+len(password), ruleURL)
	}
}

// matchURLSignature matches the query parameters that grant access, but whose names are too general to be labels elsewhere.
func matchURLSignature(c *lex.Cursor, offset int) {
	equals := c.Skip(offset+1, charset.Letter)
	nameStart := equals - charset.Base64URL.SuffixLength(c.Lookbehind(equals))
	isParameter := strings.IndexByte("?&;", c.ByteAt(nameStart-1)) >= 0 || c.HasPrefix(nameStart, "u0026")
	if c.ByteAt(equals) != '=' || !isParameter && !strings.Contains(lex.LastLine(c.Lookbehind(offset)), "SignedHeaders=") {
		return
	}
	if value := c.ReadLongRun(equals+1, charset.Token, lex.MaxBlockBytes); len(value) >= 20 && classify.IsRandom(value) {
		c.AddSpan(equals+1, equals+1+len(value), "signed-url")
	}
}
