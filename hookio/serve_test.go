package hookio

import (
	"strconv"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"

	"secrets-guard/internal/jsontree"
	"secrets-guard/internal/process"
)

func decideWithPanic(Event) Verdict { panic("hush") }

func TestServeFailsOpenOnPanic(t *testing.T) {
	for host, expected := range map[string]int{"": 1, "claude": 1, "codex": 1, "opencode": 1, "gemini": 1, "cursor": 1, "copilot": 0} {
		t.Run(host, func(t *testing.T) {
			hook := Hook{Name: "guard", DefaultEventKind: ToolCall, Decide: decideWithPanic}
			stdout, stderr, status := serve(t, hook, host, formatCallPayload(host, "x", "{}"))
			assert.Empty(t, stdout, host)
			assert.Equal(t, "guard: internal error; nothing was checked\n", stderr, host)
			assert.Equal(t, expected, status, host)
		})
	}
}

func TestServeWithholdsOutputOnPanic(t *testing.T) {
	const reason = `"[secrets-guard] Blocked: redact failed on this output."`
	for _, c := range []struct{ host, payload, expected string }{
		{"claude", `{"tool_response":{"type":"text","file":{"content":"hush","numLines":1}}}`,
			`"updatedToolOutput":{"type":"text","file":{"content":` + reason + `,"numLines":1}}`},
		{"claude", `{"tool_response":"hush"}`, `"updatedToolOutput":` + reason},
		{"claude", `{"hook_event_name":"session.append","message":{"content":[{"text":"hush"}]}}`, `"deny":` + reason},
		{"codex", `{"hook_event_name":"PostToolUse","tool_response":"hush"}`, `"decision":"block","reason":` + reason},
		{"opencode", `{"hook":"tool.execute.after","output":{"output":"hush"}}`, `"deny":` + reason},
		{"gemini", `{"hook_event_name":"AfterTool","tool_response":{"llmContent":"hush"}}`, `"decision":"deny","reason":` + reason},
		{"copilot", `{"toolResult":{"textResultForLlm":"hush"}}`, `"textResultForLlm":` + reason},
	} {
		t.Run(c.host, func(t *testing.T) {
			stdout, stderr, status := serve(t, Hook{Name: "redact", DefaultEventKind: Output, Decide: decideWithPanic}, c.host, c.payload)
			assert.Contains(t, stdout, c.expected)
			assert.NotContains(t, stdout+stderr, "hush")
			assert.Zero(t, status)
		})
	}
}

func TestServeDeniesOnTimeout(t *testing.T) {
	serveBlocked := func(kind Kind, host Host, payload string) (output string, status int) {
		var out strings.Builder
		exited := make(chan int)
		p := process.Process{Stdin: strings.NewReader(payload), Stdout: &out, Stderr: &out, Exit: func(status int) { exited <- status }}
		Hook{DefaultEventKind: kind, Decide: func(Event) Verdict { status = <-exited; return Verdict{Notice: "too late"} }}.Serve(p, host)
		assert.NotContains(t, out.String(), "too late")
		return out.String(), status
	}
	synctest.Test(t, func(t *testing.T) {
		output, status := serveBlocked(Output, claude{}, `{"tool_response":"hush"}`)
		assert.Regexp(t, `"updatedToolOutput":".*time limit of 15s`, output)
		assert.Zero(t, status)

		output, status = serveBlocked(ToolCall, plain{}, `{"tool_input":{}}`)
		assert.Contains(t, output, "time limit")
		assert.Equal(t, exitDenied, status)
	})
}

func TestGeminiTruncatesMaskedOutput(t *testing.T) {
	countRetained := func(fields string, characters int) int {
		hook := Hook{DefaultEventKind: Output, Decide: func(e Event) Verdict { return Verdict{Content: e.Content} }}
		text := strings.Repeat("語", characters)
		stdout, _, _ := serve(t, hook, "gemini", `{"hook_event_name":"AfterTool",`+fields+`,"tool_response":{"llmContent":"`+text+`"}}`)
		assert.NotContains(t, stdout, "\ufffd")
		count := strings.Count(stdout, "語")
		assert.Equal(t, count < characters, strings.Contains(stdout, strconv.Itoa(characters-count)+" characters are left out"))
		return count
	}
	const shell = `"tool_name":"run_shell_command"`
	assert.Equal(t, 40_000, countRetained(shell, 40_000))
	assert.Equal(t, 40_000, countRetained(shell, 40_001))
	assert.Equal(t, 40_000, countRetained(`"tool_name":"mcp_demo_show","mcp_context":{}`, 100_000))
	assert.Equal(t, 100_000, countRetained(`"tool_name":"read_file"`, 100_000))
}

func TestDepthLimit(t *testing.T) {
	nested := func(depth int) string {
		return `{"tool_input":` + strings.Repeat("[", depth-1) + strings.Repeat("]", depth-1) + "}"
	}
	hook := Hook{DefaultEventKind: ToolCall, Decide: func(Event) Verdict { return Verdict{} }}
	_, _, status := serve(t, hook, "", nested(jsontree.MaxDepth))
	assert.Zero(t, status)
	_, stderr, status := serve(t, hook, "", nested(jsontree.MaxDepth+1))
	assert.Equal(t, exitDenied, status)
	assert.Contains(t, stderr, "1000 levels")
}

func TestSizeLimit(t *testing.T) {
	payload := `{"hook_event_name":"PostToolUse","tool_response":"` + strings.Repeat("a", MaxSize) + `"}`
	stdout, _, _ := serve(t, Hook{DefaultEventKind: Output, Decide: decideWithPanic}, "codex", payload)
	assert.Regexp(t, `"decision":"block".*size limit of 256 MiB`, stdout)
}
