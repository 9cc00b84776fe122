package cli_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/install"
	"secrets-guard/internal/testenv"
)

// These are the requests that the scripts make. tests/release runs the scripts in real shells.
func TestCompleteListsCandidates(t *testing.T) {
	for input, expected := range map[string][]string{
		"in":                       {"init", "install"},
		"he":                       nil,
		"vault i":                  {"init", "import"},
		"install --ide claude --i": {"--ide"},
		"install --dry-run --d":    nil,
		"install --scope=user --s": nil,
		"install --scope p":        {"project"},
		"install --scope=p":        {"--scope=project"},
		"install --h":              {"--help"},
		"install --bin-dir ":       {":directories"},
		"install --bin-dir=~/":     {":directories"},
		"doctor --ide ":            install.HostNames(),
		"connect claude ":          install.ClientNames(),
		"completion ":              {"bash", "zsh", "fish", "powershell"},
		"log -n":                   {"-n"},
		"vault add --description ": nil,
		"vault add -d list --u":    {"--update"},
		"scan --staged ":           {":files"},
		"run -s NAME -- ls --":     {":files"},
		"scan --unknown=":          nil,
	} {
		t.Run(input, func(t *testing.T) {
			result := runCLI(testenv.New(t), strings.Split("__complete "+input, " ")...)
			require.Zero(t, result.Status)
			var candidates []string
			for line := range strings.Lines(result.Stdout) {
				candidates = append(candidates, strings.Fields(line)[0])
			}
			assert.Equal(t, expected, candidates)
		})
	}
}

func TestCompletionPrintsScript(t *testing.T) {
	for shell, registration := range map[string]string{
		"bash": "-F _secretsctl", "zsh": "#compdef secretsctl", "fish": "complete -c secretsctl", "powershell": "Register-ArgumentCompleter",
	} {
		t.Run(shell, func(t *testing.T) {
			assert.Contains(t, runCLI(testenv.New(t), "completion", shell).Stdout, registration)
		})
	}
}
