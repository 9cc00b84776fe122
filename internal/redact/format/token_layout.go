package format

import (
	"encoding/base64"
	"encoding/binary"
	"strings"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/text/charset"
)

// This file matches the tokens that their layout identifies, which a [rules.TokenFormat] cannot describe.

// matchAWSSecret matches the secret key, which has no prefix, in the field after an access key ID.
func matchAWSSecret(c *lex.Cursor, offset int) {
	const idLength, keyLength = 20, 40
	start := c.Skip(offset+idLength, charset.Blank|charset.Comma|charset.Colon|charset.Quote)
	if start == offset+idLength {
		return
	}
	if key := c.ReadRun(start, charset.UnpaddedBase64); len(key) == keyLength && !charset.Hex.ContainsAll(key) && classify.IsRandom(key) {
		c.AddSpan(start, start+keyLength, "aws-secret-key")
	}
}

// matchJWT matches a JSON web token, signed or encrypted.
func matchJWT(c *lex.Cursor, start int) {
	if !c.StartsWord(start) || charset.Base64URL.SuffixLength(c.Lookbehind(start)) == lex.MaxLookbehind {
		return
	}
	headerEnd := start + charset.Base64URL.PrefixLength(c.Slice(start, start+lex.MaxBlockBytes))
	rest := c.ReadRange(start, c.Skip(headerEnd, charset.Dotted))[headerEnd-start:]
	if headerEnd-start < 12 || len(rest) < 16 || rest[0] != '.' {
		c.ScanConcatenation(start, headerEnd+len(rest))
		return
	}
	token := strings.TrimRight(c.Text[start:headerEnd+charset.Dotted.PrefixLength(c.Text[headerEnd:])], ".")
	if strings.HasPrefix(rest[1:], jwtPrefix) || strings.Count(token, ".") >= 2 {
		c.AddSpan(start, start+len(token), "jwt")
	}
}

// matchDiscordToken matches a bot token, which has no prefix but a fixed layout: an
// ID in base64, a timestamp of six characters, and a signature.
func matchDiscordToken(c *lex.Cursor, start int) {
	if !c.StartsWord(start) {
		return
	}
	idLength := charset.Alnum.PrefixLength(c.ReadRun(start, charset.Dotted))
	if idLength < 24 || idLength > 28 || c.ByteAt(start+idLength) != '.' {
		return
	}
	timestampEnd := c.Skip(start+idLength+1, charset.Base64URL)
	if end := c.Skip(timestampEnd+1, charset.Base64URL); timestampEnd == start+idLength+7 && c.ByteAt(timestampEnd) == '.' && end-timestampEnd > 27 {
		c.AddSpan(start, end, "discord-bot")
	}
}

// twilioLiterals are the types of an account SID and an API key SID, each with the first digit that the prefilter needs.
var twilioLiterals = []string{
	"AC0", "AC1", "AC2", "AC3", "AC4", "AC5", "AC6", "AC7", "AC8", "AC9", "ACa", "ACb", "ACc", "ACd", "ACe", "ACf",
	"SK0", "SK1", "SK2", "SK3", "SK4", "SK5", "SK6", "SK7", "SK8", "SK9", "SKa", "SKb", "SKc", "SKd", "SKe", "SKf",
}

// matchTwilioKey matches an API key SID, and the secret in the field after an API key SID or an account SID.
// The account SID is public.
func matchTwilioKey(c *lex.Cursor, start int) {
	const typeLength, digitCount, secretLength = 2, 32, 32
	if !c.StartsWord(start) {
		return
	}
	digits := c.ReadRun(start, charset.Alnum)[typeLength:]
	end := start + typeLength + len(digits)
	if len(digits) != digitCount || !(charset.Hex &^ charset.Upper).ContainsAll(digits) || !classify.IsRandom(digits) {
		return
	}
	if c.HasPrefix(start, "SK") {
		c.AddSpan(start, end, "twilio-api-key")
	}
	secretStart := c.Skip(end, charset.Blank|charset.Comma|charset.Colon|charset.Quote)
	if secret := c.ReadRun(secretStart, charset.Base64URL); len(secret) == secretLength && charset.Alnum.ContainsAll(secret) && mayBeRandom(secret) {
		c.AddSpan(secretStart, secretStart+secretLength, "twilio-secret")
	}
}

