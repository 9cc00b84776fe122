package shellparse

import (
	"errors"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// parsePOSIX parses text as bash, then as zsh, then line by line with error recovery.
func parsePOSIX(text string, depth *depthTracker) Node {
	// Shells accept NUL and invalid UTF-8; the parser does not.
	text = strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", ""), "?")

	parsed, rest := parseAs(syntax.LangBash, text, depth)
	if rest == "" || depth.exceeded {
		return parsed
	}
	if remainder, unparsed := parseAs(syntax.LangZsh, rest, depth); unparsed == "" {
		return append(parsed, remainder)
	}
	// Bash reads $((a) | b) as a subshell once arithmetic has failed.
	if remainder, unparsed := parseAs(syntax.LangBash, strings.ReplaceAll(rest, "((", "( ("), depth); unparsed == "" {
		return append(parsed, remainder)
	}
	for line := range strings.Lines(strings.ReplaceAll(rest, "\\\n", "")) {
		parsed = append(parsed, recoverLine(line, depth))
	}
	return parsed
}

// parseAs returns the statements before the first syntax error, and the text after them.
func parseAs(lang syntax.LangVariant, text string, depth *depthTracker) (parsed List, rest string) {
	// A statement is complete only once its here-documents are read, so convert at the end.
	var stmts []*syntax.Stmt
	end := uint(0)
	for stmt, err := range syntax.NewParser(syntax.Variant(lang)).StmtsSeq(strings.NewReader(text)) {
		if err != nil {
			depth.exceeded = depth.exceeded || isTooDeep(err)
			rest = text[min(end, uint(len(text))):] + "\n"
			break
		}
		stmts, end = append(stmts, stmt), stmt.End().Offset()
	}
	return converter{source: text, depthTracker: depth}.convertList(stmts), rest
}

// isTooDeep reports whether err is the parser's own depth limit, which has no sentinel error.
func isTooDeep(err error) bool {
	parseErr, ok := errors.AsType[syntax.ParseError](err)
	return ok && strings.HasPrefix(parseErr.Text, "nesting is deeper")
}

// recoverLine extracts the commands from one line of a script that has a syntax error.
func recoverLine(line string, depth *depthTracker) Node {
	parsed, rest := parseAs(syntax.LangBash, line, depth)
	separators := strings.NewReplacer("&&", ";", "||", ";", "$(", ";", "(", ";", ")", ";", "`", ";", `"`, "", "'", "")
	for fragment := range strings.SplitSeq(separators.Replace(rest), ";") {
		words := strings.Fields(fragment)
		for len(words) > 0 && syntax.IsKeyword(words[0]) {
			words = words[1:]
		}
		commands, unparsed := parseAs(syntax.LangBash, strings.TrimRight(strings.Join(words, " "), "|&<>"), depth)
		parsed = append(parsed, commands)
		if unparsed != "" {
			var command Command
			for _, word := range words {
				command.Words = append(command.Words, newLiteral(word))
			}
			parsed = append(parsed, command)
		}
	}
	return parsed
}
