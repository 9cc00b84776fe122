package redact

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/cryptotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/redact/literal"
)

const passwordAlphabet = fakesecret.Alnum + "!#$%&()*+,-./:;<=>?@[]^_{|}~"

// generateRandomParts returns a random value in each alphabet that secrets use.
func generateRandomParts(seed string) map[string]string {
	return map[string]string{
		"alphanumeric": fakesecret.Expand("{{alnum:32}}", seed), "hex": fakesecret.Expand("{{hex:40}}", seed),
		"base64": fakesecret.Expand("{{b64:40}}", seed), "base64url": fakesecret.Expand("{{b64url:43}}", seed),
		"upper case": fakesecret.Expand("{{upper:24}}", seed), "UUID": fakesecret.Expand("{{uuid}}", seed),
		"lower case": fakesecret.Text("abcdefghijklmnopqrstuvwxyz", 32, seed), "password": fakesecret.Text(passwordAlphabet, 24, seed),
		"base36": fakesecret.Text("abcdefghijklmnopqrstuvwxyz0123456789", 24, seed), "short": fakesecret.Expand("{{alnum:16}}", seed),
	}
}

// countUnmaskedFragments returns the number of fragments of part that r leaves, and their total.
func countUnmaskedFragments(r *Redactor, part string) (unmaskedCount, total int) {
	for start := 0; start+literal.MinFragmentLength <= len(part); start++ {
		if total++; r.MaskString("got "+part[start:start+literal.MinFragmentLength]+" back") != "got <REDACTED:12> back" {
			unmaskedCount++
		}
	}
	return unmaskedCount, total
}

// Random text resembles words by chance, so this test limits a rate.
func TestMaskFragmentsOfRandomPart(t *testing.T) {
	for _, template := range []string{"%s", "acme_live_%s", "7|%s", "https://hooks.example.com/services/%s", "postgres://app:%s@db.example.com/shop"} {
		for alphabet := range generateRandomParts("") {
			if alphabet == "password" && strings.Contains(template, "://") {
				continue // a URL escapes it
			}
			t.Run(alphabet+" in "+template, func(t *testing.T) {
				unmaskedCount, total := 0, 0
				for seed := range 200 {
					part := generateRandomParts(strconv.Itoa(seed))[alphabet]
					unmasked, count := countUnmaskedFragments(newKnownRedactor(fmt.Sprintf(template, part)), part)
					unmaskedCount, total = unmaskedCount+unmasked, total+count
				}
				assert.LessOrEqual(t, unmaskedCount, total/1000, "of %d", total)
			})
		}
	}
}

func TestMaskTruncatedKnownValue(t *testing.T) {
	value := fakesecret.Text(fakesecret.Alnum, 32, "truncated")
	r := newKnownRedactor(value)
	for name, row := range map[string]struct{ text, expected string }{
		"pytest":           {"E  assert '" + value[:12] + "..." + value[19:] + "' == 'x'\n", "E  assert '<REDACTED:12>...<REDACTED:13>' == 'x'\n"},
		"host truncation":  {"sent " + value[:20] + "\n\n... [9 characters truncated] ...\n\n" + value[29:], "sent <REDACTED:20>\n\n... [9 characters truncated] ...\n\n" + value[29:]},
		"long line":        {"  12\tx=" + value[:17] + "... [truncated]\n", "  12\tx=<REDACTED:17>... [truncated]\n"},
		"folded cell":      {"│ a │ " + value[:16] + " │ b │\n│   │ " + value[16:] + " │   │\n", "│ a │ <REDACTED:16> │ b │\n│   │ <REDACTED:16> │   │\n"},
		"upper case":       {strings.ToUpper(value), "<REDACTED:32>"},
		"colour":           {value[3:9] + "\x1b[1m" + value[9:20], "<REDACTED:17>\x1b[1m"},
		"eleven":           {"got " + value[5:16] + ".", "got " + value[5:16] + "."},
		"whole":            {"got " + value + " " + value[1:], "got <SECRET:K> <REDACTED:31>"},
		"in a longer word": {"__" + value[4:24] + "__", "__<REDACTED:20>__"},
	} {
		t.Run(name, func(t *testing.T) {
			require.Equal(t, row.expected, r.MaskString(row.text))
			assert.Equal(t, row.expected, r.MaskString(row.expected))
			for i := range len(row.text) {
				require.Equal(t, row.expected, r.streamChunks(t, false, row.text[:i], row.text[i:]), "split at offset %d", i)
			}
		})
	}
}

func TestMaskFragmentKeepsJSONValid(t *testing.T) {
	body := fakesecret.Text(fakesecret.Alnum, 20, "json")
	r := newKnownRedactor("Zq7n" + body + `"9k`)
	assert.Equal(t, `["a\n<REDACTED:20>"]`, r.MaskString(`["a\n`+body+`"]`))
	assert.True(t, json.Valid([]byte(r.MaskString(`["`+body[9:]+`"]`))))
}

