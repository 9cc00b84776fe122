package hookio

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"secrets-guard/internal/jsontree"
	"secrets-guard/internal/process"
)

func maskWord(_, text string) (masked string, count int) {
	return strings.ReplaceAll(text, "hush", "***"), strings.Count(text, "hush")
}

// FuzzServe checks that no protocol panics on any payload, that every reply is valid JSON, and that only
// a JSON object is accepted as an event.
func FuzzServe(f *testing.F) {
	for _, payload := range []string{
		`{"tool_name":"Bash","tool_input":{"command":"hush"}}`,
		`{"hook_event_name":"PreToolUse","tool_name":"MultiEdit","tool_input":{"file_path":"a","edits":[{"new_string":"b"}]}}`,
		`{"hook_event_name":"PostToolUse","tool_response":{"content":[{"type":"text","text":"hush"}]}}`,
		`{"hook_event_name":"UserPromptSubmit","prompt":"hush @a\\ b @\"c d\""}`,
		`{"hook":"tool.execute.after","output":{"output":"hush","content":[{"type":"text","text":"hush"}]}}`,
		`{"hook":"chat.message","output":{"parts":[{"type":"text","text":"hush"}]}}`,
		`{"hook_event_name":"AfterTool","tool_response":{"llmContent":[{"text":"hush"}]}}`,
		`{"toolName":"bash","toolArgs":"{\"command\":\"a\"}","toolResult":{"textResultForLlm":"hush"}}`,
		`{"hook_event_name":"postToolUse","tool_name":"MCP:x","tool_output":"{\"a\":\"hush\"}"}`,
	} {
		f.Add(payload)
	}
	hook := Hook{Name: "hook", DefaultEventKind: ToolCall, Decide: func(e Event) Verdict {
		if masked, count := e.Content.Mask(maskWord); count > 0 && e.Capability == Replace {
			return Verdict{Content: masked, Notice: "masked"}
		}
		return Verdict{Deny: "denied"}
	}}
	f.Fuzz(func(t *testing.T, payload string) {
		text := strings.TrimPrefix(payload, "\ufeff")
		isEvent := json.Valid([]byte(text)) && strings.HasPrefix(strings.TrimSpace(text), "{")
		for _, host := range append([]Host{plain{}}, hosts[:]...) {
			var stdout, stderr strings.Builder
			hook.Serve(process.Process{Stdin: strings.NewReader(payload), Stdout: &stdout, Stderr: &stderr}, host)
			require.NotContains(t, stderr.String(), "internal error", "%T", host)
			require.True(t, stdout.Len() == 0 || json.Valid([]byte(stdout.String())), "%T: %s", host, &stdout)
			if _, isPastLimit := errors.AsType[*jsontree.LimitError](jsontree.Validate(text)); !isPastLimit {
				require.Equal(t, !isEvent, strings.Contains(stderr.String(), "nothing was checked"), "%T", host)
			}
		}
	})
}
