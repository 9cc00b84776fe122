package hookio

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestDecodeSessionID(t *testing.T) {
	for host, payload := range map[string]string{
		"claude":   `{"hook_event_name":"session.append","session_id":"s","message":{"content":[]}}`,
		"codex":    `{"hook_event_name":"PreToolUse","session_id":"s","agent_id":"subagent"}`,
		"opencode": `{"hook":"tool.execute.before","session_id":"s","input":{"sessionID":"subagent"}}`,
		"gemini":   `{"hook_event_name":"AfterTool","session_id":"s"}`,
		"copilot":  `{"sessionId":"s","toolName":"bash"}`,
		"cursor":   `{"hook_event_name":"preToolUse","conversation_id":"s"}`,
	} {
		t.Run(host, func(t *testing.T) { assert.Equal(t, "s", decodeEvent(t, host, payload).SessionID) })
	}
}
