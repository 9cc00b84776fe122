//go:build hosts && linux

package hosts

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/doctor/mockmodel"
)

func execCommand(arguments input) mockmodel.Step {
	return mockmodel.FixedStep(call{Tool: "exec_command", Input: arguments})
}

// tests/shellfilter compares a larger corpus, without Codex.
func TestCodexResultsMatchWithoutFilter(t *testing.T) {
	t.Parallel()
	const killGroup = `trap "kill 0" EXIT; sleep 3 & echo "3 tests passed"`
	const killJob = `sleep 8 & kill %1; wait; echo "killed=$((SECONDS < 7))"`
	cases := []struct {
		arguments input
		expected  string
	}{
		{input{"cmd": killGroup}, "3 tests passed"},
		{input{"cmd": "bash test.sh"}, "3 tests passed"},
		{input{"cmd": killGroup, "shell": "zsh"}, "3 tests passed"},
		{input{"cmd": killGroup, "shell": "/bin/sh"}, "3 tests passed"},
		{input{"cmd": killGroup, "tty": true}, "3 tests passed"},
		{input{"cmd": killJob}, "killed=1"},
		{input{"cmd": killJob, "shell": "zsh"}, "killed=1"},
		{input{"cmd": "no-such-command"}, "code 127"},
		{input{"cmd": "test -t 1 && stty size", "tty": true}, "code 0"},
		{input{"cmd": "(sleep 2; mkdir survived) & echo started"}, "started"},
		{input{"cmd": "sleep 3; test -e survived"}, "code 1"},
	}
	variableLines := regexp.MustCompile(`(?m)^(Chunk ID|Wall time): .*\n`)
	for _, mode := range []string{"danger-full-access", "workspace-write"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			runCases := func(f *fixture) []string {
				f.args = []string{"--dangerously-bypass-hook-trust", "-s", mode}
				f.Write("test.sh", killGroup)
				f.Write("~/.zshrc", "")
				var script []mockmodel.Step
				for _, c := range cases {
					script = append(script, execCommand(c.arguments))
				}
				results := getCodexResults(f.runPrompt("Do the task.", script))
				require.Len(t, results, len(cases))
				for i := range results {
					results[i] = variableLines.ReplaceAllString(results[i], "")
				}
				return results
			}
			unfiltered, filtered := runCases(newFixture(t, codex())), runCases(newFixture(t, codex()).install())
			for i, c := range cases {
				assert.Contains(t, filtered[i], c.expected, "%v", c.arguments)
				assert.Equal(t, unfiltered[i], filtered[i], "%v", c.arguments)
			}
		})
	}
}

func TestCodexMasksOutputOfRunningCommand(t *testing.T) {
	t.Parallel()
	cases := []input{
		{"cmd": "cat app.txt; sleep 30", "shell": "/bin/sh"},
		{"cmd": "cat app.txt; sleep 30", "shell": "zsh"},
		{"cmd": "cat app.txt; sleep 30 # *** Begin Patch"},
		{"cmd": "cat app.txt >/dev/tty; sleep 30", "tty": true},
		{"cmd": "(cat app.txt; sleep 30) | grep =", "tty": true}, // grep buffers unless stdout is a terminal
	}
	c := newCanary("running")
	runCases := func(f *fixture) []string {
		f.Write("app.txt", c.labelled())
		var script []mockmodel.Step
		for _, arguments := range cases {
			arguments["yield_time_ms"] = 2000
			script = append(script, execCommand(arguments))
		}
		results := getCodexResults(f.runPrompt("Do the task.", script))
		require.Len(t, results, len(cases))
		return results
	}
	control, filtered := runCases(newFixture(t, codex())), runCases(newFixture(t, codex()).install())
	for i, arguments := range cases {
		assert.Contains(t, control[i], c.secret, "%v", arguments)
		assert.Regexp(t, `(?s)running.*token=<REDACTED:36:\w{4}>`, filtered[i], "%v", arguments)
	}
}
