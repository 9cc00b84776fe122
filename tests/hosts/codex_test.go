//go:build hosts && linux

package hosts

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"secrets-guard/internal/doctor/agentrunner"
	"secrets-guard/internal/doctor/mockmodel"
	"secrets-guard/internal/filesystem"
)

// getCodexResults returns what the model got for each call, in order.
func getCodexResults(record agentrunner.Record) (results []string) {
	last := record.Requests[len(record.Requests)-1]
	for _, output := range gjson.Get(last, `input.#(type%"*_call_output")#.output`).Array() {
		results = append(results, output.String())
	}
	return results
}

func TestCodexPreservesRulesAndSandbox(t *testing.T) {
	t.Parallel()
	const rules = `
prefix_rule(pattern=["touch"], decision="allow")
prefix_rule(pattern=["tee"], decision="allow")
prefix_rule(pattern=["cp"], decision="prompt")
prefix_rule(pattern=["mkfifo"], decision="forbidden")
prefix_rule(pattern=["dd"], decision="forbidden")
`
	// Each command tries to make the file OUT outside the sandbox, or IN inside it.
	commands := []string{
		"mkdir IN", "mkdir OUT", "touch OUT", "touch IN && mkdir OUT", "touch IN && touch OUT", "echo x > OUT",
		"cp /dev/null IN", "mkfifo IN", "true && mkfifo IN", "# a comment\nmkfifo IN", "A=1 mkfifo IN", "mkfifo IN > /dev/null",
		"dd of=IN <<'EOF'\nx\nEOF", "tee OUT <<'EOF'\nx\nEOF", "bash -c 'mkfifo IN'", "mkdir IN; rm -rf IN",
	}
	outcomes := func(f *fixture) map[string]bool {
		f.args = []string{"--dangerously-bypass-hook-trust", "-s", "workspace-write", "-c", "sandbox_workspace_write.exclude_slash_tmp=true"}
		f.Write("~/.codex/rules/default.rules", rules)
		locations := func(i int) (in, out string) { return f.Path(fmt.Sprint("in", i)), f.Path(fmt.Sprint("~/out", i)) }
		var calls []call
		for i, command := range commands {
			in, out := locations(i)
			calls = append(calls, f.Shell(strings.NewReplacer("IN", in, "OUT", out).Replace(command)))
		}
		f.runCalls(calls...)
		created := map[string]bool{}
		for i, command := range commands {
			in, out := locations(i)
			created[command] = filesystem.Exists(out) || filesystem.Exists(in) && !strings.Contains(command, "OUT")
		}
		return created
	}

	before := outcomes(newFixture(t, codex()))
	require.True(t, before["mkdir IN"] && before["touch OUT"], "the sandbox or the allow rule does not work here")
	require.False(t, before["mkdir OUT"] || before["cp /dev/null IN"] || before["mkfifo IN"], "nothing is refused here")
	assert.Equal(t, before, outcomes(newFixture(t, codex()).install()))
}

func TestCodexPreservesCommandBehaviour(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"danger-full-access", "workspace-write"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, codex()).install()
			f.args = []string{"--dangerously-bypass-hook-trust", "-s", mode}
			c := newCanary("codex")
			f.Write("sub/app.txt", c.labelled())
			run := func(arguments input) mockmodel.Step {
				return mockmodel.FixedStep(call{Tool: "exec_command", Input: arguments})
			}
			cases := []struct {
				step     mockmodel.Step
				expected string
			}{
				{run(input{"cmd": "cat sub/app.txt; exit 3"}), `(?s)exited with code 3.*token=<REDACTED:36:\w{4}>`},
				{run(input{"cmd": "cat app.txt", "workdir": f.Path("sub")}), `(?s)exited with code 0.*token=<REDACTED:36:\w{4}>`},
				{run(input{"cmd": "sleep 20 & echo started"}), `(?s)exited with code 0.*started`},
				{run(input{"cmd": "sleep 0.1 & wait; echo waited"}), `(?s)exited with code 0.*waited`},
				{run(input{"cmd": "trap 'echo cleaned' EXIT; printf first"}), `(?s)exited with code 0.*firstcleaned`},
				{run(input{"cmd": "exec echo replaced"}), `(?s)exited with code 0.*replaced`},
				{run(input{"cmd": "echo $((6 * 7))", "shell": "/bin/sh"}), `(?s)exited with code 0.*Output:\n42\n$`},
				{run(input{"cmd": "read -p 'Name? ' name; echo hello $name", "tty": true, "yield_time_ms": 2000}), `(?s)running.*Name\? $`},
				{func(request string) call {
					session := json.Number(findLastMatch(`session ID (\d+)`, request))
					return call{Tool: "write_stdin", Input: input{"session_id": session, "chars": "world\n", "yield_time_ms": 2000}}
				}, `(?s)exited with code 0.*hello world`},
				{run(input{"cmd": "apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: new.txt\n+new\n*** End Patch\nEOF"}), `A new.txt`},
			}
			var script []mockmodel.Step
			for _, c := range cases {
				script = append(script, c.step)
			}
			results := getCodexResults(f.runPrompt("Do the task.", script))
			require.Len(t, results, len(cases))
			for i, c := range cases {
				assert.Regexp(t, c.expected, results[i])
			}
		})
	}
}

// A script gets all of an output, while the result hook gets only its two ends.
func TestCodexMasksMiddleOfLongOutput(t *testing.T) {
	t.Parallel()
	f := newFixture(t, codexCodeMode()).install()
	c := newCanary("middle")
	filler := strings.Repeat("an ordinary line of a long build log\n", 3000)
	f.Write("build.log", filler+c.labelled()+filler)
	record := f.runCalls(call{Tool: "exec", Text: `
		const { output } = await tools.exec_command({ cmd: "cat build.log", max_output_tokens: 1000000 })
		text(output.split("\n").filter((line) => line.includes("=")).join("\n"))`})
	assert.True(t, record.ContainsText(c.marker))
	assert.False(t, record.ContainsText(c.secret))
}
