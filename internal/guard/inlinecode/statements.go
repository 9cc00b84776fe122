package inlinecode

import (
	"slices"
	"strings"

	"secrets-guard/internal/text/wordset"
)

// indexToken returns the index of the first of words outside brackets, or -1.
func indexToken(tokens []token, words wordset.Set) int {
	return slices.IndexFunc(tokens, func(t token) bool { return t.isAnyOf(words) })
}

func cutTokens(tokens []token, words wordset.Set) (before, after []token, found bool) {
	if i := indexToken(tokens, words); i >= 0 {
		return tokens[:i], tokens[i+1:], true
	}
	return tokens, nil, false
}

func splitTokens(tokens []token, words wordset.Set) (parts [][]token) {
	for more := true; more; {
		var part []token
		if part, tokens, more = cutTokens(tokens, words); len(part) > 0 {
			parts = append(parts, part)
		}
	}
	return parts
}

// evaluateBlock evaluates statements in order. It also returns all their values, since braces may be a
// mapping literal.
func (ip *interpreter) evaluateBlock(tokens []token) (all, last value) {
	var values []value
	for _, statement := range splitTokens(tokens, ";") {
		last = ip.evaluateStatement(statement)
		values = append(values, last)
	}
	return ip.joinValues(values, "\n"), last
}

func (ip *interpreter) evaluateStatement(tokens []token) value {
	for tokenAt(tokens, 0).isAnyOf("const let var my our await else try do then async export :") {
		tokens = tokens[1:]
	}
	defer ip.leave()
	if !ip.enter() || len(tokens) == 0 {
		return value{}
	}
	if rest, ok := ip.parseDefinition(tokens); ok {
		return ip.evaluateStatement(rest)
	}
	ip.importsSubprocess = ip.importsSubprocess || tokens[0].isAnyOf("import from") && indexToken(tokens, "subprocess") > 0
	switch first := tokens[0]; {
	case first.isAnyOf("return"):
		ip.returnValues = append(ip.returnValues, ip.evaluateExpression(tokens[1:]))
		return value{}
	case first.isAnyOf("assert") && ip.language.IsIndented:
		condition, message, _ := cutTokens(tokens[1:], ",")
		ip.evaluateExpression(condition)
		ip.Print(ip.evaluateExpression(message).text)
		return value{}
	case first.isAnyOf("open") && ip.language.HasSigils && len(tokens) > 1 && tokens[1].kind != groupToken:
		args, _, _ := cutTokens(tokens[1:], "or ||")
		return ip.evaluateExpression([]token{first, {kind: groupToken, text: "(", children: args}})
	case first.isAnyOf("import") && len(tokens) == 4 && tokens[1].isGroup("{"): // import {env} from "node:process"
		names, _ := listNames(tokens[1].children)
		for _, imported := range names {
			v, _ := ip.lookupBuiltin(strings.TrimPrefix(getFirstText(tokens[3].children), "node:") + "." + imported)
			ip.setVariable(imported, v)
		}
		return value{}
	case first.isAnyOf("import from") && indexToken(tokens, "as") > 0:
		if original, alias, _ := cutTokens(tokens, "as"); len(alias) > 0 {
			v, _ := ip.lookupBuiltin(original[len(original)-1].text)
			ip.setVariable(alias[0].text, v)
		}
		return value{}
	case first.isAnyOf("import from use class except ->"):
		_, body, _ := cutTokens(tokens, ":")
		return ip.evaluateStatement(body)
	case first.isAnyOf("for foreach if elif elsif unless while with"):
		header, body := ip.splitHeader(tokens[1:])
		if first.isAnyOf("for foreach") {
			ip.bindLoopVariables(header)
		} else {
			ip.evaluateCondition(header)
		}
		ip.evaluateStatement(body)
		return value{}
	case first.isGroup("{") && len(tokens) > 1 && !tokens[1].isAnyOf("= , ."): // } else {
		ip.evaluateBlock(first.children)
		return ip.evaluateStatement(tokens[1:])
	}
	if target, source, ok := cutTokens(tokens, "= += .="); ok && indexToken(target, "do lambda =>") < 0 && !tokens[0].isAnyOf(ip.language.PrintKeywords) {
		ip.evaluateAssignment(target, source, !tokens[len(target)].isAnyOf("="))
		return value{}
	}
	return ip.evaluateExpression(tokens)
}

