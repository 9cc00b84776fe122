package filterexpr

import (
	"regexp"
	"regexp/syntax"
	"strings"
)

// A LineSelector returns, for each of lines, whether a filter may print any part of it.
// A nil LineSelector represents a filter that is not understood exactly.
type LineSelector func(lines []string) []bool

// SelectEach returns the LineSelector that applies isSelected to each line in order. Indexes start at 0.
func SelectEach(isSelected func(lines []string, index int) bool) LineSelector {
	return func(lines []string) []bool {
		selected := make([]bool, len(lines))
		for i := range lines {
			selected[i] = isSelected(lines, i)
		}
		return selected
	}
}

// isPortable reports whether Go gives the POSIX expression source the same meaning as grep, sed and awk do.
func isPortable(source string, dialect Dialect) bool {
	if dialect == Perl {
		return true
	}
	for i := 0; i < len(source); i++ {
		before, after := source[:i], source[i+1:]
		switch char := source[i]; {
		case char == '[':
			length := measureBracket(source[i:])
			if bracket := source[i : i+length]; strings.Contains(bracket, `\`) || strings.Contains(bracket[1:], "[=") || strings.Contains(bracket[1:], "[.") {
				return false
			}
			i += length - 1
		case char == '\\':
			if i++; after == "" || !strings.ContainsAny(after[:1], `wWsSbB.*[]^$\/(){}|+?-="#`) {
				return false
			}
		case char == ',' && strings.HasSuffix(before, "{"):
			return false
		case dialect != Basic:
		case char == '^' && before != "" && !strings.HasSuffix(before, `\|`) && !strings.HasSuffix(before, `\(`),
			char == '$' && after != "" && !strings.HasPrefix(after, `\|`) && !strings.HasPrefix(after, `\)`),
			char == '*' && strings.HasSuffix(before, "^"):
			return false
		}
	}
	return true
}

// GrepOptions are the flags of grep that determine which lines it prints.
type GrepOptions struct {
	Dialect                                    Dialect
	Fixed, IgnoreCase, Words, Lines, IsInverse bool
	Before, After                              int
}

// A Grep is a parsed line search.
type Grep struct {
	options GrepOptions
	root    *syntax.Regexp
	matcher *regexp.Regexp
}

// ParseGrep returns nil if Go cannot match one of sources exactly as grep does.
func ParseGrep(sources []string, options GrepOptions) *Grep {
	var alternatives []string
	for source := range strings.SplitSeq(strings.Join(sources, "\n"), "\n") {
		dialect := options.Dialect
		if options.Fixed {
			source, dialect = regexp.QuoteMeta(source), Perl
		}
		p := parsePattern(source, dialect)
		if p == nil || !isPortable(source, dialect) {
			return nil
		}
		alternatives = append(alternatives, "(?:"+p.source+")")
	}
	source := strings.Join(alternatives, "|")
	p := parsePattern(source, Perl)
	if options.Lines {
		source = "^(?:" + source + ")$"
	} else if options.Words {
		source = `(?:^|\W)(?:` + source + `)(?:\W|$)`
	}
	if options.IgnoreCase {
		source = "(?i)" + source
	}
	matcher, err := regexp.Compile(source)
	if p == nil || err != nil {
		return nil
	}
	return &Grep{options, p.root, matcher}
}

// SelectLines is a [LineSelector].
func (g *Grep) SelectLines(lines []string) []bool {
	selected, end := make([]bool, len(lines)), 0
	for i, line := range lines {
		if g.matcher.MatchString(line) != g.options.IsInverse {
			for end = max(end, i-g.options.Before); end < min(len(lines), i+g.options.After+1); end++ {
				selected[end] = true
			}
		}
	}
	return selected
}

// ListPrefixes returns texts of which each printed line contains one, with "^" for the start of the line. It returns nil
// if there is no such list, or if other lines are printed too.
func (g *Grep) ListPrefixes() []string {
	if g.options.IsInverse || g.options.Before+g.options.After > 0 {
		return nil
	}
	prefixes, _ := listPrefixes(g.root)
	return prefixes
}

// listPrefixes returns the literal texts that a match of node starts with, and whether they are whole matches.
func listPrefixes(node *syntax.Regexp) (prefixes []string, isComplete bool) {
	switch node.Op {
	case syntax.OpBeginText:
		return []string{"^"}, true
	case syntax.OpEmptyMatch:
		return []string{""}, true
	case syntax.OpLiteral:
		return []string{string(node.Rune)}, true
	case syntax.OpCapture:
		return listPrefixes(node.Sub[0])
	case syntax.OpQuest:
		prefixes, isComplete = listPrefixes(node.Sub[0])
		return append(prefixes, ""), isComplete
	case syntax.OpAlternate:
		isComplete = true
		for _, child := range node.Sub {
			childPrefixes, isChildComplete := listPrefixes(child)
			prefixes, isComplete = append(prefixes, childPrefixes...), isComplete && isChildComplete
		}
		return prefixes, isComplete
	case syntax.OpConcat:
		prefixes = []string{""}
		for _, child := range node.Sub {
			suffixes, isChildComplete := listPrefixes(child)
			if len(prefixes)*len(suffixes) > maxSources {
				return prefixes, false
			}
			var extended []string
			for _, prefix := range prefixes {
				for _, suffix := range suffixes {
					extended = append(extended, prefix+suffix)
				}
			}
			if prefixes = extended; !isChildComplete {
				return prefixes, false
			}
		}
		return prefixes, true
	}
	return []string{""}, false
}
