package hookio

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/process"
)

// restoreMasks replaces each mask of length 5 by a value with a quote, whether or not the host can restore.
func restoreMasks(e Event) Verdict {
	restore := strings.NewReplacer("<REDACTED:5>", `hu"sh`).Replace
	call := e.Call
	call.Patch, call.Writes = restore(call.Patch), slices.Clone(call.Writes)
	for i, w := range call.Writes {
		call.Writes[i].Old, call.Writes[i].New = restore(w.Old), restore(w.New)
	}
	return Verdict{Restored: &call}
}

func TestEncodeRestoredInput(t *testing.T) {
	const (
		claudeCall   = `{"hook_event_name":"tool.call",`
		openCodeCall = `{"hook":"tool.execute.before","can_restore":true,`
		codexPatch   = `{"hook_event_name":"PreToolUse","tool_name":"apply_patch","tool_input":{"command":"+<REDACTED:5>"},"permission_mode":"bypassPermissions"`
		content      = `{"content":"<REDACTED:5>"}`
	)
	for _, c := range []struct{ name, host, payload, expected string }{
		{"edit", "claude", claudeCall + `"tool_name":"Edit","tool_input":{"old_string":"<REDACTED:5>","new_string":"x"}}`, `{"input":{"old_string":"hu\"sh"}}`},
		{"write", "claude", claudeCall + `"tool_name":"Write","tool_input":` + content + `}`, `{"input":{"content":"hu\"sh"}}`},
		{"hook", "claude", formatCallPayload("claude", "Write", content), ""},
		{"edit", "opencode", openCodeCall + `"input":{"tool":"edit"},"output":{"args":{"oldString":"<REDACTED:5>","newString":"<REDACTED:5>!"}}}`,
			`{"input":{"newString":"hu\"sh!","oldString":"hu\"sh"}}`},
		{"write", "opencode", openCodeCall + `"input":{"tool":"write"},"output":{"args":` + content + `}}`, `{"input":{"content":"hu\"sh"}}`},
		{"patch", "opencode", openCodeCall + `"input":{"tool":"patch"},"output":{"args":{"patchText":"+<REDACTED:5>"}}}`, `{"input":{"patchText":"+hu\"sh"}}`},
		{"outdated plugin", "opencode", formatCallPayload("opencode", "write", content), ""},
		{"patch", "codex", codexPatch + `}`,
			`{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow","updatedInput":{"command":"+hu\"sh"}}}`},
		{"remote file", "codex", codexPatch + `,"tool_target_is_remote":true}`, ""},
		{"write", "gemini", formatCallPayload("gemini", "write_file", content), ""},
		{"write", "copilot", formatCallPayload("copilot", "create", `{"file_text":"<REDACTED:5>"}`), ""},
		{"write", "cursor", formatCallPayload("cursor", "Write", content), ""},
	} {
		t.Run(c.host+"/"+c.name, func(t *testing.T) {
			stdout, _, _ := serve(t, Hook{Decide: restoreMasks}, c.host, c.payload)
			assert.Equal(t, c.expected, strings.TrimSpace(stdout))
		})
	}
}

func TestCodexRestoresOnlyWithoutAutomaticReview(t *testing.T) {
	formatTurn := func(reviewer string) string {
		return `{"type":"turn_context","payload":{"approvals_reviewer":"` + reviewer + `"}}` + "\n"
	}
	for _, c := range []struct {
		name, transcript string
		expected         bool
	}{
		{"user", formatTurn("user"), true},
		{"automatic", formatTurn("auto_review"), false},
		{"changed to user", formatTurn("auto_review") + formatTurn("user"), true},
		{"changed to automatic", formatTurn("user") + formatTurn("auto_review"), false},
		{"other record", formatTurn("auto_review") + `{"type":"event_msg","payload":{"approvals_reviewer":"user"}}`, false},
		{"unknown", "", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "rollout.jsonl")
			require.NoError(t, os.WriteFile(path, []byte(c.transcript), 0o600))
			event := decodeEvent(t, "codex", `{"hook_event_name":"PreToolUse","tool_name":"apply_patch",
				"tool_input":{"command":"+<REDACTED:5>"},"transcript_path":`+strconv.Quote(path)+`}`)
			assert.Equal(t, c.expected, event.CanRestore)
		})
	}
}

func TestClaudeHookIgnoresCallThatPluginChecked(t *testing.T) {
	for id, expected := range map[string]bool{"a": false, "b": false, "ab": true, "": true} {
		t.Run("id="+id, func(t *testing.T) {
			isDecided := false
			Hook{Decide: func(Event) Verdict { isDecided = true; return Verdict{} }}.Serve(process.Process{
				Env:   process.Env{checkedCallsEnvVar + "=a b"},
				Stdin: strings.NewReader(`{"hook_event_name":"PreToolUse","tool_name":"Write","tool_use_id":"` + id + `"}`),
			}, claude{})
			assert.Equal(t, expected, isDecided)
		})
	}
}

func TestServeDeniesMaskedEditOnPanic(t *testing.T) {
	hook := Hook{Name: "guard", DefaultEventKind: ToolCall, Decide: decideWithPanic}
	stdout, _, _ := serve(t, hook, "codex", formatCallPayload("codex", "apply_patch", `{"command":"+<REDACTED:5>"}`))
	assert.Contains(t, stdout, `"permissionDecision":"deny"`)
}
