package format

import (
	"strings"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

// urlPathMatchers find a token that is a segment of a URL's path. Most random segments are
// IDs, so the URL's name, its host or the previous segment must indicate a token.
var urlPathMatchers = []lex.Matcher{
	{Match: matchNamedURL, Literals: []string{"RPC_URL", "rpc_url", "pcUrl", "_RPC=", "HOOK_URL", "hook_url", "hookUrl"}},
	{Match: matchKeyedHost, Literals: rules.KeyedHosts[:]},
	{Match: matchLabelledSegment, Literals: []string{"token/", "apikey/", "api_key/", "api-key/", "/key/", "/secret/", "webhook/", "assword/"}},
}

// matchNamedURL matches RPC_URL=https://host/v2/….
func matchNamedURL(c *lex.Cursor, _ int) {
	scheme := c.Skip(c.Skip(c.HitEnd-1, charset.Word), charset.Quote|charset.Backslash|charset.Blank|charset.Colon|charset.Equals)
	if end := c.Skip(scheme, charset.Lower); c.HasPrefix(end, "://") {
		matchPathToken(c, c.Skip(end+len("://"), charset.Dotted|charset.Colon))
	}
}

// matchKeyedHost matches the path after one of [rules.KeyedHosts].
func matchKeyedHost(c *lex.Cursor, offset int) {
	if c.HasPrefix(offset, rules.KeyedHosts[c.HitLiteral]) {
		matchPathToken(c, c.Skip(c.HitEnd, charset.Dotted|charset.Colon))
	}
}

// matchLabelledSegment matches https://host/api/token/….
func matchLabelledSegment(c *lex.Cursor, offset int) {
	if !c.MayHaveRun(c.HitEnd, charset.Base64URL, minPathTokenLength) {
		return
	}
	before := c.Text[:c.SkipBack(offset, charset.Dotted|charset.Slash|charset.Colon)]
	isRequest := strings.HasSuffix(before, "GET ") || strings.HasSuffix(before, "POST ")
	if isRequest || strings.Contains(c.Text[len(before):offset], "://") {
		matchTokenSegment(c, c.HitEnd, rules.Weak)
	}
}

const minPathTokenLength = 20

// matchPathToken matches the last segment of the path at offset.
func matchPathToken(c *lex.Cursor, offset int) {
	if c.ByteAt(offset) == '/' {
		path := strings.TrimSuffix(c.ReadRun(offset, charset.Base64URL|charset.Slash), "/")
		matchTokenSegment(c, offset+strings.LastIndexByte(path, '/')+1, rules.Strong)
	}
}

func matchTokenSegment(c *lex.Cursor, start int, strength rules.LabelStrength) {
	segment := c.ReadRun(start, charset.Base64URL)
	isFileName := c.ByteAt(start+len(segment)) == '.' && c.HasByteIn(start+len(segment)+1, charset.Letter)
	if len(segment) >= minPathTokenLength && !isFileName && classify.IsRandom(segment) && classify.IsSecretValue(segment, strength, classify.ContextExpression) {
		c.AddSpan(start, start+len(segment), lex.RuleLabel)
	}
}
