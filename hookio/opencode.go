package hookio

import (
	"strings"

	"github.com/tidwall/gjson"

	"secrets-guard/internal/host"
	"secrets-guard/internal/process"
	"secrets-guard/internal/text/percent"
	"secrets-guard/internal/toolcall"
)

// openCode is the protocol of plugins/opencode. A payload contains the name of a plugin hook and its two
// arguments, input and output. The plugin gives the events of OpenCode 2 the same structure:
// tool.execute.before, tool.result, session.prompt and session.request.
type openCode struct{ defaultProtocol }

func (openCode) name() string { return host.OpenCode.Name }

func (openCode) decode(payload gjson.Result, _ process.Env) Event {
	e := Event{name: payload.Get("hook").Str, Capability: Replace}
	output := payload.Get("output")
	switch e.name {
	case "tool.execute.before":
		e.Kind, e.Call = ToolCall, decodeOpenCodeCall(payload.Get("input.tool").Str, output.Get("args"))
		e.MasksResult = true
		e.CanRestore = payload.Get("can_restore").Bool() // set by a plugin that keeps restored input out of the history
	case "tool.execute.after", "experimental.chat.messages.transform", "experimental.chat.system.transform", "tool.result", "session.request":
		e.Kind, e.Content = Output, Content(output.Raw)
		if input := payload.Get("input"); strings.HasPrefix(e.name, "tool.") {
			e.GetOrigin = func() toolcall.Call {
				return decodeOpenCodeCall(input.Get("tool").Str, input.Get("args"))
			}
		}
	case "chat.message":
		// Only the texts: the other fields of a part are ids that must stay as they are.
		e.Kind, e.Content = Prompt, Content(`{"parts":`+output.Get("parts.#.{text,prompt}").Raw+"}")
		e.Typed, e.Mentions = readOpenCodeParts(output.Get("parts"))
	case "session.prompt":
		e.Kind, e.Content = Prompt, Content(output.Get("{text}").Raw)
		e.Typed, e.AttachedNames = splitOpenCodePrompt(output.Get("text").Str)
		for _, file := range output.Get("files").Array() {
			if path, ok := parseFileURL(file.Get("uri").Str); ok {
				e.Mentions = append(e.Mentions, path)
			} else {
				e.AttachedNames = append(e.AttachedNames, getStrings(file.Get("name"))...)
			}
		}
	}
	return e
}

// splitOpenCodePrompt separates what the user typed in an OpenCode 2 prompt from the
// files that `run --file` appends to it, and returns the base names of those files.
func splitOpenCodePrompt(text string) (typed string, fileNames []string) {
	sections := strings.Split(text, "\n\n<file name=\"")
	for _, section := range sections[1:] {
		if name, _, ok := strings.Cut(section, "\">\n"); ok {
			fileNames = append(fileNames, name)
		}
	}
	if strings.HasPrefix(text, "You are a subagent spawned by another session.\n") { // written by the model
		return "", fileNames
	}
	return sections[0], fileNames
}

func parseFileURL(text string) (path string, ok bool) {
	if end := strings.IndexAny(text, "?#"); end >= 0 {
		text = text[:end]
	}
	scheme, path, _ := strings.Cut(text, ":")
	if !strings.EqualFold(scheme, "file") {
		return "", false
	}
	if hostAndPath, hasHost := strings.CutPrefix(path, "//"); hasHost {
		path = hostAndPath[strings.IndexByte(hostAndPath+"/", '/'):]
	}
	if isWindows { // file:///C:/project
		path = strings.TrimPrefix(path, "/")
	}
	return percent.Decode(path)
}

func readOpenCodeParts(parts gjson.Result) (typed string, files []string) {
	var texts []string
	for _, part := range parts.Array() {
		if !part.Get("synthetic").Bool() {
			texts = append(texts, part.Get("text").Str)
		}
		if path, ok := parseFileURL(part.Get("url").Str); ok {
			files = append(files, path)
		}
	}
	return strings.Join(texts, "\n"), files
}

func decodeOpenCodeCall(name string, args gjson.Result) toolcall.Call {
	call := toolcall.Call{Name: name}
	path := getFirstField(args, "filePath", "path")
	switch name {
	case "bash", "shell":
		call.Command, call.Dir = args.Get("command").Str, args.Get("workdir").Str
	case "read":
		call.Reads = append(getStrings(args.Get("filePath")), getStrings(args.Get("path"))...)
		call.Lines = decodeOffsetAndLimit(args)
	case "grep":
		call.Search = &toolcall.Search{Paths: getStrings(args.Get("path")), Glob: args.Get("include").Str}
	case "glob":
		call.Search = &toolcall.Search{Paths: getStrings(args.Get("path")), Glob: args.Get("pattern").Str, NamesOnly: true}
	case "write":
		call.Writes = decodeWrite(path, args.Get("content"))
	case "edit":
		call.Writes = decodeEdit(path, args.Get("oldString"), args.Get("newString"))
	case "apply_patch", "patch":
		call.Patch = args.Get("patchText").Str
	default:
		call.Arguments = args.Raw
	}
	return call
}

func (openCode) encode(e Event, v Verdict) reply {
	switch {
	case v.Restored != nil:
		keys := selectEditKeys(e.Call.Name == "write", editKeys{old: "oldString", new: "newString", patch: "patchText"})
		return reply{json: object{"input": keys.encodeRestored(e.Call, *v.Restored)}}
	case e.Kind == ToolCall && v.Deny == "":
		return reply{}
	case e.name == "session.prompt" && v.Content != "":
		v = v.withNoticeIn("text") // an OpenCode 2 plugin cannot show a toast
	case e.name == "tool.result" && v.Content != "":
		v = v.withNoticeIn(`content.#(type="text").text`, "content")
	case e.name == "chat.message" && v.Deny != "" && e.Content != "":
		// A prompt that is stopped shows only "Unexpected server error".
		v = Verdict{Content: withholdContent(e.Content, v.Deny), Notice: v.Deny}
	case e.name == "tool.execute.after" && v.Content != "":
		v = v.withNoticeIn("output", `content.#(type="text").text`) // a built-in tool's, or an MCP result's
	case strings.HasSuffix(e.name, ".transform"):
		v.Notice = "" // the history and the system prompt are masked again for every request
	}
	return encodeShimReply(v, "output")
}

func (openCode) encodeWarning(text string) reply { return reply{json: object{"notice": text}} }
