// Package authored finds the values that the model wrote in a tool call and that a label or a format could mask later.
//
// A value in a search, a comparison or the old text of an edit is not authored. It may be a guess,
// and leaving it unmasked in the result would confirm the guess.
package authored

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/jsontree"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/text/charset"
	"secrets-guard/internal/text/zerocopy"
	"secrets-guard/internal/toolcall"
)

const (
	maxValues     = 200 // of one call
	maxWordLength = 128
)

// searchPrograms take a pattern or an expected value, also as an argument of a program such as git or xargs.
var searchPrograms = []string{"grep", "egrep", "fgrep", "zgrep", "rg", "ag", "ack", "sed", "awk", "gawk", "select-string", "findstr"}

// comparisonPrograms are like searchPrograms, but their names are also common arguments.
var comparisonPrograms = []string{"test", "[", "diff", "cmp", "comm", "find", "jq", "yq", "perl"}

// searchToolWords identify, by its name, a tool that only looks for its arguments.
var searchToolWords = []string{"search", "grep", "find", "lookup"}

// ListValues returns the authored values of call, which must have the model's original input.
func ListValues(call toolcall.Call) []string {
	c := collector{redactor: redact.New(redact.Options{})}
	var quoted []string // text that the model expects to exist
	for _, write := range call.Writes {
		c.addText("", write.New)
		quoted = append(quoted, write.Old)
	}
	if call.Patch != "" {
		added, existing := splitPatch(call.Patch)
		c.addText("", added)
		quoted = append(quoted, existing)
	}
	if call.Arguments != "" && !isSearchTool(call.Name) && jsontree.Validate(call.Arguments) == nil {
		for scalar := range jsontree.Parse(call.Arguments).Scalars() {
			if label := strings.ToLower(scalar.Label); strings.HasPrefix(label, "old") || label == "pattern" || label == "search" {
				quoted = append(quoted, scalar.Text)
			} else {
				c.addText(scalar.Label, scalar.Text)
			}
		}
	}
	if c.addText("", call.Command); len(c.values) > 0 && call.Command != "" {
		quoted = append(quoted, listSearches(call.Command)...)
	}
	quotedText := strings.Join(quoted, "\n")
	return slices.DeleteFunc(c.values, func(value string) bool { return strings.Contains(quotedText, value) })
}

type collector struct {
	redactor *redact.Redactor
	values   []string
}

func (c *collector) add(value string) {
	if len(c.values) < maxValues && !slices.Contains(c.values, value) {
		c.values = append(c.values, value)
	}
}

// addText adds what would be masked in text, and the random words that a later text may give a label.
func (c *collector) addText(label, text string) {
	if len(text) < redact.MinValueLength {
		return
	}
	for _, span := range c.redactor.FindField(label, text) {
		c.add(text[span.Start:span.End])
	}
	const wordChars = charset.Base64URL | charset.Plus | charset.Symbol
	for rest := text; rest != "" && len(c.values) < maxValues; {
		word := rest[:wordChars.PrefixLength(rest)]
		if len(word) >= classify.MinGeneratedLength && len(word) <= maxWordLength && charset.Of(word)&charset.Digit != 0 && !isObjectID(word) &&
			(classify.IsRandom(word) || classify.HasMixedCase(charset.Of(word)) && classify.IsDistinctiveLine(word)) {
			c.add(word)
		}
		rest = rest[min(len(word)+1, len(rest)):]
	}
}

// isObjectID reports whether word has the form of a commit or container ID. Storing those would slow many commands.
func isObjectID(word string) bool {
	return (len(word) <= 12 || len(word) == 40) && charset.Hex.ContainsAll(word)
}

func isSearchTool(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(searchToolWords, func(word string) bool { return strings.Contains(name, word) })
}

// splitPatch returns the lines that patch adds, and its other lines.
func splitPatch(patch string) (added, existing string) {
	var addedLines, existingLines []byte
	for line := range strings.Lines(patch) {
		if text, ok := strings.CutPrefix(line, "+"); ok {
			addedLines = append(addedLines, text...)
		} else {
			existingLines = append(existingLines, line...)
		}
	}
	return zerocopy.String(addedLines), zerocopy.String(existingLines)
}

// listSearches returns the parts of command that search or compare. If that depends on
// a variable, or command cannot be parsed, it returns the whole command.
func listSearches(command string) (searches []string) {
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return []string{command}
	}
	addSource := func(node syntax.Node) {
		source := command[node.Pos().Offset():min(int(node.End().Offset()), len(command))]
		if strings.Contains(source, "$") {
			source = command
		}
		if len(searches) == 0 || searches[len(searches)-1] != command {
			searches = append(searches, source)
		}
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.TestClause, *syntax.CaseClause:
			addSource(node)
			return false
		case *syntax.Stmt:
			if call, ok := node.Cmd.(*syntax.CallExpr); ok && isSearch(call) {
				addSource(node)
				return false
			}
		}
		return true
	})
	return searches
}

func isSearch(call *syntax.CallExpr) bool {
	for i, word := range call.Args {
		name := word.Lit()
		name = strings.ToLower(name[strings.LastIndexByte(name, '/')+1:])
		isHistorySearch := name == "log" && call.Args[0].Lit() == "git"
		isNestedSearch := i > 0 && call.Args[i-1].Lit() == "-c" && name == "" // the script of a nested shell is not parsed
		if slices.Contains(searchPrograms, name) || i == 0 && slices.Contains(comparisonPrograms, name) || isHistorySearch || isNestedSearch && mentionsSearch(word) {
			return true
		}
	}
	return false
}

func mentionsSearch(word *syntax.Word) bool {
	var source strings.Builder
	_ = syntax.NewPrinter().Print(&source, word) // a Builder does not fail
	words := strings.FieldsFunc(source.String(), func(r rune) bool { return r > '~' || !charset.Base64URL.Contains(byte(r)) })
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(searchPrograms, word) })
}
