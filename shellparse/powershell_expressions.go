package shellparse

import (
	"slices"
	"strings"

	"secrets-guard/internal/text/charset"
	"secrets-guard/internal/text/wordset"
)

// parseExpression parses operands and operators, and returns a command that prints the result.
func (p *psParser) parseExpression() Node {
	var operands []Word
	var effects List
	isTest := false
	for p.skipSpace(""); p.text != "" && !p.isAt("\n;|&)}]>"); p.skipSpace("") {
		switch {
		case p.accept("??"):
		case p.accept("?"): // a ? b : c prints b or c
			operands, isTest = nil, false
		case p.accept("!"):
			isTest = true
		case p.accept("-"):
			op := strings.ToLower(p.readName(""))
			if op == "replace" && len(operands) > 0 {
				operands = []Word{p.parseReplace(operands)}
			}
			if op == "match" {
				pattern := p.text[:min(80, len(p.text))]
				p.capturesName = strings.Contains(pattern, "^") && (strings.Contains(pattern, ")=") || strings.Contains(pattern, `)\s*=`))
				effects = append(effects, Command{Assigns: []Assign{{Name: "matches", Values: slices.Clone(operands)}}})
			}
			isTest = isTest || isComparison(op)
		case p.isAt(`$("'[@{`):
			operands = append(operands, p.parseOperand())
		case p.readName("") == "":
			p.skip(1)
		}
	}
	if isTest {
		return append(effects, newCommand("test", operands...))
	}
	return newCommand("write-output", operands...)
}

// isComparison reports whether op, without its dash, has a Boolean result. A c or i prefix selects case sensitivity.
func isComparison(op string) bool {
	const operators wordset.Set = "eq ne gt ge lt le like notlike match notmatch contains notcontains in notin is isnot not and or"
	return operators.Contains(op) || operators.Contains(strings.TrimPrefix(op, "c")) || operators.Contains(strings.TrimPrefix(op, "i"))
}

// parseReplace parses the right side of `input -replace 'pattern', 'text'`, and models it as sed's s
// command.
func (p *psParser) parseReplace(input []Word) Word {
	p.skipSpace("")
	script := append([]Part{Text("s\x01")}, p.parseOperand().Parts...)
	script = append(script, Text("\x01"))
	if p.skipSpace(""); p.accept(",") {
		p.skipSpace("")
		script = append(script, p.parseOperand().Parts...)
	}
	return newSubstitution(Pipeline{newCommand("write-output", input...), newCommand("sed", Word{Parts: append(script, Text("\x01"))})})
}

// parseOperand parses a value and the members and indexes that follow it.
func (p *psParser) parseOperand() Word {
	defer p.leave()
	if !p.enter() {
		p.text = ""
		return Word{}
	}
	start := p.text
	value := p.parsePrimary()
	stages := Pipeline{newCommand("write-output", value)}
	for {
		switch source := start[:len(start)-len(p.text)]; {
		case p.isAt(".") && len(p.text) > 1 && charset.Word.Contains(p.text[1]):
			p.skip(1)
			member := p.readName("")
			if p.isAt("(") && conversionMethods.Contains(strings.ToLower(member)) {
				stages = Pipeline{List{stages, p.parseBracketed()}}
				value = newSubstitution(stages)
				continue
			}
			if p.isAt("(") {
				stages[0] = List{newCommand("test", newSubstitution(p.parseBracketed())), stages[0]}
			}
			if !strings.EqualFold(member, "split") {
				stages = append(stages, newCommand("select-object", newLiteral(member)))
			}
		case p.accept("["):
			isNameMatch := p.capturesName && strings.EqualFold(source, "$matches")
			index := p.readUntil("]")
			if selectsName := index == "0" && endsInSplitAtEquals(source); selectsName || index == "1" && isNameMatch {
				stages = append(stages, newCommand("cut", newLiteral("-d="), newLiteral("-f1")))
			}
			p.skip(1)
		case len(stages) == 1:
			return value
		default:
			return newSubstitution(stages)
		}
	}
}

// endsInSplitAtEquals reports whether source ends in .Split('=') or -split '='.
func endsInSplitAtEquals(source string) bool {
	source = source[max(0, len(source)-40):]
	source = strings.NewReplacer(" ", "", "(", "", `"`, "'").Replace(strings.ToLower(source))
	return strings.Contains(source, "split'='")
}

func (p *psParser) parsePrimary() Word {
	switch {
	case p.accept("@'"):
		var text string
		text, p.text, _ = strings.Cut(p.text, "\n'@")
		return newLiteral(text)
	case p.accept(`@"`):
		return p.parseExpandableString("\n\"@")
	case p.accept("'"):
		defer p.skip(1)
		return newLiteral(p.readUntil("'"))
	case p.accept(`"`):
		return p.parseExpandableString(`"`)
	case p.accept("@{"):
		return newSubstitution(p.parseHashtable())
	case p.accept("["):
		return p.parseTypeExpression()
	case p.isAt("$"):
		return p.parseExpansion()
	case p.isAt("({") || p.accept("@") && p.isAt("("):
		return Word{Parts: []Part{Substitution{Body: p.parseBracketed(), Quoted: true}}}
	default:
		return newLiteral(p.readName(""))
	}
}

