package rules

import (
	"slices"
	"strings"
	"unicode"

	"secrets-guard/internal/text/wordset"
)

// A ToolAction is the effect on its path of a tool that no adapter recognizes.
type ToolAction int

const (
	ReadsFile ToolAction = iota
	WritesFile
	RunsCommand
	ShowsNoContent
	MovesFile
	CopiesFile
	RemovesFile
)

var toolVerbs = [...]wordset.Set{
	ReadsFile:      "read get view open cat show search grep fetch head tail",
	WritesFile:     "write edit create update replace insert append patch save put push",
	RunsCommand:    "run exec execute bash shell terminal command process",
	ShowsNoContent: "list ls glob find tree upload add chmod mkdir count explain scan",
	MovesFile:      "move rename",
	CopiesFile:     "copy",
	RemovesFile:    "delete remove",
}

// ClassifyTool returns the action of the first verb in name, or ReadsFile if there is none.
func ClassifyTool(name string) ToolAction {
	if _, tool, hasServerPrefix := strings.CutLast(name, "__"); hasServerPrefix {
		name = tool
	}
	words := splitToolName(name)
	if slices.ContainsFunc(words, wordset.Set("info stat metadata exists size").Contains) { // get_file_info
		return ShowsNoContent
	}
	for _, word := range words {
		if index := slices.IndexFunc(toolVerbs[:], func(verbs wordset.Set) bool { return verbs.Contains(word) }); index >= 0 {
			return ToolAction(index)
		}
	}
	return ReadsFile
}

// ToolReplacesFile reports whether a writing tool of this name replaces a whole file, and does not insert into it.
func ToolReplacesFile(name string) bool {
	words := splitToolName(name)
	return slices.ContainsFunc(words, wordset.Set("write create save put").Contains) && !slices.ContainsFunc(words, wordset.Set("append insert").Contains)
}

func splitToolName(name string) (words []string) {
	for name = strings.TrimRightFunc(name, isNotLetter); name != ""; name = strings.TrimRightFunc(name, isNotLetter) {
		start := findLastWord(name)
		words, name = append(words, strings.ToLower(name[start:])), name[:start]
	}
	slices.Reverse(words)
	return words
}

func isNotLetter(char rune) bool { return !unicode.IsLetter(char) }

// The names of tools' arguments, in lower case and without separators.
const (
	PathArguments        wordset.Set = "path paths file files filepath filepaths filename absolutepath relativepath pathinproject targetfile uri url"
	NewTextArguments     wordset.Set = "content contents text newtext newstring newstr newcontent filetext replacement repl"
	OldTextArguments     wordset.Set = "oldtext oldstring oldstr needle"
	SourceArguments      wordset.Set = "source src from oldpath sourcepath"
	DestinationArguments wordset.Set = "destination dest to newpath destinationpath"
	CommandArguments     wordset.Set = "command cmd script args"
)

// ConfigurationFiles are the names of files whose values a program uses verbatim.
const ConfigurationFiles wordset.Set = `
	*.env *.json *.jsonc *.json5 *.yml *.yaml *.toml *.ini *.cfg *.conf *.config *.cnf *.properties *.xml *.plist *.tf *.tfvars *.hcl
	*.service .*rc config config.* *.config.* settings.* *_settings.py *_config.* credentials* secrets.* dockerfile*`

// DocumentationPaths match the paths of notes, docs and tests, which may mention a mask.
const DocumentationPaths wordset.Set = `
	*/test/* */tests/* */testdata/* */__tests__/* */spec/* */fixtures/* */__snapshots__/* */docs/* */doc/* */examples/*
	*.md *_test.* *.test.* *.spec.* *example* *sample* *template* *redacted* *masked* *.golden*`
