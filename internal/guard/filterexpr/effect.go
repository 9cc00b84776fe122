// Package filterexpr determines which parts of its input a filter script prints.
//
// It parses sed, awk and jq scripts and the regular expressions in them. A script has a safe
// effect only if all of it is understood. The package reads no file and runs no program.
package filterexpr

// Scripts that exceed one of these limits are unrecognized, which bounds the time of an analysis.
const (
	maxScriptBytes = 16 << 10
	maxDepth       = 100
	maxSteps       = 20_000
	maxSources     = 64 // distinct origins of one value
)

// An Effect is what a line filter does to its input. The zero value is the conservative one.
type Effect int

// The effects.
const (
	RemovesLabels        Effect = iota // unrecognized: values may be printed without their names
	PreservesInput                     // prints some of the lines, with names and values intact
	RemovesPassword                    // prints a URL without its password
	PrintsFields                       // prints only Result.Fields
	PrintsSectionHeaders               // prints only lines that start with "["
	PrintsNamesOnly                    // prints each line up to its first "=" at most
	PrintsNoInput                      // prints only constants, counts and lengths
)

// A Result is the analysis of a line filter.
type Result struct {
	Effect Effect
	// RemovesValue is set if PrintsNamesOnly depends on the input, as it does for s/^[A-Z]*=.*//.
	// It reports whether the script omits the value of a NAME=value line.
	RemovesValue func(line string) bool

	Separator string // for PrintsFields
	Fields    []int  // for PrintsFields: indexes from 1, or LastField

	Variables []string // the environment variables that are printed, or AnyKey
	Files     []string // the files, other than the input, that are printed
	Commands  []string // the shell commands whose output is printed
}

// LastField is the index of awk's $NF.
const LastField = -1

// joinEffects returns the effect of a script that prints the output of both a and b.
func joinEffects(a, b Effect) Effect {
	switch {
	case a == b || b == PrintsNoInput:
		return a
	case a == PrintsNoInput:
		return b
	}
	return RemovesLabels
}
