package filterexpr

import (
	"maps"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"secrets-guard/internal/text/wordset"
)

type awkSourceKind int

const (
	transformedInput awkSourceKind = iota
	wholeRecord
	recordName // the record up to its first "="
	recordField
	recordWithoutPassword
	environmentVariable
	fileContent
	commandOutput
)

// An awkSource is an origin of the text in a value.
type awkSource struct {
	kind  awkSourceKind
	name  string // of the variable, file or command; for recordField, the separator
	index int    // for recordField
}

// An awkValue is the set of the origins of a value. Constants, counts and truth values have none.
type awkValue []awkSource

// Keys of awkState, beside the names of variables.
const (
	recordKey      = "$0"
	splitRecordKey = "$"   // the record as it was when it was split into fields
	anyFieldKey    = "$*"  // the values assigned to fields with a computed index
	firstSuffix    = "[1]" // after the name of an array: its element 1
	indexesSuffix  = "[]"  // after the name of an array: its indexes
)

type awkState map[string]awkValue

// An awkInterpreter follows input through a program by abstract interpretation.
type awkInterpreter struct {
	state     awkState
	history   awkState // every value that each variable has had, which covers loops and jumps
	changed   bool     // history grew in this pass
	constants map[string]string
	separator string
	inBegin   bool // executing an unconditional statement of BEGIN
	// matchLeavesName is set if a call of match can set RLENGTH past the first "=".
	matchLeavesName bool
	output          awkValue
	stepCount       int
	failed          bool
}

// AnalyzeAwk analyzes an awk program. assignments are the NAME=value settings that precede it, with -F as FS.
func AnalyzeAwk(program string, assignments []string) Result {
	tokens, ok := tokenizeAwk(program)
	parser := awkParser{tokens: tokens}
	if ok && len(tokens) > 0 && len(program) <= maxScriptBytes {
		awkRules := parser.parseProgram()
		a := awkInterpreter{history: awkState{}, changed: true, constants: map[string]string{}, failed: parser.failed}
		for a.changed && !a.failed {
			a.runProgram(awkRules, assignments)
		}
		if !a.failed {
			return summarizeOutput(a.output)
		}
	}
	return Result{Variables: findEnvironReferences(tokens)}
}

// findEnvironReferences returns the variables that an unrecognized program can print.
func findEnvironReferences(tokens []token) (names []string) {
	for i, t := range tokens {
		if t != (token{nameToken, "ENVIRON"}) {
			continue
		}
		if i+3 >= len(tokens) || tokens[i+2].kind != stringToken || tokens[i+3].text != "]" {
			return []string{AnyKey}
		}
		names = append(names, tokens[i+2].text)
	}
	return names
}

func summarizeOutput(output awkValue) Result {
	result := Result{Effect: PrintsNoInput}
	for _, source := range output {
		effect := PrintsNoInput
		switch source.kind {
		case transformedInput:
			effect = RemovesLabels
		case wholeRecord:
			effect = PreservesInput
		case recordName:
			effect = PrintsNamesOnly
		case recordWithoutPassword:
			effect = RemovesPassword
		case recordField:
			if len(result.Fields) > 0 && result.Separator != source.name {
				result.Effect = RemovesLabels
			}
			effect, result.Separator, result.Fields = PrintsFields, source.name, append(result.Fields, source.index)
		case environmentVariable:
			result.Variables = append(result.Variables, source.name)
		case fileContent:
			result.Files = append(result.Files, source.name)
		case commandOutput:
			result.Commands = append(result.Commands, source.name)
		}
		result.Effect = joinEffects(result.Effect, effect)
	}
	return result
}

func (a *awkInterpreter) runProgram(awkRules []*node, assignments []string) {
	a.changed, a.state, a.separator, a.inBegin = false, awkState{}, " ", true
	for _, assignment := range assignments {
		name, text, _ := strings.Cut(assignment, "=")
		a.evaluate(newNode("=", &node{kind: "variable", text: name}, &node{kind: "string", text: text}))
	}
	for _, kind := range []string{"BEGIN", "rule", "END"} {
		if a.inBegin = kind == "BEGIN"; !a.inBegin {
			a.state = maps.Clone(a.history)
		}
		if kind == "rule" {
			a.setRecord(awkValue{{kind: wholeRecord}})
		}
		for _, rule := range awkRules {
			switch condition, action := rule.children[0], rule.children[1]; {
			case rule.kind != kind:
			case condition == nil:
				a.evaluate(action)
			case (condition.is("regexp", "=") || condition.is("variable", "NF")) && slices.Equal(a.state[recordKey], awkValue{{kind: wholeRecord}}):
				// The condition selects every line that has a value, so only variables can keep their earlier values.
				before := maps.Clone(a.state)
				a.evaluate(action)
				for key, value := range before {
					if key != recordKey && key != splitRecordKey {
						a.add(key, value)
					}
				}
			default:
				a.evaluate(newNode("?", condition, action, nil))
			}
		}
	}
}

