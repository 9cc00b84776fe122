package redact

import (
	"cmp"
	"encoding/base64"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/mask"
	"secrets-guard/internal/redact/prefilter"
	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

func listAlnum(set charset.Set) (letters string) {
	for c := range byte(128) {
		if (set & charset.Alnum).Contains(c) {
			letters += string(c)
		}
	}
	return letters
}

// generateToken returns a synthetic token of format with n bytes besides its prefix.
func generateToken(format rules.TokenFormat, n int) string {
	leadLength := 0
	if format.Lead != 0 {
		leadLength = cmp.Or(format.LeadLength, 3)
	}
	if format.Body == charset.Digit {
		leadLength = n - 1
	}
	return fakesecret.Text(listAlnum(format.Lead), leadLength, "lead") + format.Prefix + fakesecret.Text(listAlnum(format.Body), n-leadLength, format.ID)
}

func findRuleIDs(text string) (ids []string) {
	for _, span := range New(Options{}).Find([]byte(text)) {
		ids = append(ids, span.Rule)
	}
	return ids
}

func TestMaskTokenFormats(t *testing.T) {
	assert.GreaterOrEqual(t, len(rules.TokenFormats), 150)
	seen := map[string]bool{}
	for _, format := range rules.TokenFormats {
		t.Run(format.ID, func(t *testing.T) {
			assert.False(t, seen[format.ID], "%s is listed twice", format.ID)
			seen[format.ID] = true
			assert.GreaterOrEqual(t, len(format.Prefix), prefilter.MinLength, format.ID)

			token, publicPrefix := generateToken(format, format.MinLength), ""
			if format.IsURL {
				publicPrefix = format.Prefix
			}
			assert.Equal(t, "saw "+publicPrefix+mask.Placeholder(token[len(publicPrefix):])+".\n", maskDefault("saw "+token+".\n"))
			assert.Equal(t, []string{format.ID}, findRuleIDs("saw "+token))

			assert.NotContains(t, findRuleIDs("saw "+generateToken(format, format.MinLength-1)), format.ID, "one byte short")
			assert.Empty(t, findRuleIDs("saw "+format.Prefix+strings.Repeat("x", format.MinLength)), "%s as a placeholder", format.ID)
		})
	}
}

func TestMaskTokenLayouts(t *testing.T) {
	hex := func(n int) string { return fakesecret.Text(fakesecret.Hex, n, "hex") }
	alnum := func(n int) string { return fakesecret.Text(fakesecret.Alnum, n, "alnum") }
	upper := func(n int) string { return fakesecret.Text(fakesecret.Upper, n, "upper") }
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	uuid := hex(32)[:8] + "-" + hex(32)[8:12] + "-" + hex(32)[12:16] + "-" + hex(32)[16:20] + "-" + hex(32)[20:]
	for _, c := range []struct{ name, before, secret, after string }{
		{"Twilio API key", "saw ", "SK" + hex(32), ""},
		{"Twilio secret after an account SID", `Client("AC` + hex(32) + `", "`, hex(64)[32:], `")`},
		{"Elasticsearch API key", `{"encoded":"`, encode(alnum(20) + ":" + alnum(42)[20:]), `"}`},
		{"Docker Swarm join token", "saw ", "SWMTKN-1-" + strings.ToLower(alnum(50)+"-"+alnum(25)), " 10.0.0.1:2377"},
		{"k3s token", "", "K10" + hex(64) + "::server:" + hex(32), ""},
		{"Dynatrace platform token", "saw ", "dt0s16." + upper(24) + "." + upper(64), ""},
		{"HubSpot token of another region", "saw ", "pat-na2-" + uuid, ""},
		{"Salesforce session", "saw ", "00D" + alnum(12) + "!AR" + alnum(40) + "._" + alnum(50), ""},
		{"Dropbox token", "saw ", "sl.A" + alnum(130), ""},
		{"Dropbox refresh token", "saw ", base64.RawURLEncoding.EncodeToString([]byte(alnum(8) + strings.Repeat("\x00", 7) + "\x01" + alnum(40)[8:])), ""},
		{"Honeycomb management key", "saw ", "hcbmk_" + hex(26) + ":" + hex(32), ""},
		{"GitLab routable token", "saw ", "glrtr-" + alnum(27) + ".01." + hex(9), ""},
		{"Dynatrace ActiveGate token", "saw ", "dt0g02." + upper(8) + "." + upper(64), ""},
		{"LinkedIn client secret", "saw ", "WPL_AP1." + alnum(16) + ".a+/" + alnum(3) + "==", ""},
		{"Trigger.dev additional key", "saw ", "tr_prod_sk_" + alnum(24), ""},
		{"Vault legacy token as the whole output", "", "s." + alnum(24), ""},
		{"Vault legacy token on its own line", "done\n", "s." + alnum(24), ""},
		{"Vault legacy token in a sentence", "saw ", "s." + alnum(24), "."},
		{"Vault legacy token of a namespace", `["`, "s." + alnum(24) + "." + alnum(5), `"]`},
		{"type marker after an unlisted provider", "saw acme_", "pat_" + alnum(40), ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			assert.Equal(t, c.before+mask.Placeholder(c.secret)+c.after+"\n", maskDefault(c.before+c.secret+c.after+"\n"))
		})
	}
	for name, text := range map[string]string{
		"Twilio account SID":        "AC" + hex(32),
		"two Twilio SIDs":           "AC" + hex(32) + ", SM" + hex(32),
		"longer than a SID":         "SK" + hex(40),
		"PostHog project key":       "phc_" + alnum(43),
		"Stripe publishable key":    "pk_live_" + alnum(99),
		"Adyen client key":          "live_" + fakesecret.Text("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", 32, "adyen"),
		"stream name":               "live_" + hex(32),
		"signature digest":          "sig_" + hex(32),
		"Akamai API host":           "https://akab-" + hex(16) + "-" + hex(32)[16:] + ".luna.akamaiapis.net",
		"field of a receiver":       "s.maxHTTP2ConcurrentStream",
		"obfuscated method":         "s." + alnum(24) + "()",
		"longer than a Vault token": "s." + alnum(25),
		"cache key":                 "cache_key_" + hex(64),
		"hyphenated cache key":      "cache-key-" + hex(32),
		"resource name":             "build-sdk-" + uuid,
		"Dynatrace token ID":        "dt0s01." + upper(24),
		"protein sequence":          "SAA" + fakesecret.Text("ACDEFGHIKLMNPQRSTVWY", 57, "protein"),
		"zero bytes in base64":      encode(alnum(8) + strings.Repeat("\x00", 8) + "invalid source line in the file."),
		"other base64":              encode(alnum(43)),
	} {
		t.Run(name, func(t *testing.T) { assert.Empty(t, findRuleIDs("saw "+text+"\n")) })
	}
}

