package tests

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/testenv"
)

var hookSecret = fakesecret.Text(fakesecret.Alnum, 24, "hook")

// A hookCase is an event, and one field of the reply to it. In the event, SECRET
// is replaced by hookSecret.
type hookCase struct{ host, event, field, expected string }

func (c hookCase) run(env *testenv.Env, command string, args ...string) testenv.Result {
	return env.Run(strings.ReplaceAll(c.event, "SECRET", hookSecret), command, append(args, "--host", c.host)...)
}

func (c hookCase) check(t *testing.T, result testenv.Result) {
	t.Helper()
	assert.Zero(t, result.Status, c.event)
	assert.True(t, gjson.Valid(result.Stdout), c.event)
	assert.Contains(t, gjson.Get(result.Stdout, c.field).String(), c.expected, c.event)
	assert.NotContains(t, result.Stdout+result.Stderr, hookSecret, c.event)
}

func TestResultHookRepliesInEachHostsFormat(t *testing.T) {
	env := testenv.New(t).WithCommands()
	const masked, replaced = "token=<REDACTED:24>", "hookSpecificOutput.updatedToolOutput"
	for _, c := range []hookCase{
		{"", `{"tool_response":{"stdout":"token=SECRET","n":1.0}}`, replaced, `{"stdout":"` + masked + `","n":1.0}`},
		{"", `{"tool_response":{"text":"token=SECRET","copy":"token=SECRET"}}`, "systemMessage", "Masked 1 secret "},
		{"", `{"tool_response":{"password":"SECRET"}}`, replaced + ".password", "<REDACTED:24>"},
		{"claude", `{"tool_response":[{"text":"token=SECRET"}]}`, "hookSpecificOutput.additionalContext", "Masked"},
		{"claude", `{"hook_event_name":"PostToolUseFailure","error":"token=SECRET"}`, "systemMessage", "rotate"},
		{"codex", `{"hook_event_name":"PostToolUse","tool_response":"token=SECRET"}`, "reason", masked},
		{"codex", `{"hook_event_name":"PostToolUse","tool_response":{"content":[{"text":"token=SECRET"}]}}`, "reason", "\n" + masked},
		{"opencode", `{"hook":"tool.execute.after","output":{"metadata":{"diff":"token=SECRET"}}}`, "output.metadata.diff", masked},
		{"opencode", `{"hook":"tool.execute.after","output":{"content":[{"type":"image"},{"type":"text","text":"token=SECRET"}]}}`,
			"output.content.1.text", masked + "\n[secrets-guard] Masked"},
		{"gemini", `{"hook_event_name":"AfterTool","tool_response":{"llmContent":[{"text":"token=SECRET"}]}}`, "reason", masked},
		{"gemini", `{"hook_event_name":"AfterTool","tool_response":{"error":{"message":"token=SECRET"}}}`, "reason", masked},
		{"copilot", `{"toolResult":{"textResultForLlm":"token=SECRET"}}`, "modifiedResult.textResultForLlm", masked},
		{"copilot", `{"toolName":"x","error":"token=SECRET"}`, "additionalContext", "rotate"},
		{"cursor", `{"hook_event_name":"postToolUse","tool_name":"MCP:x","tool_output":"{\"a\":\"token=SECRET\"}"}`, "updated_mcp_tool_output.a", masked},
		{"cursor", `{"hook_event_name":"postToolUse","tool_name":"Shell","tool_output":"token=SECRET"}`, "additional_context", "rotate"},
		{"cursor", `{"hook_event_name":"beforeReadFile","file_path":"a","content":"token=SECRET"}`, "permission", "deny"},
	} {
		t.Run(c.host, func(t *testing.T) {
			c.check(t, c.run(env, "secrets-redact"))
			c.event = strings.ReplaceAll(c.event, "SECRET", "")
			assert.Zero(t, c.run(env, "secrets-redact"), "a clean result gets no reply: %s", c.event)
		})
	}
}

func TestResultHookMasksAKeySplitIntoLines(t *testing.T) {
	const kind = "RSA PRIVATE KEY-----"
	line := "+SECRET" + fakesecret.Text(fakesecret.Base64, 40, "line")
	c := hookCase{
		event: `{"tool_response":{"structuredPatch":[{"lines":[" a","+-----BEGIN ` + kind + `","` + line + `","` + line + `","+-----END ` + kind + `"," z"]}]}}`,
		field: "hookSpecificOutput.updatedToolOutput.structuredPatch.0.lines.5", expected: " z",
	}
	c.check(t, c.run(testenv.New(t).WithCommands(), "secrets-redact"))
}

func TestResultHookMasksLargeResult(t *testing.T) {
	c := hookCase{event: `{"tool_response":"` + strings.Repeat(`a line of a log\n`, 1<<20) + `token=SECRET"}`}
	result := c.run(testenv.New(t).WithCommands(), "secrets-redact")
	expected := strings.Repeat("a line of a log\n", 1<<20) + "token=<REDACTED:24>"
	assert.True(t, gjson.Get(result.Stdout, "hookSpecificOutput.updatedToolOutput").Str == expected)
}

