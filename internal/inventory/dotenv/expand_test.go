package dotenv

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"mvdan.cc/sh/v3/expand"
)

// emptyEnviron has no variables, and discards the assignment in ${NAME:=word}.
type emptyEnviron struct{}

func (emptyEnviron) Get(string) expand.Variable              { return expand.Variable{} }
func (emptyEnviron) Each(func(string, expand.Variable) bool) {}
func (emptyEnviron) Set(string, expand.Variable) error       { return nil }

func TestExpandShellWordAgreesWithLibrary(t *testing.T) {
	atoms := []string{
		"a", "é", "F", "=", ":", "*", "{a,b}", "@(a|b)", "$V", "${V}", "${#V}", "$1", `\\`, `\"`, `\'`, `\$`, `\}`, `\ `, "\\`", "\\\n",
		`\n`, `\e`, `\q`, `\?`, `\x`, `\x4`, `\xe9`, `\u`, `\u00e9`, `\U0001F600`, `\101`, `\0a`, `\7a`, `\cA`, `\c?`, `\c\\`,
	}
	enclosures := [][2]string{{`"`, `"`}, {"'", "'"}, {"$'", "'"}, {`$"`, `"`}, {"${V:-", "}"}, {"${V=", "}"}}
	random := rand.New(rand.NewPCG(1, 2))
	var generateText func(depth int) string
	generateText = func(depth int) string {
		var text strings.Builder
		for range random.IntN(4) {
			if enclosure := enclosures[random.IntN(len(enclosures))]; depth > 0 && random.IntN(2) == 0 {
				text.WriteString(enclosure[0] + generateText(depth-1) + enclosure[1])
			} else {
				text.WriteString(atoms[random.IntN(len(atoms))])
			}
		}
		return text.String()
	}
	comparedCount := 0
	for range 20_000 {
		text := "A=" + generateText(3)
		word := new(shellReader).parseWord(text, false)
		if word == nil {
			continue
		}
		actual, err := ExpandShellWord(word)
		require.NoError(t, err, text)
		expected, err := expand.AssignValue(&expand.Config{Env: emptyEnviron{}}, word)
		require.NoError(t, err, text)
		require.Equal(t, expected, actual, text)
		comparedCount++
	}
	assert.Greater(t, comparedCount, 10_000)
}
