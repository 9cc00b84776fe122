package guard

import (
	"slices"
	"strings"

	"secrets-guard/internal/text/wordset"
)

// options are a program's arguments, sorted into flags and operands.
type options struct {
	flags    []flag
	operands []string
}

type flag struct{ name, value string }

// A flagSyntax specifies which of a program's flags take a value.
type flagSyntax struct {
	valueFlags wordset.Set
	switches   wordset.Set // if set, every other flag takes one
}

func (s flagSyntax) takesValue(name string) bool {
	return s.valueFlags.Contains(name) || s.switches != "" && !s.switches.Contains(name)
}

// parseOptions accepts flags at any position in args, as GNU programs do.
func parseOptions(args []string, valueFlags wordset.Set) options {
	o, _ := flagSyntax{valueFlags: valueFlags}.parseUntil(args, len(args))
	return o
}

// parseUntil parses flags and up to operandCount operands. rest starts at the next operand, such as a wrapped command.
func (s flagSyntax) parseUntil(args []string, operandCount int) (o options, rest []string) {
	for flagsEnded := false; len(args) > 0; {
		switch arg := args[0]; {
		case arg == "--" && (!flagsEnded || len(o.operands) == operandCount):
			flagsEnded, args = true, args[1:]
		case len(arg) > 1 && arg[0] == '-' && !flagsEnded:
			args = o.addFlag(arg, args[1:], s)
		case len(o.operands) == operandCount:
			return o, args
		default:
			o.operands, args = append(o.operands, arg), args[1:]
		}
	}
	return o, nil
}

// addFlag records one argument's flags, and returns the arguments after any value.
// A word with one dash counts both whole and letter by letter: -noout, -rn.
func (o *options) addFlag(arg string, rest []string, s flagSyntax) []string {
	name, value, hasValue := strings.Cut(arg, "=")
	isLong := strings.HasPrefix(arg, "--") || len(name) > 2 && s.valueFlags.Contains(name)
	if !isLong {
		if len(name) > 2 {
			o.flags = append(o.flags, flag{name, value})
		}
		for i := 1; i < len(arg); i++ {
			name, value = "-"+arg[i:i+1], arg[i+1:]
			if hasValue = value != ""; s.takesValue(name) || !hasValue {
				break
			}
			o.flags = append(o.flags, flag{name: name})
		}
	}
	if !hasValue && s.takesValue(name) && len(rest) > 0 {
		value, rest = rest[0], rest[1:]
	}
	o.flags = append(o.flags, flag{name, value})
	return rest
}

func (o options) has(names wordset.Set) bool {
	return slices.ContainsFunc(o.flags, func(f flag) bool { return names.Contains(f.name) })
}

func (o options) getValues(names wordset.Set) (values []string) {
	for _, f := range o.flags {
		if names.Contains(f.name) {
			values = append(values, f.value)
		}
	}
	return values
}

// getValue returns the value of the last flag that is in names, or "".
func (o options) getValue(names wordset.Set) string {
	if values := o.getValues(names); len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// matchesAny reports whether any flag, flag=value or operand matches one of patterns.
func (o options) matchesAny(patterns wordset.Set) bool {
	return slices.ContainsFunc(o.operands, patterns.Match) ||
		slices.ContainsFunc(o.flags, func(f flag) bool { return patterns.Match(f.name) || patterns.Match(f.name+"="+f.value) })
}

// splitScript returns the scripts that flags supply, or else the first operand, and the remaining operands. One of
// fileFlags supplies an unknown script.
func (o options) splitScript(flags, fileFlags wordset.Set) (scripts, files []string) {
	if scripts = o.getValues(flags); len(scripts) > 0 || o.has(fileFlags) || len(o.operands) == 0 {
		return scripts, o.operands
	}
	return o.operands[:1], o.operands[1:]
}