func TestWarnOnlyReplacesNothing(t *testing.T) {
	env := testenv.New(t).WithCommands()
	for _, host := range []string{"", "codex"} {
		c := hookCase{host, `{"hook_event_name":"PostToolUse","tool_response":"token=SECRET\npassword=aSECRET"}`, "systemMessage", "2 secrets"}
		result := c.run(env, "secrets-redact", "--warn-only")
		c.check(t, result)
		assert.NotRegexp(t, "updatedToolOutput|decision", result.Stdout)
	}
}

func TestGuardDeniesInEachHostsFormat(t *testing.T) {
	env := testenv.New(t).WithCommands()
	const blocked, bash = "[secrets-guard] Blocked:", `"tool_name":"Bash","tool_input":{"command":"env"}}`
	for _, c := range []hookCase{
		{"claude", `{` + bash, "hookSpecificOutput.permissionDecisionReason", blocked},
		{"codex", `{"hook_event_name":"PreToolUse",` + bash, "hookSpecificOutput.permissionDecision", "deny"},
		{"opencode", `{"hook":"tool.execute.before","input":{"tool":"bash"},"output":{"args":{"command":"env"}}}`, "deny", blocked},
		{"gemini", `{"hook_event_name":"BeforeTool","tool_name":"run_shell_command","tool_input":{"command":"env"}}`, "reason", blocked},
		{"copilot", `{"toolName":"bash","toolArgs":{"command":"env"}}`, "permissionDecisionReason", blocked},
		{"cursor", `{"hook_event_name":"preToolUse","tool_name":"Shell","tool_input":{"command":"env"}}`, "agent_message", blocked},
	} {
		t.Run(c.host, func(t *testing.T) {
			c.check(t, c.run(env, "secrets-guard"))
			c.event = strings.Replace(c.event, `"env"`, `"ls"`, 1)
			assert.Zero(t, c.run(env, "secrets-guard"), "an answer could skip the user's permission prompt: %s", c.event)
		})
	}
}

func TestGuardStopsOrMasksAPrompt(t *testing.T) {
	env := testenv.New(t).WithCommands()
	for _, c := range []hookCase{
		{"claude", `{"hook_event_name":"UserPromptSubmit","prompt":"token=SECRET"}`, "decision", "block"},
		{"codex", `{"hook_event_name":"UserPromptSubmit","prompt":"token=SECRET"}`, "reason", "rotate"},
		{"opencode", `{"hook":"chat.message","output":{"parts":[{"type":"file"},{"text":"token=SECRET"}]}}`, "output.parts.1.text", "<REDACTED:24>"},
		{"gemini", `{"hook_event_name":"BeforeAgent","prompt":"token=SECRET"}`, "decision", "deny"},
		{"copilot", `{"prompt":"token=SECRET","transformedPrompt":"token=SECRET"}`, "modifiedTransformedPrompt", "<REDACTED:24>"},
		{"cursor", `{"hook_event_name":"beforeSubmitPrompt","prompt":"token=SECRET"}`, "continue", "false"},
	} {
		t.Run(c.host, func(t *testing.T) {
			c.check(t, c.run(env, "secrets-guard"))
			c.event = strings.ReplaceAll(c.event, "SECRET", "SECRET secrets-guard:allow")
			assert.Zero(t, c.run(env, "secrets-guard"), c.event)
		})
	}
}

func TestGuardChecksMentionOnlyIfFileExists(t *testing.T) {
	env := testenv.New(t).WithCommands()
	c := hookCase{"claude", `{"hook_event_name":"UserPromptSubmit","prompt":"what is in @.env?"}`, "reason", "attaches .env"}
	assert.Zero(t, c.run(env, "secrets-guard"))
	env.Write(".env", "A=b\n")
	c.check(t, c.run(env, "secrets-guard"))
}

func TestGuardAnswersByExitStatusWithNoHost(t *testing.T) {
	env := testenv.New(t).WithCommands()
	assert.Zero(t, env.Run(`{"tool_input":{"command":"ls"}}`, "secrets-guard"))
	denied := env.Run("\ufeff"+`{"tool_input":{"command":"env"}}`+"\r\n", "secrets-guard")
	assert.Equal(t, 2, denied.Status)
	assert.Regexp(t, `^\[secrets-guard\] Blocked:`, denied.Stderr)
}

func TestHooksRejectInvalidInputInOneLine(t *testing.T) {
	env := testenv.New(t).WithCommands()
	for _, command := range []string{"secrets-guard", "secrets-redact"} {
		results := []testenv.Result{env.Run("{}", command, "--"+hookSecret), env.Run("{}", command, "--host", hookSecret)}
		for _, stdin := range []string{"", hookSecret, "[]", `{"tool_response":"` + hookSecret, "{}{}"} {
			results = append(results, env.Run(stdin, command))
		}
		for _, result := range results {
			assert.Equal(t, 1, result.Status)
			assert.Empty(t, result.Stdout)
			assert.Regexp(t, "^"+command+": .*\n$", result.Stderr)
			assert.NotContains(t, result.Stderr, hookSecret)
		}
		assert.Contains(t, env.Run("", command, "--help").Stdout, "Usage:")
		assert.Regexp(t, "^"+command+` \d`, env.Run("", command, "--version").Stdout)
	}
}
