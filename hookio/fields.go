package hookio

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"secrets-guard/internal/jsontree"
	"secrets-guard/internal/toolcall"
)

// isWindows selects PowerShell for a tool whose name does not identify its shell.
const isWindows = runtime.GOOS == "windows"

// getFirstField returns the member of value for the first of keys that exists.
func getFirstField(value gjson.Result, keys ...string) gjson.Result {
	for _, key := range keys {
		if field := value.Get(key); field.Exists() {
			return field
		}
	}
	return gjson.Result{}
}

// getStrings returns the non-empty strings of value, which is a string or an array.
func getStrings(value gjson.Result) []string {
	var texts []string
	for _, item := range value.Array() {
		if item.Str != "" {
			texts = append(texts, item.Str)
		}
	}
	return texts
}

// resolveDirectory returns workdir resolved against cwd.
func resolveDirectory(cwd, workdir string) string {
	if filepath.IsAbs(workdir) {
		return workdir
	}
	if workdir == "" {
		return cwd
	}
	return filepath.Join(cwd, workdir)
}

// decodeNestedJSON parses value again if it is a string that contains a JSON object or array.
func decodeNestedJSON(value gjson.Result) gjson.Result {
	if inner := gjson.Parse(value.Str); inner.Type == gjson.JSON && jsontree.Validate(value.Str) == nil {
		return inner
	}
	return value
}

// decodeGrepSearch decodes the search tool of Claude Code and Copilot, which lists only file names by
// default.
func decodeGrepSearch(input gjson.Result) *toolcall.Search {
	return &toolcall.Search{
		Paths:     getStrings(getFirstField(input, "paths", "path")),
		Glob:      input.Get("glob").Str,
		NamesOnly: input.Get("output_mode").Str != "content",
	}
}

func decodeWrite(path, content gjson.Result) []toolcall.Write {
	return []toolcall.Write{{Path: path.Str, New: content.Str, Whole: true}}
}

// decodeEdit decodes a replacement. Hosts create the file if before is empty.
func decodeEdit(path, before, after gjson.Result) []toolcall.Write {
	return []toolcall.Write{{Path: path.Str, Old: before.Str, New: after.Str, Whole: before.Str == ""}}
}

// findMentions returns the paths written as @path, @"a path" or @a\ path,
// without the line range or punctuation that may follow.
func findMentions(prompt string) []string {
	const escapedSpace = "\x00"
	var paths []string
	for word := range strings.FieldsSeq(strings.ReplaceAll(prompt, `\ `, escapedSpace)) {
		if path, ok := strings.CutPrefix(strings.TrimLeft(word, "(["), "@"); ok {
			path, _, _ = strings.Cut(strings.ReplaceAll(path, escapedSpace, " "), "#")
			paths = append(paths, strings.TrimRight(path, ".,;:!?)]"))
		}
	}
	for _, rest := range strings.Split(prompt, `@"`)[1:] {
		if path, _, closed := strings.Cut(rest, `"`); closed {
			paths = append(paths, path)
		}
	}
	return paths
}

// startsWithTag reports whether text starts with one of the given XML elements.
func startsWithTag(text string, tags ...string) bool {
	rest, ok := strings.CutPrefix(strings.TrimSpace(text), "<")
	end := strings.IndexAny(rest, " >")
	return ok && end > 0 && slices.Contains(tags, rest[:end])
}

// joinTexts returns the text of a list of parts or content blocks.
func joinTexts(parts gjson.Result) string {
	return strings.Join(getStrings(parts.Get("#.text")), "\n")
}
