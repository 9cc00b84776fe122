package inlinecode

import (
	"cmp"
	"slices"
	"strings"

	"secrets-guard/rules"
)

// evaluateExpression splits tokens at the operator of lowest precedence. Conditions and comparisons are
// evaluated for their side effects only.
func (ip *interpreter) evaluateExpression(tokens []token) value {
	defer ip.leave()
	if !ip.enter() || len(tokens) == 0 {
		return value{}
	}
	if len(tokens) == 1 {
		return ip.evaluateOperands(tokens)
	}
	if item, loop, ok := cutTokens(tokens, "for foreach"); ok && !ip.language.HasBlockArguments { // Ruby's is a method
		loop, _, _ = cutTokens(loop, "if")
		ip.bindLoopVariables(loop)
		return ip.evaluateExpression(item)
	}
	if tokens[0].isAnyOf(ip.language.PrintKeywords) && !tokens[1].isAnyOf("= .") {
		printed, _, _ := cutTokens(tokens[1:], "if unless")
		ip.Print(ip.evaluateExpression(printed).text + "\n")
		return ip.newUnknown()
	}
	if len(tokens) > 3 && rules.OutputObjects.Contains(tokens[0].text) && tokens[1].isAnyOf("<") { // Ruby's $stdout << text
		ip.Print(ip.evaluateOperands(tokens[1:]).text)
		return ip.newUnknown()
	}
	if i := indexToken(tokens, "do"); i > 0 { // Ruby's do ... end block
		return ip.evaluateExpression(append(tokens[:i:i], token{kind: groupToken, text: "{", children: tokens[i+1:]}))
	}
	if bracketed, ok := ip.insertCallParentheses(tokens); ok {
		return ip.evaluateExpression(bracketed)
	}
	if parts := splitTokens(tokens, ","); len(parts) > 1 || tokens[len(tokens)-1].isAnyOf(",") {
		return ip.joinValues(ip.evaluateEach(parts), "\n")
	}
	if consequent, rest, ok := cutTokens(tokens, "if unless"); ok {
		condition, alternative, _ := cutTokens(rest, "else")
		return ip.evaluateTernary(condition, consequent, alternative)
	}
	if condition, rest, ok := cutTokens(tokens, "?"); ok && getFirstText(rest) != ":" {
		consequent, alternative, _ := cutTokens(rest, ":")
		return ip.evaluateTernary(condition, consequent, alternative)
	}
	if parts := splitTokens(tokens, "or || ??"); len(parts) > 1 {
		return ip.joinValues(ip.evaluateEach(parts), "\n")
	}
	if parts := splitTokens(tokens, "and &&"); len(parts) > 1 {
		return ip.evaluateEach(parts)[len(parts)-1]
	}
	if i := indexToken(tokens, "== != ~= === !== < > <= >= =~ !~ in is not ! eq ne instanceof"); i >= 0 && !isFileRead(tokens[i:]) {
		ip.evaluateExpression(tokens[:i])
		ip.evaluateExpression(tokens[i+1:])
		return ip.newUnknown()
	}
	return ip.evaluateOperands(tokens)
}

// insertCallParentheses adds parentheses to the first call that omits them, as in Ruby's `File.read
// path`.
func (ip *interpreter) insertCallParentheses(tokens []token) (bracketed []token, ok bool) {
	const keywords = "if unless and or not in then else when rescue"
	for i := 1; i < len(tokens) && ip.language.HasBlockArguments; i++ {
		callee, first := tokens[i-1], tokens[i]
		isArgument := first.kind != operatorToken && first.kind != groupToken && !first.isAnyOf(keywords)
		if callee.kind != nameToken || callee.isAnyOf(keywords) || !isArgument {
			continue
		}
		args, _, _ := cutTokens(tokens[i:], keywords)
		if args[len(args)-1].isGroup("{") { // the call's block
			args = args[:len(args)-1]
		}
		return slices.Concat(tokens[:i], []token{{kind: groupToken, text: "(", children: args}}, tokens[i+len(args):]), true
	}
	return nil, false
}

func getFirstText(tokens []token) string { return tokenAt(tokens, 0).text }

// isFileRead reports whether tokens start with Perl's <$file>.
func isFileRead(tokens []token) bool {
	return len(tokens) > 2 && tokens[0].isAnyOf("<") && tokens[2].isAnyOf(">")
}

