package dotenv

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func formatReadings(text string) []string {
	return formatEntries(File{Entries: Readings([]byte(text))})
}

func TestReadingsIncludeEachLoader(t *testing.T) {
	for text, expected := range map[string]string{
		`KEY: value`:                          "KEY=value",
		`KEY: "a=b" # note`:                   "KEY=a=b",
		`KEY=value#prod`:                      "KEY=value",
		`KEY=ab #cd`:                          "KEY=ab #cd",
		`2FA_SECRET=value`:                    "2FA_SECRET=value",
		`Db:Password="value"`:                 "Db:Password=value",
		`'KEY'=value`:                         "KEY=value",
		`KEY=ab\$cd`:                          "KEY=ab$cd",
		`KEY=ab$$cd`:                          "KEY=ab$cd",
		`KEY=ab$cd`:                           "KEY=ab",
		`KEY="ab\ncd"`:                        `KEY=ab\ncd`,
		`KEY=7|abc`:                           "KEY=7",
		`KEY=$'a\x41b'`:                       "KEY=aAb",
		`[ -z "$CI" ] && export KEY=value`:    "KEY=value",
		`if true; then export A=1 KEY='b c';`: "KEY=b c",
		`  prod) KEY=value ;;`:                "KEY=value",
		`: "${KEY:=value}"`:                   "KEY=value",
		`: "${A:=1}" ${KEY='b c'}`:            "KEY=b c",
		`export KEY="${KEY:-value}"`:          "KEY=value",
		`export KEY=${KEY:=value}`:            "KEY=value",
		`readonly KEY=value`:                  "KEY=value",
		`local -r KEY=value`:                  "KEY=value",
		`alias db='PGPASSWORD=value psql'`:    "PGPASSWORD=value",
		`set -gx KEY "value"`:                 "KEY=value",
		`setenv KEY value`:                    "KEY=value",
		`set "KEY=b c"`:                       "KEY=b c",
		`KEY="value`:                          "KEY=value",
		`KEY='value # note`:                   "KEY=value",
		`KEY='it''s'`:                         "KEY=it's",
		`KEY='a''b'`:                          "KEY=ab",
		`KEY='"value"'`:                       "KEY=value",
		"KEY=ab\\\ncd":                        "KEY=abcd",
		"## export KEY=value":                 "KEY=value",
		"A=1 # was KEY=value":                 "KEY=value",
		"# KEY='b\n# c'":                      "KEY=b\nc",
		"NOTE=\"a\nKEY=value\nSIZE=5\"":       "KEY=value",
		"K\x00=\x00v\x00\n\x00":               "K=v",
		"\x00K\x00=\x00v":                     "K=v",
	} {
		t.Run(text, func(t *testing.T) { assert.Contains(t, formatReadings(text), expected) })
	}
}

func TestReadingsOmitQuotesAndProse(t *testing.T) {
	for text, expected := range map[string][]string{
		"A=b\nC=\"d e\"\nF=\n":                  {"A=b", "C=d e"},
		`A="b" # it's "so"`:                     {"A=b"},
		"A=b # the staging key":                 {"A=b"},
		"A= # none\nB= \nC=d":                   {"C=d"},
		"# Password: ask the team for it":       nil,
		"# KEY=\"" + pemBegin + "TEST KEY-----": nil,
	} {
		t.Run(text, func(t *testing.T) { assert.Equal(t, expected, formatReadings(text)) })
	}
}

func TestReadingsAcceptMalformedExpansions(t *testing.T) {
	tokens := strings.Fields(`${ } A := :- = $ " ' \ ( ) [ ] @ * # % / ! ^ , : 1 - ~ $' \x \u + ? Q P é & ; < | ${A ${A[ ${@ ${!A`)
	random := rand.New(rand.NewPCG(1, 2))
	for range 30_000 {
		text := []string{"A=", "A=${B", ": ${A:=", `A="${B`}[random.IntN(4)]
		for range 1 + random.IntN(7) {
			text += tokens[random.IntN(len(tokens))]
		}
		text += []string{"", "}", `}"`}[random.IntN(3)]
		require.NotPanics(t, func() { Readings([]byte(text)) }, text)
	}
}

func FuzzReadings(f *testing.F) {
	for _, seed := range []string{"A=${B:=${C}} D=\\\n'", ": ${A:=} ${B=", "A=<(b) C=$((1/0))", "# A: \"b\\\"\r", "A=${B@Q}${!C}${D:1:2}~x"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, entry := range Readings(data) {
			require.NotEmpty(t, entry.Name)
			require.NotEmpty(t, entry.Value)
		}
	})
}

// BenchmarkReadings shows whether time stays linear: each pair's MB/s should match.
func BenchmarkReadings(b *testing.B) {
	for _, unit := range []string{"A=b\n", "A=b$c #d\n", "A=$(\n", "A=b\\\n", "A=b ", "${A:=", "${A:=b} ", "# A='b\n"} {
		for _, count := range []int{1e3, 5e4} {
			data := []byte(strings.Repeat(unit, count))
			b.Run(fmt.Sprintf("%q/%d", unit, count), func(b *testing.B) {
				b.SetBytes(int64(len(data)))
				for b.Loop() {
					Readings(data)
				}
			})
		}
	}
}
