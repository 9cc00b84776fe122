package tests

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/eventlog"
	"secrets-guard/internal/fakesecret"
)

const (
	logDirectory = "~/.local/state/secrets-guard/log"
	dotenvRead   = `{"tool_name":"Bash","tool_input":{"command":"cat .env"}}`
)

// readLog returns the log entries with their Time fields cleared.
func (f fixture) readLog(args ...string) (entries []eventlog.Entry) {
	f.t.Helper()
	require.NoError(f.t, json.Unmarshal([]byte(f.runCtl(append([]string{"log", "--json"}, args...)...)), &entries))
	for i := range entries {
		assert.WithinDuration(f.t, time.Now(), entries[i].Time, time.Hour)
		entries[i].Time = time.Time{}
	}
	return entries
}

func TestHooksLogActionsWithoutContent(t *testing.T) {
	type entry = eventlog.Entry
	secret := fakesecret.Text(fakesecret.Alnum, 36, "log")
	for name, c := range map[string]struct {
		hook, host, payload string
		expected            entry
	}{
		"denial": {"secrets-guard", "claude", `{"tool_name":"Bash","tool_input":{"command":"cat .env # SECRET"}}`,
			entry{Kind: eventlog.Denied, Tool: "Bash", Rule: "dotenv"}},
		"prompt": {"secrets-guard", "gemini", `{"hook_event_name":"BeforeAgent","prompt":"use ghp_SECRET"}`,
			entry{Kind: eventlog.Denied, Tool: "prompt", Rule: "github-pat", Count: 1}},
		"mask": {"secrets-redact", "copilot", `{"toolName":"view","toolResult":{"textResultForLlm":"token=SECRET\nghp_SECRET"}}`,
			entry{Kind: eventlog.Masked, Tool: "view", Rule: "labelled-value", Count: 2}},
		"field": {"secrets-redact", "opencode", `{"hook":"tool.execute.after","input":{"tool":"db"},"output":{"password":"SECRET"}}`,
			entry{Kind: eventlog.Masked, Tool: "db", Rule: "labelled-value", Count: 1}},
		"filtered": {"secrets-redact", "codex",
			`{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":". '/f'; x"},"tool_response":"a=<REDACTED:9>"}`,
			entry{Kind: eventlog.Masked, Tool: "Bash", Rule: "shell-filter", Count: 1}},
		"warning": {"secrets-redact", "claude", `{"hook_event_name":"PostToolUseFailure","tool_name":"Bash","error":"token=SECRET"}`,
			entry{Kind: eventlog.Warned, Tool: "Bash", Rule: "labelled-value", Count: 1}},
		"junk": {"secrets-guard", "cursor", `SECRET`, entry{Kind: eventlog.Error, Rule: "unreadable-event"}},
		"too deep": {"secrets-guard", "claude", `{"tool_input":` + strings.Repeat("[", 2000),
			entry{Kind: eventlog.Error, Rule: "past-limit"}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.Run(strings.ReplaceAll(c.payload, "SECRET", secret), c.hook, "--host", c.host)
			c.expected.Host = c.host
			if c.expected.Rule == "dotenv" {
				c.expected.Denial = eventlog.Denial{
					Project: f.Project, Program: "cat", File: f.Path(".env"), Reason: "this would print .env, a dotenv file", Approvable: true,
				}
			}
			assert.Equal(t, []entry{c.expected}, f.readLog())
			assert.NotContains(t, f.Read(logDirectory+"/1.jsonl"), secret[:8])
		})
	}
}

func TestCleanEventsWriteNothing(t *testing.T) {
	f := newFixture(t)
	source := f.Write("filter.sh", "")
	before := f.snapshotHome()
	f.Run(`{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"ls"}}`, "secrets-guard", "--host", "codex", "--source", source)
	f.Run(`{"hook_event_name":"PostToolUse","tool_input":{"command":". '/f'; ls"},"tool_response":"a.go"}`, "secrets-redact", "--host", "codex")
	f.Run(`{"prompt":"hello"}`, "secrets-guard")
	f.Run(`{"tool_response":"a=<REDACTED:9>"}`, "secrets-redact")
	f.Run("", "secrets-guard", "check", "cat .env")
	assert.Contains(t, f.runCtl("log"), "empty")
	assert.Equal(t, "[]\n", f.runCtl("log", "--json"))
	assert.Equal(t, before, f.snapshotHome())
}

func TestOnlyUserConfigDisablesLog(t *testing.T) {
	f := newFixture(t)
	f.Write(".secrets-guard.toml", "version = 1\nlog = false\n")
	f.Run(dotenvRead, "secrets-guard")
	f.Write(guardConfig, "version = 1\nlog = false\n")
	f.Run(dotenvRead, "secrets-guard")
	assert.Len(t, f.readLog(), 1)
	assert.Contains(t, f.Run("", "secretsctl", "log").Stderr, "turned off")
}

func TestUnwritableLogDoesNotAffectVerdict(t *testing.T) {
	f := newFixture(t)
	expected := f.Run(dotenvRead, "secrets-guard")
	require.Equal(t, 2, expected.Status)

	require.NoError(t, os.RemoveAll(f.Path(logDirectory)))
	// No file may grow, as on a full disk.
	assert.Equal(t, expected, f.Run(dotenvRead, "/bin/sh", "-c", "ulimit -f 0; exec secrets-guard"))
	f.Setenv("XDG_STATE_HOME", f.Write("~/not-a-directory", ""))
	assert.Equal(t, expected, f.Run(dotenvRead, "secrets-guard"))
	f.Setenv("XDG_STATE_HOME", "")
	f.Setenv("HOME", f.Path("~/gone"))
	assert.Equal(t, expected, f.Run(dotenvRead, "secrets-guard"))
	assert.NoDirExists(t, f.Path("~/gone"))
}

func TestConcurrentHooksLoseNoLogEntry(t *testing.T) {
	f := newFixture(t)
	f.Write(logDirectory+"/1.jsonl", strings.Repeat("\n", 254<<10)) // so that they also rotate it
	var hooks sync.WaitGroup
	for i := range 100 {
		hooks.Go(func() {
			f.Run(fmt.Sprintf(`{"tool_name":"t%d","tool_response":{"password":"%s"}}`, i, fakesecret.Text(fakesecret.Alnum, 20, "")), "secrets-redact")
		})
	}
	hooks.Wait()

	tools := map[string]bool{}
	for _, entry := range f.readLog("-n", "0") {
		tools[entry.Tool] = true
	}
	assert.Len(t, tools, 100)
	assert.FileExists(t, f.Path(logDirectory+"/2.jsonl"))
	assert.Len(t, f.readLog(), 50)
}

func TestLogPrintsLatestEntries(t *testing.T) {
	f := newFixture(t)
	f.Setenv("TZ", "UTC")
	f.Write(logDirectory+"/1.jsonl", `{"v":1,"time":"2027-01-02T09:00:00Z","kind":"denied"}
{"v":1,"time":"2027-01-02T09:14:31Z","kind":"masked","host":"claude","tool":"Bash","rule":"jwt","count":2}
{"v":1,"time":"2027-01-02T09:15:00Z","kind":"used","secret":"STRIPE","destination":"curl"}
`)
	assert.Equal(t, `TIME                 EVENT   HOST    TOOL  RULE  DETAIL
2027-01-02 09:14:31  masked  claude  Bash  jwt   2 secrets
2027-01-02 09:15:00  used    -       -     -     STRIPE for curl
`, f.runCtl("log", "-n", "2"))
}
