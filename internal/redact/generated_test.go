package redact

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/text/charset"
)

// countUnmasked returns the number of bytes of a password that remain in output, or -1 if the text around it changed.
func countUnmasked(output, before, after string) int {
	rest, startKept := strings.CutPrefix(output, before)
	rest, endKept := strings.CutSuffix(rest, after)
	if !startKept || !endKept {
		return -1
	}
	count := len(rest)
	for _, mask := range FindMasks(rest) {
		count -= mask.End - mask.Start
	}
	return count
}

func TestMaskWholeGeneratedPasswords(t *testing.T) {
	const (
		trials      = 10000
		maxFailures = trials / 400
		maxUnmasked = 2 // punctuation at its ends is indistinguishable from quotes or that of the sentence
	)
	alphabets := map[string]string{
		"common":   fakesecret.Alnum + "!@#$%^&*",
		"no quote": fakesecret.Alnum + "!#$%&()*+,-./:;<=>?@[]^_{|}~",
		"keyboard": fakesecret.Alnum + "!#$%&()*+,-./:;<=>?@[]^_{|}~\"'`\\",
	}
	for _, layout := range []string{
		"DB_PASSWORD=§\n", "API_SECRET=§\n", "db:\n  password: §\n", `{"password": "§", "port": 1}`, "password = §\n",
		"tool --password § --verbose\n", "tool --password=§ --verbose\n", "mysql -u app -p§ shop\n",
		"level=info password=§ user=ann\n", "Server=db;Password=§;Database=shop\n", "postgres://app:§@db.internal:5432/shop\n",
	} {
		before, after, _ := strings.Cut(layout, "§")
		for name, alphabet := range alphabets {
			t.Run(layout+" "+name, func(t *testing.T) {
				var failed []string
				for trial := range trials {
					password := fakesecret.Text(alphabet, 14+trial%19, strconv.Itoa(trial))
					if charset.Quote.Contains(password[0]) {
						password = password[1:] + "x" // it would open a string
					}
					if json.Valid([]byte(layout)) {
						password = strings.NewReplacer(`"`, `\"`, `\`, `\\`).Replace(password)
					}
					output := maskDefault(before + password + after)
					if n := countUnmasked(output, before, after); n < 0 || n > maxUnmasked {
						failed = append(failed, password+"   "+output)
					}
				}
				t.Logf("%d of %d failed", len(failed), trials)
				assert.LessOrEqual(t, len(failed), maxFailures, "%q", failed)
			})
		}
	}
}
