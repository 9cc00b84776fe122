package shellparse

import (
	"slices"
	"strings"

	"secrets-guard/internal/text/charset"
)

// A psParser parses PowerShell. It accepts any text: unrecognized syntax becomes a literal word.
type psParser struct {
	text         string   // the unread input
	capturesName bool     // the first group of the last -match captures the text before "="
	parameters   []string // of the function being parsed
	*depthTracker
}

func parsePowerShell(text string, depth *depthTracker) Node {
	p := &psParser{text: text, depthTracker: depth}
	var list List
	for p.text != "" {
		list = append(list, p.parseStatements())
		p.skip(1) // an unmatched closing bracket
	}
	return list
}

func (p *psParser) skip(n int) (skipped string) {
	n = min(n, len(p.text))
	skipped, p.text = p.text[:n], p.text[n:]
	return skipped
}

func (p *psParser) isAt(chars string) bool {
	return p.text != "" && strings.IndexByte(chars, p.text[0]) >= 0
}

func (p *psParser) accept(prefix string) (ok bool) {
	p.text, ok = strings.CutPrefix(p.text, prefix)
	return ok
}

// readUntil reads up to the first of chars, or to the end.
func (p *psParser) readUntil(chars string) string {
	if i := strings.IndexAny(p.text, chars); i >= 0 {
		return p.skip(i)
	}
	return p.skip(len(p.text))
}

// readName reads letters, digits, underscores and the bytes in extra.
func (p *psParser) readName(extra string) string {
	n := 0
	for n < len(p.text) && (charset.Word.Contains(p.text[n]) || strings.IndexByte(extra, p.text[n]) >= 0) {
		n++
	}
	return p.skip(n)
}

// skipSpace skips blanks, comments and the bytes in extra.
func (p *psParser) skipSpace(extra string) {
	for {
		switch {
		case p.isAt(" \t\r") || p.isAt(extra):
			p.skip(1)
		case p.accept("`\n") || p.accept("`\r\n"):
		case p.accept("<#"):
			_, p.text, _ = strings.Cut(p.text, "#>")
		case p.isAt("#"):
			p.readUntil("\n")
		default:
			return
		}
	}
}

// parseStatements parses up to a closing bracket or the end.
func (p *psParser) parseStatements() (list List) {
	for p.skipSpace("\n;"); p.text != "" && !p.isAt(")}"); p.skipSpace("\n;") {
		before := len(p.text)
		list = append(list, p.parseStatement())
		if len(p.text) == before {
			p.skip(1)
		}
	}
	return list
}

// parseBracketed parses (statements) or {statements}.
func (p *psParser) parseBracketed() Node {
	p.skip(1)
	body := p.parseStatements()
	p.skip(1)
	return body
}

func (p *psParser) parseStatement() Node {
	defer p.leave()
	if !p.enter() {
		p.text = ""
		return nil
	}
	start := p.text
	switch keyword := strings.ToLower(p.readName("-.")); keyword {
	case "if", "elseif", "else", "while", "for", "do", "until", "switch", "try", "catch", "finally":
		return p.parseControlFlow()
	case "param":
		p.parseParameters()
		return nil
	case "foreach":
		return p.parseForeach()
	case "function", "filter":
		return p.parseFunction()
	case "return", "throw":
		return p.parsePipeline()
	}
	p.text = start
	if assignment := p.parseAssignment(); assignment != nil {
		return assignment
	}
	p.text = start
	return p.parsePipeline()
}

// parseControlFlow parses the optional (condition) and {block} after a keyword.
func (p *psParser) parseControlFlow() (list List) {
	for p.skipSpace(""); p.accept("-"); p.skipSpace("") { // switch -Wildcard
		if strings.EqualFold(p.readName(""), "file") {
			p.skipSpace("")
			list = append(list, Command{Assigns: []Assign{{Name: "_", Values: []Word{newSubstitution(newCommand("cat", p.parseArgument()))}}}})
		}
	}
	if p.isAt("(") {
		list = append(list, addRedirects(p.parseBracketed(), Redirect{FD: Stdout, Op: WriteFile, Target: newLiteral("/dev/null")}))
	}
	if p.skipSpace("\n"); p.isAt("{") {
		list = append(list, Conditional{p.parseBracketed()})
	}
	return list
}

func (p *psParser) parseFunction() Node {
	p.skipSpace("")
	name := strings.ToLower(p.readName("-"))
	p.parameters = nil
	p.parseParameters()
	body := p.parseControlFlow()
	return Function{Name: name, Parameters: p.parameters, Body: body}
}

