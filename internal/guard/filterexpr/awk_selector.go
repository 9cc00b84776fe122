package filterexpr

import (
	"slices"
	"strconv"
	"strings"
)

// ParseAwkSelector returns the selector of a program with one rule, whose pattern tests the line, its first field or NR.
// separator is the value of -F, or "".
func ParseAwkSelector(program, separator string) LineSelector {
	tokens, ok := tokenizeAwk(program)
	if !ok || len(program) > maxScriptBytes || len(separator) > 1 {
		return nil
	}
	parser := awkParser{tokens: tokens}
	awkRules := parser.parseProgram()
	if parser.failed || len(awkRules) != 1 || awkRules[0].children[0] == nil {
		return nil
	}
	_, action, _ := strings.Cut(program, "{")
	if slices.ContainsFunc([]string{"getline", "FS", "RS", "NR", "IGNORECASE", "FPAT", "FIELDWIDTHS"}, func(name string) bool { return strings.Contains(action, name) }) {
		return nil
	}
	condition := compileAwkCondition(awkRules[0].children[0], separator)
	if condition == nil {
		return nil
	}
	return SelectEach(func(lines []string, index int) bool { return condition(lines[index], index+1) })
}

type awkCondition func(line string, number int) bool

// compileAwkCondition returns nil if n has another form than a match, an equality with a name or a comparison of NR.
func compileAwkCondition(n *node, separator string) awkCondition {
	if n.kind == "regexp" {
		n = newNode("~", newRecordNode(), n)
	}
	if n.kind == "!" {
		if operand := compileAwkCondition(n.children[0], separator); operand != nil {
			return func(line string, number int) bool { return !operand(line, number) }
		}
	}
	if len(n.children) != 2 || slices.Contains(n.children, nil) {
		return nil
	}
	left, right := n.children[0], n.children[1]
	limit, err := strconv.Atoi(right.text)
	switch {
	case n.kind == "," && left.kind == "==" && right.kind == "==" && left.children[0].is("variable", "NR") && right.children[0].is("variable", "NR"):
		first, _ := strconv.Atoi(left.children[1].text)
		if last, _ := strconv.Atoi(right.children[1].text); 0 < first && first <= last {
			return func(_ string, number int) bool { return first <= number && number <= last }
		}
	case n.kind == "&&" || n.kind == "||":
		first, second := compileAwkCondition(left, separator), compileAwkCondition(right, separator)
		if first != nil && second != nil {
			return func(line string, number int) bool {
				if first(line, number) == (n.kind == "||") {
					return n.kind == "||"
				}
				return second(line, number)
			}
		}
	case left.is("variable", "NR") && right.kind == "number" && err == nil && slices.Contains([]string{"<", "<=", "==", ">=", ">"}, n.kind):
		return func(_ string, number int) bool {
			return number < limit && n.kind[0] == '<' || number > limit && n.kind[0] == '>' || number == limit && strings.HasSuffix(n.kind, "=")
		}
	case isRecord(left), left.kind == "$" && left.children[0].is("number", "1"):
		var p *pattern
		if n.kind == "~" && right.kind == "regexp" && isPortable(right.text, Extended) && !strings.Contains(strings.ToLower(right.text), `\b`) {
			p = parsePattern(right.text, Extended)
		} else if n.kind == "==" && right.kind == "string" && measureWord(right.text) == len(right.text) {
			p = parsePattern("^"+right.text+"$", Extended)
		}
		if p != nil {
			return func(line string, _ int) bool {
				if !isRecord(left) {
					line = getFirstField(line, separator)
				}
				return p.compile().MatchString(line)
			}
		}
	}
	return nil
}

func getFirstField(line, separator string) string {
	if separator == "" || separator == " " {
		line, separator = strings.TrimLeft(strings.ReplaceAll(line, "\t", " "), " "), " "
	}
	field, _, _ := strings.Cut(line, separator)
	return field
}