func TestMaskKeepsPublicPartsOfKnownValue(t *testing.T) {
	secret := fakesecret.Text(fakesecret.Alnum, 40, "public")
	encode := func(text string) string { return base64.RawURLEncoding.EncodeToString([]byte(text)) }
	header, account := encode(`{"alg":"HS256","typ":"JWT"}`), "51"+fakesecret.Text(fakesecret.Alnum, 15, "account")
	for value, public := range map[string]string{
		"sk-ant-" + "api03-" + secret:                                          "sk-ant-api03-…",
		"mycompany_production_" + secret:                                       "mycompany_production_",
		"myApplicationServerName" + secret:                                     "myApplicationServerName",
		header + "." + encode(`{"sub":"ann"}`) + "." + secret:                  header + ".",
		"postgresql://app:" + secret + "@ep-x7k2q9zv4w1m8r.example.com:5432/a": "postgresql://ep-x7k2q9zv4w1m8r.example.com:5432/a",
		"https://q8zk2vx7w1mr4tj9.example.com/services/webhooks/" + secret:     "https://q8zk2vx7w1mr4tj9.example.com/services/webhooks/",
		"xoxb-" + "481027395614-7730951846201-" + secret:                       "481027395614 7730951846201",
		"sk_live_" + account + secret + secret:                                 account,
		"implementation" + fakesecret.Text(fakesecret.Hex, 16, "glued"):        "implementations",
		"correct-horse-battery-staple":                                         "horse-battery-staple",
		"Winter2026!Production":                                                "2026!Production",
		"the quick brown fox jumps over it":                                    "quick brown fox jumps",
		"Endpoint=servicebus.windows.net;SharedAccessKey=" + secret:            "Endpoint=servicebus.windows.net;SharedAccessKey",
		`{"created_at":"2026-01-15T10:42:07Z","value":"` + secret + `"}`:       `{"created_at":"2026-01-15T10:42:07Z"}`,
		"0000000000000000" + secret:                                            "0000000000000000",
	} {
		t.Run(public, func(t *testing.T) {
			r := newKnownRedactor(value)
			assert.Empty(t, r.FindKnown([]byte(public)))
			if strings.Contains(value, secret) {
				unmaskedCount, _ := countUnmaskedFragments(r, secret)
				assert.Zero(t, unmaskedCount)
			}
		})
	}
}

func TestMaskFragmentsOfPrivateKeyButNotOfAnother(t *testing.T) {
	cryptotest.SetGlobalRandom(t, 1)
	marshal := func(key any, err error) []byte {
		require.NoError(t, err)
		der, err := x509.MarshalPKCS8PrivateKey(key)
		require.NoError(t, err)
		return der
	}
	for name, generate := range map[string]func() []byte{
		"RSA":   func() []byte { return marshal(rsa.GenerateKey(nil, 2048)) },
		"P-256": func() []byte { return marshal(ecdsa.GenerateKey(elliptic.P256(), nil)) },
		"Ed25519": func() []byte {
			_, key, err := ed25519.GenerateKey(nil)
			return marshal(key, err)
		},
	} {
		t.Run(name, func(t *testing.T) {
			encode := func() string { return string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: generate()})) }
			key, otherKey := encode(), encode()
			for _, value := range []string{key, escapeJSON(key)} {
				r := newKnownRedactor(value)
				unmaskedCount, _ := countUnmaskedFragments(r, strings.Split(key, "\n")[1][52:])
				assert.Zero(t, unmaskedCount)
				assert.Empty(t, r.FindKnown([]byte(otherKey)))
			}
		})
	}
}

// A Writer indexes every value, and Mask only those that a literal.Selector selects.
func TestSelectedValuesMatchAsAllValuesDo(t *testing.T) {
	var values []Value
	for seed := range 20 {
		parts := generateRandomParts(strconv.Itoa(seed))
		for _, alphabet := range slices.Sorted(maps.Keys(parts)) {
			part := parts[alphabet]
			values = append(values, Value{Name: "K" + strconv.Itoa(len(values)), Value: part[:len(part)-seed%10], IsLearned: seed%2 == 0})
		}
	}
	for _, value := range listKnownValues() {
		values = append(values, Value{Name: "K", Value: value})
	}
	complete, random := New(Options{Values: values}), rand.New(rand.NewPCG(7, 8))
	for _, v := range values {
		forms := listEncodings(v.Value)
		forms["fragment"] = v.Value[random.IntN(len(v.Value)/2):]
		for _, name := range slices.Sorted(maps.Keys(forms)) {
			text := wrapLines(strings.Repeat(".", random.IntN(40))+forms[name], 40, "\n")
			require.Equal(t, complete.streamChunks(t, false, strings.SplitAfter(text, "\n")...), New(Options{Values: values}).MaskString(text), "%s: %q", name, text)
		}
	}
}

func BenchmarkCommonPrefix(b *testing.B) {
	generate := func(seed int) string {
		return "acme_live_key_v2_" + fakesecret.Text(fakesecret.Alnum, 24, strconv.Itoa(seed))
	}
	var text []byte
	for i := range 10000 {
		text = append(text, generate(-1-i)+"\n"...)
	}
	for _, valueCount := range []int{20, 200, 2000} {
		var values []Value
		for i := range valueCount {
			values = append(values, Value{Name: "K", Value: generate(i)})
		}
		r := New(Options{Values: values})
		b.Run(strconv.Itoa(valueCount), func(b *testing.B) {
			for b.Loop() {
				r.Find(text)
			}
		})
	}
}
