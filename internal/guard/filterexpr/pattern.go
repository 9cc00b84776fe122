package filterexpr

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
)

// A Dialect is a syntax of regular expressions.
type Dialect int

// The dialects.
const (
	Basic    Dialect = iota // POSIX BRE with the GNU extensions
	Extended                // POSIX ERE
	Perl                    // also Python, JavaScript, Ruby, jq and ripgrep
)

const maxPatternBytes = 1 << 10

// A pattern is a parsed regular expression.
type pattern struct {
	source   string // in Go's syntax
	root     *syntax.Regexp
	terms    []term // root as a concatenation
	compiled *regexp.Regexp
}

// A term is one element of a concatenation. A literal has one character.
type term struct {
	*syntax.Regexp
	groups []int // the capture groups that enclose it
}

// parsePattern returns nil if source is empty, invalid or uses a construct that Go does not have.
func parsePattern(source string, dialect Dialect) *pattern {
	if source == "" || len(source) > maxPatternBytes {
		return nil
	}
	if dialect != Perl {
		source = translatePOSIX(source, dialect)
	}
	root, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return nil
	}
	return &pattern{source: source, root: root, terms: flattenTerms(root, nil)}
}

// translatePOSIX rewrites a POSIX expression in Go's syntax.
func translatePOSIX(source string, dialect Dialect) string {
	const operators = "(){}|+?"
	var translated strings.Builder
	afterQuantifier := false
	for i := 0; i < len(source); i++ {
		token := source[i : i+1]
		switch char := source[i]; {
		case char == '[':
			token = source[i : i+measureBracket(source[i:])]
			i += len(token) - 1
			// A backslash is literal in a bracket expression, except in the control characters of GNU sed.
			token = strings.NewReplacer(`\t`, `\t`, `\r`, `\r`, `\n`, `\n`, `\`, `\\`).Replace(token)
		case char == '\\' && i+1 < len(source):
			i++
			token = source[i-1 : i+1]
			if dialect == Basic && strings.IndexByte(operators, source[i]) >= 0 {
				token = token[1:]
			} else if source[i] == '<' || source[i] == '>' {
				token = `\b`
			}
		case dialect == Basic && strings.IndexByte(operators, char) >= 0:
			token = `\` + token
		}
		if token == "?" && afterQuantifier {
			return "(" // POSIX has no lazy quantifiers; this fails to parse
		}
		afterQuantifier = len(token) == 1 && strings.ContainsAny(token, "*+?}(")
		translated.WriteString(token)
	}
	return translated.String()
}

// measureBracket returns the length of the bracket expression at the start of source, or len(source) if it is not closed.
func measureBracket(source string) int {
	start := 2
	if strings.HasPrefix(source, "[^") {
		start++
	}
	for i := start - 1; i < len(source); i++ {
		if strings.HasPrefix(source[i:], "[:") {
			if length := strings.Index(source[i:min(len(source), i+len("[:xdigit:]"))], ":]"); length > 1 {
				i += length + 1
			}
		} else if source[i] == ']' && i >= start {
			return i + 1
		}
	}
	return len(source)
}

func flattenTerms(node *syntax.Regexp, groups []int) (terms []term) {
	switch node.Op {
	case syntax.OpCapture:
		return flattenTerms(node.Sub[0], append(slices.Clip(groups), node.Cap))
	case syntax.OpConcat:
		for _, child := range node.Sub {
			terms = append(terms, flattenTerms(child, groups)...)
		}
	case syntax.OpLiteral:
		for _, char := range node.Rune {
			terms = append(terms, term{&syntax.Regexp{Op: syntax.OpLiteral, Rune: []rune{char}}, groups})
		}
	default:
		terms = []term{{node, groups}}
	}
	return terms
}

// compile returns the matcher, which is built on first use.
func (p *pattern) compile() *regexp.Regexp {
	if p.compiled == nil {
		p.compiled = regexp.MustCompile(p.source) // parsePattern accepted the source
	}
	return p.compiled
}

func (p *pattern) isAnchored() bool { return p.terms[0].Op == syntax.OpBeginText }

// containsNode reports whether predicate is true of node or one of its descendants.
func containsNode(node *syntax.Regexp, predicate func(*syntax.Regexp) bool) bool {
	return predicate(node) || slices.ContainsFunc(node.Sub, func(child *syntax.Regexp) bool { return containsNode(child, predicate) })
}

// canConsume reports whether a match of node can contain one of chars.
func canConsume(node *syntax.Regexp, chars string) bool {
	return containsNode(node, func(leaf *syntax.Regexp) bool {
		return strings.ContainsFunc(chars, func(char rune) bool {
			if leaf.Op != syntax.OpCharClass {
				return isAnyChar(leaf) || leaf.Op == syntax.OpLiteral && slices.Contains(leaf.Rune, char)
			}
			index, isBound := slices.BinarySearch(leaf.Rune, char)
			return isBound || index%2 == 1
		})
	})
}

func isAnyChar(node *syntax.Regexp) bool {
	return node.Op == syntax.OpAnyChar || node.Op == syntax.OpAnyCharNotNL
}

func (t term) isLiteral(char rune) bool { return t.Op == syntax.OpLiteral && t.Rune[0] == char }

func (t term) isRepetition() bool { return t.Op == syntax.OpStar || t.Op == syntax.OpPlus }

// consumesRest reports whether t is a greedy .* or .+.
func (t term) consumesRest() bool {
	return t.isRepetition() && isAnyChar(t.Sub[0]) && t.Flags&syntax.NonGreedy == 0
}

// measureName returns the number of leading terms that cannot consume an "=". The first character of
// a line is never its "=", so the class in ^[^#] counts as one of them.
func measureName(terms []term) int {
	for i, t := range terms {
		isFirstChar := i == 1 && terms[0].Op == syntax.OpBeginText && t.Op == syntax.OpCharClass
		if !isFirstChar && canConsume(t.Regexp, "=") {
			return i
		}
	}
	return len(terms)
}

func trimEndAnchor(terms []term) []term {
	if last := len(terms) - 1; last >= 0 && terms[last].Op == syntax.OpEndText {
		return terms[:last]
	}
	return terms
}

// staysInName reports whether a match of p that starts in a name ends at the first "=" or before it.
func (p *pattern) staysInName() bool {
	rest := p.terms[measureName(p.terms):]
	if len(rest) == 0 {
		return true
	}
	isEquals := rest[0].isLiteral('=') || rest[0].Op == syntax.OpQuest && term{Regexp: rest[0].Sub[0]}.isLiteral('=') && len(rest[0].Sub[0].Rune) == 1
	return isEquals && !slices.ContainsFunc(rest[1:], func(t term) bool { return !consumesOnly(t.Regexp, blanks+quotes) })
}

const (
	blanks = " \t\n\v\f\r"
	quotes = `"'`
)

// consumesOnly reports whether every character that node can consume is one of chars.
func consumesOnly(node *syntax.Regexp, chars string) bool {
	return !containsNode(node, func(leaf *syntax.Regexp) bool {
		if leaf.Op != syntax.OpCharClass {
			return isAnyChar(leaf) || leaf.Op == syntax.OpLiteral && strings.Trim(string(leaf.Rune), chars) != ""
		}
		for bounds := range slices.Chunk(leaf.Rune, 2) {
			for char := bounds[0]; char <= bounds[1]; char++ {
				if !strings.ContainsRune(chars, char) {
					return true
				}
			}
		}
		return false
	})
}

// matchesOnlySectionHeaders reports whether every line that p matches starts with "[".
func (p *pattern) matchesOnlySectionHeaders() bool {
	return p != nil && p.isAnchored() && len(p.terms) > 1 && p.terms[1].isLiteral('[')
}
