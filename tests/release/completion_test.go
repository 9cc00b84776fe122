//go:build release && linux

package release

import (
	"bufio"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// completionCases maps the input before Tab to the completed last word.
var completionCases = map[string]string{
	"secretsctl unin":                   "uninstall",
	"secretsctl vault imp":              "import",
	"secretsctl install --dr":           "--dry-run",
	"secretsctl install --ide ge":       "gemini",
	"secretsctl install --ide=ge":       "--ide=gemini",
	"secretsctl scan --format sa":       "sarif",
	"secretsctl vault import not":       "notes.txt",
	"secretsctl scan --staged not":      "notes.txt",
	"secretsctl mcp --root no":          "node_modules",
	"secretsctl run -s A -- cat not":    "notes.txt",
	"secretsctl vault add -d not":       "not", // free text, not a file
	"secretsctl scan --format=json not": "notes.txt",
}

func newCompletionFixture(t *testing.T) fixture {
	f := newFixture(t)
	archive := f.unpackArchive()
	f.Write("notes.txt", "")
	f.Write("node_modules/.keep", "")
	f.Setenv("PATH", archive+"/bin:"+f.Variables.Get("PATH"))
	f.Setenv("SCRIPTS", archive+"/completions")
	f.Setenv("TERM", "dumb")
	return f
}

func TestCompletionInBashAndZsh(t *testing.T) {
	for shell, startupScript := range map[string]string{
		"bash": `. "$SCRIPTS/secretsctl.bash"`,
		"zsh":  `bindkey -e; fpath+=("$SCRIPTS"); autoload -U compinit; compinit -u`,
	} {
		t.Run(shell, func(t *testing.T) {
			f := newCompletionFixture(t)
			f.Write("~/."+shell+"rc", startupScript+"\nPS1='ready>'\n")
			cmd := f.Command(shell, "-i")
			terminal, err := pty.Start(cmd)
			require.NoError(t, err)
			defer terminal.Close()
			defer time.AfterFunc(2*time.Minute, func() { _ = cmd.Process.Kill() }).Stop()
			output := bufio.NewReader(terminal)

			for input, expected := range completionCases {
				readUntil(t, output, "ready>")
				// Ctrl-A goes to the start of the line, to print it instead of running it.
				_, err = terminal.WriteString(input + "\t\x01printf '%s%s\\n' line is; echo \r")
				require.NoError(t, err)
				readUntil(t, output, "lineis\r\n")
				assert.Equal(t, input[:strings.LastIndex(input, " ")+1]+expected, strings.TrimRight(readUntil(t, output, "\n"), "/\r\n"))
			}
		})
	}
}

func readUntil(t *testing.T, output *bufio.Reader, end string) (text string) {
	for !strings.HasSuffix(text, end) {
		next, _, err := output.ReadRune()
		require.NoError(t, err, "waiting for %q after %q", end, text)
		text += string(next)
	}
	return text
}

func TestCompletionInFishAndPowerShell(t *testing.T) {
	f := newCompletionFixture(t)
	for shell, command := range map[string][]string{
		"fish": {"fish", "--no-config", "-c", `source $SCRIPTS/secretsctl.fish; complete -C $INPUT | cut -f1`},
		"powershell": {f.pwsh(), "-Command", `secretsctl completion powershell | Out-String | Invoke-Expression
			(TabExpansion2 $env:INPUT $env:INPUT.Length).CompletionMatches.CompletionText`},
	} {
		listCandidates := func(input string) (candidates []string) {
			f.Setenv("INPUT", input)
			for candidate := range strings.FieldsSeq(f.MustRun(command[0], command[1:]...)) {
				candidates = append(candidates, path.Clean(candidate))
			}
			return candidates
		}
		t.Run(shell, func(t *testing.T) {
			assert.ElementsMatch(t, []string{"bash", "zsh", "fish", "powershell"}, listCandidates("secretsctl completion "))
			for input, expected := range completionCases {
				if shell == "fish" && strings.HasSuffix(input, " "+expected) { // PowerShell returns the word unchanged
					assert.Empty(t, listCandidates(input), input)
				} else {
					assert.Equal(t, []string{expected}, listCandidates(input), input)
				}
			}
		})
	}
}
