package filterexpr

import "slices"

// SedOptions are the flags that change the meaning of a sed script.
type SedOptions struct {
	Dialect  Dialect // Perl selects the s operator of perl -p
	Quiet    bool    // -n
	NullData bool    // -z: a record can contain several lines
}

// AnalyzeSed analyzes a sed script.
func AnalyzeSed(script string, options SedOptions) Result {
	if len(script) > maxScriptBytes {
		return Result{}
	}
	parser := sedParser{rest: script, dialect: options.Dialect}
	commands := parser.parseCommands(0)
	var result Result
	if !parser.failed {
		result = analyzeCommands(commands, options)
	}
	result.Files = parser.files
	return result
}

// FindSedPatterns returns the patterns of the addresses and s commands of script, up to its first syntax error.
func FindSedPatterns(script string) []string {
	parser := sedParser{rest: script, skipsPatterns: true}
	parser.parseCommands(0)
	return parser.patterns
}

// analyzeCommands evaluates commands on sample lines whose names no script spells out. If the value of
// one is removed, the script is meant for every name, and Result.RemovesValue checks the real lines.
func analyzeCommands(commands []sedCommand, options SedOptions) Result {
	evaluate := func(line string, isReal bool) Effect {
		cycle := sedCycle{options: options, line: line, isReal: isReal, output: PrintsNoInput}
		if space := cycle.runCommands(commands, PreservesInput); !options.Quiet {
			cycle.print(space)
		}
		return cycle.output
	}
	effect := evaluate("QZ_XJ=v", false)
	if effect != PrintsNamesOnly && !slices.ContainsFunc([]string{"qz_xj = v", "export QZ_XJ=v"}, func(line string) bool { return evaluate(line, false) == PrintsNamesOnly }) {
		return Result{Effect: effect}
	}
	return Result{Effect: PrintsNamesOnly, RemovesValue: func(line string) bool { return evaluate(line, true) >= PrintsNamesOnly }}
}

// A sedCycle is the abstract execution of a script on one line. The content of the pattern space is
// an Effect, and PrintsNoInput also represents a deleted line.
type sedCycle struct {
	options SedOptions
	line    string
	isReal  bool // false for a sample, which a command that prints is always assumed to select
	output  Effect
}

func (c *sedCycle) print(space Effect) { c.output = joinEffects(c.output, space) }

// runCommands returns the content of the pattern space after commands.
func (c *sedCycle) runCommands(commands []sedCommand, space Effect) Effect {
	for _, command := range commands {
		isKnown, isSelected := command.address.selectsLine(c.line)
		isKnown = isKnown && (space == PreservesInput || command.address.isEmpty())
		if isKnown && !isSelected && c.isReal {
			continue
		}
		selected := space
		if !command.address.negated {
			selected = c.narrowSpace(space, command.address.pattern)
		}
		after := c.runCommand(command, selected)
		isCertain := isKnown && isSelected && (c.isReal || command.address.isEmpty() || after == PrintsNamesOnly && !command.address.excludesNames())
		switch {
		case isCertain:
			space = after
		case command.name == 'd' && command.address.negated:
			space = c.narrowSpace(space, command.address.pattern)
		case after != selected:
			space = joinBranches(space, after)
		}
	}
	return space
}

// joinBranches returns the content of a pattern space that a command may have changed from before to after.
func joinBranches(before, after Effect) Effect {
	if after >= PrintsNamesOnly {
		return before
	}
	return joinEffects(before, after)
}

// narrowSpace returns the content of a pattern space that p is known to match.
func (c *sedCycle) narrowSpace(space Effect, p *pattern) Effect {
	if space == PreservesInput && !c.options.NullData && p.matchesOnlySectionHeaders() {
		return PrintsSectionHeaders
	}
	return space
}

func (c *sedCycle) runCommand(command sedCommand, space Effect) Effect {
	switch command.name {
	case '{':
		return c.runCommands(command.block, space)
	case 's':
		return c.runSubstitution(command, space)
	case 'p', 'P':
		c.print(space)
	case 'l':
		c.print(transformSpace(space))
	case 'y':
		return transformSpace(space)
	case 'd', 'c', 'Q':
		return PrintsNoInput
	case 'q', 'b', 't', 'T': // without a label, these end the cycle
		if !c.options.Quiet {
			c.print(space)
		}
	case '=', 'a', 'i', 'r', 'R':
	default:
		c.print(RemovesLabels)
	}
	return space
}

// transformSpace returns the content of the pattern space after an arbitrary edit.
func transformSpace(space Effect) Effect {
	if space == PreservesInput {
		return RemovesLabels
	}
	return space
}

func (c *sedCycle) runSubstitution(command sedCommand, space Effect) Effect {
	s := command.substitution
	effect := s.classify()
	replaced, isCertain := transformSpace(space), true
	switch {
	case effect == PrintsNoInput:
		replaced = effect
	case space != PreservesInput:
	case effect == PrintsNamesOnly:
		replaced, isCertain = effect, s.matchesInName(c.line)
		if !isCertain && s.pattern.compile().MatchString(c.line) { // the match starts in the value
			replaced = RemovesLabels
		}
	case effect == PreservesInput:
		replaced = effect
		c.line = replaceLiteral(s, c.line)
	case c.narrowSpace(space, s.pattern) == PrintsSectionHeaders:
		replaced, isCertain = PrintsSectionHeaders, false
	default:
		replaced = effect
	}
	if command.prints {
		c.print(replaced)
	}
	if isCertain {
		return replaced
	}
	return joinBranches(space, replaced)
}

// replaceLiteral applies s, whose replacement has no references, to line.
func replaceLiteral(s substitution, line string) string {
	if s.global {
		return s.pattern.compile().ReplaceAllLiteralString(line, s.replacement)
	}
	if match := s.pattern.compile().FindStringIndex(line); match != nil {
		return line[:match[0]] + s.replacement + line[match[1]:]
	}
	return line
}
