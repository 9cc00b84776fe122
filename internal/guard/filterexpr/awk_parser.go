package filterexpr

import (
	"strings"

	"secrets-guard/internal/text/wordset"
)

const (
	awkKeywords  wordset.Set = "BEGIN END if else while for do in next nextfile break continue exit delete print printf function func return switch"
	awkFunctions wordset.Set = `length index match split sub gsub gensub substr sprintf tolower toupper int system close fflush
		sin cos atan2 exp log sqrt rand srand strftime systime`
)

// tokenizeAwk returns the tokens of program. A newline that ends a statement becomes ";".
func tokenizeAwk(program string) (tokens []token, ok bool) {
	for program != "" {
		previous := token{operatorToken, ";"}
		if len(tokens) > 0 {
			previous = tokens[len(tokens)-1]
		}
		expectsOperand := previous.kind == operatorToken && !wordset.Set(") ] ++ --").Contains(previous.text) || previous == token{nameToken, "print"}
		length := 1
		switch char := program[0]; {
		case char == ' ' || char == '\t' || char == '\r':
		case strings.HasPrefix(program, "\\\n"):
			length = 2
		case char == '#':
			length = measureLine(program)
		case char == '\n':
			if !expectsOperand || previous.text == "}" || previous.text == "print" {
				tokens = append(tokens, token{operatorToken, ";"})
			}
		case char == '"' || char == '/' && expectsOperand:
			parser, kind := sedParser{rest: program[1:]}, stringToken
			if char == '/' {
				kind = regexpToken
			}
			tokens = append(tokens, token{kind, parser.readDelimited(char, char == '/')})
			if length = len(program) - len(parser.rest); parser.failed {
				return tokens, false
			}
		case measureNumber(program) > 0:
			length = measureNumber(program)
			tokens = append(tokens, token{numberToken, program[:length]})
		case measureWord(program) > 0:
			length = measureWord(program)
			tokens = append(tokens, token{nameToken, program[:length]})
			if strings.HasPrefix(program[length:], "(") && !awkKeywords.Contains(program[:length]) && !awkFunctions.Contains(program[:length]) {
				tokens = append(tokens, token{operatorToken, "@"}) // a user-defined function, which the parser rejects
			}
		default:
			length = measureOperator(program, "&& || == != <= >= !~ ++ -- += -= *= /= %= ^= >>")
			tokens = append(tokens, token{operatorToken, program[:length]})
		}
		program = program[length:]
	}
	return tokens, true
}

type awkParser struct {
	tokenStream
	inPrint bool // an unparenthesized ">" or "|" is a redirection
}

// parseProgram returns a node "BEGIN", "END" or "rule" for each rule, with its pattern and its action.
func (p *awkParser) parseProgram() (awkRules []*node) {
	for p.skipTerminators(); p.peek().kind != endToken; p.skipTerminators() {
		rule := newNode("rule", nil, newNode("print"))
		switch {
		case p.isAt("BEGIN", "END"):
			rule.kind = p.next().text
		case !p.isAt("{"):
			rule.children[0] = p.parseBinary(p.parseExpression, ",")
		}
		if p.isAt("{") {
			rule.children[1] = p.parseStatement()
		} else if p.peek().kind != endToken {
			p.expect(";")
		}
		awkRules = append(awkRules, rule)
	}
	return awkRules
}

func (p *awkParser) skipTerminators() {
	for p.isAt(";") {
		p.next()
	}
}

func (p *awkParser) parseStatement() *node {
	return p.parseNested(func() *node {
		switch {
		case p.accept("{"):
			block := newNode("block")
			for p.skipTerminators(); !p.failed && !p.accept("}"); p.skipTerminators() {
				block.children = append(block.children, p.parseStatement())
			}
			return block
		case p.accept("if"):
			statement := newNode("?", p.parsePrimary(), p.parseBody(), nil)
			if p.skipTerminators(); p.accept("else") {
				statement.children[2] = p.parseBody()
			}
			return statement
		case p.accept("while"):
			return newNode("loop", p.parsePrimary(), p.parseBody())
		case p.accept("for"):
			return p.parseFor()
		case p.isAt("next", "nextfile", "break", "continue", "exit", "delete"):
			p.next()
			return newNode("block", p.parseOptionalExpression())
		case p.isAt("print", "printf"):
			return p.parsePrint()
		}
		return p.parseExpression()
	})
}

// parseBody parses the statement of an if or a loop, which may be on the next line.
func (p *awkParser) parseBody() *node {
	if p.accept(";") && p.isAt("}") {
		return nil
	}
	return p.parseStatement()
}

func (p *awkParser) parseOptionalExpression() *node {
	if p.isAt(";", ")", "}") {
		return nil
	}
	return p.parseExpression()
}

