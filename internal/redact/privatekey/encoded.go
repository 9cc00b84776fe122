package privatekey

import (
	"encoding/base64"
	"slices"
	"strings"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/text/charset"
)

const (
	puttyHeader      = "Private-Lines: "
	encodedPEMPrefix = "LS0tLS1CRUdJTi"      // -----BEGIN in base64
	openSSHPrefix    = "b3BlbnNzaC1rZXktdjE" // openssh-key-v1 in base64
)

var derPrefixes = []string{"MII", "MIG", "MHcCAQEE", "MC4CAQAw", openSSHPrefix}

// IsPartialPrefix reports whether more text could extend text to the prefix of a key without markers.
func IsPartialPrefix(text string) bool {
	startsWithText := func(prefix string) bool { return strings.HasPrefix(prefix, text) }
	return startsWithText(encodedPEMPrefix) || slices.ContainsFunc(derPrefixes, startsWithText)
}

// matchPuttyKey matches the lines after Private-Lines: 14.
func matchPuttyKey(c *lex.Cursor, offset int) {
	if c.HasPrefix(offset, puttyHeader) {
		MatchBodyLines(c, offset, false, false)
	}
}

// matchEncodedPEM matches a PEM key that was encoded in base64 once more.
func matchEncodedPEM(c *lex.Cursor, start int) {
	const maxMarkerLength = 56
	marker, _ := base64.RawStdEncoding.DecodeString(c.ReadLongRun(start, charset.Base64, maxMarkerLength)) // a partial result is enough
	if isPrivateType(string(marker)) {
		MatchBody(c, start)
	}
}

// matchDER matches a key without markers by the start of its DER or OpenSSH encoding.
func matchDER(c *lex.Cursor, start int) {
	if !c.StartsWord(start) || c.ByteAt(start-1) == '/' {
		return
	}
	run := c.ReadRun(start, charset.Base64)
	if len(run) < minFullLineLength {
		c.ScanConcatenation(start, start+len(run))
		return
	}
	if der, _ := base64.RawStdEncoding.DecodeString(run[:12]); len(der) == 9 && hasKeyVersion(der) || strings.HasPrefix(run, openSSHPrefix) {
		MatchBody(c, start)
	}
}

// hasKeyVersion reports whether der is a sequence whose first element is the version number 0 or 1, as in a private key.
func hasKeyVersion(der []byte) bool {
	lengthSize := max(0, int(der[1])-0x80) // of the long form
	if lengthSize > 2 {
		return false
	}
	version := string(der[2+lengthSize:][:3])
	return version == "\x02\x01\x00" || version == "\x02\x01\x01"
}

// matchJWKMember matches a private member of a JSON web key.
func matchJWKMember(c *lex.Cursor, _ int) {
	const minLength = 43 // 256 bits
	start := c.Skip(c.HitEnd, charset.Blank) + 1
	if c.ByteAt(start-1) != '"' {
		return
	}
	value := c.ReadLongRun(start, charset.Base64URL, len(c.Text))
	if isLongString := len(value) >= minLength && c.ByteAt(start+len(value)) == '"'; isLongString && !charset.Hex.ContainsAll(value) && classify.IsRandom(value) {
		c.AddSpan(start, start+len(value), RuleID)
	}
}
