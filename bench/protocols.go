package main

import (
	"strings"

	"github.com/tidwall/gjson"
)

// A protocol has the distinguishing fields of one host's three events. TEXT is the placeholder for their
// content, and SESSION for the session ID.
type protocol struct{ host, call, result, prompt string }

var (
	claude = protocol{
		"claude",
		`"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":TEXT}`,
		`"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"make"},"tool_response":{"stdout":TEXT,"stderr":""}`,
		`"hook_event_name":"UserPromptSubmit","prompt":TEXT`,
	}
	protocols = []protocol{claude, {
		"codex", claude.call,
		`"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"make"},"tool_response":TEXT`,
		claude.prompt,
	}, {
		"opencode",
		`"hook":"tool.execute.before","input":{"tool":"bash"},"output":{"args":{"command":TEXT}}`,
		`"hook":"tool.execute.after","input":{"tool":"bash"},"output":{"title":"make","metadata":{"exit":0},"output":TEXT}`,
		`"hook":"chat.message","input":{},"output":{"parts":[{"type":"text","text":TEXT}]}`,
	}, {
		"gemini",
		`"hook_event_name":"BeforeTool","tool_name":"run_shell_command","tool_input":{"command":TEXT}`,
		`"hook_event_name":"AfterTool","tool_name":"run_shell_command","tool_response":{"llmContent":TEXT,"returnDisplay":TEXT}`,
		`"hook_event_name":"BeforeAgent","prompt":TEXT`,
	}, {
		"copilot",
		`"sessionId":SESSION,"toolName":"bash","toolArgs":{"command":TEXT}`,
		`"sessionId":SESSION,"toolName":"bash","toolArgs":{"command":"make"},"toolResult":{"resultType":"success","textResultForLlm":TEXT}`,
		`"sessionId":SESSION,"prompt":TEXT,"transformedPrompt":TEXT`,
	}, {
		"cursor",
		`"conversation_id":SESSION,"hook_event_name":"preToolUse","tool_name":"Shell","tool_input":{"command":TEXT}`,
		`"conversation_id":SESSION,"hook_event_name":"postToolUse","tool_name":"MCP:logs","tool_output":{"text":TEXT}`,
		`"conversation_id":SESSION,"hook_event_name":"beforeSubmitPrompt","prompt":TEXT`,
	}}
)

// buildEvent returns the payload that has t in place of TEXT in fields.
func buildEvent(fields string, t inputFunc) inputFunc {
	const session = `"session_id":SESSION,"transcript_path":"/home/dev/sessions/4e5cfe8c.jsonl","permission_mode":"default"`
	template := strings.ReplaceAll("{"+session+","+fields+"}", "SESSION", `"4e5cfe8c-0401-46a8-9ca8-d5560b789d96"`)
	return func() ([]byte, error) {
		data, err := t()
		gjson.SetEscapeHTML(false)
		return []byte(strings.ReplaceAll(template, "TEXT", string(gjson.AppendJSONString(nil, string(data))))), err
	}
}

func bashCall(command inputFunc) inputFunc  { return buildEvent(claude.call, command) }
func bashResult(stdout inputFunc) inputFunc { return buildEvent(claude.result, stdout) }

// hostGroup times both hooks in every host's protocol.
func hostGroup() group {
	const (
		stopped  = "[secrets-guard]"
		question = "The login test fails with a 401 since the token refresh changed. Find out why, and fix it without touching the public API.\n"
	)
	leaking := func(size int) inputFunc { return join(generateLogs(size), generateSecretLines(1)) }
	g := group{name: "hosts", baseline: empty, cell: formatRatioCell}
	for _, p := range protocols {
		guard, redact := []string{"secrets-guard", "--host", p.host}, []string{"secrets-redact", "--host", p.host}
		for _, r := range []row{
			{label: "A build pipeline", args: guard, stdin: buildEvent(p.call, literal(pipeline)), target: 1.5},
			{label: "`cat .env`, denied", args: guard, stdin: buildEvent(p.call, literal("cat .env")), expectedOutput: stopped, target: 1.5},
			{label: "A prompt of two sentences", args: guard, stdin: buildEvent(p.prompt, literal(question))},
			{label: "A prompt with 40 KB of logs and a secret", args: guard, stdin: buildEvent(p.prompt, leaking(40*kB)), expectedOutput: stopped},
			{label: "A result of 4 KB, with a secret", args: redact, stdin: buildEvent(p.result, leaking(4*kB)), expectedOutput: lengthMaskText, target: 2},
			{label: "A result of 40 KB, with a secret", args: redact, stdin: buildEvent(p.result, leaking(40*kB)), expectedOutput: lengthMaskText},
			{label: "A result of 16 MB, with a secret", args: redact, stdin: buildEvent(p.result, leaking(16*mB)), expectedOutput: lengthMaskText},
		} {
			r.column = p.host
			g.rows = append(g.rows, r)
		}
	}
	return g
}
