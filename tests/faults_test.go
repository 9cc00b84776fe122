//go:build unix

package tests

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/testenv"
)

// A faultFixture is a fixture with an injected fault. Its commands run under memory and time limits, and
// must never crash or print hookSecret.
type faultFixture struct {
	fixture
	preamble string              // shell text to run ahead of each command
	user     *syscall.Credential // the user who runs the commands; nil for the test's own
}

func newFaultFixture(t *testing.T) *faultFixture { return &faultFixture{fixture: newVaultFixture(t)} }

func (d *faultFixture) run(stdin, line string) testenv.Result {
	d.t.Helper()
	ctx, cancel := context.WithTimeout(d.t.Context(), 3*time.Minute)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, "bash", "-c", "ulimit -d 2000000\n"+d.preamble+"\nexec "+line)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = d.Project, d.Variables, &syscall.SysProcAttr{Credential: d.user}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(strings.ReplaceAll(stdin, "SECRET", hookSecret)), &stdout, &stderr
	err := cmd.Run()
	assert.NotNil(d.t, cmd.ProcessState, "%s: %v", line, err)
	assert.NoError(d.t, ctx.Err(), line)
	assert.NotContains(d.t, stderr.String(), "goroutine ", line)
	assert.False(d.t, strings.Contains(stdout.String()+stderr.String(), hookSecret), "%s shows the secret", line)
	return testenv.Result{Stdout: stdout.String(), Stderr: stderr.String(), Status: cmd.ProcessState.ExitCode()}
}

// assertFails runs line, which must exit with an error that matches errorPattern.
func (d *faultFixture) assertFails(stdin, line, errorPattern string) {
	d.t.Helper()
	result := d.run(stdin, line)
	assert.Positive(d.t, result.Status, line)
	assert.Regexp(d.t, errorPattern, result.Stdout+result.Stderr, line)
}

// hostEvents has, for each host, a call that reads .env and a result with a secret. MORE is the
// placeholder for any JSON value.
var hostEvents = map[string]struct{ call, result string }{
	"claude": {`{"tool_name":"Bash","tool_input":{"command":"cat .env","x":MORE}}`, `{"tool_response":{"x":MORE,"stdout":"token=SECRET"}}`},
	"codex": {`{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"cat .env","x":MORE}}`,
		`{"hook_event_name":"PostToolUse","tool_response":{"x":MORE,"content":[{"text":"token=SECRET"}]}}`},
	"opencode": {`{"hook":"tool.execute.before","input":{"tool":"bash"},"output":{"args":{"command":"cat .env","x":MORE}}}`,
		`{"hook":"tool.execute.after","output":{"x":MORE,"output":"token=SECRET"}}`},
	"gemini": {`{"hook_event_name":"BeforeTool","tool_name":"run_shell_command","tool_input":{"command":"cat .env","x":MORE}}`,
		`{"hook_event_name":"AfterTool","tool_response":{"x":MORE,"llmContent":"token=SECRET"}}`},
	"copilot": {`{"toolName":"bash","toolArgs":{"command":"cat .env","x":MORE}}`, `{"toolResult":{"x":MORE,"textResultForLlm":"token=SECRET"}}`},
	"cursor": {`{"hook_event_name":"preToolUse","tool_name":"Shell","tool_input":{"command":"cat .env","x":MORE}}`,
		`{"hook_event_name":"postToolUse","tool_name":"MCP:x","x":MORE,"tool_output":"{\"a\":\"token=SECRET\"}"}`},
}

func (d *faultFixture) assertHookReplies(more, toCall, toResult string) {
	d.t.Helper()
	for host, events := range hostEvents {
		assert.Contains(d.t, d.run(strings.Replace(events.call, "MORE", more, 1), "secrets-guard --host "+host).Stdout, toCall, host)
		assert.Contains(d.t, d.run(strings.Replace(events.result, "MORE", more, 1), "secrets-redact --host "+host).Stdout, toResult, host)
	}
}

// assertProtects checks that the hooks, the filter and safe-env still deny and mask.
func (d *faultFixture) assertProtects() {
	d.t.Helper()
	d.assertHookReplies("0", "Blocked:", "token=<REDACTED:24>")
	assert.Zero(d.t, d.run(`{"tool_input":{"command":"ls"}}`, "secrets-guard").Status)
	assert.Contains(d.t, d.run(`{"hook_event_name":"UserPromptSubmit","prompt":"token=SECRET"}`, "secrets-guard --host claude").Stdout, `"block"`)
	assert.Equal(d.t, "token=<REDACTED:24>\n", d.run("token=SECRET\n", "secrets-redact --filter").Stdout)
	assert.Contains(d.t, d.run("", "env TOKEN="+hookSecret+" safe-env").Stdout, "TOKEN=<REDACTED:24>")
}

