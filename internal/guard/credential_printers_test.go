package guard_test

import (
	"strings"
	"testing"

	"secrets-guard/internal/testenv"
	"secrets-guard/rules"
)

// formatPattern returns a command with the first alternative of each word of pattern.
func formatPattern(pattern rules.Pattern) string {
	words := strings.Fields(string(pattern))
	for i, word := range words {
		word, _, _ = strings.Cut(word, "|")
		words[i] = strings.ReplaceAll(word, "*", "x")
	}
	return strings.Join(words, " ")
}

// This test fails for a row that no command matches, or whose safe alternative is denied.
func TestEveryPrinterIsDeniedAndItsAlternativeAllowed(t *testing.T) {
	env := testenv.New(t)
	for _, tool := range rules.Tools {
		for _, printer := range tool.Prints {
			if printer.With == "" && !printer.IsKeyed && !printer.Echoes {
				command := formatPattern(tool.GetPattern(printer))
				t.Run(command, func(t *testing.T) {
					assertDenied(t, env, command)
					assertAllowed(t, env, command+" --help", command+" >/dev/null")
				})
			}
		}
	}
}
