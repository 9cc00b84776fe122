package hookio

import (
	"cmp"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/process"
	"secrets-guard/internal/toolcall"
)

// serve runs hook in /work, and returns its output and exit status.
func serve(t *testing.T, hook Hook, hostName, payload string) (stdout, stderr string, status int) {
	t.Helper()
	host, err := Lookup(hostName)
	require.NoError(t, err)
	var out, errs strings.Builder
	status = hook.Serve(process.Process{Dir: "/work", Stdin: strings.NewReader(payload), Stdout: &out, Stderr: &errs}, host)
	return out.String(), errs.String(), status
}

func decodeEvent(t *testing.T, host, payload string) (event Event) {
	t.Helper()
	_, stderr, _ := serve(t, Hook{Decide: func(e Event) Verdict { event = e; return Verdict{} }}, host, payload)
	require.Empty(t, stderr)
	return event
}

// formatCallPayload wraps a tool's name and input as a host does.
func formatCallPayload(host, name, input string) string {
	switch host {
	case "opencode":
		return `{"hook":"tool.execute.before","input":{"tool":"` + name + `"},"output":{"args":` + input + `}}`
	case "copilot":
		return `{"toolName":"` + name + `","toolArgs":` + input + `}`
	}
	event := map[string]string{"claude": "PreToolUse", "codex": "PreToolUse", "gemini": "BeforeTool", "cursor": "preToolUse"}[host]
	return `{"hook_event_name":"` + event + `","tool_name":"` + name + `","tool_input":` + input + `}`
}

func TestDecodeToolCall(t *testing.T) {
	shell := toolcall.Call{Command: "ls"}
	systemShell := toolcall.Call{Command: "ls", PowerShell: isWindows}
	inSub := func(c toolcall.Call) toolcall.Call { c.Dir = filepath.Join("/work", "sub"); return c }
	read := toolcall.Call{Reads: []string{"f"}}
	grep := toolcall.Call{Search: &toolcall.Search{Paths: []string{"d"}, Glob: "*.go"}}
	names := toolcall.Call{Search: &toolcall.Search{NamesOnly: true}}
	write := toolcall.Call{Writes: []toolcall.Write{{Path: "f", New: "b", Whole: true}}}
	change := toolcall.Call{Writes: []toolcall.Write{{Path: "f", Old: "a", New: "b"}}}
	patch := toolcall.Call{Patch: "p"}
	unknown := toolcall.Call{Arguments: `{"path":"f"}`}

	for _, c := range []struct {
		host, tool, input string
		expected          toolcall.Call
	}{
		{"", "", `{"command":"ls"}`, shell},
		{"", "", `{"file_path":"f"}`, read},
		{"", "", `{"file_path":"f","content":"b"}`, write},
		{"claude", "Bash", `{"command":"ls"}`, shell},
		{"claude", "Monitor", `{"command":"ls"}`, shell},
		{"claude", "PowerShell", `{"command":"ls"}`, toolcall.Call{Command: "ls", PowerShell: true}},
		{"claude", "Read", `{"file_path":"f"}`, read},
		{"claude", "Grep", `{"path":"d","glob":"*.go","output_mode":"content"}`, grep},
		{"claude", "Grep", `{"pattern":"x"}`, names},
		{"claude", "Write", `{"file_path":"f","content":"b"}`, write},
		{"claude", "Edit", `{"file_path":"f","old_string":"a","new_string":"b"}`, change},
		{"claude", "MultiEdit", `{"file_path":"f","edits":[{"old_string":"a","new_string":"b"}]}`, change},
		{"claude", "NotebookEdit", `{"notebook_path":"f","new_source":"b"}`, toolcall.Call{Writes: []toolcall.Write{{Path: "f", New: "b"}}}},
		{"claude", "mcp__fs__read", `{"path":"f"}`, unknown},
		{"codex", "Bash", `{"command":"ls"}`, systemShell},
		{"codex", "apply_patch", `{"command":"p"}`, patch},
		{"codex", "mcp__fs__read", `{"path":"f"}`, unknown},
		{"opencode", "bash", `{"command":"ls","workdir":"sub"}`, inSub(shell)},
		{"opencode", "read", `{"filePath":"f"}`, read},
		{"opencode", "grep", `{"path":"d","include":"*.go"}`, grep},
		{"opencode", "write", `{"filePath":"f","content":"b"}`, write},
		{"opencode", "edit", `{"filePath":"f","oldString":"a","newString":"b"}`, change},
		{"opencode", "edit", `{"filePath":"f","oldString":"","newString":"b"}`, write},
		{"opencode", "apply_patch", `{"patchText":"p"}`, patch},
		{"opencode", "shell", `{"command":"ls","workdir":"sub"}`, inSub(shell)},
		{"opencode", "read", `{"path":"f"}`, read},
		{"opencode", "write", `{"path":"f","content":"b"}`, write},
		{"opencode", "edit", `{"path":"f","oldString":"a","newString":"b"}`, change},
		{"opencode", "patch", `{"patchText":"p"}`, patch},
		{"gemini", "run_shell_command", `{"command":"ls","dir_path":"sub"}`, inSub(systemShell)},
		{"gemini", "read_file", `{"file_path":"f"}`, read},
		{"gemini", "read_many_files", `{"include":["f"]}`, read},
		{"gemini", "grep_search", `{"dir_path":"d","include_pattern":"*.go"}`, grep},
		{"gemini", "grep_search", `{"names_only":true}`, names},
		{"gemini", "write_file", `{"file_path":"f","content":"b"}`, write},
		{"gemini", "replace", `{"file_path":"f","old_string":"a","new_string":"b"}`, change},
		{"copilot", "bash", `{"command":"ls"}`, shell},
		{"copilot", "bash", `"{\"command\":\"ls\"}"`, shell},
		{"copilot", "view", `{"path":"f"}`, read},
		{"copilot", "grep", `{"paths":["d"],"glob":"*.go","output_mode":"content"}`, grep},
		{"copilot", "create", `{"path":"f","file_text":"b"}`, write},
		{"copilot", "edit", `{"path":"f","old_str":"a","new_str":"b"}`, change},
		{"copilot", "apply_patch", `"p"`, patch},
		{"cursor", "Shell", `{"command":"ls","working_directory":"sub"}`, inSub(systemShell)},
		{"cursor", "Read", `{"file_path":"f"}`, read},
		{"cursor", "Write", `{"file_path":"f","content":"b"}`, write},
		{"cursor", "MCP:read", `{"path":"f"}`, unknown},
	} {
		t.Run(c.host+" "+c.tool, func(t *testing.T) {
			c.expected.Name, c.expected.Dir = c.tool, cmp.Or(c.expected.Dir, "/work")
			assert.Equal(t, c.expected, decodeEvent(t, c.host, formatCallPayload(c.host, c.tool, c.input)).Call, "%s %s", c.host, c.input)
		})
	}
}

