package filterexpr

import (
	"maps"
	"slices"
	"strings"
)

// A JqResult is the analysis of a jq or yq filter.
type JqResult struct {
	Outputs []Output
	// Containers are the values that the filter treats as arrays, objects or operands. If one is a string,
	// jq can print its first characters in an error message.
	Containers []Output
	// Numbers are the values that the filter prints only if they are numbers, as length does.
	Numbers []Output
}

// A jqInterpreter follows the sources of a filter to its output by abstract interpretation.
type jqInterpreter struct {
	result       JqResult
	document     jqValue
	variables    map[string]jqValue
	catchesError bool
	stepCount    int
	failed       bool
}

// AnalyzeJq analyzes a jq or yq filter. nullInput is the flag -n, and slurp the flag -s.
func AnalyzeJq(filter string, nullInput, slurp bool) JqResult {
	tokens := tokenizeJq(filter)
	j := jqInterpreter{document: jqValue{{Form: Intact}}}
	if slurp {
		j.document = j.document.wrap(anyElement)
	}
	input := j.document
	if nullInput {
		input = nil
	}
	if len(tokens) == 0 {
		return JqResult{Outputs: input}
	}
	if len(filter) <= maxScriptBytes {
		parser := jqParser{tokenStream{tokens: tokens}}
		if root := parser.parsePipeline(); !parser.failed && parser.peek().kind == endToken {
			if j.emit(j.evaluate(root, input)); !j.failed {
				return j.result
			}
		}
	}
	return JqResult{Outputs: append(input.transform(), findSources(tokens)...)}
}

// findSources returns the sources that an unrecognized filter can print.
func findSources(tokens []token) (outputs []Output) {
	for i, t := range tokens {
		var following token
		if i+1 < len(tokens) {
			following = tokens[i+1]
		}
		isEnvironment := t == token{variableToken, EnvironmentSource} || t.kind == nameToken && (t.text == "env" || t.text == "strenv") && following.text != ":"
		switch {
		case len(outputs) > maxSources:
			return append(outputs, Output{}, Output{Source: EnvironmentSource}, Output{Source: "ARGS"})
		case isEnvironment && following.kind == fieldToken:
			outputs = append(outputs, Output{Source: EnvironmentSource, Path: Path{following.text}})
		case isEnvironment && following.text == "(" && i+2 < len(tokens):
			outputs = append(outputs, Output{Source: EnvironmentSource, Path: Path{tokens[i+2].text}})
		case isEnvironment:
			outputs = append(outputs, Output{Source: EnvironmentSource})
		case t.kind == variableToken:
			outputs = mergeOutputs(outputs, jqValue{{Source: t.text}})
		case t.kind == nameToken && strings.HasPrefix(t.text, "input"):
			outputs = mergeOutputs(outputs, jqValue{{}})
		}
	}
	return outputs
}

func mergeOutputs(values ...jqValue) (merged jqValue) {
	for _, part := range slices.Concat(values...) {
		if !slices.ContainsFunc(merged, part.equals) {
			merged = append(merged, part)
		}
	}
	return merged
}

func (j *jqInterpreter) merge(values ...jqValue) jqValue {
	merged := mergeOutputs(values...)
	j.stepCount += len(merged)
	j.failed = j.failed || len(merged) > maxSources ||
		slices.ContainsFunc(merged, func(part Output) bool { return len(part.Path)+len(part.container) > maxDepth })
	if j.failed {
		return nil
	}
	return merged
}

func (j *jqInterpreter) emit(value jqValue) { j.result.Outputs = j.merge(j.result.Outputs, value) }

// selectDocumentValues returns the parts of value that are values of a source, outside any constructed container.
func selectDocumentValues(value jqValue) jqValue {
	return value.mapParts(func(part *Output) bool { return len(part.container) == 0 && part.Form == Intact })
}

// requireContainer records that an operation fails, and quotes value, if value is a string.
func (j *jqInterpreter) requireContainer(value jqValue) {
	if !j.catchesError {
		j.result.Containers = j.merge(j.result.Containers, value.mapParts(func(part *Output) bool {
			return len(part.container) == 0 && part.Form != NamePrefix && !part.isNotString
		}))
	}
}

// evaluateOperands returns the operands of an arithmetic operator, which jq quotes if their types do not match.
func (j *jqInterpreter) evaluateOperands(operands []*node, input jqValue) jqValue {
	value := j.evaluateAll(operands, input)
	j.requireContainer(value.transform())
	return value
}