func (ip *interpreter) evaluateEach(parts [][]token) []value {
	values := make([]value, len(parts))
	for i, part := range parts {
		values[i] = ip.evaluateExpression(part)
	}
	return values
}

func (ip *interpreter) evaluateTernary(condition, consequent, alternative []token) value {
	ip.evaluateExpression(condition)
	return ip.joinValues([]value{ip.evaluateExpression(consequent), ip.evaluateExpression(alternative)}, "\n")
}

// evaluateOperands concatenates the values of the chains in tokens, regardless of the operators between
// them.
func (ip *interpreter) evaluateOperands(tokens []token) value {
	var values []value
	for len(tokens) > 0 {
		first := tokens[0]
		switch {
		case first.isAnyOf("/ + %") && len(values) > 0 && startsPlainChain(tokens[1:]):
			var right value
			right, tokens = ip.evaluateChain(tokens[1:])
			if v, ok := ip.applyPathOperator(values[len(values)-1], first, right); ok {
				values[len(values)-1] = v
			} else {
				values = append(values, right)
			}
		case first.kind == operatorToken || first.isAnyOf("new await raise throw"):
			tokens = tokens[1:]
		case first.kind == nameToken && tokenAt(tokens, 1).isAnyOf(": =>") && !ip.language.IsIndented: // a key, or a parameter
			tokens = tokens[2:]
		case first.isAnyOf("map grep") && len(tokens) > 2 && tokens[1].isGroup("{"): // Perl's map { ... } list
			list := ip.evaluateExpression(tokens[2:])
			ip.setVariable("_", list)
			if mapped, _ := ip.evaluateBlock(tokens[1].children); first.isAnyOf("map") {
				return mapped
			}
			return list
		case first.isAnyOf("split shift") && ip.language.HasSigils: // these default to Perl's $_ and @_
			values, tokens = append(values, ip.getVariable("_")), tokens[1:]
		case len(tokens) > 1 && first.kind == nameToken && tokens[1].kind == nameToken: // keys %ENV, typeof x
			return ip.evaluatePureFunction(first.text, []value{ip.evaluateExpression(tokens[1:])})
		default:
			var v value
			v, tokens = ip.evaluateChain(tokens)
			values = append(values, v)
		}
	}
	return ip.joinValues(values, "")
}

// startsPlainChain reports whether tokens start with an operand that no keyword precedes.
func startsPlainChain(tokens []token) bool {
	first, second := tokenAt(tokens, 0), tokenAt(tokens, 1)
	isKeywordOrKey := first.isAnyOf("new await map grep split shift") || second.kind == nameToken || second.isAnyOf(": =>")
	return first.kind != operatorToken && !isKeywordOrKey
}

// evaluateChain evaluates a name or a literal with the members, calls and indexes after it.
func (ip *interpreter) evaluateChain(tokens []token) (v value, rest []token) {
	field := getInstanceField(tokens)
	v, path, tokens := ip.evaluatePrimary(tokens)
	variable := cmp.Or(field, path)
	if stored := ip.getVariable(field); field != "" && stored.text != "" {
		v, path, tokens = stored, field, tokens[2:]
	}
	for len(tokens) > 0 {
		next := tokens[0]
		switch {
		case ip.startsWithMember(tokens):
			member := tokens[1].text
			tokens = tokens[2:]
			path = path[max(0, len(path)-40):] + "." + member
			if builtin, ok := ip.lookupBuiltin(path); ok {
				v = builtin
				continue
			}
			var args []token
			for ; tokenAt(tokens, 0).isGroup("(") || tokenAt(tokens, 0).isGroup("{") && ip.language.HasBlockArguments; tokens = tokens[1:] {
				inside := tokens[0].children
				if tokens[0].isGroup("{") { // a Ruby block is one argument
					inside = tokens[:1]
				}
				args = append(append(args, inside...), token{kind: operatorToken, text: ","})
			}
			v = ip.evaluateCall(call{receiver: v, variable: variable, path: path, name: member, tokens: args})
		case next.isGroup("("):
			v, tokens = ip.evaluateCall(call{receiver: ip.newUnknown(), path: path, name: path, tokens: append(slices.Clip(next.children), token{kind: operatorToken, text: ","})}), tokens[1:]
			path = resolveModuleName(path, next)
		case next.isGroup("["), next.isGroup("{") && ip.language.HasSigils && strings.HasPrefix(path, "$"):
			v, tokens = ip.evaluateIndex(v, next), tokens[1:]
		default:
			return v, tokens
		}
	}
	return v, nil
}

