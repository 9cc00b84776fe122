package jsonedit

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func mustParse(t *testing.T, text string) *Doc {
	t.Helper()
	doc, err := Parse(text)
	require.NoError(t, err, "%q", text)
	return doc
}

func TestAppendMatchesLayoutAndIsReversible(t *testing.T) {
	for before, after := range map[string]string{
		"":                                "{\n  \"l\": [\n    1\n  ]\n}\n",
		"// c":                            "// c\n{\n  \"l\": [\n    1\n  ]\n}\n",
		"\ufeff{ }":                       "\ufeff{\n  \"l\": [\n    1\n  ]\n }",
		`{"a":0}`:                         `{"a":0,"l":[1]}`,
		`{ "a": 0 } // c`:                 `{ "a": 0, "l": [1] } // c`,
		`{"l":[]}`:                        `{"l":[1]}`,
		`{"l":[0],"l":[0,]}`:              `{"l":[0],"l":[0,1,]}`,
		"{\n\t\"a\": 0 // c\n}":           "{\n\t\"a\": 0, // c\n\t\"l\": [\n\t\t1\n\t]\n}",
		"{\r\n \"a\": 0,\r\n}\r\n":        "{\r\n \"a\": 0,\r\n \"l\": [\r\n  1\r\n ],\r\n}\r\n",
		"{\n    \"l\": []\n}":             "{\n    \"l\": [\n        1\n    ]\n}",
		"{\n  \"l\": [0]\n}":              "{\n  \"l\": [0, 1]\n}",
		"{\n  \"l\": [\n    // c\n  ]\n}": "{\n  \"l\": [\n    // c\n    1\n  ]\n}",
	} {
		doc := mustParse(t, before)
		require.NoError(t, doc.Append(Path{"l"}, 1))
		assert.Equal(t, after, doc.String())
		require.NoError(t, doc.Remove(Path{"l"}.Index(doc.Len(Path{"l"})-1)))
		assert.Equal(t, before, doc.String())
	}
}

func TestRemovePreservesAdjacentText(t *testing.T) {
	for before, after := range map[string]string{
		`{"x":1,"a":0}`:                         `{"a":0}`,
		`{"a":0,"x":1,"b":0}`:                   `{"a":0,"b":0}`,
		"{\n  \"x\": 1, // c\n  \"a\": 0\n}":    "{ // c\n  \"a\": 0\n}",
		"{\n  \"a\": 0, // c\n  \"x\": 1}":      "{\n  \"a\": 0 // c\n  }",
		"{\n  // c\n  \"x\": 1\n}":              "{\n  // c\n}",
		"{\n  \"a\": 0\n  ,\"x\": 1 /* c */\n}": "{\n  \"a\": 0\n   /* c */\n}",
		"{\"x\": 1}\n":                          "",
		`{"a":{"x":1}}`:                         `{"a":{"x":1}}`,
	} {
		doc := mustParse(t, before)
		require.NoError(t, doc.Remove(Path{"x"}))
		assert.Equal(t, after, doc.String())
	}
}

func TestSetTreatsKeysLiterally(t *testing.T) {
	doc := mustParse(t, `{"a.b":0,"cat x":0}`)
	require.NoError(t, doc.Set(Path{`cat *.env "&"`}, "<"))
	require.NoError(t, doc.Set(Path{"a.b"}, 1))
	assert.Equal(t, `{"a.b":1,"cat x":0,"cat *.env \"&\"":"<"}`, doc.String())
}

func TestEditsRejectWrongTypes(t *testing.T) {
	const text = `{"s":"x","o":{},"l":[],"n":null}`
	doc := mustParse(t, text)
	assert.ErrorIs(t, doc.Set(Path{"s", "a", "b"}, 1), ErrUnexpectedType)
	assert.ErrorIs(t, doc.Set(Path{"l", "a"}, 1), ErrUnexpectedType)
	assert.ErrorIs(t, doc.Append(Path{"o"}, 1), ErrUnexpectedType)
	assert.ErrorIs(t, doc.Append(Path{"n"}, 1), ErrUnexpectedType)
	assert.Equal(t, text, doc.String())
}

func TestParseErrorsDoNotQuoteInput(t *testing.T) {
	for text, message := range map[string]string{
		"{\n\"key\": hunter2}":      "not valid JSON at line 2",
		`{"a":1}{"b":2}`:            "not valid JSON at line 1",
		`{"a":`:                     "not valid JSON at line 1",
		"/* open":                   "not valid JSON at line 1",
		"[]":                        "not a JSON object",
		"\xff\xfe{\x00}\x00":        "not valid JSON at line 1",
		strings.Repeat("[", 10<<20): "nested more than 1000 levels deep",
	} {
		_, err := Parse(text)
		assert.EqualError(t, err, message)
	}
}

// generateDocument returns a random object that uses every syntax extension.
func generateDocument(random *rand.Rand) string {
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	newline := pick("\n", "\r\n")
	generateGap := func() string {
		return pick("", "", " ", newline, newline+"\t", " "+newline+newline+"  ", "/* , */", " // ] "+newline)
	}
	generateItems := func(item func() string) string {
		var items []string
		for range random.IntN(3) {
			items = append(items, generateGap()+item()+generateGap())
		}
		if len(items) == 0 {
			return generateGap()
		}
		return strings.Join(items, ",") + pick("", ","+generateGap())
	}
	generateObject := func(key string, value func() string) string {
		return "{" + generateItems(func() string {
			return fmt.Sprintf("%q%s:%s%s", pick(key, "other"), generateGap(), generateGap(), value())
		}) + "}"
	}
	generateArray := func() string { return "[" + generateItems(func() string { return pick("0", `"//"`, "{}") }) + "]" }
	return pick("", bom) + generateGap() + generateObject("a", func() string { return generateObject("b", generateArray) }) + generateGap()
}

func TestEditAndUndoRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	arrayPath, key := Path{"a", "b"}, Path{"a", "new"}
	value := json.RawMessage(`{"k":["v"]}`)
	for range 5000 {
		text := generateDocument(random)
		doc := mustParse(t, text)
		added := arrayPath.Index(doc.Len(arrayPath))

		require.NoError(t, doc.Append(arrayPath, value), "%q", text)
		require.NoError(t, doc.Set(key, value), "%q", text)
		require.True(t, doc.Equal(added, value) && doc.Equal(key, value), "%q", text)

		undo := []Path{added, key}
		random.Shuffle(2, func(i, j int) { undo[i], undo[j] = undo[j], undo[i] })
		for _, path := range undo {
			require.NoError(t, doc.Remove(path), "%q", text)
		}
		require.Equal(t, text, doc.String())
	}
}
