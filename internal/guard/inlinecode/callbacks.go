package inlinecode

import (
	"slices"
	"strings"

	"secrets-guard/internal/text/wordset"
	"secrets-guard/rules"
)

// parseCallback matches `(a, b) => body`, `function (a) {body}`, a bare `console.log` or `print`, and
// Ruby's `{ |a, b| body }` and `&:method`.
func (ip *interpreter) parseCallback(tokens []token) (parameters, body []token, ok bool) {
	if ip.language.HasArrowFunctions {
		if len(tokens) == 3 && tokens[0].isAnyOf("function") {
			return tokens[1:2], tokens[2:], true
		}
		if isMember := len(tokens) == 3 && tokens[1].isAnyOf("."); isMember && (rules.OutputObjects.Contains(tokens[0].text) || tokens[0].isAnyOf("Object")) {
			return expandFunctionReference(tokens)
		}
		return cutTokens(tokens, "=>")
	}
	if len(tokens) == 0 {
		return nil, nil, false
	}
	if len(tokens) == 2 && tokens[0].isAnyOf("&") && len(tokens[1].children) == 1 {
		item := token{kind: nameToken, text: "1st"}
		return []token{item}, []token{item, {kind: operatorToken, text: "."}, {kind: nameToken, text: tokens[1].children[0].text}}, true
	}
	if tokens[0].isAnyOf("print") && len(tokens) == 1 {
		return expandFunctionReference(tokens)
	}
	if tokens[0].isAnyOf("lambda") {
		return cutTokens(tokens[1:], ":")
	}
	if inside := tokens[0].children; tokens[0].isGroup("{") && getFirstText(inside) == "|" {
		parameters, body, ok = cutTokens(inside[1:], "|")
		return parameters, []token{{kind: groupToken, text: "{", children: body}}, ok
	}
	return nil, nil, false
}

// expandFunctionReference rewrites a function that is passed by name as a lambda that calls it.
func expandFunctionReference(function []token) (parameters, body []token, ok bool) {
	parameters = []token{{kind: nameToken, text: "1st"}, {kind: operatorToken, text: ","}, {kind: nameToken, text: "2nd"}}
	return parameters, append(slices.Clip(function), token{kind: groupToken, text: "(", children: parameters}), true
}

// runCallback evaluates body with parameters bound to the result of c, or else to its receiver's items.
func (ip *interpreter) runCallback(c *call, parameters, body []token) {
	if (c.path == "map" || c.path == "filter") && len(c.args) > 0 { // Python's are functions
		c.receiver = ip.iterateValue(c.args[0])
	}
	argument := c.receiver
	switch {
	case c.name == "catch" || c.arg(0) == "error":
		argument = ip.newUnknown()
	case argument.kind == mappingValue:
		argument.kind = entryList
	case !ip.isTainted(argument) && len(c.args) > 0:
		if result, ok := ip.evaluateYieldingCall(*c); ok {
			argument, c.hasYielded = result, true
		}
	}
	if names, _ := listNames(parameters); c.hasYielded && ip.language.HasArrowFunctions { // Node's (error, result)
		ip.bindPattern(parameters, ip.newUnknown())
		if len(names) > 1 {
			ip.setVariable(names[1], argument)
		}
	} else {
		ip.bindPattern(parameters, argument)
		ip.bindPattern(ip.selectIndexParameters(*c, parameters), ip.newUnknown())
	}
	result := ip.evaluateStatement(body)
	c.callbackResult = &result
}

// evaluateYieldingCall evaluates c if it passes its result to a callback.
func (ip *interpreter) evaluateYieldingCall(c call) (v value, ok bool) {
	lowerName := strings.ToLower(c.name)
	if rules.CallbackRunners.Contains(lowerName) {
		return value{text: ip.Unknown() + ip.ExtractMarkers(ip.RunCommand(formatCommandLine(c.arg(0))))}, true
	}
	return ip.evaluateIOCall(c, lowerName)
}

// selectIndexParameters returns the parameters that receive an item's index.
func (ip *interpreter) selectIndexParameters(c call, parameters []token) []token {
	switch {
	case strings.HasSuffix(c.name, "with_index") && len(parameters) > 1:
		return parameters[len(parameters)-1:]
	case ip.language.HasArrowFunctions && wordset.Set("forEach map flatMap filter").Contains(c.name) && len(parameters) == 1:
		if all := splitTokens(parameters[0].children, ","); len(all) > 1 {
			return all[1]
		}
	}
	return nil
}
