package jsontree

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/mask"
	"secrets-guard/internal/redact"
)

func maskDocument(redactor *redact.Redactor, text string) string {
	document := Parse(text)
	document.FindSecrets(redactor)
	document.FindCopies()
	return document.ReplaceSpans(func(text string, span redact.Span) string { return redact.RenderSpan(span, text, nil) })
}

// In each template, «…» encloses the text that must be masked, and ‹…› a number whose mask is quoted.
func TestMaskDocument(t *testing.T) {
	secret, token := fakesecret.Text(fakesecret.Alnum, 32, "secret"), "ghp_"+fakesecret.Text(fakesecret.Alnum, 36, "token")
	expand := strings.NewReplacer("$S", secret, "$T", token, "$A", "RSA PRIVATE KEY-----", "$L", fakesecret.Text(fakesecret.Base64, 64, "line")).Replace
	redactor := redact.New(redact.Options{})
	for name, template := range map[string]string{
		"no secret":               `{"a":"b","max_tokens":48291377,"password":null}`,
		"root string":             `"token=«$S»"`,
		"other bytes":             `{ "n": 1.50e3, "s": "\u00e9\ud800\/\ud83d\ude00` + "\xff" + ` «$T»\u003c" }`,
		"duplicate key":           `{"a":"«$T»","a":"«$T»"}`,
		"number":                  `{"password":‹48291377›}`,
		"group":                   `{"credentials":{"prod":"«$S»"}}`,
		"JWK":                     `{"kty":"EC","crv":"P-256","d":"«$SAb3dEf6hIj9»"}`,
		"Kubernetes Secret":       `{"apiVersion":"v1","data":{"a":"«$S»"},"kind":"Secret"}`,
		"Kubernetes ConfigMap":    `{"apiVersion":"v1","data":{"a":"$S"},"kind":"ConfigMap"}`,
		"array under a label":     `{"password":[1,"«$S»"]}`,
		"name after its value":    `{"Value":"«$S»","Type":"t","Key":"password"}`,
		"secret key":              `{"«$T»":1}`,
		"array of lines":          `{"lines":["a\nb","-----BEGIN $A","«$L»","-----END $A","z"]}`,
		"prompt before a key":     `{"stdout":"Password: ","stderr":"","interrupted":false}`,
		"copy without a label":    `{"text":"created «$S»","api_key":"«$S»"}`,
		"copy of a number":        `{"password":‹48291377›,"text":"use «48291377», not 148291377","n":‹48291377›}`,
		"copy of a word":          `{"password":"«sunshine»","text":"sunshine today"}`,
		"copy in a protocol ID":   `{"tool_use_id":"$S","api_key":"«$S»"}`,
		"MCP image":               `[{"data":"$T","type":"image"}]`,
		"API image":               `{"source":{"media_type":"image/png","data":"$T"}}`,
		"image from Read":         `{"file":{"base64":"$T"}}`,
		"data URL":                `{"stdout":"data:image/png;base64,AA/$T"}`,
		"copy in an image":        `{"type":"image","data":"AA/$T","text":"«$T»"}`,
		"after a large image":     `{"type":"image","data":"` + strings.Repeat("A", minSkippedMedia) + `/$T","meta":{"credentials":{"prod":"«$S»"}}}`,
		"text after a data URL":   `"data:image/png;base64,AA\n«$T»"`,
		"data that is text":       `{"type":"text","data":"«$T»"}`,
		"source of an image":      `{"mimeType":"image/svg+xml","data":"<svg id='«$T»'/>"}`,
		"base64 outside of media": `{"credentials":{"base64":"«$S»"}}`,
	} {
		t.Run(name, func(t *testing.T) {
			input, expected := splitTemplate(expand(template))
			for level := range 4 {
				require.NoError(t, Validate(input))
				assert.Equal(t, expected, maskDocument(redactor, input), "%d levels of strings", level)
				if !utf8.ValidString(input) || !strings.Contains(template, "«") || strings.Contains(template, "image") || !nestsAsText(name) {
					break
				}
				input, expected = `{"text":`+Quote(input)+`}`, `{"text":`+Quote(expected)+`}`
			}
		})
	}
}

// nestsAsText excludes the cases that depend on the host's own structure, which JSON inside a string is not.
func nestsAsText(name string) bool {
	return !strings.HasPrefix(name, "array") && name != "copy in a protocol ID" && name != "name after its value"
}