// Among this many random tokens, some spell syllables, or a word such as "a" or "be" at their start.
func TestMaskWordLikeRandomTokens(t *testing.T) {
	const trials = 100_000
	r := New(Options{})
	for _, c := range []struct {
		before, letters string
		length          int
	}{
		{"log in with ghp_", fakesecret.Alnum, 36},
		{"log in with glpat-", fakesecret.Base64URL, 26},
		{"deploy --password ", fakesecret.Upper, 26},
		{"deploy --token ", fakesecret.Base64URL, 32},
		{"deploy --token ", fakesecret.Alnum, 24},
		{"api_key: ", fakesecret.Alnum[:52], 32},
		{"Authorization: Bearer ", fakesecret.Alnum, 24},
	} {
		t.Run(c.before, func(t *testing.T) {
			pool := fakesecret.Text(c.letters, trials+c.length, c.before)
			var missed []string
			for offset := range trials {
				if token := pool[offset:][:c.length]; strings.Contains(r.MaskString(c.before+token+"\n"), token[c.length-8:]) {
					missed = append(missed, token)
				}
			}
			assert.Empty(t, missed)
		})
	}
}

func TestIsRandomDistinguishesTokensFromWords(t *testing.T) {
	const trials = 5000
	for _, letters := range []string{fakesecret.Alnum, fakesecret.Base64, fakesecret.Base64URL, fakesecret.Hex} {
		t.Run(letters, func(t *testing.T) {
			missed := 0
			for i := range trials {
				if !classify.IsRandom(fakesecret.Text(letters, 24, string(rune(i)))) {
					missed++
				}
			}
			assert.LessOrEqual(t, missed, trials/1000, "%d missed in %s", missed, letters)
		})
	}
	for word := range strings.FieldsSeq(`refreshIfExpiringWithin60s XMLHttpRequest DEFAULT_PASSWORD_FIELD
		ops-stage-02-role-id 0123456789abcdef aaaaaaaaaaaaaaaa getElementsByTagNameNS`) {
		assert.False(t, classify.IsRandom(word) || classify.CouldBeRandom(word), word)
	}
}
