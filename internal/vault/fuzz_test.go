package vault

import (
	"encoding/json"
	"net/url"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

// These targets only parse. Nothing is sent or run.

// FuzzPlaceholders checks that a value can be decoded intact from any accepted body.
func FuzzPlaceholders(f *testing.F) {
	f.Add(`"a\\{{secret:A}} {{secret: B }}"`, `x"\{{secret:B}}`)
	f.Add(`a=%41{{secret:A}}&b`, "x y&%")
	f.Fuzz(func(t *testing.T, text, value string) {
		body, err := parseTemplate(text)
		if err != nil || len(body.names) == 0 || !utf8.ValidString(value) {
			return
		}
		lookUp := func(string) string { return value }
		if escape, err := selectBodyEscaper("application/x-www-form-urlencoded", body); err == nil {
			decoded, err := url.QueryUnescape(body.expand(lookUp, escape))
			require.NoError(t, err)
			require.Contains(t, decoded, value)
		}
		if escape, err := selectBodyEscaper("application/json", body); err == nil {
			filled, decoded := []byte(body.expand(lookUp, escape)), ""
			require.True(t, json.Valid(filled))
			if json.Unmarshal(filled, &decoded) == nil {
				require.Contains(t, decoded, value)
			}
		}
	})
}

// FuzzRules checks that a domain's canonical form is stable, and that a command pattern matches itself.
func FuzzRules(f *testing.F) {
	for _, rule := range []string{"https://BÜCHER.example.:443/", "*.eu.shop.example:8443", "::1", "\x9c", `npm run 'a b' "c"* *`} {
		f.Add(rule)
	}
	f.Fuzz(func(t *testing.T, rule string) {
		if d, err := parseDomain(rule); err == nil {
			reparsed, err := parseDomain(d.String())
			require.NoError(t, err)
			require.Equal(t, d, reparsed)
			require.True(t, matchesDomain([]string{d.String()}, strings.Replace(d.String(), "*", "a", 1)))
		}
		if p, err := parsePattern(rule); err == nil {
			require.True(t, p.matchesArgs(p.args))
			require.Equal(t, p.isVariadic, p.matchesArgs(append(p.args, "more")))
		}
	})
}
