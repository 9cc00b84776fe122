package inlinecode

import (
	"slices"
	"strings"

	"secrets-guard/internal/text/wordset"
	"secrets-guard/rules"
)

// A FileSystem receives the calls that can destroy a file's content.
type FileSystem interface {
	Truncate(path string)
	Copy(source, destination string)
	Move(source, destination string)
	Remove(path string)
	Probe(path string) // the program tests whether path exists
}

// reportFileChange forwards c to the FileSystem if c modifies or tests a file.
func (ip *interpreter) reportFileChange(c call, lowerName string) {
	isIn := func(functions wordset.Set) bool {
		return functions.Contains(lowerName) || functions.Contains(strings.ToLower(c.path))
	}
	hasReceiverPath := c.receiver.text != "" && c.receiver.text != ip.Unknown()
	path, secondArgument := c.arg(0), c.arg(1)
	if hasReceiverPath { // a method of pathlib.Path
		path, secondArgument = c.receiver.text, c.arg(0)
	}
	switch {
	case c.tokens == nil:
	case lowerName == "write_text" || lowerName == "write_bytes":
		ip.Truncate(path)
	case isIn(rules.FileReplacers):
		if !isAppendOption(c.tokens) {
			ip.Truncate(c.arg(0))
		}
	case lowerName == "open" && ip.language.HasSigils && strings.HasPrefix(c.arg(1), ">"): // open(my $file, '>', path)
		if !strings.HasPrefix(c.arg(1), ">>") {
			ip.Truncate(strings.TrimPrefix(c.arg(len(c.args)-1), ">"))
		}
	case wordset.Set("open opensync fopen").Contains(lowerName):
		if mode, ok := c.keywords["mode"]; ok {
			secondArgument = ip.evaluateExpression(mode).text
		}
		if wordset.Set("w wb wt w+ wb+ w+b").Contains(secondArgument) {
			ip.Truncate(path)
		}
	case isIn(rules.FileCopiers) || c.path == "copy" && ip.language.HasSigils:
		if indexToken(c.tokens, "COPYFILE_EXCL") < 0 {
			ip.Copy(c.arg(0), c.arg(1))
		}
	case isIn(rules.FileMovers):
		ip.Move(path, secondArgument)
	case isIn(rules.FileRemovers):
		ip.Remove(path)
	case isIn(rules.FileProbes):
		ip.Probe(path)
	}
}

// isAppendOption reports whether the arguments after the path select appending or exclusive creation.
func isAppendOption(tokens []token) bool {
	_, options, _ := cutTokens(tokens, ",")
	if len(options) > 0 && !options[0].isAnyOf("{") { // the content comes first
		_, options, _ = cutTokens(options, ",")
	}
	return containsAppendFlag(options)
}

func containsAppendFlag(tokens []token) bool {
	return slices.ContainsFunc(tokens, func(t token) bool {
		return wordset.Set("a a+ ax wx append FILE_APPEND").Contains(t.text) || containsAppendFlag(t.children)
	})
}
