package hookio

import (
	"cmp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"secrets-guard/internal/host"
	"secrets-guard/internal/process"
	"secrets-guard/internal/toolcall"
)

// gemini is Gemini CLI.
type gemini struct{ defaultProtocol }

func (gemini) name() string { return host.Gemini.Name }

const (
	geminiShell = "run_shell_command"
	// geminiAttachmentSeparator precedes the content of mentioned files in a prompt.
	geminiAttachmentSeparator = "--- Content from referenced files ---"
)

func (gemini) decode(payload gjson.Result, _ process.Env) Event {
	e := Event{name: payload.Get("hook_event_name").Str}
	switch e.name {
	case "BeforeTool": // cannot restore: after a resume, Gemini sends the rewritten input to the model
		e.Kind, e.Call = ToolCall, decodeGeminiCall(payload.Get("tool_name").Str, payload.Get("tool_input"))
		e.MasksResult = true
	case "AfterTool":
		e.Kind, e.Content, e.Capability = Output, decodeGeminiResult(payload.Get("tool_response")), Replace
		e.GetOrigin = func() toolcall.Call { return decodeGeminiCall(payload.Get("tool_name").Str, payload.Get("tool_input")) }
		e.isTruncatedByHost = payload.Get("tool_name").Str == geminiShell || payload.Get("mcp_context").Exists()
	case "SessionEnd":
		e.Kind = SessionEnd
	case "BeforeAgent":
		prompt := payload.Get("prompt")
		e.Kind, e.Content, e.Capability = Prompt, Content(prompt.Raw), Block
		e.Typed, _, _ = strings.Cut(prompt.Str, geminiAttachmentSeparator)
		e.Mentions = findMentions(e.Typed)
	}
	return e
}

// decodeGeminiResult returns response as one text. It omits returnDisplay, which the model does not
// receive.
func decodeGeminiResult(response gjson.Result) Content {
	content, failure := getContent(response, "llmContent"), gjson.Get(string(getContent(response, "error")), "message").Str
	if content.isText() && failure == "" {
		return content
	}
	var texts []string
	for _, part := range gjson.Parse(string(content)).Array() { // a string, a part or a list of parts
		texts = append(texts, cmp.Or(part.Str, part.Get("text").Str))
	}
	text := strings.Join(texts, "\n")
	if !strings.Contains(text, failure) {
		text += "\n" + failure
	}
	return newTextContent(text)
}

func decodeGeminiCall(name string, input gjson.Result) toolcall.Call {
	call := toolcall.Call{Name: name}
	path := input.Get("file_path")
	switch name {
	case geminiShell:
		call.Command, call.PowerShell, call.Dir = input.Get("command").Str, isWindows, input.Get("dir_path").Str
	case "read_file":
		call.Reads, call.Lines = getStrings(path), decodeLineRange(input.Get("start_line"), input.Get("end_line"))
	case "read_many_files":
		call.Reads = getStrings(input.Get("include"))
	case "grep_search":
		call.Search = &toolcall.Search{
			Paths:     getStrings(input.Get("dir_path")),
			Glob:      input.Get("include_pattern").Str,
			NamesOnly: input.Get("names_only").Bool(),
		}
	case "glob", "list_directory":
		call.Search = &toolcall.Search{Paths: getStrings(input.Get("dir_path")), Glob: input.Get("pattern").Str, NamesOnly: true}
	case "write_file":
		call.Writes = decodeWrite(path, input.Get("content"))
	case "replace":
		call.Writes = decodeEdit(path, input.Get("old_string"), input.Get("new_string"))
	default:
		call.Arguments = input.Raw
	}
	return call
}

func (gemini) encode(e Event, v Verdict) reply {
	switch {
	case v.Deny != "":
		return reply{json: object{"decision": "deny", "reason": v.Deny}}
	case v.Content != "":
		// A denial is the only way to replace a result, and the model gets it as an error.
		v.Instruction += " The tool did run; its result follows."
		if e.isTruncatedByHost {
			v.Content = truncateGeminiOutput(v.Content)
		}
		return reply{json: object{"decision": "deny", "reason": v.formatReplacement(), "systemMessage": v.Notice}}
	case v.Notice != "":
		out, _ := encodeNotice(e.name, v)
		return reply{json: out}
	}
	return reply{}
}

// truncateGeminiOutput truncates content as Gemini truncates an unmasked output, so that it cannot fill
// the model's context.
func truncateGeminiOutput(content Content) Content {
	const head, tail = 8_000, 32_000 // characters
	text := gjson.Parse(string(content)).Str
	omitted := utf8.RuneCountInString(text) - head - tail
	if omitted <= 0 {
		return content
	}
	first := []rune(text[:min(len(text), utf8.UTFMax*head)])
	last := []rune(text[max(0, len(text)-utf8.UTFMax*tail):])
	return newTextContent(string(first[:head]) + "\n\n[secrets-guard] " + strconv.Itoa(omitted) +
		" characters are left out here. To see them, ask for less output at a time.\n\n" + string(last[len(last)-tail:]))
}