// splitHeader splits the tokens after `for` or `if` into the header and the body.
func (ip *interpreter) splitHeader(tokens []token) (header, body []token) {
	if getFirstText(tokens) == "await" {
		tokens = tokens[1:]
	}
	if ip.language.IsIndented {
		header, body, _ = cutTokens(tokens, ":")
		return header, body
	}
	i := slices.IndexFunc(tokens, func(t token) bool { return t.isGroup("(") })
	if i == 0 {
		return tokens[0].children, tokens[1:]
	}
	if i > 0 && ip.language.HasSigils { // for my $name (list)
		return slices.Concat(tokens[:i], []token{{kind: nameToken, text: "in"}, tokens[i]}), tokens[i+1:]
	}
	header, body, _ = cutTokens(tokens, "do then")
	return header, body
}

// evaluateCondition evaluates header, which may bind a variable: `with open(f) as file`.
func (ip *interpreter) evaluateCondition(header []token) {
	for _, part := range splitTokens(header, ",") {
		if source, target, ok := cutTokens(part, "as"); ok {
			ip.bindPattern(target, ip.evaluateExpression(source))
		} else if v := ip.evaluateStatement(part); isFileRead(part) {
			ip.setVariable("$_", v)
		}
	}
}

// bindLoopVariables evaluates `a, b in items`, `a of items`, `items as a => b` or Perl's bare `items`.
func (ip *interpreter) bindLoopVariables(header []token) {
	if target, source, ok := cutTokens(header, "in of"); ok {
		if !ip.bindColumns(target, source) {
			ip.bindPattern(target, ip.iterateValue(ip.evaluateExpression(source)))
		}
	} else if source, target, ok := cutTokens(header, "as"); ok {
		ip.bindPattern(target, value{text: ip.evaluateExpression(source).text, kind: entryList})
	} else {
		ip.setVariable("$_", ip.evaluateExpression(header))
	}
}

// bindColumns handles `for label, value in [("a", x), ("b", y)]`.
func (ip *interpreter) bindColumns(target, source []token) bool {
	names, _ := listNames(target)
	if len(names) < 2 || len(source) != 1 {
		return false
	}
	rows := splitTokens(source[0].children, ",")
	if len(rows) == 0 || slices.ContainsFunc(rows, func(row []token) bool { return len(splitTokens(row[0].children, ",")) != len(names) }) {
		return false
	}
	for i, variable := range names {
		var column []value
		for _, row := range rows {
			column = append(column, ip.evaluateExpression(splitTokens(row[0].children, ",")[i]))
		}
		ip.setVariable(variable, ip.joinValues(column, "\n"))
	}
	return true
}

func (ip *interpreter) iterateValue(v value) value {
	if v.kind == mappingValue && ip.isTainted(v) {
		return value{text: ip.Keys()}
	}
	return v
}

// evaluateAssignment assigns source to target, pairwise for `a, b = x, y`.
func (ip *interpreter) evaluateAssignment(target, source []token, appends bool) {
	if len(target) > 2 && target[0].kind == nameToken && target[1].isAnyOf(":") { // a type annotation follows
		target = target[:1]
	}
	targets, sources := splitTokens(target, ","), splitTokens(source, ",")
	switch {
	case len(source) == 0 || ip.defineLambda(target, source):
	case len(targets) > 1 && len(targets) == len(sources):
		for i, v := range ip.evaluateEach(sources) {
			ip.assign(targets[i], v, appends)
		}
	default:
		ip.assign(target, ip.evaluateExpression(source), appends)
	}
}