// matchElasticKey matches an Elasticsearch API key, which is "ID:SECRET" in base64. The hit is its last three bytes.
func matchElasticKey(c *lex.Cursor, offset int) {
	const idLength, encodedLength = 20, 60
	start := c.HitEnd - encodedLength
	if start < 0 || !c.StartsWord(start) || !charset.UnpaddedBase64.ContainsAll(c.Text[start:offset]) {
		return
	}
	decoded, err := base64.StdEncoding.DecodeString(c.Text[start:c.HitEnd])
	id, secret, _ := strings.Cut(string(decoded), ":")
	if err == nil && len(id) == idLength && charset.Base64URL.ContainsAll(id+secret) && mayBeRandom(secret) {
		c.AddSpan(start, c.HitEnd, "elasticsearch-api-key")
	}
}

// dropboxLiterals are the possible ends of the number in a Dropbox refresh token. Its
// leading zeros would be a hit at every offset of a zero-filled file in base64.
var dropboxLiterals = []string{"AAQ", "AAR", "AAS", "AAT", "AAU", "AAV", "AAW", "AAX", "AAY", "AAZ", "AAa", "AAb", "AAc", "AAd", "AAe", "AAf"}

// matchDropboxToken matches a refresh token, which is an ID of 8 bytes, the number 1 in 8 bytes,
// and a secret of 32 bytes, in base64.
func matchDropboxToken(c *lex.Cursor, offset int) {
	const literalOffset, tokenLength = 19, 64
	start := offset - literalOffset
	if start < 0 || !strings.HasSuffix(c.Text[:offset], "AAAAAAAA") || !c.StartsWord(start) {
		return
	}
	token := c.ReadRun(start, charset.Base64URL)
	if len(token) != tokenLength || isInsideBase64(c, start, start+tokenLength) {
		return
	}
	decoded, err := base64.RawURLEncoding.DecodeString(token)
	if err == nil && binary.BigEndian.Uint64(decoded[8:]) == 1 && !strings.Contains(token[literalOffset:], "AAAA") {
		c.AddSpan(start, start+tokenLength, "dropbox-refresh")
	}
}

// vaultLiterals are the prefix that [MatchVaultToken] matches, after each byte that may precede a value.
// The prefix alone is too short for the prefilter, and ends many identifiers.
var vaultLiterals = []string{" s.", "\ts.", "\ns.", `"s.`, "'s.", "`s.", "=s.", ":s."}

// MatchVaultToken matches a service token of OpenBao, or of Vault before 1.10, at start: "s.",
// 24 letters and digits, and optionally a namespace ID. A field of a variable s has the same syntax,
// so the body must be random and must not be called or indexed.
func MatchVaultToken(c *lex.Cursor, start int) {
	const prefix, bodyLength = "s.", 24
	if !c.HasPrefix(start, prefix) {
		return
	}
	token := strings.TrimRight(c.ReadRun(start, charset.Word|charset.Dot), ".")
	if len(token) < len(prefix)+bodyLength || c.HasByteOf(start+len(token), "([") {
		return
	}
	body, namespaceID, _ := strings.Cut(token[len(prefix):], ".")
	hasLayout := len(body) == bodyLength && len(namespaceID) <= 6 && charset.Alnum.ContainsAll(body+namespaceID)
	if hasLayout && classify.HasMixedCase(charset.Of(body)) && classify.IsRandom(body) {
		c.AddSpan(start, start+len(token), "vault-service-legacy")
	}
}