func (p *psParser) parseParameters() {
	if p.skipSpace(""); !p.isAt("(") {
		return
	}
	start := p.text
	p.parseBracketed()
	for _, declaration := range strings.Split(start[:len(start)-len(p.text)], "$")[1:] {
		if name := strings.ToLower((&psParser{text: declaration}).readName("")); name != "true" && name != "false" && name != "null" {
			p.parameters = append(p.parameters, name)
		}
	}
}

func (p *psParser) parseForeach() Node {
	if p.skipSpace(""); !p.accept("(") {
		return p.parseForEachObject()
	}
	p.skipSpace("$")
	loop := For{Name: strings.ToLower(p.readName(""))}
	p.skipSpace("")
	p.readName("") // in
	loop.Items = []Word{{Parts: []Part{Substitution{Body: p.parseStatements()}}}}
	p.skip(1)
	loop.Body = p.parseControlFlow()
	return loop
}

// parseAssignment parses `$name = statement` or `$a, $b = statement`. It returns nil for other input.
func (p *psParser) parseAssignment() Node {
	var names []string
	appends := false
	for p.accept("$") {
		names = append(names, normalizeVariableName(p.readName(":")))
		for p.isAt(".[") { // a member or an element
			if appends = true; p.skip(1) == "[" {
				p.readUntil("]\n")
			}
			p.readName("]")
		}
		p.skipSpace(",")
	}
	appends = p.accept("+") || appends
	if len(names) == 0 || !p.accept("=") {
		return nil
	}
	p.skipSpace("\n")
	source := p.text
	value := p.parseStatement()
	if len(names) == 2 && endsInSplitAtEquals(source[:len(source)-len(p.text)]) {
		read := newCommand("read", newLiteral(names[0]), newLiteral(names[1]))
		read.Assigns = newEqualsIFS()
		return Pipeline{value, read}
	}
	return Command{Assigns: []Assign{{Name: names[len(names)-1], Values: []Word{newSubstitution(value)}, Append: appends}}}
}

func (p *psParser) parsePipeline() Node {
	pipeline := Pipeline{p.parsePipelineStage()}
	for !p.accept("&&") && !p.accept("||") && p.accept("|") {
		p.skipSpace("\n")
		pipeline = append(pipeline, p.parsePipelineStage())
	}
	return pipeline
}

// parsePipelineStage parses an expression or a command.
func (p *psParser) parsePipelineStage() Node {
	p.skipSpace("")
	if p.isAt(`$("'[@!-0123456789`) {
		return addRedirects(p.parseExpression(), p.parseCommand().Redirects...)
	}
	if p.accept(". ") {
		command := p.parseCommand()
		command.Words = slices.Insert(command.Words, 0, newLiteral("source"))
		return command
	}
	p.skipSpace("&")
	start := p.text
	switch strings.ToLower(p.readName("-%?")) {
	case "foreach-object", "foreach", "%":
		return p.parseForEachObject()
	case "where-object", "where", "?":
		return addRedirects(newCommand("where-object"), p.parseCommand().Redirects...) // the condition prints nothing
	}
	p.text = start
	return p.parseCommand()
}

// parseForEachObject parses the argument of ForEach-Object: a block or a member name.
func (p *psParser) parseForEachObject() Node {
	if p.skipSpace(""); p.isAt("{") {
		return addRedirects(While{Condition: newCommand("read", newLiteral("_")), Body: p.parseBracketed()}, p.parseCommand().Redirects...)
	}
	command := p.parseCommand()
	command.Words = slices.Insert(command.Words, 0, newLiteral("select-object"))
	return command
}

func (p *psParser) parseCommand() (command Command) {
	for p.skipSpace(","); p.text != "" && !p.isAt("\n;|&)}"); p.skipSpace(",") {
		if p.isAt(">") || p.isAt("123456*") && strings.HasPrefix(p.text[1:], ">") {
			command.Redirects = append(command.Redirects, p.parseRedirect()...)
		} else {
			command.Words = append(command.Words, p.parseArgument())
		}
	}
	return command
}

func (p *psParser) parseRedirect() []Redirect {
	op := p.readUntil(">") + p.skip(1)
	if p.accept(">") {
		op += ">"
	} else if p.isAt("&") {
		return []Redirect{parseWindowsRedirect(op + p.skip(2))}
	}
	redirect := parseWindowsRedirect(op)
	p.skipSpace("")
	redirect.Target = p.parseArgument()
	if op[0] == '*' {
		return []Redirect{redirect, newDuplicate(Stderr, Stdout)}
	}
	return []Redirect{redirect}
}
