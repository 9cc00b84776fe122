package filterexpr

import (
	"slices"
	"strconv"
	"strings"
)

// ParseSedSelector returns the selector of a script that has only the commands p, d, q and a final s.
func ParseSedSelector(script string, options SedOptions) LineSelector {
	if len(script) > maxScriptBytes || options.NullData {
		return nil
	}
	parser := sedParser{rest: script, dialect: options.Dialect}
	commands := parser.parseCommands(0)
	if parser.failed || !isSelection(commands, true) || slices.ContainsFunc(parser.patterns, func(source string) bool { return !isPortable(source, options.Dialect) }) {
		return nil
	}
	return func(lines []string) []bool {
		run := sedSelection{lines: lines, selected: make([]bool, len(lines)), inRange: map[*sedCommand]bool{}}
		for ; run.index < len(lines) && !run.hasQuit; run.index++ {
			if isDeleted := run.runCommands(commands); !isDeleted && !options.Quiet {
				run.selected[run.index] = true
			}
		}
		return run.selected
	}
}

// isSelection reports whether each address of commands is tested against the unchanged line.
func isSelection(commands []sedCommand, isLastBlock bool) bool {
	for i, command := range commands {
		isLast := isLastBlock && i == len(commands)-1
		isKnown := strings.IndexByte("pdq", command.name) >= 0 || command.name == '{' && isSelection(command.block, isLast) ||
			command.name == 's' && isLast && command.substitution.pattern != nil
		if !isKnown || command.address.opaque && !command.address.first.isKnown() || command.address.isRange && !command.address.last.isKnown() {
			return false
		}
	}
	return true
}

// A sedBound is a regular expression or a line number.
type sedBound struct {
	pattern *pattern
	number  string
}

func (b sedBound) isKnown() bool {
	number, err := strconv.Atoi(b.number)
	return b.pattern != nil || b.number == "$" || err == nil && number > 0 && b.number[0] != '+'
}

type sedSelection struct {
	lines    []string
	index    int
	selected []bool
	inRange  map[*sedCommand]bool
	hasQuit  bool
}

func (s *sedSelection) matchesBound(bound sedBound) bool {
	if bound.pattern != nil {
		return bound.pattern.compile().MatchString(s.lines[s.index])
	}
	number, err := strconv.Atoi(bound.number)
	return bound.number == "" || err == nil && number == s.index+1 || err != nil && s.index == len(s.lines)-1
}

func (s *sedSelection) matchesAddress(command *sedCommand) bool {
	address := command.address
	if !address.isRange {
		return s.matchesBound(address.first)
	}
	wasInRange := s.inRange[command]
	lastNumber, err := strconv.Atoi(address.last.number)
	firstNumber, _ := strconv.Atoi(address.first.number)
	skippedFirst := firstNumber > 0 && firstNumber <= s.index && s.index < lastNumber // an earlier d ended its cycle
	if !wasInRange && !s.matchesBound(address.first) && !skippedFirst {
		return false
	}
	s.inRange[command] = err == nil && s.index+1 < lastNumber || err != nil && (!wasInRange || !s.matchesBound(address.last))
	return true
}

func (s *sedSelection) runCommands(commands []sedCommand) (isDeleted bool) {
	for i := 0; i < len(commands) && !s.hasQuit; i++ {
		command := &commands[i]
		if s.matchesAddress(command) == command.address.negated {
			continue
		}
		switch {
		case command.name == 'd', command.name == '{' && s.runCommands(command.block):
			return true
		case command.name == 'q':
			s.hasQuit = true
		case command.name == 'p', command.prints && command.substitution.pattern.compile().MatchString(s.lines[s.index]):
			s.selected[s.index] = true
		}
	}
	return false
}
