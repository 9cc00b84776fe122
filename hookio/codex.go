package hookio

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"secrets-guard/internal/host"
	"secrets-guard/internal/process"
	"secrets-guard/internal/toolcall"
)

// codex is Codex, in direct and in code mode.
type codex struct{ defaultProtocol }

func (codex) name() string { return host.Codex.Name }

func (codex) decode(payload gjson.Result, _ process.Env) Event {
	e := Event{name: payload.Get("hook_event_name").Str}
	switch e.name {
	case "PreToolUse":
		e.Kind, e.Call = ToolCall, decodeCodexCall(payload.Get("tool_name").Str, payload.Get("tool_input"))
		e.CanRestore = !writesMask(e.Call) || !payload.Get("tool_target_is_remote").Bool() && !mayReviewWithModel(payload)
	case "PostToolUse":
		e.Kind, e.Content, e.Capability = Output, getContent(payload, "tool_response"), Replace
		e.GetOrigin = func() toolcall.Call { return decodeCodexCall(payload.Get("tool_name").Str, payload.Get("tool_input")) }
		e.Filtered = strings.HasPrefix(payload.Get("tool_input.command").Str, ". '")
	case "UserPromptSubmit":
		prompt := payload.Get("prompt")
		e.Kind, e.Content, e.Capability, e.Typed = Prompt, Content(prompt.Raw), Block, prompt.Str
	}
	return e
}

func decodeCodexCall(name string, input gjson.Result) toolcall.Call {
	call := toolcall.Call{Name: name}
	switch name {
	case "Bash": // the name of the shell tool, whichever shell it runs
		call.Command, call.PowerShell = input.Get("command").Str, isWindows
	case "apply_patch":
		call.Patch = input.Get("command").Str
	default:
		call.Arguments = input.Raw
	}
	return call
}

func (codex) encode(e Event, v Verdict) reply {
	switch {
	case v.Restored != nil:
		return encodeUpdatedCommand(v.Restored.Patch)
	case e.Kind == ToolCall && v.Deny == "":
		return encodeSourcePrefix(v.Source, e.Call)
	case e.Kind == ToolCall:
		return encodeToolDenial(v)
	case !v.isModifying():
		out, _ := encodeNotice(e.name, v)
		return reply{json: out}
	}
	if !v.Content.isText() && v.Content != "" {
		v.Content = newTextContent(renderMCPResult(gjson.Parse(string(v.Content))))
	}
	// A block's reason replaces the result. "continue":false would too, but it leaks in code mode.
	out := object{"decision": "block", "reason": v.formatReplacement()}
	if v.Notice != "" {
		out["systemMessage"] = v.Notice
	}
	return reply{json: out}
}

// encodeSourcePrefix rewrites the command of call so that it sources file first.
func encodeSourcePrefix(file string, call toolcall.Call) reply {
	if file == "" || call.Command == "" || call.PowerShell {
		return reply{}
	}
	// Codex matches its rules on plain words and single quotes.
	prefix := ". '" + strings.ReplaceAll(file, "'", `'"'"'`) + "'; "
	return encodeUpdatedCommand(prefix + call.Command)
}

// encodeUpdatedCommand replaces a shell command or a patch. Codex accepts the replacement only with
// "allow", which in Codex bypasses no rule, no approval and no sandbox.
func encodeUpdatedCommand(command string) reply {
	return reply{json: object{"hookSpecificOutput": object{
		"hookEventName": "PreToolUse", "permissionDecision": "allow",
		"updatedInput": object{"command": command},
	}}}
}

// renderMCPResult renders an MCP result as Codex does.
func renderMCPResult(result gjson.Result) string {
	if structured := result.Get("structuredContent"); structured.IsObject() {
		return structured.Raw
	}
	blocks := result.Get("content")
	if texts := slices.Concat(getStrings(blocks.Get("#.text")), getStrings(blocks.Get("#.resource.text"))); len(texts) > 0 {
		return strings.Join(texts, "\n")
	}
	return result.String()
}
