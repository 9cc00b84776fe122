//go:build hosts && linux

package hosts

import (
	"bufio"
	"encoding/json"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/doctor/agentrunner"
	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/scan/transcript"
	"secrets-guard/internal/testenv"
)

func (f *fixture) scanTranscripts() []transcript.Leak {
	f.t.Helper()
	result := f.Run("", filepath.Join(testenv.BinDir(f.t), "secretsctl"), "scan", "--transcripts", "--format=json")
	require.Zero(f.t, result.Status, result.Stderr)
	var report struct{ Secrets []transcript.Leak }
	require.NoError(f.t, json.Unmarshal([]byte(result.Stdout), &report))
	return report.Secrets
}

// scrubTranscripts runs the scrub on a pseudo-terminal and confirms it.
func (f *fixture) scrubTranscripts() {
	f.t.Helper()
	cmd := f.Command(filepath.Join(testenv.BinDir(f.t), "secretsctl"), "scan", "--transcripts", "--scrub")
	cmd.Env = append(cmd.Env, "TERM=xterm-256color")
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 24, Cols: 100})
	require.NoError(f.t, err)
	defer terminal.Close()
	screen := bufio.NewReader(terminal)
	shown, err := screen.ReadString('?')
	for err == nil && !strings.Contains(shown, "Mask the secrets") {
		shown, err = screen.ReadString('?')
	}
	// OpenCode does not always leave a spill file, and about a database alone there is no question.
	if asked := err == nil; asked || f.Host != "opencode" {
		require.NoError(f.t, err, shown)
		_, err = terminal.WriteString("y")
		require.NoError(f.t, err)
	}
	rest, _ := io.ReadAll(screen) // ends in an error when the program does
	require.NoError(f.t, cmd.Wait(), string(rest))
}

func (f *fixture) resume(text string) agentrunner.Record {
	f.t.Helper()
	switch f.Host {
	case "codex": // a subcommand, in the position of the prompt
		f.args = nil // it takes no sandbox option
		return f.runPrompt("resume", nil, "--last", text)
	case "gemini":
		return f.runPrompt(text, nil, "--resume", "latest")
	default:
		return f.runPrompt(text, nil, "--continue")
	}
}

func TestScrubbedConversationResumes(t *testing.T) {
	forEachHost(t, func(t *testing.T, h host) {
		f := newFixture(t, h)
		typed, printed, spilled := "xoxb-"+fakesecret.Text(fakesecret.Alnum, 40, "typed"), newCanary("printed"), newCanary("spilled")
		f.Write("app.txt", printed.labelled())
		f.Write("large.txt", spilled.labelled())
		script := toSteps(f.Shell("cat app.txt"), f.Shell("cut -d= -f2 app.txt"), f.Shell("cat large.txt; seq 60000; cat large.txt"))
		f.runPrompt("Post with "+typed, append(script, f.background("cat app.txt; sleep 3")...))
		require.Len(t, f.scanTranscripts(), 3)

		f.scrubTranscripts()
		for _, leak := range f.scanTranscripts() {
			for _, location := range leak.Occurrences {
				assert.Equal(t, "a database", location.SkipReason, location.File)
			}
		}
		for _, secret := range []string{typed, printed.secret, spilled.secret} {
			left := f.Run("", "grep", "-rlIF", "--exclude=app.txt", "--exclude=large.txt", secret, f.Home, f.Variables.Get("TMPDIR"))
			assert.Empty(t, left.Stdout, "text files that the scan does not know")
		}

		for _, text := range []string{"Second turn.", "Third turn."} {
			record := f.resume(text)
			require.True(t, record.ContainsText(printed.marker) && record.ContainsText("Second turn."), record.Output)
			inDatabase := h.Host == "opencode"
			assert.Equal(t, inDatabase, record.ContainsText(printed.secret))
			assert.Equal(t, inDatabase, record.ContainsText(typed))
		}
	})
}