func TestDecodeTypedExcludesGeneratedText(t *testing.T) {
	row := func(door, origin, text string) string {
		return `{"hook_event_name":"session.append","door":"` + door + `","origin":{"kind":"` + origin +
			`"},"message":{"content":[{"text":"` + text + `"}]}}`
	}
	for _, c := range []struct{ host, payload, typed string }{
		{"claude", `{"hook_event_name":"UserPromptSubmit","prompt":"<b>hi"}`, "<b>hi"},
		{"claude", `{"hook_event_name":"UserPromptSubmit","prompt":"<task-notification>hi"}`, ""},
		{"claude", row("prompt", "composer", "hi"), "hi"},
		{"claude", row("prompt", "unclassified", "<task-notification>hi"), ""},
		{"claude", row("delivery", "task-notification", "hi"), ""},
		{"claude", row("tool-result", "tool", "hi"), ""},
		{"opencode", `{"hook":"chat.message","output":{"parts":[{"synthetic":true,"text":"file"},{"text":"hi"}]}}`, "hi"},
		{"opencode", `{"hook":"session.prompt","output":{"text":"hi\n\n<file name=\"a\">\nfile\n</file>"}}`, "hi"},
		{"opencode", `{"hook":"session.prompt","output":{"text":"You are a subagent spawned by another session.\nhi"}}`, ""},
		{"gemini", `{"hook_event_name":"BeforeAgent","prompt":"hi` + geminiAttachmentSeparator + `file"}`, "hi"},
		{"copilot", `{"prompt":"<system_notification>hi","transformedPrompt":"hi"}`, ""},
	} {
		t.Run(c.host, func(t *testing.T) {
			event := decodeEvent(t, c.host, c.payload)
			assert.NotEmpty(t, event.Content, c.payload)
			assert.Equal(t, c.typed, event.Typed, c.payload)
		})
	}
}

func TestFindMentions(t *testing.T) {
	assert.Subset(t, findMentions(`see @a.txt, (@b/.env) @c#L1-2 @d\ e and @"f g"`), []string{"a.txt", "b/.env", "c", "d e", "f g"})
	assert.Empty(t, findMentions("write to dev@example.com"))
}

func TestClaudeProtocolIgnoresOtherHosts(t *testing.T) {
	for _, host := range []string{"", "claude"} {
		for _, indicator := range []string{`"timestamp":"2027-01-02T15:46:33Z"`, `"cursor_version":"2.4"`} {
			event := decodeEvent(t, host, `{"hook_event_name":"PreToolUse",`+indicator+`,"tool_name":"Bash","tool_input":{"command":"ls"}}`)
			assert.Equal(t, Ignored, event.Kind)
		}
	}
}
