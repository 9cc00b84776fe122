package hookio

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"secrets-guard/internal/host"
	"secrets-guard/internal/process"
	"secrets-guard/internal/toolcall"
)

// cursor is Cursor, as its documentation describes it. It has not been run.
type cursor struct{ defaultProtocol }

func (cursor) name() string { return host.Cursor.Name }

func (cursor) sessionKey() string { return "conversation_id" }

func (cursor) decode(payload gjson.Result, _ process.Env) Event {
	e := Event{
		name: payload.Get("hook_event_name").Str,
		Dir:  cmp.Or(payload.Get("cwd").Str, payload.Get("workspace_roots.0").Str),
	}
	name := payload.Get("tool_name").Str
	switch e.name {
	case "preToolUse", "beforeMCPExecution":
		e.Kind, e.Call = ToolCall, decodeCursorCall(name, decodeNestedJSON(payload.Get("tool_input")))
	case "beforeShellExecution":
		e.Kind, e.Call = ToolCall, decodeCursorCall("Shell", payload)
	case "beforeReadFile": // the only event with the file's content that can block the read
		e.Kind, e.Call = ToolCall, decodeCursorCall("Read", payload)
		e.Content, e.Capability = Content(payload.Get("content").Raw), Block
		e.GetOrigin = func() toolcall.Call { return decodeCursorCall("Read", payload) }
	case "postToolUse":
		e.Kind, e.Content = Output, Content(decodeNestedJSON(payload.Get("tool_output")).Raw)
		e.GetOrigin = func() toolcall.Call { return decodeCursorCall(name, decodeNestedJSON(payload.Get("tool_input"))) }
		if strings.HasPrefix(name, "MCP:") {
			e.Capability = Replace
		}
	case "sessionEnd":
		e.Kind = SessionEnd
	case "beforeSubmitPrompt":
		prompt := payload.Get("prompt")
		e.Kind, e.Content, e.Capability = Prompt, Content(prompt.Raw), Block
		e.Typed, e.Mentions = prompt.Str, getStrings(payload.Get("attachments.#.file_path"))
	}
	return e
}

func decodeCursorCall(name string, input gjson.Result) toolcall.Call {
	call := toolcall.Call{Name: name}
	path := getFirstField(input, "file_path", "path")
	switch name {
	case "Shell":
		call.Command, call.PowerShell = input.Get("command").Str, isWindows
		call.Dir = getFirstField(input, "working_directory", "cwd").Str
	case "Read":
		call.Reads = getStrings(path)
	case "Grep":
		mode := input.Get("output_mode").Str
		call.Search = &toolcall.Search{Paths: getStrings(path), Glob: input.Get("glob").Str, NamesOnly: mode != "" && mode != "content"}
	case "Write":
		if content := getFirstField(input, "content", "contents"); content.Exists() {
			call.Writes = decodeWrite(path, content)
		} else {
			call.Writes = decodeEdit(path, input.Get("old_string"), input.Get("new_string"))
		}
	default:
		call.Arguments = input.Raw
	}
	return call
}

// encode never returns "permission":"allow", which could skip the user's permission prompt.
func (cursor) encode(e Event, v Verdict) reply {
	switch {
	case e.Kind == Output:
		out := object{"additional_context": cmp.Or(v.Deny, v.formatModelNotice())}
		if v.isModifying() {
			out["updated_mcp_tool_output"] = cmp.Or(v.Content, withholdContent(e.Content, v.Deny))
		}
		return reply{json: out}
	case v.Deny == "":
		return reply{}
	case e.Kind == Prompt:
		return reply{json: object{"continue": false, "user_message": v.Deny}}
	}
	reason, _, _ := strings.Cut(v.Deny, "\n") // the rest is advice for the model
	return reply{json: object{"permission": "deny", "user_message": reason, "agent_message": v.Deny}}
}

func (cursor) encodeWarning(text string) reply { return reply{line: text} }
