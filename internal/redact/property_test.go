package redact

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func loadShortTexts(t testing.TB) (texts []string) {
	t.Helper()
	for _, e := range loadExamples(t, "properties") {
		texts = append(texts, e.text)
	}
	for _, c := range loadToolOutputs(t, "properties") {
		if len(c.Text) < 1000 {
			texts = append(texts, c.Text)
		}
	}
	return texts
}

func checkProperties(t testing.TB, text string) {
	t.Helper()
	output := maskDefault(text)
	require.Equal(t, output, streamDefault(t, strings.Split(text, "")...), "streaming differs on %q", text)
	require.Equal(t, output, maskDefault(output), "a second pass changes %q", text)
	require.Equal(t, strings.Count(text, "\n"), strings.Count(output, "\n"), "lines of %q", text)
	if json.Valid([]byte(text)) {
		require.True(t, json.Valid([]byte(output)), "%q is no longer JSON: %q", text, output)
	}
}

func TestStreamingEqualsBatchAtEverySplit(t *testing.T) {
	for _, text := range loadShortTexts(t) {
		expected := maskDefault(text)
		for i := range len(text) + 1 {
			require.Equal(t, expected, streamDefault(t, text[:i], text[i:]), "split at %d", i)
		}
	}
}

func TestPropertiesOnExamples(t *testing.T) {
	for _, text := range loadShortTexts(t) {
		checkProperties(t, text)
		checkProperties(t, wrapInJSON(t, text))
		checkProperties(t, wrapInJSON(t, wrapInJSON(t, text)))
	}
}

func TestPropertiesOnStringTruncatedAtBackslash(t *testing.T) {
	checkProperties(t, wrapInJSON(t, `password = "Hunt3r!x\`))
}

func TestPropertiesOnTruncatedLines(t *testing.T) {
	for _, text := range []string{
		`["api-token","c7-edb0-4f` + "\n:",
		`"pass";s:` + "\n5QKI",
		"credential i7WYyREQqPsprAPI key:\nVsg4g9xivw57Fesm",
	} {
		t.Run(text, func(t *testing.T) {
			checkProperties(t, text)
		})
	}
}

func TestPropertiesOnSplicedExamples(t *testing.T) {
	texts, random := loadShortTexts(t), rand.New(rand.NewPCG(1, 2))
	for range 4000 {
		var text string
		for range 3 {
			part := texts[random.IntN(len(texts))]
			if random.IntN(2) == 0 {
				part = part[random.IntN(len(part)):]
			}
			text += part[:len(part)-random.IntN(2)*random.IntN(len(part))]
		}
		checkProperties(t, text)
		checkProperties(t, wrapInJSON(t, text))
	}
}

func FuzzProperties(f *testing.F) {
	for _, text := range loadShortTexts(f) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		checkProperties(t, text)
		checkProperties(t, wrapInJSON(t, text))
	})
}
