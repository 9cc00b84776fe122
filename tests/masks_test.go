package tests

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/testenv"
)

type toolInput map[string]any

// sendMaskEvent returns the output of program for an event of one session.
func sendMaskEvent(t *testing.T, env *testenv.Env, program, host string, event toolInput) string {
	event["session_id"], event["cwd"] = "masks", env.Project
	payload, err := json.Marshal(event)
	require.NoError(t, err)
	return env.Run(string(payload), program, "--host", host).Stdout
}

func sendClaudeCall(t *testing.T, env *testenv.Env, eventName, tool string, input toolInput) string {
	return sendMaskEvent(t, env, "secrets-guard", "claude", toolInput{"hook_event_name": eventName, "tool_name": tool, "tool_input": input})
}

// maskInSession returns text as the model receives it, or "" if the hook changes nothing.
func maskInSession(t *testing.T, env *testenv.Env, text string) string {
	reply := sendMaskEvent(t, env, "secrets-redact", "claude", toolInput{"hook_event_name": "PostToolUse", "tool_response": text})
	return gjson.Get(reply, "hookSpecificOutput.updatedToolOutput").Str
}

func generateMaskedSecret(seed string) string {
	return fakesecret.Text("abcdefghijkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ23456789", 32, seed)
}

func TestTagsDistinguishValues(t *testing.T) {
	env := testenv.New(t).WithCommands()
	first, second := generateMaskedSecret("first"), generateMaskedSecret("second")
	text := "token=" + first + "\ntoken=" + second + "\ntoken=" + first + "\n"
	masked := maskInSession(t, env, text)
	masks := regexp.MustCompile(`<REDACTED:32:[a-z0-9]{4}>`).FindAllString(masked, -1)
	require.Len(t, masks, 3)
	assert.Equal(t, masks[0], masks[2])
	assert.NotEqual(t, masks[0], masks[1])
	assert.Equal(t, masked, env.Run(text, "secrets-redact", "--session", "other", "--", "cat").Stdout)
	assert.Equal(t, strings.Repeat("token=<REDACTED:32>\n", 3), env.Run(text, "secrets-redact", "--filter").Stdout)
	assert.Empty(t, maskInSession(t, env, masked+"<REDACTED:9:pass> hunter2x <SECRET:API_TOKEN:auth>: Xy7k2mQ9z postgres://<SECRET:USER:k7f2>@db"), "second pass")
}

func TestKeyShownOnceIsSaved(t *testing.T) {
	env, secret := testenv.New(t).WithCommands(), generateMaskedSecret("once")
	env.MustRun("git", "init", "--quiet")
	env.Write(".gitignore", ".env\n")
	masked := gjson.Get(maskInSession(t, env, `{"api_key":"`+secret+`"}`), "api_key").Str

	reply := sendClaudeCall(t, env, "tool.call", "Write", toolInput{"file_path": env.Path(".env"), "content": "API_KEY=" + masked + "\n"})
	assert.Contains(t, reply, "API_KEY="+secret)

	reply = sendClaudeCall(t, env, "PreToolUse", "Bash", toolInput{"command": "echo API_KEY=" + masked + " >> .env"})
	assert.NotContains(t, reply, secret)
	_, advice, found := strings.Cut(gjson.Get(reply, "hookSpecificOutput.permissionDecisionReason").Str, "Instead, run: ")
	require.True(t, found, reply)
	assert.Empty(t, maskInSession(t, env, advice))
	assert.Empty(t, sendClaudeCall(t, env, "PreToolUse", "Bash", toolInput{"command": advice}))
	env.MustRun("bash", "-c", advice)
	assert.Equal(t, "API_KEY="+secret+"\n", env.Read(".env"))
}

func TestHostWithoutRestorationGetsAdviceForFormat(t *testing.T) {
	for name, c := range map[string]struct{ line, expected string }{
		"app.json": {`  "password": "VALUE",`, `  "password": "new-value",`},
		"app.yml":  {`  password: VALUE`, `  password: new-value`},
		"app.toml": {`password = "VALUE" # note`, `password = "new-value" # note`},
	} {
		t.Run(name, func(t *testing.T) {
			env, secret := testenv.New(t).WithCommands(), generateMaskedSecret(name)
			line := strings.Replace(c.line, "VALUE", secret, 1)
			arguments := toolInput{"path": env.Write(name, line+"\n"), "old_str": maskInSession(t, env, line), "new_str": "x"}
			reply := sendMaskEvent(t, env, "secrets-guard", "copilot", toolInput{"sessionId": "masks", "toolName": "edit", "toolArgs": arguments})
			assert.NotContains(t, reply, secret)
			_, advice, found := strings.Cut(gjson.Get(reply, "permissionDecisionReason").Str, "Instead, run: ")
			require.True(t, found, reply)
			env.MustRun("bash", "-c", strings.Replace(advice, "NAME", "password", 1))
			assert.Equal(t, c.expected+"\n", env.Read(name))
		})
	}
}

func TestSettingsFileIsReadMasked(t *testing.T) {
	env, secret := testenv.New(t).WithCommands(), generateMaskedSecret("settings")
	settings := "{\"mcpServers\": {\"a\": {\"env\": {\n  \"SHOP_TOKEN\": \"" + secret + "\"\n}}}}\n"
	read := toolInput{"file_path": env.Write(".mcp.json", settings)}
	assert.Empty(t, sendClaudeCall(t, env, "PreToolUse", "Read", read))
	masked := maskInSession(t, env, settings)
	require.NotContains(t, masked, secret)
	write := toolInput{"file_path": read["file_path"], "content": strings.Replace(masked, `"a"`, `"b"`, 1)}
	assert.Contains(t, sendClaudeCall(t, env, "tool.call", "Write", write), secret)

	assert.Equal(t, 2, env.Run("", "secrets-guard", "check", "--path", ".mcp.json").Status)
	assert.Contains(t, sendClaudeCall(t, env, "PreToolUse", "Read", toolInput{"file_path": env.Write(".env", "API_KEY="+secret)}), "Blocked")
}

func TestMaskInToolArguments(t *testing.T) {
	env := testenv.New(t).WithCommands()
	const masked = "<REDACTED:32:k7f2>"
	for name, c := range map[string]struct {
		tool     string
		input    toolInput
		isDenied bool
	}{
		"URL":         {"WebFetch", toolInput{"url": "https://api.example.com/?key=" + masked, "prompt": "summarize"}, true},
		"encoded URL": {"WebFetch", toolInput{"url": "https://api.example.com/?key=%3CREDACTED%3A32%3Ak7f2%3E"}, true},
		"header":      {"mcp__http__request", toolInput{"headers": toolInput{"Authorization": "Bearer " + masked}}, true},
		"JSON body":   {"mcp__http__request", toolInput{"body": `{"a": 1, "b": 2, "key": "` + masked + `"}`}, true},
		"variable":    {"mcp__vercel__create_env", toolInput{"key": "API_KEY", "value": masked}, true},
		"form field":  {"mcp__browser__browser_type", toolInput{"element": "Password", "text": masked}, true},
		"SQL update":  {"mcp__db__query", toolInput{"query": "UPDATE users SET token = '" + masked + "'"}, true},
		"issue":       {"mcp__github__create_issue", toolInput{"title": masked, "body": "The log shows token=" + masked + " at start."}, false},
		"subagent":    {"Agent", toolInput{"prompt": "Find where " + masked + " comes from"}, false},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, c.isDenied, strings.Contains(sendClaudeCall(t, env, "PreToolUse", c.tool, c.input), "mask-use"))
		})
	}
}
