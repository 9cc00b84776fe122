package format

import (
	"strings"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

// jwtPrefix is {" in base64.
const jwtPrefix = "eyJ"

func buildTokenMatchers() []lex.Matcher {
	return []lex.Matcher{
		{Match: matchToken, Literals: listLiterals(rules.TokenFormats[:], func(format *rules.TokenFormat) string { return format.Prefix[format.LiteralOffset:] })},
		{Match: matchAWSSecret, Literals: []string{"AKIA"}},
		{Match: matchJWT, Literals: []string{jwtPrefix}},
		{Match: matchDiscordToken, Literals: []string{"MTA", "MTE", "MTI", "MTM", "MTQ", "MTU"}},
		{Match: matchTwilioKey, Literals: twilioLiterals},
		{Match: matchElasticKey, Literals: []string{"A==", "Q==", "g==", "w=="}},
		{Match: matchDropboxToken, Literals: dropboxLiterals},
		{Match: func(c *lex.Cursor, offset int) { MatchVaultToken(c, offset+1) }, Literals: vaultLiterals},
	}
}

// matchToken matches a token of [rules.TokenFormats] whose literal is at hitOffset.
func matchToken(c *lex.Cursor, hitOffset int) {
	format := &rules.TokenFormats[c.HitLiteral]
	offset := hitOffset - format.LiteralOffset
	start, bodyStart := offset, c.HitEnd
	switch {
	case format.Lead != 0:
		start = c.SkipEscape(offset - format.Lead.SuffixLength(c.Lookbehind(offset)))
		if start >= offset || format.LeadLength != 0 && offset-start != format.LeadLength {
			return
		}
	case format.IsURL:
		start = bodyStart
	case !c.StartsWord(offset) || c.IsEscapeLetter(offset),
		format.IsCommonWord && followsJoinedWord(c, offset, charset.Dash|charset.Underscore):
		return
	}
	if !c.HasPrefix(offset, format.Prefix) {
		return
	}
	end := c.Skip(bodyStart, format.Body)
	token := c.ReadRange(start, end)
	lead, body := token[:max(offset-start, 0)], token[bodyStart-start:]
	if body == "" || len(lead)+len(body) < format.MinLength {
		c.ScanConcatenation(start, end)
		return
	}
	if n := len(c.Spans); n > 0 && len(body) < lex.MaxLookahead {
		if last := &c.Spans[n-1]; last.Start == start && last.End == end {
			if last.IsLabelled() {
				last.Rule = format.ID // more specific
			}
			return
		}
	}
	if isRealToken(c, format, lead, body) {
		end += (format.Body | charset.Alnum).PrefixLength(c.Text[end:])
		c.AddSpan(start, end-charset.Dot.SuffixLength(c.Text[bodyStart:end]), format.ID)
	} else {
		c.ScanConcatenation(start, end)
	}
}

// isRealToken reports whether lead and body, which surround the hit, form a token and not a
// placeholder, words, or data that contains format.Prefix by chance.
func isRealToken(c *lex.Cursor, format *rules.TokenFormat, lead, body string) bool {
	const zeroBytes = "AAAA" // common in a binary file in base64, rare in a token
	if format.Lead != 0 {
		return mayBeRandom(body) || len(lead) >= 24 && classify.IsRandom(lead)
	}
	isAlnumPrefix, isShortPrefix := charset.Alnum.ContainsAll(format.Prefix), len(format.Prefix) <= 4
	switch {
	case strings.HasSuffix(body, "EXAMPLE"),
		format.IsMixedCase && !classify.HasMixedCase(charset.Of(body)),
		isAlnumPrefix && (isInsideBase64(c, c.HitStart, c.HitEnd+len(body)) || strings.Contains(body[len(body)/2:], zeroBytes)),
		isAlnumPrefix && len(body) >= 40 && charset.Upper.ContainsAll(body),               // a protein or DNA sequence
		isShortPrefix && !isAlnumPrefix && followsJoinedWord(c, c.HitStart, charset.Dash): // lang-sk-0a1b…
		return false
	case !isShortPrefix && len(body) > 32 && classify.IsRandom(body[len(body)-20:]), mayBeRandom(body): // IDs may precede the random part
		return true
	}
	// Sixteen capitals are too few to be distinguished from words, so the length decides.
	return len(body) == format.MinLength && (charset.Upper | charset.Digit).ContainsAll(body) && !classify.IsRepetitive(body)
}

// followsJoinedWord reports whether a word and one of separators precede offset.
func followsJoinedWord(c *lex.Cursor, offset int, separators charset.Set) bool {
	return separators.Contains(c.ByteAt(offset-1)) && charset.Alnum.Contains(c.ByteAt(offset-2))
}

func mayBeRandom(text string) bool { return classify.IsRandom(text) || classify.CouldBeRandom(text) }

// isInsideBase64 reports whether c.Text[start:end] is part of a longer run of base64.
func isInsideBase64(c *lex.Cursor, start, end int) bool {
	if (charset.Plus | charset.Slash).Contains(c.ByteAt(start-1)) && charset.UnpaddedBase64.SuffixLength(c.Lookbehind(start)) >= 40 {
		return true
	}
	next := c.ByteAt(end)
	if next == '/' {
		return c.Skip(end, charset.Base64) >= end+24
	}
	return next == '+' || charset.Alnum.Contains(next) && end-start < lex.MaxLookahead
}

// IsPartialToken reports whether text could be the start of a token whose prefix is not complete yet.
func IsPartialToken(text string) bool {
	for i := range rules.TokenFormats {
		format := &rules.TokenFormats[i]
		leadLength := format.Lead.PrefixLength(text)
		if !strings.HasPrefix(format.Prefix, text[leadLength:]) {
			continue
		}
		if format.Lead == 0 || leadLength > 0 && isLikelyLead(format, text, leadLength) {
			return true
		}
	}
	return strings.HasPrefix(jwtPrefix, text) || strings.HasPrefix("MT", text) //nolint:gocritic // text is the prefix; MT starts a Discord token
}

// isLikelyLead reports whether the first leadLength bytes of text precede format.Prefix. A short run is far more often a counter.
func isLikelyLead(format *rules.TokenFormat, text string, leadLength int) bool {
	isNumericID := format.LeadLength == 0 && charset.Digit.Contains(text[0])
	return len(text) > leadLength+1 || len(text) >= 8 && (isNumericID || classify.IsRandom(text))
}
