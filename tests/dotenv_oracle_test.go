package tests

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"secrets-guard/internal/inventory/dotenv"
	"secrets-guard/internal/testenv"
)

// A valueLoader returns the value of KEY in each of texts, or "" if it has none.
type valueLoader func(texts []string) []string

func generateValue(random *rand.Rand) string {
	specials := []string{"", "#", " #", " ", "$", "$$", `\$`, `\n`, `\t`, `\\`, `\`, "'", "''", `"`, `\"`, `\'`, "=", ":", "!", "é", "\n", "`", ";"}
	value := "ab1"
	for _, word := range []string{"cd2", "ef3"}[:1+random.IntN(2)] {
		value += specials[random.IntN(len(specials))] + word
	}
	return value
}

// checkReadings asserts that a reading has the value that load returns, apart from its outer quotes.
func checkReadings(t *testing.T, load valueLoader, excluded ...string) {
	random := rand.New(rand.NewPCG(14, 2))
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	var texts []string
	for len(texts) < 1500 {
		quote, value := pick("", "", "'", `"`), generateValue(random)
		text := pick("KEY=", "KEY=", "export KEY=", "KEY = ", "KEY: ", "readonly KEY=", "true && export KEY=") + quote + value + pick(quote, quote, quote, "") + pick("", "", " # a note", "#prod") + "\n"
		// A loader that joins a broken line with the next one reads no value that the user meant.
		isBrokenMultiline := strings.Contains(value, "\n") && (len(dotenv.Parse([]byte(text)).InvalidLines) > 0 || quote == "")
		if !isBrokenMultiline && !slices.ContainsFunc(excluded, func(part string) bool { return strings.Contains(text, part) }) {
			texts = append(texts, text)
		}
	}
	loadedCount := 0
	for i, value := range load(texts) {
		if value == "" {
			continue
		}
		loadedCount++
		assert.True(t, slices.ContainsFunc(dotenv.Readings([]byte(texts[i])), func(e dotenv.Entry) bool {
			return e.Name == "KEY" && strings.Trim(e.Value, `"'`) == strings.Trim(value, `"'`)
		}), "%q is read as %q", texts[i], value)
	}
	assert.Greater(t, loadedCount, len(texts)/4)
}

func checkQuote(t *testing.T, load valueLoader) {
	random := rand.New(rand.NewPCG(15, 7))
	var texts, values []string
	for len(texts) < 500 {
		value := generateValue(random) + []string{"", "", `\`, " ", "'", "${A}"}[random.IntN(6)]
		if quoted, isPortable := dotenv.Quote(value); isPortable {
			texts, values = append(texts, "KEY="+quoted+"\nNEXT='1'\n"), append(values, value)
		}
	}
	assert.Equal(t, values, load(texts))
}

func TestDotenvMatchesBashOracle(t *testing.T) {
	env := testenv.New(t)
	load := func(texts []string) []string {
		const script = `PATH=; while IFS= read -rd '' text; do (eval "$text" >/dev/null 2>&1; printf %s "$KEY"); printf '\0'; done`
		return strings.Split(env.Run(strings.Join(texts, "\x00")+"\x00", "bash", "-c", script).Stdout, "\x00")[:len(texts)]
	}
	checkReadings(t, load, "$$", "`") // the process ID and a command's output are not in the file
	checkQuote(t, load)
}

func TestVariableWithQuotesIsKnownWithoutThem(t *testing.T) {
	env := testenv.New(t).WithCommands()
	env.Setenv("DB_PASSWORD", `"Xy7k2!mQ9z"`)
	assert.Equal(t, "got <SECRET:DB_PASSWORD>\n", env.Run("got Xy7k2!mQ9z\n", "secrets-redact", "--filter").Stdout)
}
