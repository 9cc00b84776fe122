package tests

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/session"
	"secrets-guard/internal/testenv"
)

// A hookSession sends the events of one Claude Code session to the hooks.
type hookSession struct {
	*testenv.Env
	id string
}

func newHookSession(t *testing.T) hookSession {
	return hookSession{testenv.New(t).WithCommands(), "first"}
}

func (s hookSession) send(command, event string, fields map[string]any) string {
	fields["hook_event_name"], fields["session_id"] = event, s.id
	payload, _ := json.Marshal(fields)
	return s.Run(string(payload), command, "--host", "claude").Stdout
}

func (s hookSession) callTool(name string, input map[string]any) {
	s.send("secrets-guard", "PreToolUse", map[string]any{"tool_name": name, "tool_input": input})
}

// maskOutput returns what the model receives for a command that printed text.
func (s hookSession) maskOutput(text string) string {
	reply := s.send("secrets-redact", "PostToolUse", map[string]any{"tool_response": map[string]string{"stdout": text}})
	if reply == "" {
		return text
	}
	return gjson.Get(reply, "hookSpecificOutput.updatedToolOutput.stdout").Str
}

func (s hookSession) filterOutput(text string) string {
	return s.Run(text, "secrets-redact", "--session", s.id, "--", "cat").Stdout
}

// useRuntimeDirectory returns a function that lists the session files.
func (s hookSession) useRuntimeDirectory(t *testing.T) (listFiles func() []string) {
	dir := testenv.TempDir(t)
	s.Setenv("XDG_RUNTIME_DIR", dir)
	return func() []string {
		paths, _ := filepath.Glob(filepath.Join(dir, "*", "*"+session.Extension))
		return paths
	}
}

func TestLearnedValueIsMaskedInEveryEncoding(t *testing.T) {
	s, value := newHookSession(t), fakesecret.Text(fakesecret.Alnum, 24, "learned")+"+/"
	require.Equal(t, "got "+value, s.maskOutput("got "+value))
	_, labelledMask, _ := strings.Cut(s.maskOutput(`{"access_token":"`+value+`"}`), `:"`)
	assert.Equal(t, labelledMask, s.maskOutput(value+`"}`), "the same mask with and without a label")
	for _, form := range []string{value, url.QueryEscape(value), hex.EncodeToString([]byte(value)), base64.StdEncoding.EncodeToString([]byte(value)), value[4:16]} {
		assert.Regexp(t, `^got <REDACTED:\w+:\w+>\.$`, s.maskOutput("got "+form+"."))
		assert.Regexp(t, `^got <REDACTED:\w+:\w+>\.$`, s.filterOutput("got "+form+"."))
	}
	s.id = "second"
	assert.Equal(t, "got "+value, s.maskOutput("got "+value))
}

func TestValueIsLearnedFromEachSource(t *testing.T) {
	value := fakesecret.Text(fakesecret.Alnum, 24, "source")
	for name, show := range map[string]func(hookSession){
		"a token format": func(s hookSession) { s.maskOutput("ghp_" + value + value[:12]) },
		"Basic credentials": func(s hookSession) {
			s.maskOutput("Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte("ann:"+value)))
		},
		"a labelled prompt": func(s hookSession) {
			s.send("secrets-guard", "UserPromptSubmit", map[string]any{"prompt": "API_KEY=" + value})
		},
		"an announced secret": func(s hookSession) {
			s.send("secrets-guard", "UserPromptSubmit", map[string]any{"prompt": "my password is " + value})
		},
		"the shell filter": func(s hookSession) { s.filterOutput("password: " + value + "\n") },
		"the shell filter without write access to XDG_RUNTIME_DIR": func(s hookSession) {
			s.Setenv("TMPDIR", filepath.Dir(s.Write("~/tmp/file", "")))
			s.Setenv("XDG_RUNTIME_DIR", s.Path("~/tmp/file"))
			s.filterOutput("password: " + value + "\n")
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newHookSession(t)
			show(s)
			assert.NotContains(t, s.maskOutput("got "+value), value)
		})
	}
}

func TestOrdinaryValueIsNotLearned(t *testing.T) {
	s := newHookSession(t)
	for _, value := range []string{"postgres", "changeme", "password123", "hunter2", "Summer24", "48213377", "readAccessTokenFromKeychain"} {
		s.maskOutput("DB_PASSWORD=" + value + "\npassword: \"" + value + "\"\n")
		assert.Equal(t, "got "+value, s.maskOutput("got "+value))
	}
}

func TestSessionKeepsLatestThousandLearnedValues(t *testing.T) {
	s := newHookSession(t)
	generate := func(i int) string { return fakesecret.Text(fakesecret.Alnum, 32, strconv.Itoa(i)) }
	var text strings.Builder
	for i := range 1001 {
		fmt.Fprintf(&text, "password=%s\n", generate(i))
	}
	s.maskOutput(text.String())
	assert.Regexp(t, "^"+generate(0)+` <\S+> <\S+>$`, s.maskOutput(generate(0)+" "+generate(1)+" "+generate(1000)))
}

