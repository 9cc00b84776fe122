package hookio

import (
	"cmp"

	"github.com/tidwall/gjson"

	"secrets-guard/internal/host"
	"secrets-guard/internal/process"
	"secrets-guard/internal/toolcall"
)

// copilot is Copilot CLI. Its payloads have no event name, so decode infers it from their fields.
type copilot struct{}

func (copilot) name() string { return host.Copilot.Name }

func (copilot) sessionKey() string { return "sessionId" }

func (copilot) decode(payload gjson.Result, _ process.Env) Event {
	if payload.Get("reason").Exists() && !payload.Get("toolName").Exists() {
		return Event{Kind: SessionEnd}
	}
	if result := payload.Get("toolResult"); result.Exists() {
		getOrigin := func() toolcall.Call {
			return decodeCopilotCall(payload.Get("toolName").Str, decodeNestedJSON(payload.Get("toolArgs")))
		}
		return Event{Kind: Output, Content: getContent(result, "textResultForLlm"), Capability: Replace, GetOrigin: getOrigin}
	}
	if failure := payload.Get("error"); failure.Exists() {
		return Event{Kind: Output, Content: Content(failure.Raw), Capability: Warn}
	}
	if name := payload.Get("toolName"); name.Exists() {
		return Event{Kind: ToolCall, MasksResult: true, Call: decodeCopilotCall(name.Str, decodeNestedJSON(payload.Get("toolArgs")))}
	}
	// A prompt is masked here, because Copilot gives no reason when it is blocked earlier.
	if prompt := payload.Get("transformedPrompt"); prompt.Exists() {
		e := Event{Kind: Prompt, Content: Content(prompt.Raw), Capability: Replace}
		if typed := payload.Get("prompt").Str; !startsWithTag(typed, "system_notification") {
			e.Typed = typed
		}
		return e
	}
	return Event{}
}

func decodeCopilotCall(name string, args gjson.Result) toolcall.Call {
	call := toolcall.Call{Name: name}
	path := args.Get("path")
	switch name {
	case "bash", "powershell":
		call.Command, call.PowerShell = args.Get("command").Str, name == "powershell"
	case "view":
		call.Reads, call.Lines = getStrings(path), decodeLineRange(args.Get("view_range.0"), args.Get("view_range.1"))
	case "grep", "rg":
		call.Search = decodeGrepSearch(args)
	case "glob":
		call.Search = &toolcall.Search{Paths: getStrings(args.Get("paths")), Glob: args.Get("pattern").Str, NamesOnly: true}
	case "create":
		call.Writes = decodeWrite(path, args.Get("file_text"))
	case "edit":
		call.Writes = decodeEdit(path, args.Get("old_str"), args.Get("new_str"))
	case "apply_patch":
		call.Patch = cmp.Or(args.Str, getFirstField(args, "input", "patch").Str)
	default:
		call.Arguments = args.Raw
	}
	return call
}

func (copilot) encode(e Event, v Verdict) reply {
	switch {
	case e.Kind == ToolCall && v.Deny != "":
		return reply{json: object{"permissionDecision": "deny", "permissionDecisionReason": v.Deny}}
	case e.Kind == ToolCall:
		return reply{}
	case !v.isModifying():
		return reply{json: object{"additionalContext": v.formatModelNotice()}}
	case e.Kind == Prompt:
		return reply{json: object{"modifiedTransformedPrompt": v.formatReplacement()}}
	}
	return reply{json: object{"modifiedResult": object{
		"resultType":       "success", // failures have a separate event
		"textResultForLlm": v.formatReplacement(),
	}}}
}

func (copilot) encodeWarning(text string) reply { return reply{line: text} }

// failureStatus is 0, because Copilot denies the call on any other status.
func (copilot) failureStatus() int { return 0 }