func splitTemplate(template string) (input, expected string) {
	input = strings.NewReplacer("«", "", "»", "", "‹", "", "›", "").Replace(template)
	expected = strings.NewReplacer("‹", `"«`, "›", `»"`).Replace(template)
	for {
		before, rest, found := strings.Cut(expected, "«")
		if !found {
			return input, expected
		}
		secret, after, _ := strings.Cut(rest, "»")
		expected = before + mask.Placeholder(secret) + after
	}
}

func TestMaskEscapedSecret(t *testing.T) {
	body := fakesecret.Text(fakesecret.Alnum, 36, "escaped")
	redactor := redact.New(redact.Options{})
	input := `{"a":"\u0067hp_` + body + `\n"}`
	for range maxNesting + 1 {
		masked := maskDocument(redactor, input)
		assert.Regexp(t, `"<REDACTED:\d+>\\+n`, masked)
		assert.NoError(t, Validate(masked))
		input = Quote(input)
	}
}

func TestMaskKnownValueInNumber(t *testing.T) {
	digits := "7" + fakesecret.Text(fakesecret.Digits, 17, "known")
	redactor := redact.New(redact.Options{Values: []redact.Value{{Name: "PIN", Value: digits}}})
	input, expected := `[`+digits+`,-`+digits+`.5]`, `["<SECRET:PIN>","<REDACTED:21>"]`
	assert.Equal(t, expected, maskDocument(redactor, input))
	assert.Equal(t, Quote(expected), maskDocument(redactor, Quote(input)))
}

func TestMaskCopiesOfManyValues(t *testing.T) {
	var members, values []string
	for i := range 10 * maxDirectSearches {
		values = append(values, fakesecret.Text(fakesecret.Alnum, 32, fmt.Sprint("copy", i)))
		members = append(members, `{"api_key":"`+values[i]+`"}`)
	}
	masked := maskDocument(redact.New(redact.Options{}), `["`+strings.Join(values, " ")+`",`+strings.Join(members, ",")+`]`)
	assert.Equal(t, 2*len(values), strings.Count(masked, "<REDACTED:32>"))
}

func TestValidate(t *testing.T) {
	nest := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	assert.NoError(t, Validate(nest(MaxDepth)))
	assert.ErrorContains(t, Validate(nest(MaxDepth+1)), "1000 levels")
	assert.ErrorContains(t, Validate("["+strings.Repeat("0,", MaxScalars)+"0]"), "4000000 strings and numbers")
	for _, text := range []string{"", "{}{}", `{"a":1,}`, `["a`, "1 2"} {
		assert.ErrorIs(t, Validate(text), ErrSyntax, text)
	}
}

func decodeTokens(text string) (tokens []json.Token) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		tokens = append(tokens, token)
	}
	return tokens
}

// FuzzDocument checks that the scalars are those that encoding/json reads, and that masking keeps the structure.
func FuzzDocument(f *testing.F) {
	f.Add(`{"k\"":["a\nb","\\","h\u0075sh\ud83d\ude00\ud83d\u0041\b\f\r\t\/",-1.0e3,true,{"name":"n","value":"\""}],"b":null}`)
	f.Add(`{"pass` + `word":48291377,"t":"{\"pass` + `word\":\"Xk29\\u00e9fj3Lq0\"}","u":["--pass Xk29fj3Lq0","tok` + `en='"]}`)
	redactor := redact.New(redact.Options{})
	f.Fuzz(func(t *testing.T, text string) {
		if Validate(text) != nil {
			return
		}
		var expected, actual []string
		tokens := decodeTokens(text)
		for _, token := range tokens {
			switch token.(type) {
			case string, json.Number:
				expected = append(expected, fmt.Sprint(token))
			}
		}
		for _, scalar := range Parse(text).scalars {
			actual = append(actual, string([]rune(scalar.Text))) // replaces invalid UTF-8, as encoding/json does
		}
		require.Equal(t, expected, actual)
		masked := maskDocument(redactor, text)
		require.NoError(t, Validate(masked))
		require.Len(t, decodeTokens(masked), len(tokens))
	})
}

func TestFindMember(t *testing.T) {
	for object, expected := range map[string]string{
		`{"a":"b,\"}","c":1}`:                    `"b,\"}"`,
		`  { "b" : {"a":1}, "a" : [2,{"a":3}] }`: `[2,{"a":3}]`,
		`{"b":"a","\u0061":null}`:                `null`,
		`{"b":{"a":1}}`:                          ``,
		`[{"a":1}]`:                              ``,
		`{"a":"truncated`:                        ``,
		`{"\u0":1,"`:                             ``,
	} {
		t.Run(object, func(t *testing.T) { assert.Equal(t, expected, FindMember(object, "a")) })
	}
}
