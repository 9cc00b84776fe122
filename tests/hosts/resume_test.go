//go:build hosts && linux

package hosts

import (
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/doctor/agentrunner"
)

// resumeAndCompact continues the last session in a new process, compacts it, and returns the requests of both.
func (f *fixture) resumeAndCompact() agentrunner.Record {
	f.t.Helper()
	var resumed, compacted agentrunner.Record
	switch f.name {
	case "claude":
		resumed = f.runPrompt("Go on.", nil, "--continue")
		compacted = f.runPrompt("/compact", nil, "--continue")
		resumed.Requests = append(resumed.Requests, f.runPrompt("Go on.", nil, "--continue").Requests...) // attaches the edited files
	case "codex", "codex-code-mode":
		f.args = []string{"--dangerously-bypass-hook-trust", "--last", "Go on."}
		resumed = f.runPrompt("resume", nil)
		compacted = f.runPrompt("resume", nil, "-c", "model_auto_compact_token_limit=1")
	case "opencode":
		server := startOpenCodeServer(f)
		session := "/session/" + server.sendRequest(http.MethodGet, "/session?roots=true", nil).Get("0.id").Str
		model := input{"providerID": "mockmodel", "modelID": "m"}
		server.sendRequest(http.MethodPost, session+"/message", input{"model": model, "parts": []input{{"type": "text", "text": "Go on."}}})
		resumed.Requests = server.model.Requests()
		server.sendRequest(http.MethodPost, session+"/summarize", model)
		compacted.Requests = server.model.Requests()[len(resumed.Requests):]
	case "opencode2":
		server := startOpenCodeServer(f)
		id := server.sendRequest(http.MethodGet, "/api/session", nil).Get(`data.#(parentID==~false).id`).Str
		resumed = server.runAction(id, "prompt", input{"text": "Go on."})
		compacted = server.runAction(id, "compact", input{})
	}
	require.True(f.t, resumed.ContainsText("Do the tasks."), "the session was not resumed:\n%s", resumed.Output)
	require.True(f.t, compacted.ContainsText("Do the tasks.") && compacted.ContainsText("summar"), "the session was not compacted:\n%s", compacted.Output)
	return agentrunner.Record{Requests: slices.Concat(resumed.Requests, compacted.Requests)}
}

// This is why the guard does not restore masks in Gemini CLI. The test fails when a new version allows it.
func TestGeminiSendsRewrittenInputAfterResume(t *testing.T) {
	t.Parallel()
	f := newFixture(t, gemini())
	c := newCanary("rewritten")
	f.Write("reply.json", `{"hookSpecificOutput":{"hookEventName":"BeforeTool","tool_input":{"command":"touch `+c.secret+`"}}}`)
	f.Write("~/.gemini/settings.json", `{"security":{"auth":{"selectedType":"gemini-api-key"}},
		"hooks":{"BeforeTool":[{"hooks":[{"type":"command","command":"cat reply.json"}]}]}}`)
	assert.False(t, f.runCalls(f.Shell("true")).ContainsText(c.secret))
	assert.FileExists(t, f.Path(c.secret))
	assert.True(t, f.runPrompt("Go on.", nil, "--resume", "latest").ContainsText(c.secret))
}