func (a *awkInterpreter) merge(left, right awkValue) awkValue {
	merged := slices.Clip(left)
	for _, source := range right {
		if !a.failed && !slices.Contains(merged, source) {
			merged = append(merged, source)
			a.failed = len(merged) > maxSources
		}
	}
	return merged
}

func (a *awkInterpreter) set(key string, value awkValue) {
	merged := a.merge(a.history[key], value)
	a.changed = a.changed || len(merged) > len(a.history[key])
	if len(merged) > 0 {
		a.state[key], a.history[key] = value, merged
	}
}

func (a *awkInterpreter) add(key string, value awkValue) { a.set(key, a.merge(a.state[key], value)) }

func (a *awkInterpreter) setRecord(value awkValue) {
	a.set(recordKey, value)
	a.set(splitRecordKey, value)
}

// replaceRecord returns value with replacement in place of the whole record.
func (value awkValue) replaceRecord(replacement awkSource) awkValue {
	replaced := slices.Clone(value)
	if index := slices.Index(replaced, awkSource{kind: wholeRecord}); index >= 0 {
		replaced[index] = replacement
	}
	return replaced
}

func (value awkValue) transform() awkValue { return value.replaceRecord(awkSource{}) }

// selectField returns the field of value at index.
func (value awkValue) selectField(separator string, index int) awkValue {
	if index == 1 && splitsAtEquals(separator) {
		return value.replaceRecord(awkSource{kind: recordName})
	}
	if len(separator) == 3 && separator[0] == '[' && separator[2] == ']' {
		separator = separator[1:2]
	}
	if len(separator) != 1 || separator == " " {
		return value.transform()
	}
	return value.replaceRecord(awkSource{recordField, separator, index})
}

// splitsAtEquals reports whether a field separator matches every "=".
func splitsAtEquals(separator string) bool {
	if len(separator) <= 1 {
		return separator == "="
	}
	p := parsePattern(separator, Extended)
	isAssertion := func(n *syntax.Regexp) bool { return n.Op >= syntax.OpBeginLine && n.Op <= syntax.OpNoWordBoundary }
	return p != nil && !containsNode(p.root, isAssertion) && p.compile().FindString("=") == "="
}

func (a *awkInterpreter) evaluateAll(nodes []*node) (value awkValue) {
	for _, n := range nodes {
		value = a.merge(value, a.evaluate(n))
	}
	return value
}

// evaluateBranches evaluates two alternatives and joins their values and states.
func (a *awkInterpreter) evaluateBranches(first, second *node) awkValue {
	defer func(saved bool) { a.inBegin = saved }(a.inBegin)
	a.inBegin, a.stepCount = false, a.stepCount+len(a.state)
	before := maps.Clone(a.state)
	value := a.evaluate(first)
	afterFirst := a.state
	a.state = before
	value = a.merge(value, a.evaluate(second))
	for key, other := range afterFirst {
		a.state[key] = a.merge(a.state[key], other)
	}
	return value
}

