package vault

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"secrets-guard/internal/fakesecret"
)

// importAndStrip imports every secret in text with rules, and returns text without them.
func importAndStrip(t *testing.T, b *Broker, text string, rules Rules) string {
	t.Helper()
	file, err := ParseDotenv(".env", []byte(text))
	require.NoError(t, err)
	names, selected := file.SecretNames(), map[string]Rules{}
	require.NotEmpty(t, names)
	for _, name := range names {
		selected[name] = rules
	}
	_, err = b.Import(file, selected)
	require.NoError(t, err)
	stripped, _, err := b.StripDotenv(file, names)
	require.NoError(t, err)
	return string(stripped)
}

func TestStripPreservesOtherBytes(t *testing.T) {
	before := fakesecret.Expand("# größe\r\nPORT=80\r\nexport A_TOKEN='{{hex:32}}'\r\n\r\nB_SECRET=\"{{hex:32}}\r\n{{hex:32}}\"\nodd line\rC_TOKEN={{hex:32}}", "strip")
	const after = "# größe\r\nPORT=80\r\n\r\nodd line\r"
	for _, fileEncoding := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		encode := func(text string) string {
			data, err := fileEncoding.NewEncoder().String(text)
			require.NoError(t, err)
			return data
		}
		assert.Equal(t, encode(after), importAndStrip(t, newBroker(t), encode(before), domainRules("a.example")), fileEncoding)
	}
}

func TestStripRetainsUnrecoverableValues(t *testing.T) {
	b := newBroker(t)
	require.NoError(t, b.Add(Entry{Name: "OTHER_TOKEN", Rules: domainRules("a.example")}, testValue))
	text := fakesecret.Expand(`OTHER_TOKEN={{hex:32}}
TWICE_TOKEN={{hex:30}}
TWICE_TOKEN={{hex:34}}
DB_PASSWORD={{hex:32}}
DB_URL=postgres://app:${DB_PASSWORD}@db/app
MADE_TOKEN={{hex:32}}${SUFFIX}
PIN_PASSWORD=x7#q
`, "stays")
	assert.Equal(t, text, importAndStrip(t, b, text, domainRules("a.example")))
}

func TestImportPreservesExistingRules(t *testing.T) {
	b, text := newBroker(t), fakesecret.Expand("SHOP_TOKEN={{hex:32}}\n", "rules")
	assert.Equal(t, text, importAndStrip(t, b, text, domainRules()), "with no rule, the file is the only usable copy")
	assert.Empty(t, importAndStrip(t, b, text, domainRules("a.example")))
	importAndStrip(t, b, text, domainRules("b.example"))

	entry, err := b.GetEntry("SHOP_TOKEN")
	require.NoError(t, err)
	assert.Equal(t, []string{"a.example"}, entry.Domains)
}