// parseHashtable parses the entries of @{ name = value; ... } into commands that print the values.
func (p *psParser) parseHashtable() (values List) {
	for p.skipSpace("\n;"); p.text != "" && !p.accept("}"); p.skipSpace("\n;") {
		if p.readUntil("=}"); p.accept("=") {
			p.skipSpace("")
			values = append(values, p.parseStatement())
		}
	}
	return values
}

// parseTypeExpression parses what follows "[": a cast or a static method call.
func (p *psParser) parseTypeExpression() Word {
	class := strings.ToLower(p.readName(".,"))
	if p.accept("[") { // an array, or a generic type
		p.readUntil("]")
		p.skip(1)
	}
	p.accept("]")
	if !p.accept("::") {
		p.skipSpace("")
		if class == "bool" || class == "boolean" || class == "void" {
			return newSubstitution(newCommand("test", p.parseOperand()))
		}
		return p.parseOperand()
	}
	method := strings.ToLower(p.readName(""))
	var args []Word
	if p.accept("(") {
		for p.skipSpace(",\n"); p.text != "" && !p.accept(")"); p.skipSpace(",\n") {
			args = append(args, p.parseArgument())
		}
	}
	switch {
	case method == "getenvironmentvariable" && len(args) > 0:
		return newSubstitution(newCommand("printenv", args[0]))
	case method == "getenvironmentvariables":
		return newSubstitution(newCommand("printenv"))
	case strings.HasPrefix(method, "read") && strings.HasSuffix(class, "file") || strings.HasSuffix(class, "streamreader"):
		return newSubstitution(newCommand("cat", args...))
	case strings.HasPrefix(method, "writeall"):
		return newSubstitution(newCommand("set-content", args...))
	case method == "setenvironmentvariable":
		return newSubstitution(newCommand("setx", args...))
	case conversionMethods.Contains(method):
		return newSubstitution(newCommand("write-output", args...))
	default:
		return newSubstitution(newCommand("test", args...))
	}
}

// conversionMethods, in lower case, return a value that contains their arguments.
const conversionMethods wordset.Set = `tobase64string frombase64string getbytes getstring format join concat combine write writeline
	securestringtobstr ptrtostringauto ptrtostringbstr`

// parseExpansion parses $name, ${name} or $(statements).
func (p *psParser) parseExpansion() Word {
	p.skip(1)
	if p.isAt("(") {
		return newSubstitution(p.parseBracketed())
	}
	var name string
	if p.accept("{") {
		name = p.readUntil("}")
		p.skip(1)
	} else if name = p.readName(""); wordset.Set("env global script using").Contains(strings.ToLower(name)) && p.accept(":") {
		name += ":" + p.readName("")
	}
	switch strings.ToLower(name) {
	case "":
		return newLiteral("$")
	case "pwd":
		return newVariable("PWD")
	case "home":
		return newLiteral("~")
	case "null":
		return newLiteral("/dev/null")
	case "profile":
		return newLiteral("~/Documents/PowerShell/Microsoft.PowerShell_profile.ps1")
	case "psitem":
		return newVariable("_")
	default:
		return newVariable(normalizeVariableName(name))
	}
}

// normalizeVariableName removes the scope from name and converts it to lower case, unless it names an
// environment variable.
func normalizeVariableName(name string) string {
	scope, rest, scoped := strings.Cut(name, ":")
	switch {
	case !scoped:
		return strings.ToLower(name)
	case strings.EqualFold(scope, "env"):
		return rest
	default:
		return strings.ToLower(rest)
	}
}

// parseExpandableString parses a double-quoted string up to closing.
func (p *psParser) parseExpandableString(closing string) (word Word) {
	for p.text != "" && !p.accept(closing) {
		switch {
		case p.isAt("$"):
			word.Parts = append(word.Parts, p.parseExpansion().Parts...)
		case p.accept("`n"):
			word.Parts = append(word.Parts, Text("\n"))
		default:
			p.accept("`")
			word.Parts = append(word.Parts, Text(p.skip(1)+p.readUntil("$`\"\n")))
		}
	}
	return word
}

// parseArgument parses one argument of a command. It consumes at least one byte.
func (p *psParser) parseArgument() (word Word) {
	if strings.HasPrefix(p.text, "@{") {
		return p.parseHashtableArgument()
	}
	if p.isAt("({@") || strings.HasPrefix(p.text, "[") && strings.Contains(p.text[:min(80, len(p.text))], "]::") {
		return p.parseOperand()
	}
	for first := true; p.text != "" && (first || !p.isAt(" \t\r\n;|&(){},>")); first = false {
		switch {
		case p.isAt("$") && first:
			word.Parts = p.parseOperand().Parts
		case p.isAt(`$'"`):
			word.Parts = append(word.Parts, p.parsePrimary().Parts...)
		default:
			p.accept("`")
			word.Parts = append(word.Parts, Text(p.skip(1)+p.readUntil(" \t\r\n;|&(){},>$'\"`")))
		}
	}
	return word
}

// parseHashtableArgument reduces a calculated property, such as @{n='Size'; e={$_.Value.Length}}, to the
// members that it selects.
func (p *psParser) parseHashtableArgument() Word {
	start := p.text
	word := p.parseOperand()
	selections := strings.Split(start[:len(start)-len(p.text)], "$_.")[1:]
	if len(selections) == 0 {
		return word
	}
	for i, selection := range selections {
		selections[i] = (&psParser{text: selection}).readName(".")
	}
	return newLiteral(strings.Join(selections, ","))
}