func (p *awkParser) parseFor() *node {
	p.expect("(")
	initializer := p.parseOptionalExpression()
	if initializer != nil && initializer.kind == "in" && p.accept(")") {
		return newNode("loop", newNode("for-in", initializer.children...), p.parseBody())
	}
	p.expect(";")
	condition := p.parseOptionalExpression()
	p.expect(";")
	increment := p.parseOptionalExpression()
	p.expect(")")
	return newNode("block", initializer, newNode("loop", condition, p.parseBody(), newNode("loop", increment)))
}

func (p *awkParser) parsePrint() *node {
	statement := newNode(p.next().text)
	p.inPrint = true
	if !p.isAt(";", "}", ">", ">>", "|") {
		statement.children = p.parseList()
	}
	p.inPrint = false
	if p.accept(">", ">>", "|") { // the destination may be the terminal, and its name may be in an error message
		return newNode("block", statement, newNode("printf", p.parseConcatenation()))
	}
	return statement
}

func (p *awkParser) parseList() []*node {
	list := []*node{p.parseExpression()}
	for p.accept(",") {
		list = append(list, p.parseExpression())
	}
	return list
}

// parseEnclosedList parses expressions up to the closing bracket.
func (p *awkParser) parseEnclosedList(closing string) (list []*node) {
	defer func(saved bool) { p.inPrint = saved }(p.inPrint)
	if p.inPrint = false; !p.isAt(closing) {
		list = p.parseList()
	}
	p.expect(closing)
	return list
}

func (p *awkParser) parseExpression() *node {
	return p.parseNested(func() *node {
		left := p.parseBinary(p.parseComparison, "&&", "||")
		if p.accept("?") {
			consequent := p.parseExpression()
			p.expect(":")
			return newNode("?", left, consequent, p.parseExpression())
		}
		return left
	})
}

func (p *awkParser) parseComparison() *node {
	if p.inPrint {
		return p.parseBinary(p.parseConcatenation, "<", "<=", "==", "!=", ">=", "~", "!~", "in")
	}
	return p.parseBinary(p.parseConcatenation, "<", "<=", "==", "!=", ">=", "~", "!~", "in", ">")
}

func (p *awkParser) parseConcatenation() *node {
	parseSum := func() *node { return p.parseBinary(p.parseUnary, "+", "-", "*", "/", "%", "^") }
	left := parseSum()
	for {
		switch t := p.peek(); {
		case !p.inPrint && p.accept("|"):
			p.expect("getline")
			left = newNode("getline", p.parseGetlineTarget(), nil, left)
		case p.isAt("$", "(") || t.kind == stringToken || t.kind == numberToken || t.kind == nameToken && !awkKeywords.Contains(t.text):
			left = newNode("concatenate", left, parseSum())
		default:
			return left
		}
	}
}

func (p *awkParser) parseUnary() *node {
	if p.isAt("!", "-", "+", "++", "--") {
		operator := p.next().text
		return newNode(operator, p.parseNested(p.parseUnary))
	}
	operand := p.parsePrimary()
	switch {
	case p.isAt("++", "--"):
		return newNode(p.next().text, operand)
	case p.accept("="):
		return newNode("=", operand, p.parseExpression())
	case p.accept("+=", "-=", "*=", "/=", "%=", "^="):
		return newNode("=", operand, newNode("+", operand, p.parseExpression()))
	}
	return operand
}

func (p *awkParser) parseGetlineTarget() *node {
	if t := p.peek(); p.isAt("$") || t.kind == nameToken && !awkKeywords.Contains(t.text) {
		return p.parseNested(p.parsePrimary)
	}
	return newRecordNode()
}

func newRecordNode() *node { return newNode("$", &node{kind: "number", text: "0"}) }

func (p *awkParser) parsePrimary() *node {
	switch t := p.next(); {
	case t.kind == numberToken:
		return &node{kind: "number", text: t.text}
	case t.kind == stringToken:
		return &node{kind: "string", text: t.text}
	case t.kind == regexpToken:
		return &node{kind: "regexp", text: t.text}
	case t == token{operatorToken, "$"}:
		return newNode("$", p.parseNested(p.parsePrimary))
	case t == token{operatorToken, "("}:
		list := p.parseEnclosedList(")")
		if len(list) == 1 {
			return list[0]
		}
		return newNode("concatenate", list...)
	case t == token{nameToken, "getline"}:
		expression := newNode("getline", p.parseGetlineTarget(), nil, nil)
		if p.accept("<") {
			expression.children[1] = p.parseNested(p.parsePrimary)
		}
		return expression
	case t.kind != nameToken || awkKeywords.Contains(t.text):
		return p.fail()
	case awkFunctions.Contains(t.text):
		call := &node{kind: "call", text: t.text}
		if p.accept("(") {
			call.children = p.parseEnclosedList(")")
		}
		return call
	case p.accept("["):
		return &node{kind: "element", text: t.text, children: p.parseEnclosedList("]")}
	default:
		return &node{kind: "variable", text: t.text}
	}
}