func (ip *interpreter) assign(target []token, v value, appends bool) {
	if len(target) == 0 {
		return
	}
	// Assigning a tainted value to a member or an element taints the container.
	isMember := target[0].kind == nameToken && (tokenAt(target, 1).kind == groupToken || tokenAt(target, 1).isAnyOf(". ->"))
	if !appends && !isMember {
		ip.bindPattern(target, v)
	} else if field := getInstanceField(target); field != "" {
		ip.addTaint(field, v)
	} else if !target[0].isAnyOf("os process ENV $ENV") {
		ip.addTaint(target[0].text, v)
	}
}

func (ip *interpreter) addTaint(variable string, v value) {
	old := ip.getVariable(variable)
	if added := ip.ExtractMarkers(v.text); added != "" && !strings.Contains(old.text, added) {
		ip.setVariable(variable, value{text: old.text + added, kind: old.kind})
	}
}

// bindPattern assigns v to the names in pattern: a, (a, b), [a, b] or {A, B}.
func (ip *interpreter) bindPattern(pattern []token, v value) {
	names, byKey := listNames(pattern)
	if byKey && ip.isTainted(v) {
		for _, member := range splitTokens(pattern[len(pattern)-1].children, ",") { // KEY, or KEY: variable
			if member, _, _ = cutTokens(member, "="); getFirstText(member) == "..." {
				ip.bindPattern(member, v)
			} else if len(member) > 0 {
				ip.setVariable(member[len(member)-1].text, value{text: ip.SelectField(v.text, member[0].text)})
			}
		}
		return
	}
	for i, variable := range names {
		switch {
		case !ip.isTainted(v):
			ip.setVariable(variable, v)
		case v.kind == nameMatch && variable == getSecondName(pattern):
			ip.setVariable(variable, value{text: ip.DropValues(v.text)})
		case len(names) > 1 && i == 0:
			ip.setVariable(variable, ip.getFirstElement(v))
		case len(names) > 1:
			ip.setVariable(variable, value{text: v.text})
		case v.kind == entryList && isNestedPattern(pattern): // ([key]) =>
			ip.setVariable(variable, ip.getFirstElement(v))
		default:
			ip.setVariable(variable, v)
		}
	}
}

func isNestedPattern(pattern []token) bool {
	return len(pattern) == 1 && pattern[0].kind == groupToken && slices.ContainsFunc(pattern[0].children, func(t token) bool { return t.kind == groupToken })
}

// getSecondName returns the b of [a, b, c] or [, b].
func getSecondName(pattern []token) string {
	if last := pattern[len(pattern)-1]; last.isGroup("[") {
		_, rest, _ := cutTokens(last.children, ",")
		return getFirstText(rest)
	}
	return ""
}

// getFirstElement returns v[0], which for a mapping's entry or a split assignment is only a name.
func (ip *interpreter) getFirstElement(v value) value {
	switch v.kind {
	case entryList:
		return value{text: ip.Keys()}
	case splitAssignment:
		return value{text: ip.DropValues(v.text)}
	default:
		return value{text: v.text}
	}
}

func listNames(pattern []token) (names []string, byKey bool) {
	for _, t := range pattern {
		if t.kind == groupToken {
			inner, _ := listNames(t.children)
			names, byKey = append(names, inner...), t.text == "{"
		} else if t.kind == nameToken && !t.isAnyOf("const let var my") {
			names = append(names, t.text)
		}
	}
	return names, byKey
}

func (ip *interpreter) enter() bool {
	ip.depth++
	// One level of brackets takes up to three levels of recursion.
	ip.tooDeep = ip.tooDeep || ip.depth > 3*MaxDepth
	return !ip.tooDeep && ip.ConsumeStep()
}

func (ip *interpreter) leave() { ip.depth-- }
