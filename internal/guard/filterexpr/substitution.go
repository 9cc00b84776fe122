package filterexpr

import (
	"regexp/syntax"
	"slices"
	"strings"

	"secrets-guard/internal/text/wordset"
)

// A substitution replaces the matches of a pattern.
type substitution struct {
	pattern     *pattern // nil if it is unrecognized
	replacement string
	dialect     Dialect
	global      bool
}

// AnalyzeSubstitution analyzes a replacement of every match of source in each line of the input.
func AnalyzeSubstitution(source, replacement string, dialect Dialect) Result {
	return analyzeCommands([]sedCommand{{name: 's', substitution: substitution{parsePattern(source, dialect), replacement, dialect, true}}}, SedOptions{})
}

// findReferences returns the groups that the replacement inserts. Group 0 is the whole match, or any other input.
func (s substitution) findReferences() (groups []int) {
	for i := 0; i < len(s.replacement); i++ {
		char, rest := s.replacement[i], s.replacement[i+1:]
		if char == '&' && s.dialect != Perl {
			groups = append(groups, 0)
		}
		if rest == "" || char != '\\' && (char != '$' || s.dialect != Perl) {
			continue
		}
		i++
		switch number := strings.TrimLeft(rest, "{g<"); {
		case number != "" && isDigit(number[0]):
			groups = append(groups, int(number[0]-'0'))
		case char == '$' || s.dialect == Perl && strings.IndexByte("&'`+gk", rest[0]) >= 0:
			groups = append(groups, 0)
		}
	}
	return groups
}

// reinserts reports whether the replacement can contain text that one of terms matched.
func (s substitution) reinserts(terms []term) bool {
	return slices.ContainsFunc(s.findReferences(), func(group int) bool {
		return group == 0 || slices.ContainsFunc(terms, func(t term) bool {
			return slices.Contains(t.groups, group) ||
				containsNode(t.Regexp, func(node *syntax.Regexp) bool { return node.Op == syntax.OpCapture && node.Cap == group })
		})
	})
}

// classify returns the effect of s on a line that it matches.
func (s substitution) classify() Effect {
	switch {
	case s.pattern == nil:
		return RemovesLabels
	case s.replacesAllText():
		return PrintsNoInput
	case s.removesValue():
		return PrintsNamesOnly
	case s.removesPassword():
		return RemovesPassword
	case s.changesOnlyLayout():
		return PreservesInput
	}
	return RemovesLabels
}

// replacesAllText recognizes s/./*/g and s/.*/set/.
func (s substitution) replacesAllText() bool {
	terms := s.pattern.terms
	if s.reinserts(terms) {
		return false
	}
	if len(terms) == 1 && s.global && isAnyChar(terms[0].Regexp) {
		return true
	}
	if s.pattern.isAnchored() {
		terms = terms[1:]
	}
	return consumesLine(terms)
}

// consumesLine reports whether terms match all of any text that is not blank: .*, .+ or ..*, after optional blanks.
func consumesLine(terms []term) bool {
	terms = trimEndAnchor(terms)
	for len(terms) > 0 && (terms[0].Op == syntax.OpStar || terms[0].Op == syntax.OpQuest) && consumesOnly(terms[0].Regexp, blanks+quotes) {
		terms = terms[1:]
	}
	if len(terms) == 2 && isAnyChar(terms[0].Regexp) {
		terms = terms[1:]
	}
	return len(terms) == 1 && terms[0].consumesRest()
}

// removesValue recognizes a name, "=" and the rest of the line, where the rest is not inserted again.
func (s substitution) removesValue() bool {
	rest := s.pattern.terms[measureName(s.pattern.terms):]
	if len(rest) == 0 || !rest[0].isLiteral('=') {
		return false
	}
	value := rest[1:]
	for len(value) > 0 && consumesOnly(value[0].Regexp, blanks+quotes) {
		value = value[1:]
	}
	return consumesLine(value) && !s.reinserts(value)
}

// matchesInName reports whether the first match in line exists and starts no later than its first "=".
func (s substitution) matchesInName(line string) bool {
	match := s.pattern.compile().FindStringIndex(line)
	return match != nil && match[0] <= strings.IndexByte(line, '=')
}

// removesEveryValue reports whether s removes the value of a NAME=value line whatever its name is.
func (s substitution) removesEveryValue() bool {
	return s.classify() == PrintsNamesOnly && !slices.ContainsFunc([]string{"A=v", "a1=v", "export A_B=v", "  # //a.b-c/:_d = v"},
		func(line string) bool { return !s.matchesInName(line) })
}

// removesPassword recognizes s/:[^@]*@/:***@/, s/.*@// and their variants: a repetition that consumes
// the whole password, between the start of the line, ":" or "//" and an "@".
func (s substitution) removesPassword() bool {
	terms := s.pattern.terms
	index := slices.IndexFunc(terms, func(t term) bool { return t.isLiteral('@') }) - 1
	if index < 0 || !terms[index].isRepetition() || s.reinserts(terms[index:index+1]) {
		return false
	}
	const password = "aZ09-_.~%+=!$&*"
	if strings.ContainsFunc(password, func(char rune) bool { return !canConsume(terms[index].Regexp, string(char)) }) {
		return false
	}
	if index > 0 && terms[index-1].Op != syntax.OpBeginText && !terms[index-1].isLiteral(':') && !terms[index-1].isLiteral('/') {
		return false
	}
	// The pattern must match a URL, and the repetition must cover its password.
	const prefix = "postgres://user:"
	for _, label := range []string{"", "URL="} {
		url := label + prefix + password + "@host:1/path"
		if !strings.ContainsAny(s.pattern.compile().ReplaceAllString(url, s.formatReferences()), "Z~") {
			return true
		}
	}
	return false
}

// formatReferences returns the groups that the replacement inserts, as a template for package regexp.
func (s substitution) formatReferences() (template string) {
	for _, group := range s.findReferences() {
		template += "${" + string(rune('0'+group)) + "}"
	}
	return template
}

// changesOnlyLayout recognizes edits that keep a value on the line of its name and "=", such as s/^export // and s/#.*//.
func (s substitution) changesOnlyLayout() bool {
	if len(s.findReferences()) > 0 || strings.ContainsAny(s.replacement, "\\\n") {
		return false
	}
	terms := trimEndAnchor(s.pattern.terms)
	hasEndAnchor := len(terms) < len(s.pattern.terms)
	if hasEndAnchor && len(terms) == 1 && terms[0].isLiteral('=') { // marks an empty value
		return strings.HasPrefix(s.replacement, "=")
	}
	if last := len(terms) - 1; last > 0 && terms[last].consumesRest() && terms[last-1].isLiteral('#') {
		terms = terms[:last]
	}
	var keyword strings.Builder
	for _, t := range terms {
		switch {
		case consumesOnly(t.Regexp, blanks+quotes+"#,;"):
		case t.Op == syntax.OpLiteral:
			keyword.WriteRune(t.Rune[0])
		case t.Op == syntax.OpQuest && s.pattern.isAnchored() && consumesOnly(t.Regexp, blanks+"export"):
		default:
			return false
		}
	}
	return (keyword.Len() == 0 || wordset.Set("export declare-x").Contains(keyword.String())) &&
		(s.pattern.isAnchored() || hasEndAnchor || strings.Trim(s.replacement, " "+quotes) == "")
}

func isDigit(char byte) bool { return '0' <= char && char <= '9' }
