package filterexpr

import (
	"regexp/syntax"
	"slices"
	"strings"

	"secrets-guard/rules"
)

// AnalyzeMatches analyzes grep -o, which prints each match of sources.
func AnalyzeMatches(sources []string, dialect Dialect) Result {
	result := Result{Effect: PrintsNoInput}
	var unanchored []*pattern
	for _, source := range sources {
		if dialect == Perl { // these only shorten a match
			source = strings.NewReplacer(`\K`, "", "(?=", "(?:").Replace(source)
		}
		p := parsePattern(source, dialect)
		switch {
		case p == nil:
			return Result{}
		case !containsNode(p.root, isWildcard): // the output is text that the pattern spells out
		case p.matchesOnlySectionHeaders():
			result.Effect = joinEffects(result.Effect, PrintsSectionHeaders)
		case !p.staysInName() || !p.isAnchored() && (!canConsume(p.root, "=") || containsNode(p.root, isLowerCaseClass)):
			return Result{}
		default:
			result.Effect = joinEffects(result.Effect, PrintsNamesOnly)
			if !p.isAnchored() {
				unanchored = append(unanchored, p)
			}
		}
	}
	if len(unanchored) > 0 { // [A-Z0-9_]+= also matches a padded base32 value
		result.RemovesValue = func(line string) bool {
			_, value, _ := strings.Cut(line, "=")
			return !slices.ContainsFunc(unanchored, func(p *pattern) bool { return strings.Trim(p.compile().FindString(value), "=") != "" })
		}
	}
	return result
}

// isWildcard reports whether node matches a character that the pattern does not spell out.
func isWildcard(node *syntax.Regexp) bool {
	return isAnyChar(node) || node.Op == syntax.OpCharClass && !consumesOnly(node, blanks+quotes)
}

func isLowerCaseClass(node *syntax.Regexp) bool {
	return node.Op == syntax.OpCharClass && canConsume(node, "az")
}

// AnalyzeReplacedMatches analyzes rg --replace, which prints only the lines that source matches.
func AnalyzeReplacedMatches(source, replacement string) Result {
	command := sedCommand{name: 's', prints: true, substitution: substitution{parsePattern(source, Perl), replacement, Perl, true}}
	return analyzeCommands([]sedCommand{command}, SedOptions{Quiet: true})
}

// CapturesOnlyName reports whether the first regular expression in Perl code is anchored and its first group ends within a name.
func CapturesOnlyName(code string) bool {
	_, rest, _ := strings.Cut(code, "/")
	parser := sedParser{rest: rest, dialect: Perl}
	p := parsePattern(parser.readDelimited('/', true), Perl)
	return p != nil && p.isAnchored() && !substitution{replacement: "$1", dialect: Perl}.reinserts(p.terms[measureName(p.terms):])
}

// MatchesOnlySectionHeaders reports whether every line that source matches starts with "[".
func MatchesOnlySectionHeaders(source string, dialect Dialect) bool {
	return !strings.Contains(source, "\n") && parsePattern(source, dialect).matchesOnlySectionHeaders()
}

// MatchesOnlyEmptyValues reports whether every NAME=value line that source matches has an empty value.
func MatchesOnlyEmptyValues(source string, dialect Dialect) bool {
	p := parsePattern(source, dialect)
	return p != nil && !strings.Contains(source, "\n") && p.isAnchored() && p.staysInName() && len(trimEndAnchor(p.terms)) < len(p.terms)
}

// NamesOnlyPublicFields reports whether each alternative of source is the name of a field that is not secret, as in 'image:|IPAddress'.
func NamesOnlyPublicFields(source string) bool {
	for alternative := range strings.SplitSeq(source, "|") {
		if !rules.IsNonSecretField(strings.Trim(strings.TrimPrefix(alternative, `^\s`), `^\()":*+ `)) {
			return false
		}
	}
	return true
}
