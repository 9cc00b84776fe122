package inlinecode

import (
	"slices"
	"strings"
)

// A function is a function that the program defines.
type function struct {
	parameters    []string
	restParameter string // the variadic parameter, if any
	body          []token
	isRunning     bool
}

// methodPrefix marks a method in the function table. Methods are resolved by name only.
const methodPrefix = "."

// parseDefinition defines `def name(a) body`, `function name(a) {body}` or `sub name {body}`, and
// returns the tokens after it.
func (ip *interpreter) parseDefinition(tokens []token) (rest []token, ok bool) {
	body := slices.IndexFunc(tokens, func(t token) bool { return t.isGroup("{") })
	if body < 0 || !tokens[0].isAnyOf("def function sub") || tokenAt(tokens, 1).kind != nameToken {
		return nil, false
	}
	var parameters []token
	if tokens[2].isGroup("(") {
		parameters = tokens[2].children
	}
	ip.defineFunction(tokens[1].text, parameters, tokens[body:body+1])
	return tokens[body+1:], true
}

// defineFunction also evaluates body once, since the function may be passed as a callback.
func (ip *interpreter) defineFunction(name string, parameters, body []token) {
	f := &function{body: body}
	for _, parameter := range splitTokens(parameters, ",") {
		parameter, _, _ = cutTokens(parameter, ": =")
		if len(parameter) == 1 && parameter[0].isAnyOf("self") {
			name = methodPrefix + name
		} else if names, _ := listNames(parameter); len(names) > 0 {
			if len(parameter) == 2 && parameter[0].isAnyOf("* ...") {
				f.restParameter = names[0]
			}
			f.parameters = append(f.parameters, names[len(names)-1]) // after any type
		}
	}
	ip.functions[name] = f
	ip.invokeFunction(f, nil)
}

// defineLambda handles `name = (a) => body` and `name = lambda a: body`.
func (ip *interpreter) defineLambda(target, source []token) bool {
	if tokenAt(source, 0).isAnyOf("async") {
		source = source[1:]
	}
	parameters, body, ok := ip.parseCallback(source)
	if !ok || len(target) != 1 {
		return false
	}
	if len(parameters) == 1 && parameters[0].isGroup("(") {
		parameters = parameters[0].children
	}
	ip.defineFunction(target[0].text, parameters, body)
	return true
}

// invokeFunction returns the union of the values that f may return for args.
func (ip *interpreter) invokeFunction(f *function, args []value) value {
	if f.isRunning {
		return ip.newUnknown()
	}
	outer := ip.returnValues
	shadowed := make([]value, len(f.parameters))
	for i, parameter := range f.parameters {
		shadowed[i] = ip.getVariable(parameter)
		ip.setVariable(parameter, ip.newUnknown())
		if i < len(args) && parameter == f.restParameter {
			ip.setVariable(parameter, ip.joinValues(args[i:], "\n"))
		} else if i < len(args) {
			ip.setVariable(parameter, args[i])
		}
	}
	if ip.language.HasSigils {
		ip.setVariable("@_", ip.joinValues(args, "\n"))
	}
	f.isRunning, ip.returnValues = true, nil

	var last value
	if len(f.body) == 1 && f.body[0].isGroup("{") {
		_, last = ip.evaluateBlock(f.body[0].children)
	} else {
		last = ip.evaluateExpression(f.body)
	}
	results := ip.returnValues
	if len(results) == 0 || last.text != "" {
		results = append(results, last)
	}

	f.isRunning, ip.returnValues = false, outer
	for i, parameter := range f.parameters {
		ip.setVariable(parameter, shadowed[i])
	}
	return ip.joinValues(results, "\n")
}

// getVariable ignores Perl's sigils, as setVariable does, because $list[0] is an element of @list.
func (ip *interpreter) getVariable(variable string) value {
	return ip.variables[strings.TrimLeft(variable, "$@%")]
}

func (ip *interpreter) setVariable(variable string, v value) {
	ip.variables[strings.TrimLeft(variable, "$@%")] = v
}