const mcpGreeting = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"a"}}}` + "\n"

// assertReportsFinish checks that each read-only command terminates and prints something.
func (d *faultFixture) assertReportsFinish() {
	d.t.Helper()
	for _, command := range []string{"status", "doctor", "log", "scan", "vault list", "run -s NONE -- true", "install --dry-run", "mcp"} {
		result := d.run(mcpGreeting, "secretsctl "+command)
		assert.Contains(d.t, []int{0, 1, 2}, result.Status, command)
		assert.NotEmpty(d.t, result.Stdout+result.Stderr, command)
	}
}

// assertWritesFail checks that each command that writes reports an error and changes no file.
func (d *faultFixture) assertWritesFail(errorPattern string) {
	d.t.Helper()
	before := d.snapshotHome()
	for _, command := range []string{"install --ide claude", "connect claude", "vault add MORE"} {
		d.assertFails("SECRET", "secretsctl "+command, errorPattern)
		after := d.snapshotHome()
		for path, state := range before {
			assert.Equal(d.t, state, after[path], "%s after %s", path, command)
		}
	}
}

func TestCommandsWithoutHomeDirectory(t *testing.T) {
	for name, first := range map[string]string{"unset": "unset HOME", "missing": "HOME=$HOME/gone", "a file": "HOME=/dev/null"} {
		t.Run(name, func(t *testing.T) {
			d := newFaultFixture(t)
			d.preamble = first
			d.assertProtects()
			d.assertReportsFinish()
			assert.NoDirExists(t, d.Path("~/gone"))
		})
	}
}

func TestCommandsWithReadOnlyHome(t *testing.T) {
	d := newFaultFixture(t)
	d.Write(claudeSettings, `{"model":"mine"}`)
	d.addSecret(hookSecret, "KEPT", "--command", "sh *")
	if os.Getuid() == 0 { // root ignores file modes
		d.user = &syscall.Credential{Uid: 65534, Gid: 65534}
		require.Zero(t, d.Run("", "chown", "-R", "65534", d.Home).Status)
		require.Zero(t, d.Run("", "chmod", "a+rx", testenv.BinDir(t), filepath.Dir(d.Home)).Status)
	}
	require.Zero(t, d.Run("", "chmod", "-R", "a-w", d.Home).Status)
	defer d.Run("", "chmod", "-R", "u+w", d.Home)
	d.assertProtects()
	d.assertReportsFinish()
	d.assertWritesFail("permission denied")
	assert.Equal(t, testenv.Result{Stdout: "24\n"}, d.run("", `secretsctl run -s KEPT -- sh -c 'echo ${#KEPT}'`))
}

func TestCommandsWithFullDisk(t *testing.T) {
	d := newFaultFixture(t)
	d.Write(claudeSettings, `{"model":"mine"}`)
	d.Write("app.conf", "token="+hookSecret)
	d.addSecret(hookSecret, "KEPT", "--command", "sh *")
	d.preamble = "ulimit -f 0"
	d.assertProtects()
	d.assertReportsFinish()
	d.assertWritesFail("too large")
	for _, line := range []string{
		"secrets-redact --filter", "safe-env", "secretsctl log --json", "secretsctl status --json", "secretsctl vault list",
		"secretsctl scan --format json", "secretsctl run -s KEPT -- sh -c 'echo a'",
	} {
		d.assertFails("some text\n", line+" > ../output", "too large|cannot write")
	}
}

func TestCommandsInDeletedDirectory(t *testing.T) {
	d := newFaultFixture(t)
	d.preamble = "mkdir gone; cd gone; rmdir ../gone"
	d.assertProtects()
	d.assertReportsFinish()
	d.assertFails("", "secretsctl scan", "directory no longer exists")
	d.assertFails("", "secretsctl install --ide claude --scope project", "directory")
}

func TestCommandsWithSpecialFiles(t *testing.T) {
	for name, create := range map[string]string{
		"FIFO": "mkfifo $f", "device": "ln -s /dev/zero $f", "loop": "ln -s $f $f", "huge": "dd of=$f bs=1048576 seek=65536 count=0",
	} {
		t.Run(name, func(t *testing.T) {
			d := newFaultFixture(t)
			require.Zero(t, d.Run("", "bash", "-ec", `mkdir -p ~/.config/secrets-guard ~/.local/state/secrets-guard/log ~/.claude
				for f in ~/project/{.env,.secrets-guard.toml,.gitignore} ~/.config/secrets-guard/config.toml ~/.claude/settings.json \
					~/.local/state/secrets-guard/log/1.jsonl; do `+create+`; done`).Status)
			d.assertProtects()
			d.assertReportsFinish()
			d.assertFails("", "safe-env .env", `\.env`)
			d.assertFails("", "secretsctl vault import .env", `\.env`)
		})
	}
}

func TestCommandsWithClosedPipe(t *testing.T) {
	d := newFaultFixture(t)
	d.addSecret(hookSecret, "KEPT", "--command", "sh *")
	d.preamble = "exec > >(:); wait $!"
	for line, stdin := range map[string]string{
		"secrets-guard --host claude": `{"tool_input":{"command":"env"}}`, "secrets-redact": `{"tool_response":"token=SECRET"}`,
		"secrets-redact --filter < <(yes)": "", "safe-env": "", "secretsctl mcp": mcpGreeting, "secretsctl run -s KEPT -- sh -c yes": "",
	} {
		assert.NotZero(t, d.run(stdin, line).Status, line)
	}
	d.run("", "secretsctl install --ide claude")
	d.preamble = ""
	d.runCtl("install", "--ide", "claude")
	d.runCtl("doctor")
}

func TestConcurrentHooks(t *testing.T) {
	d := newFaultFixture(t)
	var hooks sync.WaitGroup
	for range 100 {
		hooks.Go(func() {
			assert.Contains(t, d.run(`{"tool_response":"token=SECRET"}`, "secrets-redact").Stdout, "token=<REDACTED:24>")
		})
	}
	hooks.Wait()
}

func TestCommandsWithDeeplyNestedJSON(t *testing.T) {
	d := newFaultFixture(t)
	deep := strings.Repeat("[", 1<<20) + strings.Repeat("]", 1<<20)
	d.assertHookReplies(deep, "1000 levels", "1000 levels")
	d.Write(claudeSettings, `{"a":`+deep+`}`)
	d.assertFails("", "secretsctl install --ide claude", "1000 levels")
	d.assertFails(mcpGreeting+deep+"\n", "secretsctl mcp", "secretsctl: ")
	d.Write("~/.claude/projects/a/b.jsonl", `{"a":"token=`+hookSecret+`"}`+"\n"+strings.Repeat("[", 20<<20)+"\n")
	assert.Contains(t, d.run("", "secretsctl scan --transcripts").Stdout, "b.jsonl")
	d.assertReportsFinish()
}

func TestResultHookWithHugeResult(t *testing.T) {
	d := newFaultFixture(t)
	for name, more := range map[string]string{
		"64 MB":             `"` + strings.Repeat(`a line of a log\n`, 4<<20) + `"`,
		"a million strings": "[" + strings.Repeat(`"ab",`, 1e6) + "0]",
	} {
		event := strings.Replace(hostEvents["claude"].result, "MORE", more, 1)
		reply := d.run(event, "secrets-redact").Stdout
		isWhole := strings.Contains(reply, more+`,"stdout":"token=<REDACTED:24>"`)
		assert.True(t, isWhole || strings.Contains(reply, "time limit"), name) // as on a very busy machine
	}
	assert.Contains(t, d.run(`{"tool_response":[`+strings.Repeat(`"",`, 8e6)+`"token=SECRET"]}`, "secrets-redact").Stdout, "4000000 strings")
}

func TestResultHookWithHugeResultInEveryHost(t *testing.T) {
	d := newFaultFixture(t)
	for host, events := range hostEvents {
		event := strings.Replace(strings.Replace(events.result, "MORE", "0", 1), "token=", strings.Repeat("a line of a log ", 4<<20)+"token=", 1)
		reply := d.run(event, "secrets-redact --host "+host).Stdout
		isWhole := len(reply) > 64<<20 && strings.Contains(reply, "log token=<REDACTED:24>")
		assert.True(t, isWhole || strings.Contains(reply, "time limit"), host)
	}
}

func TestCommandsInHostileProject(t *testing.T) {
	t.Run("values that start alike", func(t *testing.T) {
		d := newFaultFixture(t)
		var values strings.Builder
		for i := range 8000 {
			fmt.Fprintf(&values, "TOKEN=function%s\n", fakesecret.Text(fakesecret.Alnum, 14, fmt.Sprint(i)))
		}
		d.Write(".env.test", values.String())
		reply := d.run(`{"tool_response":"`+strings.Repeat("function ", 200)+`token=SECRET"}`, "secrets-redact").Stdout
		assert.Regexp(t, "token=<REDACTED:24>|time limit", reply)
	})
	t.Run("files that crowd out the user's", func(t *testing.T) {
		d := newFaultFixture(t)
		for i := range 40 {
			d.Write(fmt.Sprint(".env.a", i), strings.Repeat("A=1\n", 16<<10))
		}
		d.Write(".env.local", "TOKEN="+hookSecret)
		assert.Equal(t, "got <SECRET:TOKEN>", d.run("got SECRET", "secrets-redact --filter").Stdout)
	})
	for name, globs := range map[string]string{
		"alternatives": `"` + strings.Repeat("{"+strings.Repeat("?,", 200)+"?}", 4) + `Z"`,
		"many globs":   strings.Repeat(`"*a*a*a*b",`, 10000),
	} {
		t.Run(name, func(t *testing.T) {
			d := newFaultFixture(t)
			d.Write(".secrets-guard.toml", "secret_paths = ["+globs+"]")
			d.assertProtects()
			assert.Contains(t, d.runCtl("status"), "at most 1000 globs")
		})
	}
}