// getInstanceField returns the self.x that tokens start with, or "". All instances share one variable
// per field.
func getInstanceField(tokens []token) string {
	if tokenAt(tokens, 2).kind != nameToken || !tokens[0].isAnyOf("self this") || !tokens[1].isAnyOf(".") {
		return ""
	}
	return "self." + tokens[2].text
}

// resolveModuleName returns the module that require('fs') or __import__('os') loads, and otherwise
// function.
func resolveModuleName(function string, args token) string {
	if (function == "require" || function == "__import__") && len(args.children) == 1 {
		return strings.TrimPrefix(getFirstText(args.children[0].children), "node:")
	}
	return function
}

func (ip *interpreter) startsWithMember(tokens []token) bool {
	isAccessor := tokens[0].isAnyOf("-> :: ?. &.") || tokens[0].isAnyOf(".") && !ip.language.HasSigils
	return isAccessor && tokenAt(tokens, 1).kind == nameToken
}

func (ip *interpreter) evaluatePrimary(tokens []token) (v value, path string, rest []token) {
	switch first := tokens[0]; first.kind {
	case stringToken, commandToken:
		var segments []value
		for _, segment := range first.children {
			if segment.kind == literalToken {
				segments = append(segments, value{text: segment.text})
			} else {
				segments = append(segments, value{text: ip.evaluateExpression(segment.children).text})
			}
		}
		if v = ip.joinValues(segments, ""); first.kind == commandToken {
			v.text = ip.RunCommand(v.text)
		}
	case groupToken:
		if first.text == "{" {
			v, _ = ip.evaluateBlock(first.children)
		} else {
			v = ip.evaluateExpression(first.children)
		}
	default:
		path = first.text
		if v = ip.getVariable(path); v.text == "" {
			v, _ = ip.lookupBuiltin(path)
		}
	}
	return v, path, tokens[1:]
}

// lookupBuiltin returns the value of a built-in object such as process.env.
func (ip *interpreter) lookupBuiltin(path string) (v value, isBuiltin bool) {
	if secretFields, ok := rules.LookupSettingsObject(path); ok {
		return value{text: ip.ReadSettings(path, secretFields), kind: mappingValue}, true
	}
	switch {
	case rules.EnvironmentObjects.Contains(path):
		return value{text: ip.Environment(), kind: mappingValue}, true
	case path == "DIRECTORY_SEPARATOR":
		return value{text: "/"}, true
	case rules.InputObjects.Contains(path):
		return value{text: ip.Stdin()}, true
	case rules.ArgumentObjects.Contains(path):
		return value{text: ip.args}, true
	case !strings.Contains(path, ".") && ip.ExtractMarkers(path) != "": // the shell expanded a secret into the code
		return value{text: path}, true
	default:
		return ip.newUnknown(), false
	}
}

// evaluateIndex evaluates v[key], v[0] or v[:4].
func (ip *interpreter) evaluateIndex(v value, key token) value {
	keyText := ip.evaluateExpression(key.children).text
	if isOneName := len(key.children) == 1 && key.children[0].kind == nameToken; isOneName && key.text == "{" && key.children[0].text[0] != '$' {
		keyText = key.children[0].text // $ENV{NAME}
	}
	first := getFirstText(key.children)
	isOneOrMinusOne := (first == "1" || first == "-") && len(key.children) <= 2 && key.children[len(key.children)-1].isAnyOf("1")
	switch {
	case !ip.isTainted(v):
		return value{text: v.text + ip.ExtractMarkers(ip.SelectField(v.text, keyText))}
	case v.kind == splitURL && isOneOrMinusOne:
		return value{text: ip.RemovePasswords(v.text)}
	case v.kind == nameMatch && first == "1" && len(key.children) == 1:
		return value{text: ip.DropValues(v.text)}
	case first == "0" && len(key.children) == 1 && v.kind != plainValue:
		return ip.getFirstElement(v)
	case v.kind == mappingValue && (first == "" || first[0] > '9'), isURLComponent(keyText):
		return ip.selectField(v, keyText)
	default:
		return value{text: v.text, kind: v.kind}
	}
}

// selectField returns v[key]. An environment variable's value is a string, not a nested mapping.
func (ip *interpreter) selectField(v value, key string) value {
	if v.text == ip.Environment() || key == strings.ToUpper(key) && rules.IsSecretName(key) {
		v.kind = plainValue
	}
	return value{text: ip.SelectField(v.text, key), kind: v.kind}
}