func (j *jqInterpreter) iterate(value jqValue) jqValue {
	j.requireContainer(value)
	return value.index(AnyKey)
}

func (j *jqInterpreter) evaluateAll(nodes []*node, input jqValue) (value jqValue) {
	for _, n := range nodes {
		value = j.merge(value, j.evaluate(n, input))
	}
	return value
}

func (j *jqInterpreter) evaluate(n *node, input jqValue) jqValue {
	if j.stepCount++; j.stepCount > maxSteps {
		j.failed = true
	}
	if n == nil || j.failed {
		return nil
	}
	return j.merge(j.evaluateNode(n, input))
}

func (j *jqInterpreter) evaluateNode(n *node, input jqValue) jqValue {
	switch n.kind {
	case "number", "string":
		return nil
	case ".":
		return input
	case "variable":
		if value, isBound := j.variables[n.text]; isBound {
			return value
		}
		return jqValue{{Source: n.text, Form: Intact}}
	case "|":
		return j.evaluate(n.children[1], j.evaluate(n.children[0], input))
	case ",", "//":
		return j.evaluateAll(n.children, input)
	case "+": // concatenation moves the elements of an array
		return j.evaluateOperands(n.children, input).mapParts(func(part *Output) bool {
			if len(part.container) > 0 && isElement(part.container[0]) {
				part.container = Path{anyElement}.extend(part.container[1:]...)
			}
			return true
		})
	case "==", "!=", "<", "<=", ">", ">=":
		j.evaluateAll(n.children, input)
		return nil
	case "and", "or":
		j.evaluateCondition(n, input)
		return nil
	case "index":
		if n.children[1] == nil {
			return j.iterate(j.evaluate(n.children[0], input))
		}
		j.evaluate(n.children[1], input)
		return j.evaluate(n.children[0], input).index(resolveKey(n.children[1]))
	case "slice":
		j.evaluateAll(n.children[1:], input)
		return j.evaluate(n.children[0], input).index(anyElement).wrap(anyElement)
	case "array":
		return j.evaluate(n.children[0], input).wrap(anyElement)
	case "object":
		var object jqValue
		for pair := range slices.Chunk(n.children, 2) {
			j.emit(j.evaluate(pair[0], input).transform()) // keys are assumed to be public from here on
			object = j.merge(object, j.evaluate(pair[1], input).wrap(resolveKey(pair[0])))
		}
		return object
	case "if":
		ifTrue, ifFalse := j.evaluateCondition(n.children[0], input)
		return j.merge(j.evaluate(n.children[1], ifTrue), j.evaluate(n.children[2], ifFalse))
	case "try":
		return j.evaluateTry(n.children[0], n.children[1], input)
	case "as":
		defer func(saved map[string]jqValue) { j.variables = saved }(j.variables)
		value, outer := j.evaluate(n.children[0], input), j.variables
		j.variables, j.stepCount = map[string]jqValue{}, j.stepCount+len(outer)
		maps.Copy(j.variables, outer)
		j.bindPattern(n.children[1], value)
		return j.evaluate(n.children[2], input)
	case "reduce":
		initial := j.evaluateAll(n.children[:min(1, len(n.children))], input).transform()
		return j.merge(initial, j.evaluateAll(n.children[min(1, len(n.children)):], initial).transform())
	case "=", "|=", "+=", "-=", "*=", "/=", "%=", "//=":
		return j.evaluateAssignment(n, input)
	case "call":
		return j.evaluateCall(n.text, n.children, input)
	case "interpolation":
		return j.evaluateAll(n.children, input).transform()
	}
	return j.evaluateOperands(n.children, input).transform()
}

// resolveKey returns the key that a subscript selects.
func resolveKey(subscript *node) string {
	switch {
	case subscript == nil:
	case subscript.kind == "string" && !strings.ContainsAny(subscript.text, `\*`):
		return subscript.text
	case subscript.is("number", "0"):
		return firstElement
	case subscript.kind == "number":
		return anyElement
	}
	return AnyKey
}

func (j *jqInterpreter) evaluateTry(body, handler *node, input jqValue) jqValue {
	saved := j.catchesError
	j.catchesError = true
	value := j.evaluate(body, input)
	j.catchesError = saved
	if handler == nil {
		return value
	}
	// The error message can quote any value that body reads.
	message := j.merge(input, value, j.document, j.merge(slices.Collect(maps.Values(j.variables))...)).transform()
	return j.merge(value, j.evaluate(handler, message))
}

