package hookio

import (
	"cmp"

	"github.com/tidwall/gjson"

	"secrets-guard/internal/process"
	"secrets-guard/internal/toolcall"
)

// claude is Claude Code: its hooks, and the rows that plugins/claude passes on.
type claude struct{}

func (claude) name() string { return "claude" }

// pluginVariable is set by the plugin. It tells the hooks that whatever they
// cannot replace will still be masked before it is sent.
const pluginVariable = "SECRETS_GUARD_PLUGIN"

func (claude) decode(payload gjson.Result, env process.Env) Event {
	if borrowsClaudeHooks(payload) {
		return Event{}
	}
	e := Event{name: claudeEventName(payload)}
	var unreplaceable gjson.Result
	switch e.name {
	case "PreToolUse":
		e.Kind, e.Call = ToolCall, claudeCall(payload.Get("tool_name").Str, payload.Get("tool_input"))
	case "PostToolUse":
		e.Kind, e.Content, e.Capability = Output, getContent(payload, "tool_response"), Replace
	case "PostToolUseFailure":
		unreplaceable = payload.Get("error")
	case "UserPromptSubmit":
		if prompt := payload.Get("prompt"); isClaudeNotification(prompt.Str) {
			unreplaceable = prompt
		} else {
			e.Kind, e.Content, e.Capability = Prompt, Content(prompt.Raw), Block
			e.Typed, e.Mentions = prompt.Str, mentions(prompt.Str)
		}
	case "session.append":
		e.Kind, e.Content, e.Capability = Output, Content(payload.Get("message.content").Raw), Replace
		if typed := typedInRow(payload); typed != "" {
			e.Kind, e.Typed = Prompt, typed
		}
	}
	if unreplaceable.Exists() && env.Get(pluginVariable) == "" {
		e.Kind, e.Content, e.Capability = Output, Content(unreplaceable.Raw), Warn
	}
	return e
}

// borrowsClaudeHooks recognises Cursor and Copilot, which run Claude Code's
// hooks as well as their own. Their own do the work.
func borrowsClaudeHooks(payload gjson.Result) bool {
	has := func(key string) bool { return getContent(payload, key) != "" }
	return has("cursor_version") || !has("transcript_path") && has("timestamp")
}

// claudeEventName also names a payload that was written by hand, with few fields.
func claudeEventName(payload gjson.Result) string {
	switch name := payload.Get("hook_event_name").Str; {
	case name != "":
		return name
	case payload.Get("tool_response").Exists():
		return "PostToolUse"
	case payload.Get("tool_input").Exists():
		return "PreToolUse"
	case payload.Get("prompt").Exists():
		return "UserPromptSubmit"
	}
	return ""
}

// isClaudeNotification recognises text that arrives as a prompt but that the user did not write.
func isClaudeNotification(text string) bool {
	return opensWithTag(text, "task-notification", "system-reminder", "bash-stdout", "local-command-stdout",
		"teammate-message", "agent-message", "cross-session-message", "channel")
}

// typedInRow returns the text of a row if the user wrote it.
func typedInRow(row gjson.Result) string {
	if door := row.Get("door").Str; door != "prompt" && door != "delivery" || row.Get("agentId").Exists() {
		return ""
	}
	text := joinTexts(row.Get("message.content"))
	switch row.Get("origin.kind").Str {
	case "composer", "bridge", "sdk":
		return text
	case "unclassified":
		if !isClaudeNotification(text) {
			return text
		}
	}
	return ""
}

func claudeCall(name string, input gjson.Result) toolcall.Call {
	call := toolcall.Call{Name: name}
	path := input.Get("file_path")
	if name == "" {
		name = guessClaudeTool(input)
	}
	switch name {
	case "Bash", "Monitor", "PowerShell":
		call.Command, call.PowerShell = input.Get("command").Str, name == "PowerShell"
	case "Read":
		call.Reads = list(path)
	case "Grep":
		call.Search = grepSearch(input)
	case "Glob":
		call.Search = &toolcall.Search{Paths: list(input.Get("path")), Glob: input.Get("pattern").Str, NamesOnly: true}
	case "Write":
		call.Writes = wholeWrite(path, input.Get("content"))
	case "Edit":
		call.Writes = edit(path, input.Get("old_string"), input.Get("new_string"))
	case "MultiEdit":
		for _, change := range input.Get("edits").Array() {
			call.Writes = append(call.Writes, edit(path, change.Get("old_string"), change.Get("new_string"))...)
		}
	case "NotebookEdit":
		call.Writes = []toolcall.Write{{Path: input.Get("notebook_path").Str, New: input.Get("new_source").Str}}
	default:
		call.Arguments = input.Raw
	}
	return call
}

// guessClaudeTool names the tool of a payload that leaves the name out.
func guessClaudeTool(input gjson.Result) string {
	for _, sign := range [...]struct{ field, tool string }{
		{"command", "Bash"}, {"content", "Write"}, {"new_string", "Edit"}, {"edits", "MultiEdit"},
		{"file_path", "Read"}, {"pattern", "Grep"},
	} {
		if input.Get(sign.field).Exists() {
			return sign.tool
		}
	}
	return ""
}

func (claude) encode(e Event, v Verdict) reply {
	switch {
	case e.name == "session.append":
		return shimReply(v.withNoticeIn("0.text"), "content")
	case e.Kind == ToolCall:
		return denyToolUse(v)
	case e.Kind == Prompt && v.Deny != "":
		return reply{json: object{
			"decision": "block", "reason": v.Deny,
			"hookSpecificOutput": object{"hookEventName": e.name, "suppressOriginalPrompt": true},
		}}
	case v.Deny != "":
		v = Verdict{Content: withhold(e.Content, v.Deny), Notice: v.Deny}
	}
	out, specific := notice(cmp.Or(e.name, "PostToolUse"), v.Notice)
	if v.Content != "" {
		specific["updatedToolOutput"] = v.Content
	}
	return reply{json: out}
}

// withhold empties a result but keeps its shape, without which Claude Code
// would ignore the replacement and send the original.
func withhold(content Content, reason string) Content {
	withheld, _ := content.Mask(func(label, text string) (string, int) {
		if label == "" || text == "" || label == "type" || label == "mode" || label == "status" {
			return text, 0
		}
		return reason, 1
	})
	return cmp.Or(withheld, textContent(reason))
}

// denyToolUse is the denial of Claude Code and of Codex.
func denyToolUse(v Verdict) reply {
	if v.Deny == "" {
		return reply{}
	}
	return reply{json: object{"hookSpecificOutput": object{
		"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": v.Deny,
	}}}
}

// notice tells the user and the model, in Claude Code, Codex and Gemini. It
// returns the reply and its hookSpecificOutput.
func notice(event, line string) (out, specific object) {
	specific = object{"hookEventName": event, "additionalContext": line}
	return object{"systemMessage": line, "hookSpecificOutput": specific}, specific
}

// plain is the protocol of a hook that is run with no --host.
type plain struct{ claude }

func (p plain) encode(e Event, v Verdict) reply {
	if e.Kind != Output && v.Deny != "" {
		return reply{line: v.Deny, status: exitDenied}
	}
	return p.claude.encode(e, v)
}