func (a *awkInterpreter) evaluate(n *node) awkValue {
	if a.stepCount++; a.stepCount > maxSteps {
		a.failed = true
	}
	if n == nil || a.failed {
		return nil
	}
	switch n.kind {
	case "number", "string", "regexp":
	case "block", "<", "<=", "==", "!=", ">=", ">", "~", "!~", "!", "in":
		a.evaluateAll(n.children)
	case "&&", "||", ",":
		a.evaluate(n.children[0])
		a.evaluateBranches(n.children[1], nil)
	case "?":
		a.evaluate(n.children[0])
		return a.evaluateBranches(n.children[1], n.children[2])
	case "loop":
		a.state = maps.Clone(a.history)
		a.evaluateBranches(newNode("block", n.children...), nil)
		a.state = maps.Clone(a.history)
	case "for-in":
		a.assign(n.children[0], a.state[n.children[1].text+indexesSuffix])
	case "print", "printf":
		value := a.evaluateAll(n.children)
		if len(n.children) == 0 {
			value = a.state[recordKey]
		} else if n.kind == "printf" && (n.children[0].kind != "string" || strings.Contains(n.children[0].text, ".")) { // a precision truncates
			value = value.transform()
		}
		a.output = a.merge(a.output, slices.Concat(value, a.state["OFS"], a.state["ORS"]))
	case "=":
		value := a.evaluate(n.children[1])
		a.recordSetting(n.children[0], n.children[1])
		a.assign(n.children[0], value)
		return value
	case "variable":
		a.failed = a.failed || wordset.Set("SYMTAB FUNCTAB").Contains(n.text)
		return a.state[n.text]
	case "element":
		return a.evaluateElement(n)
	case "$":
		return a.evaluateField(n.children[0])
	case "getline":
		a.evaluateGetline(n.children[0], n.children[1], n.children[2])
	case "call":
		return a.evaluateCall(n.text, n.children)
	case "concatenate":
		return a.evaluateAll(n.children)
	default: // arithmetic
		return a.evaluateAll(n.children).transform()
	}
	return nil
}

// recordSetting notes a constant that is assigned before any input is read.
func (a *awkInterpreter) recordSetting(target, value *node) {
	for value.kind == "=" {
		value = value.children[1]
	}
	isConstant := a.inBegin && value.kind == "string"
	switch {
	case target.kind != "variable":
	case target.text == "FS" && isConstant:
		a.separator = value.text
	case target.text == "RS" && isConstant && wordset.Set(`\n \0 \000 \r\n`).Contains(value.text):
	case wordset.Set("FS RS FPAT FIELDWIDTHS RSTART RLENGTH").Contains(target.text):
		a.failed = true
	case isConstant:
		a.constants[target.text] = value.text
	default:
		delete(a.constants, target.text)
	}
}

func (a *awkInterpreter) resolveConstant(n *node) (text string, ok bool) {
	if n.kind == "variable" {
		text, ok = a.constants[n.text]
		return text, ok
	}
	return n.text, n.kind == "string" || n.kind == "regexp"
}

func (a *awkInterpreter) assign(target *node, value awkValue) {
	switch {
	case target.kind == "variable":
		a.set(target.text, value)
	case target.kind == "element":
		a.add(target.text+indexesSuffix, a.evaluateAll(target.children))
		a.add(target.text, value)
		a.add(target.text+firstSuffix, value)
	case target.kind != "$":
		a.failed = true
	case target.children[0].is("number", "0"):
		a.setRecord(value)
	default:
		key := anyFieldKey
		if index, err := strconv.Atoi(target.children[0].text); err == nil && index > 0 {
			key = "$" + strconv.Itoa(index)
		}
		a.add(key, value)
		a.set(recordKey, a.merge(a.state[recordKey], value).transform())
	}
}

func (a *awkInterpreter) evaluateElement(n *node) awkValue {
	a.add(n.text+indexesSuffix, a.evaluateAll(n.children)) // a reference creates the element
	switch {
	case len(n.children) == 0 || n.text == "SYMTAB":
		a.failed = true
	case n.text == "ENVIRON":
		name, ok := a.resolveConstant(n.children[0])
		if !ok {
			name = AnyKey
		}
		return a.merge(a.state[n.text], awkValue{{kind: environmentVariable, name: name}})
	case len(n.children) == 1 && n.children[0].is("number", "1"):
		return a.state[n.text+firstSuffix]
	}
	return a.state[n.text]
}

func (a *awkInterpreter) evaluateField(indexNode *node) awkValue {
	a.evaluate(indexNode)
	index, err := strconv.Atoi(indexNode.text)
	switch {
	case indexNode.is("variable", "NF") && slices.Equal(a.state[recordKey], a.state[splitRecordKey]):
		index = LastField
	case indexNode.kind != "number" || err != nil:
		return a.state[recordKey].transform()
	case index == 0:
		return a.state[recordKey]
	}
	return a.merge(a.state[splitRecordKey].selectField(a.separator, index), slices.Concat(a.state["$"+strconv.Itoa(index)], a.state[anyFieldKey]))
}

