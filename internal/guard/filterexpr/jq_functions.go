package filterexpr

import (
	"slices"

	"secrets-guard/internal/text/wordset"
)

// The functions of jq and yq, by what their result contains. Any other function transforms its input and its arguments.
const (
	// jqReducers return a name, a size, a boolean or a constant.
	jqReducers wordset.Set = `type tag kind key has in inside contains test startswith endswith utf8bytelength not empty null true false
		isempty isnan isinfinite index rindex indices paths leaf_paths path now input_filename input_line_number IN`
	// jqSelectors return their input or nothing.
	jqSelectors wordset.Set = "values strings numbers scalars"
	// jqReorderers return an array of some elements of their input.
	jqReorderers wordset.Set = "sort sort_by unique unique_by reverse"
	// jqDecoders return a part of a string, or its decoded form.
	jqDecoders wordset.Set = "@base64d @base32d @urid ltrimstr rtrimstr trimstr trim ltrim rtrim"
	// jqSinks print their input on stderr, or turn it into numbers, which length and error messages print.
	jqSinks wordset.Set = "debug stderr error halt_error explode tonumber"
)

func (j *jqInterpreter) evaluateCall(name string, args []*node, input jqValue) jqValue {
	if len(args) == 0 {
		if value, ok := j.evaluateNullary(name, input); ok {
			return value
		}
	} else if len(args) == 1 {
		if value, ok := j.evaluateUnary(name, args[0], input); ok {
			return value
		}
	}
	switch {
	case jqReducers.Contains(name):
		if name == "paths" {
			input = input.descend().excludeStrings()
		}
		j.evaluateAll(args, input)
		return nil
	case name == "any" || name == "all":
		if len(args) == 2 {
			j.evaluate(args[1], j.evaluate(args[0], input))
		} else {
			j.evaluateAll(args, j.iterate(input))
		}
		return nil
	case jqReorderers.Contains(name):
		j.evaluateAll(args, j.iterate(input))
		return input.index(AnyKey).wrap(anyElement)
	case jqDecoders.Contains(name):
		j.evaluateAll(args, input)
		return input.convertString(Substring)
	case (name == "limit" || name == "nth") && len(args) == 2:
		return j.evaluate(args[1], input)
	case name == "range":
		return j.evaluateAll(args, input).transform()
	case (name == "sub" || name == "gsub") && len(args) == 2 && args[0].kind == "string" && args[1].kind == "string":
		if (substitution{pattern: parsePattern(args[0].text, Perl), dialect: Perl}).removesEveryValue() {
			return input.convertString(NamePrefix)
		}
		return input.convertString(Substring)
	case wordset.Set("parent parents root eval").Contains(name): // yq reaches the rest of the document
		input = j.merge(input, j.document)
	}
	value := j.merge(input.transform(), j.evaluateAll(args, input.transform()).transform())
	if jqSinks.Contains(name) {
		j.emit(value)
	}
	return value
}

// evaluateNullary reports false if name is not a known function without arguments.
func (j *jqInterpreter) evaluateNullary(name string, input jqValue) (value jqValue, ok bool) {
	switch name {
	case "env":
		return jqValue{{Source: EnvironmentSource, Form: Intact}}, true
	case "input", "inputs":
		return j.document, true
	case "length":
		j.result.Numbers = j.merge(j.result.Numbers, selectDocumentValues(input))
		return nil, true
	case "keys", "keys_unsorted":
		j.requireContainer(input)
		return nil, true
	case "booleans", "nulls":
		return nil, true
	case "objects", "arrays", "iterables":
		return input.excludeStrings(), true
	case "recurse":
		return input.descend(), true
	case "first":
		return input.index(firstElement), true
	case "last", "min", "max":
		return input.index(anyElement), true
	case "add":
		return j.evaluateNode(newNode("+", newNode(".")), j.iterate(input)), true
	case "to_entries":
		return j.iterate(input).wrap(anyElement, "value"), true
	case "from_entries":
		return j.convertEntries(j.iterate(input)), true
	case "fromjson":
		return input.mapParts(func(part *Output) bool {
			if part.Form == Substring && len(part.container) == 0 {
				part.Path, part.Form = part.Path.extend(AnyKey), Intact
			}
			return true
		}), true
	}
	return input, jqSelectors.Contains(name)
}

// evaluateUnary reports false if name is not a known function of one argument.
func (j *jqInterpreter) evaluateUnary(name string, arg *node, input jqValue) (value jqValue, ok bool) {
	switch name {
	case "env", "strenv": // yq
		return jqValue{{Source: EnvironmentSource, Path: Path{arg.text}, Form: Intact}}, true
	case "select":
		ifTrue, _ := j.evaluateCondition(arg, input)
		return ifTrue, true
	case "first", "last":
		return j.evaluate(arg, input), true
	case "map":
		return j.evaluate(arg, j.iterate(input)).wrap(anyElement), true
	case "map_values":
		return j.evaluate(arg, j.iterate(input)).wrap(AnyKey), true
	case "with_entries":
		return j.convertEntries(j.evaluate(arg, j.iterate(input).wrap("value"))), true
	case "group_by", "min_by", "max_by":
		j.evaluate(arg, j.iterate(input))
		if name == "group_by" {
			return input.index(AnyKey).wrap(anyElement, anyElement), true
		}
		return input.index(AnyKey), true
	case "del":
		j.evaluate(arg, input)
		for _, path := range resolvePaths(arg) {
			input = input.remove(path)
		}
		return input, true
	case "pick":
		return j.evaluate(arg, input).transform(), resolvePaths(arg) != nil
	case "split":
		j.evaluate(arg, input)
		if arg.is("string", "=") {
			return j.merge(input.convertString(NamePrefix).wrap(firstElement), input.convertString(Substring).wrap(laterElement)), true
		}
		return input.convertString(Substring).wrap(anyElement), true
	case "walk":
		if keepsNumbers, masks := j.masksStrings(arg); masks {
			return j.maskStrings(input, keepsNumbers), true
		}
	}
	return nil, false
}

// convertEntries returns the object that from_entries builds from entries.
func (j *jqInterpreter) convertEntries(entries jqValue) (object jqValue) {
	for key := range wordset.Set("key k name Name Key K").All() {
		keys := entries.mapParts(func(part *Output) bool { return len(part.container) > 0 || part.Form != Intact }).index(key)
		j.emit(keys.transform()) // keys are assumed to be public from here on
	}
	for key := range wordset.Set("value v Value V").All() {
		object = j.merge(object, entries.index(key).wrap(AnyKey))
	}
	return object
}

// masksStrings reports whether walk(filter) replaces every string with a value that contains no part of it.
func (j *jqInterpreter) masksStrings(filter *node) (keepsNumbers, masks bool) {
	// walk visits children first, so a container has no string left when filter receives it.
	const leafSource = "\x00leaf"
	leaf := jqValue{{Source: leafSource, Form: Intact}}
	scratch := jqInterpreter{document: j.document, variables: j.variables, stepCount: j.stepCount}
	remaining := slices.Concat(scratch.evaluate(filter, leaf), scratch.result.Outputs)
	j.stepCount = scratch.stepCount
	masks = !scratch.failed && !slices.ContainsFunc(remaining, func(part Output) bool { return part.Source != leafSource || !part.isNotString })
	return len(remaining) > 0, masks
}
