package guard

import (
	"strings"

	"github.com/tidwall/gjson"
	"mvdan.cc/sh/v3/syntax"

	"secrets-guard/internal/toolcall"
	"secrets-guard/rules"
)

// runToolCall evaluates call. File tools get the same path policy as shell commands.
func (sh *shell) runToolCall(call toolcall.Call) {
	if call.Arguments != "" {
		call = inferToolCall(call)
		sh.checkMaskInTool(call)
	}
	if call.Command != "" {
		sh.runText(sanitizeInput(call.Command))
	}
	for _, name := range call.Reads {
		if call.Arguments == "" && sh.isMaskedRead(name) {
			continue
		}
		name = sanitizeInput(name)
		text, _ := sh.applySelection(sh.readFile(name), []string{name}, newRangeSelection(call.Lines))
		sh.print(text)
	}
	if search := call.Search; search != nil && !search.NamesOnly {
		files := []string{"."}
		if len(search.Paths) > 0 {
			files = strings.Split(sanitizeInput(strings.Join(search.Paths, "\n")), "\n")
		}
		sh.print(sh.readSearchInput(files, strings.Fields(sanitizeInput(search.Glob)), true))
	}
	for _, write := range call.Writes {
		write.Path, write.New = sanitizeInput(write.Path), sanitizeInput(write.New)
		sh.applyWrite(write)
	}
	sh.checkPatch(sanitizeInput(call.Patch))
}

// applyWrite checks a write by a file tool or a patch, and records it if it replaces the file.
func (sh *shell) applyWrite(write toolcall.Write) {
	name := write.Path
	write.Path = sh.resolvePath(name)
	sh.checkWrite(write)
	if !write.Whole {
		return
	}
	if change := sh.discardContent(name, truncation); change != nil {
		change.newText = write.New
	}
}

// inferToolCall infers the effects of an unknown tool, such as an MCP server's, from call.Name and call.Arguments.
func inferToolCall(call toolcall.Call) toolcall.Call {
	var paths []string
	var write toolcall.Write
	var source, destination string
	action, replacesFile, namesOnly := rules.ClassifyTool(call.Name), rules.ToolReplacesFile(call.Name), false
	visitStrings(gjson.Parse(call.Arguments), "", 0, func(key, value string) {
		switch key = strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(key)); {
		case rules.PathArguments.Contains(key):
			paths = append(paths, strings.TrimPrefix(value, "file://"))
		case rules.NewTextArguments.Contains(key):
			write.New += value + "\n"
			replacesFile = replacesFile || key == "filetext"
		case rules.SourceArguments.Contains(key):
			source = value
		case rules.DestinationArguments.Contains(key):
			destination = value
		case rules.OldTextArguments.Contains(key):
			write.Old += value + "\n"
		case rules.CommandArguments.Contains(key) && action == rules.RunsCommand:
			call.Command += value + " "
		case strings.HasSuffix(key, "mode"):
			namesOnly = value == "count" || strings.HasPrefix(value, "files")
			replacesFile = replacesFile && value != "append"
		}
	})
	if program := map[rules.ToolAction]string{rules.MovesFile: "mv", rules.CopiesFile: "cp"}[action]; program != "" && source != "" && destination != "" {
		call.Command = program + " " + quotePath(source) + " " + quotePath(destination)
	}
	for _, name := range paths {
		switch {
		case strings.Contains(name, "://"):
		case action == rules.WritesFile:
			write.Path, write.Whole = name, write.Old == "" && replacesFile
			call.Writes = append(call.Writes, write)
		case action == rules.RemovesFile:
			call.Command += "rm " + quotePath(name) + "\n"
		case action == rules.ReadsFile && !namesOnly:
			call.Reads = append(call.Reads, name)
		}
	}
	return call
}

// quotePath returns name as one bash word, or "" if it contains NUL and so names no file.
func quotePath(name string) string {
	if strings.HasPrefix(name, "-") {
		name = "./" + name
	}
	quoted, _ := syntax.Quote(sanitizeInput(name), syntax.LangBash)
	return quoted
}

// visitStrings calls visit for each string in value down to maxDepth, with the nearest enclosing key.
func visitStrings(value gjson.Result, key string, depth int, visit func(key, value string)) {
	const maxDepth = 4 // tools keep their paths at the top, or in a list of edits
	switch {
	case value.Type == gjson.String:
		visit(key, value.Str)
	case value.Type == gjson.JSON && depth < maxDepth:
		for name, member := range value.ForEach {
			if value.IsObject() {
				key = name.Str
			}
			visitStrings(member, key, depth+1, visit)
		}
	}
}

// checkPatch checks each file of an apply_patch or unified diff as an edit.
func (sh *shell) checkPatch(patch string) {
	sh.lowerCertainty(filesEdited)
	var name string
	var removed, added strings.Builder
	var whole bool
	flush := func(next string, replacesFile bool) {
		if name != "" {
			sh.applyWrite(toolcall.Write{Path: name, Old: removed.String(), New: added.String(), Whole: whole})
		}
		name, whole = strings.TrimSpace(next), replacesFile
		removed.Reset()
		added.Reset()
	}
	for line := range strings.Lines(patch) {
		if next, ok := strings.CutPrefix(line, "*** Add File:"); ok {
			flush(next, true)
		} else if next, ok := strings.CutPrefix(line, "*** Update File:"); ok {
			flush(next, false)
		} else if next, ok := strings.CutPrefix(line, "*** Delete File:"); ok {
			flush("", false)
			sh.checkRemoval(next)
			sh.discardContent(strings.TrimSpace(next), removal)
		} else if next, ok := strings.CutPrefix(line, "*** Move to:"); ok {
			sh.recordCopies("mv", options{}, name, strings.TrimSpace(next))
		} else if next, ok := strings.CutPrefix(line, "+++ "); ok {
			next, _, _ = strings.Cut(next, "\t")
			flush(strings.TrimPrefix(next, "b/"), false)
		} else if line[0] == '+' {
			added.WriteString(line[1:])
		} else if line[0] == '-' || line[0] == ' ' && hasLiteralMask(line) {
			removed.WriteString(line[1:])
		}
	}
	flush("", false)
}