func (a *awkInterpreter) evaluateGetline(target, file, command *node) {
	value := awkValue{{kind: wholeRecord}}
	if file != nil || command != nil {
		value = a.merge(awkValue{{}}, a.evaluateAll([]*node{file, command}).transform())
	}
	for kind, operand := range map[awkSourceKind]*node{fileContent: file, commandOutput: command} {
		if operand == nil {
			continue
		}
		if name, ok := a.resolveConstant(operand); ok {
			value = a.merge(value, awkValue{{kind: kind, name: name}})
		}
	}
	a.inBegin = false // a later change of FS does not apply to this record
	a.assign(target, a.merge(a.evaluate(target), value))
}

func (a *awkInterpreter) evaluateCall(name string, args []*node) awkValue {
	switch {
	case name == "length" || name == "index" || name == "close" || name == "fflush":
		a.evaluateAll(args)
	case name == "match" && len(args) >= 2:
		value := a.evaluateAll(args[:2]).transform()
		source, _ := a.resolveConstant(args[1])
		if p := parsePattern(source, Extended); !a.matchLeavesName && (p == nil || !p.isAnchored() || !p.staysInName() || !isRecord(args[0])) {
			a.matchLeavesName, a.changed = true, true
		}
		if len(args) > 2 {
			a.assign(&node{kind: "element", text: args[2].text}, value)
		}
	case name == "split" && (len(args) == 2 || len(args) == 3):
		value, separator := a.evaluate(args[0]), a.separator
		if len(args) == 3 {
			separator, _ = a.resolveConstant(args[2])
		}
		a.set(args[1].text, value.transform())
		a.set(args[1].text+firstSuffix, value.selectField(separator, 1))
	case (name == "sub" || name == "gsub") && (len(args) == 2 || len(args) == 3):
		target := append(slices.Clip(args), newRecordNode())[2]
		a.assign(target, a.evaluateSubstitution(args[0], args[1], target, name == "gsub"))
	case name == "substr" && len(args) == 3 && isRecord(args[0]) && a.endsInName(args[1], args[2]):
		return a.state[recordKey].replaceRecord(awkSource{kind: recordName})
	case name == "system" && len(args) == 1:
		a.output = a.merge(a.output, a.evaluate(args[0]).transform())
		if command, ok := a.resolveConstant(args[0]); ok {
			a.output = a.merge(a.output, awkValue{{kind: commandOutput, name: command}})
		}
	case name == "gensub" && len(args) == 3:
		return a.merge(a.evaluateAll(args), a.state[recordKey]).transform()
	case name == "split":
		a.failed = true
	default:
		return a.evaluateAll(args).transform()
	}
	return nil
}

func isRecord(n *node) bool { return n.kind == "$" && n.children[0].is("number", "0") }

// endsInName reports whether substr($0, start, length) ends at the first "=" or before it.
func (a *awkInterpreter) endsInName(start, length *node) bool {
	if length.kind == "-" && len(length.children) == 2 && length.children[1].kind == "number" {
		length = length.children[0]
	}
	if length.is("variable", "RLENGTH") {
		return !a.matchLeavesName && (start.is("number", "1") || start.is("variable", "RSTART"))
	}
	return start.is("number", "1") && length.is("call", "index") && len(length.children) == 2 &&
		isRecord(length.children[0]) && length.children[1].is("string", "=")
}

// evaluateSubstitution returns the value of target after sub or gsub.
func (a *awkInterpreter) evaluateSubstitution(patternNode, replacementNode, target *node, global bool) awkValue {
	value, inserted := a.evaluate(target), a.evaluate(replacementNode).transform()
	source, _ := a.resolveConstant(patternNode)
	replacement, isConstant := a.resolveConstant(replacementNode)
	s := substitution{parsePattern(source, Extended), replacement, Extended, global}
	switch effect := s.classify(); {
	case !isConstant || strings.Contains(replacement, "&"):
	case effect == PrintsNoInput:
		return nil
	case effect == PreservesInput:
		return value
	case effect == RemovesPassword:
		return value.replaceRecord(awkSource{kind: recordWithoutPassword})
	case s.removesEveryValue():
		return value.replaceRecord(awkSource{kind: recordName})
	}
	return a.merge(value.transform(), inserted)
}