// bindPattern binds the variables of a destructuring pattern.
func (j *jqInterpreter) bindPattern(target *node, value jqValue) {
	switch {
	case target == nil:
	case target.kind == "variable":
		j.variables[target.text] = value
	case target.kind == "array":
		j.bindPattern(target.children[0], value.index(anyElement))
	case target.kind == ",":
		j.bindPattern(target.children[0], value)
		j.bindPattern(target.children[1], value)
	case target.kind == "object":
		for pair := range slices.Chunk(target.children, 2) {
			j.bindPattern(pair[1], value.index(resolveKey(pair[0])))
		}
	default:
		j.failed = true
	}
}

// findTypeTest returns T for a condition `type == "T"` or `type != "T"`, and otherwise "".
func findTypeTest(condition *node) string {
	if (condition.kind == "==" || condition.kind == "!=") && condition.children[0].is("call", "type") && condition.children[1].kind == "string" {
		return condition.children[1].text
	}
	return ""
}

// evaluateCondition returns input as it is when condition is true, and when it is false.
func (j *jqInterpreter) evaluateCondition(condition *node, input jqValue) (ifTrue, ifFalse jqValue) {
	switch typeName := findTypeTest(condition); {
	case condition.kind == "and":
		leftTrue, leftFalse := j.evaluateCondition(condition.children[0], input)
		ifTrue, ifFalse = j.evaluateCondition(condition.children[1], leftTrue)
		return ifTrue, j.merge(leftFalse, ifFalse)
	case condition.kind == "or":
		leftTrue, leftFalse := j.evaluateCondition(condition.children[0], input)
		ifTrue, ifFalse = j.evaluateCondition(condition.children[1], leftFalse)
		return j.merge(leftTrue, ifTrue), ifFalse
	case typeName == "":
		j.evaluate(condition, input)
		return input, input
	case typeName == "string":
		ifTrue, ifFalse = input, input.excludeStrings()
	case typeName == "boolean" || typeName == "null":
		ifTrue, ifFalse = nil, input
	default:
		ifTrue, ifFalse = input.excludeStrings(), input
	}
	if condition.kind == "!=" {
		return ifFalse, ifTrue
	}
	return ifTrue, ifFalse
}

// resolvePaths returns the paths that a path expression always selects, or nil if it has a condition.
func resolvePaths(n *node) []Path {
	switch n.kind {
	case ".":
		return []Path{{}}
	case "try":
		return resolvePaths(n.children[0])
	case ",":
		if left, right := resolvePaths(n.children[0]), resolvePaths(n.children[1]); left != nil && right != nil {
			return append(left, right...)
		}
	case "|":
		if left, right := resolvePaths(n.children[0]), resolvePaths(n.children[1]); len(left) == 1 && len(right) == 1 {
			return []Path{left[0].extend(right[0]...)}
		}
	case "index":
		key := resolveKey(n.children[1])
		if parents := resolvePaths(n.children[0]); len(parents) == 1 && len(parents[0]) < maxDepth && (key != AnyKey || n.children[1] == nil) {
			return []Path{parents[0].extend(key)}
		}
	}
	return nil
}

func (j *jqInterpreter) evaluateAssignment(n *node, input jqValue) jqValue {
	target, operand := n.children[0], n.children[1]
	current := j.evaluate(target, input)
	var value jqValue
	switch n.kind {
	case "|=":
		value = j.evaluate(operand, current)
	case "=":
		value = j.evaluate(operand, input)
	default: // the current value stays
		return j.merge(input, j.evaluate(operand, input).transform())
	}
	if target.kind == "|" && target.children[0].is("call", "recurse") && len(target.children[0].children) == 0 && len(value) == 0 &&
		(target.children[1].is("call", "strings") || target.children[1].is("call", "scalars")) {
		return j.maskStrings(input, target.children[1].text == "strings")
	}
	paths := resolvePaths(target)
	if paths == nil {
		return j.merge(input, value.transform())
	}
	for _, path := range paths {
		input = j.merge(input.remove(path), value.wrap(path...))
	}
	return input
}

// maskStrings returns input after every string in it, at any depth, is replaced with a constant.
func (j *jqInterpreter) maskStrings(input jqValue, keepsNumbers bool) jqValue {
	if keepsNumbers {
		j.result.Numbers = j.merge(j.result.Numbers, input.mapParts(func(part *Output) bool {
			part.Path = part.Path.extend(AnyDescendant)
			return true
		}))
	}
	return nil
}