func TestAuthoredValueIsNotMasked(t *testing.T) {
	value := fakesecret.Text(fakesecret.Alnum, 20, "authored")
	line := "password: " + value + "\n"
	bash := func(command string) map[string]any { return map[string]any{"command": command} }
	for name, row := range map[string]struct {
		tool       string
		input      map[string]any
		isAuthored bool
	}{
		"write":                  {"Write", map[string]any{"file_path": "a.yml", "content": line}, true},
		"write without a label":  {"Write", map[string]any{"file_path": "a.js", "content": `login("ann", "` + value + `")`}, true},
		"edit":                   {"Edit", map[string]any{"file_path": "a.yml", "old_string": "x", "new_string": line}, true},
		"command":                {"Bash", bash("createuser --password " + value), true},
		"command, then a search": {"Bash", bash("echo 'password: " + value + "' >> a.yml && grep password a.yml"), true},
		"MCP call":               {"mcp__db__create_user", map[string]any{"password": value}, true},
		"old text of an edit":    {"Edit", map[string]any{"file_path": "a.yml", "old_string": line, "new_string": line + "x"}, false},
		"search tool":            {"Grep", map[string]any{"pattern": line}, false},
		"MCP search":             {"mcp__git__search_code", map[string]any{"query": line}, false},
		"grep":                   {"Bash", bash("git grep -E 'a|password: " + value + "'"), false},
		"grep for a variable":    {"Bash", bash("PASSWORD=" + value + `; grep "$PASSWORD" a.yml`), false},
		"grep in a nested shell": {"Bash", bash(`bash -c "grep password=` + value + ` a.yml"`), false},
		"comparison":             {"Bash", bash("[[ $(cat a) == password=" + value + " ]]"), false},
		"denied command":         {"Bash", bash("cat .env; createuser --password " + value), false},
	} {
		t.Run(name, func(t *testing.T) {
			s := newHookSession(t)
			s.Write(".env", "API_KEY="+fakesecret.Text(fakesecret.Alnum, 20, "other")+"\n")
			s.callTool(row.tool, row.input)
			assert.Equal(t, row.isAuthored, s.filterOutput(line) == line, "in the shell filter")
			assert.Equal(t, row.isAuthored, s.maskOutput(line) == line, "in the hook")
		})
	}
}

func TestPatchAuthorsOnlyAddedLines(t *testing.T) {
	s := newHookSession(t)
	added, removed := "password: "+fakesecret.Text(fakesecret.Alnum, 20, "added"), "password: "+fakesecret.Text(fakesecret.Alnum, 20, "removed")
	patch := "*** Begin Patch\n*** Update File: a.yml\n@@\n-" + removed + "\n+" + added + "\n*** End Patch\n"
	s.Run(insertText(`{"hook_event_name":"PreToolUse","session_id":"first","tool_name":"apply_patch","tool_input":{"command":TEXT}}`, patch), "secrets-guard", "--host", "codex")
	assert.Equal(t, added, s.maskOutput(added))
	assert.NotEqual(t, removed, s.maskOutput(removed))
}

func TestKnownOrLearnedValueNeverBecomesAuthored(t *testing.T) {
	s := newHookSession(t)
	listFiles := s.useRuntimeDirectory(t)
	known, learned, authored := fakesecret.Text(fakesecret.Alnum, 20, "known"), fakesecret.Text(fakesecret.Alnum, 20, "learned"), fakesecret.Text(fakesecret.Alnum, 20, "own")
	s.Write(".env", "DB_PASSWORD="+known+"\n")
	s.maskOutput("password=" + learned)
	text := "password=" + known + "\npassword=" + learned + "\npassword=" + authored + "\n"
	s.callTool("Write", map[string]any{"file_path": "a.ini", "content": text})
	require.Len(t, listFiles(), 1)
	assert.NotContains(t, s.Read(listFiles()[0]), authored)
	s.Write(".env", "")
	assert.Regexp(t, `^password=<\S+>\npassword=<\S+>\npassword=`+authored+"\n$", s.maskOutput(text))
}

func TestSessionEndRemovesStore(t *testing.T) {
	for host, payload := range map[string]string{
		"claude":  `{"hook_event_name":"SessionEnd","session_id":"first","reason":"other"}`,
		"gemini":  `{"hook_event_name":"SessionEnd","session_id":"first","reason":"exit"}`,
		"copilot": `{"sessionId":"first","timestamp":1,"reason":"user_exit"}`,
		"cursor":  `{"hook_event_name":"sessionEnd","conversation_id":"first","session_id":"first","reason":"completed"}`,
	} {
		t.Run(host, func(t *testing.T) {
			s := newHookSession(t)
			listFiles := s.useRuntimeDirectory(t)
			s.maskOutput("password=" + fakesecret.Text(fakesecret.Alnum, 20, "end"))
			require.Len(t, listFiles(), 1)
			assert.Equal(t, testenv.Result{}, s.Run(payload, "secrets-guard", "--host", host))
			assert.Empty(t, listFiles())
		})
	}
}

func TestFragmentsInOutputOfRealPrograms(t *testing.T) {
	env, value := testenv.New(t).WithCommands(), fakesecret.Text(fakesecret.Alnum, 40, "fragment")
	env.Write(".env", "API_TOKEN=7|"+value+"\n")
	env.Write("line", "7|"+value+"\n")
	for command, leaked := range map[string]string{
		"source .env; true":                 value,
		"cut -c 1-22 line":                  value[:20],
		"tail -c 15 line":                   value[26:],
		"fold -w 14 line | sed 's/.*/|&|/'": value[12:26],
	} {
		t.Run(command, func(t *testing.T) {
			command = "{ " + command + "; } 2>&1"
			require.Contains(t, env.MustRun("bash", "-c", command), leaked)
			output := env.MustRun("secrets-redact", "--", "bash", "-c", command)
			for start := range len(value) - 11 {
				assert.NotContains(t, output, value[start:start+12])
			}
		})
	}
}
