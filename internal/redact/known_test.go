package redact

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/redact/literal"
)

// newKnownRedactor returns a Redactor that masks value as <SECRET:K>.
func newKnownRedactor(value string) *Redactor {
	return New(Options{Values: []Value{{Name: "K", Value: value}}})
}

func listKnownValues() []string {
	return []string{
		fakesecret.Text(fakesecret.Alnum, 32, "known"), fakesecret.Text(fakesecret.Base64, 41, "known"), "Tr0ub4dor&3",
		`"p@ss/w0rd\ <x>+'?~>>>???`, `a\nb\\c%41&amp;9\`, "pässwörd-😀-9Xk2", "密码密码-密码-77",
	}
}

func escapeJSON(text string) string {
	encoded, _ := json.Marshal(text)
	return string(encoded[1 : len(encoded)-1])
}

func encodeBase64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func listEncodings(value string) map[string]string {
	return map[string]string{
		"raw": value, "JSON": escapeJSON(value), "JSON in ASCII": escapeNonASCII(strings.ReplaceAll(escapeJSON(value), "/", `\/`)), "JSON twice": escapeJSON(escapeJSON(value)),
		"query": url.QueryEscape(value), "path": url.PathEscape(value),
		"hex": hex.EncodeToString([]byte(value)), "HEX": fmt.Sprintf("%X", value),
		"base64": encodeBase64(value), "base64 of a line": encodeBase64(value + "\n"),
		"base64url": base64.RawURLEncoding.EncodeToString([]byte(value)),
	}
}

func TestMaskKnownValueInEveryEncoding(t *testing.T) {
	for _, value := range listKnownValues() {
		r := newKnownRedactor(value)
		for name, form := range listEncodings(value) {
			t.Run(name+" of "+value, func(t *testing.T) {
				text, expected := "got "+form+" back\n", "got <SECRET:K> back\n"
				require.Equal(t, expected, r.MaskString(text))
				for i := range len(text) {
					require.Equal(t, expected, r.streamChunks(t, false, text[:i], text[i:]), "split at offset %d", i)
				}
			})
		}
	}
}

func TestIdleWriterBuffersPartialKnownValue(t *testing.T) {
	for _, value := range listKnownValues() {
		r := newKnownRedactor(value)
		assert.Equal(t, "got <SECRET:K>.\n", r.streamChunks(t, true, strings.Split("got "+value+".\n", "")...), value)
		for name, form := range listEncodings(value) {
			t.Run(name+" of "+value, func(t *testing.T) {
				for i := 3 * literal.MinPartialMatch; i < len(form); i++ {
					require.Equal(t, "got <SECRET:K> back", r.streamChunks(t, true, "got "+form[:i], form[i:]+" back"), "pause at offset %d", i)
				}
			})
		}
	}
}

func wrapLines(text string, width int, lineBreak string) string {
	var lines []string
	for line := range slices.Chunk([]byte(text), width) {
		lines = append(lines, string(line))
	}
	return strings.Join(lines, lineBreak) + "\n"
}

func TestMaskKnownValueInWrappedEncoding(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for trial := range 600 {
		value := listKnownValues()[trial%len(listKnownValues())]
		r, before := newKnownRedactor(value), strings.Repeat("-", random.IntN(90))
		data := []byte(before + value + " and more")
		encoded, start, end := base64.URLEncoding.EncodeToString(data), (8*len(before)+5)/6, 8*(len(before)+len(value))/6
		if trial%3 == 0 {
			encoded, start, end = hex.EncodeToString(data), 2*len(before), 2*(len(before)+len(value))
		}
		width, lineBreak := []int{20, 60, 64, 76}[random.IntN(4)], []string{"\n", "\r\n", "\n    ", "\n   12\t", "\n+", `\n`}[random.IntN(6)]
		text := wrapLines(encoded, width, lineBreak)

		covered := make([]bool, len(text))
		for _, span := range r.Find([]byte(text)) {
			copy(covered[span.Start:], slices.Repeat([]bool{true}, span.End-span.Start))
		}
		for i := start; i < end; i++ {
			require.True(t, covered[i+i/width*len(lineBreak)], "character %d of %q", i, text)
		}
		output := r.MaskString(text)
		require.Equal(t, output, r.streamChunks(t, false, strings.Split(text, "")...), text)
		require.Equal(t, output, r.MaskString(output))
		require.Equal(t, strings.Count(text, "\n"), strings.Count(output, "\n"))
		require.True(t, json.Valid([]byte(r.MaskString(wrapInJSON(t, text)))), text)
	}
}

func TestMaskShortKnownValueWrappedAtAnyOffset(t *testing.T) {
	value := fakesecret.Text(fakesecret.Alnum, 8, "short")
	for offset := 1; offset < len(value); offset++ {
		assert.Equal(t, "is <SECRET:K>\n<SECRET:K>.", newKnownRedactor(value).MaskString("is "+value[:offset]+"\n"+value[offset:]+"."), offset)
	}
}

func TestMaskMultilineKnownValue(t *testing.T) {
	first, last := fakesecret.Text(fakesecret.Alnum, 24, "first"), fakesecret.Text(fakesecret.Alnum, 24, "last")
	value := first + "\n  plain\n\n" + last + "\n"
	r := newKnownRedactor(value)
	for text, expected := range map[string]string{
		value:                                   "<SECRET:K>\n  <SECRET:K>\n\n<SECRET:K>\n",
		strings.ReplaceAll(value, "\n", "\r\n"): "<SECRET:K>\r\n  <SECRET:K>\r\n\r\n<SECRET:K>\r\n",
		escapeJSON(value):                       `<SECRET:K>\n  <SECRET:K>\n\n<SECRET:K>\n`,
		"3:" + last + "\nplain\n":               "3:<SECRET:K>\nplain\n",
		first + "\nother\n":                     "<SECRET:K>\nother\n",
		encodeBase64(value):                     "<SECRET:K>",
	} {
		t.Run(expected, func(t *testing.T) {
			assert.Equal(t, expected, r.MaskString(text))
			assert.Equal(t, expected, r.streamChunks(t, false, strings.Split(text, "")...))
		})
	}
	_, count := r.Mask([]byte(value))
	assert.Equal(t, 1, count)
}

func TestMaskKnownValueInContext(t *testing.T) {
	token := "ghp_" + fakesecret.Text(fakesecret.Alnum, 36, "")
	r := New(Options{Values: []Value{{Name: "GH", Value: token}, {Name: "LATER", Value: token}, {Name: "PIN", Value: "4821"}, {Name: "odd>name", Value: "SECRET"}, {Name: "SHORT", Value: "abc"}}})
	for text, expected := range map[string]string{
		"token=" + token:                        "token=<SECRET:GH>",
		"x" + token + "x":                       "x<SECRET:GH>x",
		token + "9":                             "<REDACTED:41>",
		token[:6] + "\x1b[1m" + token[6:]:       "<SECRET:GH>\x1b[1m",
		"see " + token[:2] + "\n" + token[2:]:   "see <SECRET:GH>\n<SECRET:GH>",
		`{"pin": 4821, "id": 148213}`:           `{"pin": "<SECRET:PIN>", "id": 148213}`,
		`"{\"pin\":4821}"`:                      `"{\"pin\":\"<SECRET:PIN>\"}"`,
		"SECRET abc <REDACTED:4821> in 0.4821s": "<SECRET:odd_name> abc <REDACTED:4821> in 0.4821s",
	} {
		t.Run(expected, func(t *testing.T) {
			assert.Equal(t, expected, r.MaskString(text))
			assert.Equal(t, expected, r.MaskString(expected))
		})
	}
}

func TestPropertiesWithKnownValues(t *testing.T) {
	texts, random := loadShortTexts(t), rand.New(rand.NewPCG(5, 6))
	for range 1500 {
		text := strings.ReplaceAll(texts[random.IntN(len(texts))], "\x1b", "") // a value could be inserted into a control sequence
		value, offset := listKnownValues()[random.IntN(3)], random.IntN(len(text)+1)
		r := newKnownRedactor(value)
		text = text[:offset] + value + text[offset:]
		output := r.MaskString(text)
		require.NotContains(t, output, value)
		require.Equal(t, output, r.streamChunks(t, false, strings.SplitAfter(text, "\n")...))
		require.True(t, json.Valid([]byte(r.MaskString(wrapInJSON(t, text)))), text)
	}
}

func TestMaskThousandKnownValues(t *testing.T) {
	var values []Value
	var text, expected strings.Builder
	for i := range 1000 {
		v := Value{Name: "V" + strconv.Itoa(i), Value: "acme-" + fakesecret.Text(fakesecret.Base64, 30, strconv.Itoa(i))}
		values = append(values, v)
		fmt.Fprintln(&text, v.Value, encodeBase64(v.Value))
		fmt.Fprintf(&expected, "<SECRET:%s> <SECRET:%[1]s>\n", v.Name)
	}
	assert.Equal(t, expected.String(), New(Options{Values: values}).MaskString(text.String()))
}

func TestWriterBoundsMemoryOnNearMisses(t *testing.T) {
	var output strings.Builder
	w := newKnownRedactor(strings.Repeat("ab", 4000) + "c").NewWriter(&output)
	_, err := io.WriteString(w, strings.Repeat(strings.Repeat("ab", 32)+"\n", 10000))
	require.NoError(t, errors.Join(err, w.Close()))
	assert.Less(t, cap(w.buffer), 2*maxLineLength)
	assert.NotContains(t, output.String(), "abab")
}

func TestMaskKeepsAllowedValues(t *testing.T) {
	r := New(Options{Values: []Value{{Name: "K", Value: "demo-enrolled"}}, Allow: func(text string) bool { return strings.HasPrefix(text, "demo") }})
	assert.Equal(t, "password=demo9Xk2 pass=<REDACTED:8> <SECRET:K>", r.MaskString("password=demo9Xk2 pass=real9Xk2 demo-enrolled"))
	_, count := r.MaskField("password", []byte("demo9Xk2"))
	assert.Zero(t, count)
}

func TestMaskEmails(t *testing.T) {
	r := New(Options{Emails: true})
	for text, expected := range map[string]string{
		"Ann <ann.b+x@mail.example.com>, bo@example.org.": "Ann <<REDACTED:24>>, <REDACTED:14>.",
		`"to:\nbo@example.org"`:                           `"to:\n<REDACTED:14>"`,
		"+bo@example.org https://a.io/?to=bo@example.org": "+<REDACTED:14> https://a.io/?to=<REDACTED:14>",
	} {
		t.Run(expected, func(t *testing.T) {
			assert.Equal(t, expected, r.MaskString(text))
			assert.Equal(t, expected, r.streamChunks(t, true, strings.Split(text, "")...))
		})
	}
	const clean = "git@example.com:a/b ssh://ann@example.com/x react@18.2.0 logo@2x.png @scope/pkg getty@tty1.service ann@laptop"
	assert.Equal(t, clean, r.MaskString(clean))
	assert.Equal(t, "bo@example.org", maskDefault("bo@example.org"))
}
