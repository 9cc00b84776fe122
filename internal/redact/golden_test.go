package redact

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/mask"
)

func readTestdata(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	require.NoError(t, err)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// An example is a text and its exact expected output.
type example struct{ name, text, expected string }

// loadExamples returns the paragraphs of masked.txt and clean.txt, each named by its file and line.
func loadExamples(t testing.TB, seed string) (examples []example) {
	t.Helper()
	for _, file := range []string{"masked.txt", "clean.txt"} {
		lineNumber := 1
		for paragraph := range strings.SplitSeq(readTestdata(t, file), "\n\n") {
			if !strings.HasPrefix(paragraph, "# ") {
				e := newExample(fakesecret.Expand(strings.ReplaceAll(strings.TrimSuffix(paragraph, "\n"), "␛", "\x1b"), seed) + "\n")
				e.name = fmt.Sprintf("%s:%d", file, lineNumber)
				examples = append(examples, e)
			}
			lineNumber += strings.Count(paragraph, "\n") + 2
		}
	}
	return examples
}

var secretMarkup = regexp.MustCompile("«[^»]*»")

// newExample parses a text whose secrets are between « and ».
func newExample(text string) example {
	return example{
		text: strings.NewReplacer("«", "", "»", "").Replace(text),
		expected: secretMarkup.ReplaceAllStringFunc(text, func(secret string) string {
			return string(mask.AppendPlaceholder(nil, utf8.RuneCountInString(secret)-len([]rune("«»")), ""))
		}),
	}
}

// A toolOutput is a model-labelled case: Secrets must be masked in Text, and Keep must remain.
type toolOutput struct {
	ID, Text      string
	Secrets, Keep []string
}

func loadToolOutputs(t testing.TB, seed string) (all []toolOutput) {
	t.Helper()
	for line := range strings.Lines(readTestdata(t, "cases.jsonl")) {
		var c toolOutput
		require.NoError(t, json.Unmarshal([]byte(fakesecret.Expand(line, seed)), &c))
		all = append(all, c)
	}
	return all
}

var seeds = []string{"a", "b", "c", "d", "e", "f", "g", "h"}

// runForEachSeed runs check in one subtest per case that load returns, with the case's variant for each seed.
func runForEachSeed[Case any](t *testing.T, load func(testing.TB, string) []Case, getName func(Case) string, check func(*testing.T, Case)) {
	t.Helper()
	var variants [][]Case
	for _, seed := range seeds {
		variants = append(variants, load(t, seed))
	}
	require.NotEmpty(t, variants[0])
	for i, first := range variants[0] {
		t.Run(getName(first), func(t *testing.T) {
			for _, cases := range variants {
				check(t, cases[i])
			}
		})
	}
}

func TestMaskExamples(t *testing.T) {
	crlf := strings.NewReplacer("\n", "\r\n")
	runForEachSeed(t, loadExamples, func(e example) string { return e.name }, func(t *testing.T, e example) {
		require.Equal(t, e.expected, maskDefault(e.text))
		require.Equal(t, crlf.Replace(e.expected), maskDefault(crlf.Replace(e.text)))
	})
}

func TestMaskStructureAfterLinePrefix(t *testing.T) {
	const timestamp = "2026-03-14T09:26:53.1234567Z "
	text := fakesecret.Expand("apiVersion: v1\ndata:\n  upstream: «{{alnum:32}}»\nkind: Secret\n---\nsmtp:\n  password: >-\n    «{{alnum:24}}»\n  port: 587\n", "log")
	for _, linePrefix := range []string{
		timestamp, "web-1  | ", "web-1  | " + timestamp, "build\tRun the tests\t" + timestamp, "#8 0.412 ", "[pod/web-7d9/app] ",
		"Mar 14 09:26:53 web1 app[812]: ", "remote: ", "> ", "E       ", "+", "-",
	} {
		t.Run(linePrefix, func(t *testing.T) {
			e := newExample(linePrefix + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+linePrefix) + "\n")
			assert.Equal(t, e.expected, maskDefault(e.text))
			checkProperties(t, e.text)
		})
	}
}

func TestMaskToolOutputs(t *testing.T) {
	runForEachSeed(t, loadToolOutputs, func(c toolOutput) string { return c.ID }, func(t *testing.T, c toolOutput) {
		output := maskDefault(c.Text)
		if len(c.Secrets) == 0 {
			assert.Equal(t, c.Text, output)
		}
		for _, secret := range c.Secrets {
			assert.False(t, containsFragment(secret, output), "a secret remains in %s", output)
		}
		for _, keep := range c.Keep {
			assert.Contains(t, output, keep)
		}
	})
}

// containsFragment reports whether output contains 12 consecutive characters of secret.
func containsFragment(secret, output string) bool {
	width := min(12, len(secret))
	for i := range len(secret) - width + 1 {
		if strings.Contains(output, secret[i:i+width]) {
			return true
		}
	}
	return false
}

func TestMaskQuotesJSONNumber(t *testing.T) {
	const text, expected = `{"password": 48291377, "port": 543210}`, `{"password": "<REDACTED:8>", "port": 543210}`
	assert.Equal(t, expected, maskDefault(text))
	assert.JSONEq(t, wrapInJSON(t, expected), maskDefault(wrapInJSON(t, text)))
	checkProperties(t, text)
}
