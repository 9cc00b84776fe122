package filterexpr

import "strings"

// tokenizeJq returns the tokens of filter. A string is the operator ", its text and parenthesized interpolations, and " again.
func tokenizeJq(filter string) (tokens []token) {
	var interpolations []int // for each open \(, the parenthesis depth outside it
	depth, inString := 0, false
	for filter != "" {
		length, kind, skip := 1, operatorToken, 0
		switch char := filter[0]; {
		case char == '"':
			inString = !inString
		case inString && strings.HasPrefix(filter, `\(`):
			interpolations, inString, length, skip = append(interpolations, depth), false, 2, 1
			depth++
		case inString:
			length, kind = measureStringText(filter), stringToken
		case strings.IndexByte(blanks, char) >= 0:
			kind = endToken
		case char == '#':
			length, kind = measureLine(filter), endToken
		case char == '(':
			depth++
		case char == ')':
			if depth--; len(interpolations) > 0 && interpolations[len(interpolations)-1] == depth {
				interpolations, inString = interpolations[:len(interpolations)-1], true
			}
		case char == '.' && measureWord(filter[1:]) > 0 && !isDigit(filter[1]):
			length, kind, skip = 1+measureFieldName(filter[1:]), fieldToken, 1
		case char == '$':
			length, kind, skip = 1+measureWord(filter[1:]), variableToken, 1
		case isDigit(char):
			length, kind = measureNumber(filter), numberToken
		case char == '@' || measureWord(filter) > 0:
			length, kind = 1+measureWord(filter[1:]), nameToken
		default:
			length = measureOperator(filter, "//= // |= += -= *= /= %= == != <= >= ..")
		}
		if kind != endToken {
			tokens = append(tokens, token{kind, filter[skip:length]})
		}
		filter = filter[length:]
	}
	return tokens
}

// measureStringText returns the length of text up to the closing quote or an interpolation.
func measureStringText(text string) int {
	for i := 0; i < len(text); i++ {
		if text[i] == '"' || strings.HasPrefix(text[i:], `\(`) {
			return i
		}
		if text[i] == '\\' {
			i++
		}
	}
	return len(text)
}

// measureFieldName includes the hyphens that yq allows, as in .current-context.
func measureFieldName(text string) int {
	length := measureWord(text)
	for strings.HasPrefix(text[length:], "-") && measureWord(text[length+1:]) > 0 && !isDigit(text[length+1]) {
		length += 1 + measureWord(text[length+1:])
	}
	return length
}

type jqParser struct{ tokenStream }

func (p *jqParser) parsePipeline() *node {
	return p.parseNested(func() *node {
		return p.parseBinary(func() *node { return p.parseBinary(p.parseAlternative, ",") }, "|")
	})
}

func (p *jqParser) parseAlternative() *node {
	parseArithmetic := func() *node { return p.parseBinary(p.parseBinding, "+", "-", "*", "/", "%") }
	parseComparison := func() *node { return p.parseBinary(parseArithmetic, "==", "!=", "<", "<=", ">", ">=") }
	parseLogical := func() *node {
		return p.parseBinary(func() *node { return p.parseBinary(parseComparison, "and") }, "or")
	}
	return p.parseBinary(func() *node { return p.parseBinary(parseLogical, "=", "|=", "+=", "-=", "*=", "/=", "%=", "//=") }, "//")
}

// parseBinding parses a term, or `term as pattern | body`.
func (p *jqParser) parseBinding() *node {
	source := p.parseTerm()
	if !p.accept("as") {
		return source
	}
	target := p.parseTerm()
	p.expect("|")
	return newNode("as", source, target, p.parsePipeline())
}

// parseTerm parses a primary expression and its suffixes.
func (p *jqParser) parseTerm() *node {
	term := p.parseNested(p.parsePrimary)
	for {
		switch {
		case p.peek().kind == fieldToken:
			term = newNode("index", term, &node{kind: "string", text: p.next().text})
		case p.accept("?"):
			term = newNode("try", term, nil)
		case p.accept("["):
			term = p.parseSubscript(term)
		case p.accept("."):
			if p.accept("*") { // yq
				term = newNode("index", term, nil)
			} else if !p.isAt("[") {
				term = newNode("index", term, p.parseString())
			}
		default:
			return term
		}
	}
}

func (p *jqParser) parseSubscript(term *node) *node {
	subscript := newNode("index", term, nil)
	if !p.isAt("]", ":") {
		subscript.children[1] = p.parsePipeline()
	}
	if p.accept(":") {
		if subscript.kind = "slice"; !p.isAt("]") {
			subscript.children = append(subscript.children, p.parsePipeline())
		}
	}
	p.expect("]")
	return subscript
}

func (p *jqParser) parseString() *node {
	p.expect(`"`)
	literal := newNode("string")
	for !p.failed && !p.accept(`"`) {
		if p.peek().kind == stringToken {
			literal.text += p.next().text
		} else {
			literal.kind, literal.children = "interpolation", append(literal.children, p.parseParenthesized())
		}
	}
	return literal
}

func (p *jqParser) parseParenthesized() *node {
	p.expect("(")
	inner := p.parsePipeline()
	p.expect(")")
	return inner
}

func (p *jqParser) parseArguments() (args []*node) {
	if !p.accept("(") {
		return nil
	}
	for more := true; more; more = p.accept(";") {
		args = append(args, p.parsePipeline())
	}
	p.expect(")")
	return args
}

func (p *jqParser) parsePrimary() *node {
	switch t := p.peek(); {
	case t.kind == fieldToken:
		return newNode(".")
	case t.kind == numberToken:
		return &node{kind: "number", text: p.next().text}
	case t.kind == variableToken:
		return &node{kind: "variable", text: p.next().text}
	case p.isAt(`"`):
		return p.parseString()
	case p.isAt("("):
		return p.parseParenthesized()
	case p.accept("."):
		if p.isAt(`"`) {
			return newNode("index", newNode("."), p.parseString())
		}
		return newNode(".")
	case p.accept(".."):
		return &node{kind: "call", text: "recurse"}
	case p.accept("-"):
		return newNode("-", nil, p.parseTerm())
	case p.accept("["):
		array := newNode("array", nil)
		if !p.isAt("]") {
			array.children[0] = p.parsePipeline()
		}
		p.expect("]")
		return array
	case p.accept("{"):
		return p.parseObject()
	case p.accept("if"):
		return p.parseConditional()
	case p.accept("try"):
		attempt := newNode("try", p.parseTerm(), nil)
		if p.accept("catch") {
			attempt.children[1] = p.parseTerm()
		}
		return attempt
	case p.accept("reduce", "foreach"):
		source := p.parseTerm()
		p.expect("as")
		target := p.parseTerm()
		return newNode("as", source, target, newNode("reduce", p.parseArguments()...))
	case t.kind != nameToken || p.isAt("def", "import", "include", "label", "then", "elif", "else", "end", "as", "and", "or", "catch"):
		return p.fail()
	}
	name := p.next().text
	if name[0] == '@' && p.isAt(`"`) {
		return p.parseString()
	}
	return &node{kind: "call", text: name, children: p.parseArguments()}
}

func (p *jqParser) parseConditional() *node {
	condition := p.parsePipeline()
	p.expect("then")
	conditional := newNode("if", condition, p.parsePipeline(), newNode("."))
	if p.accept("elif") {
		conditional.children[2] = p.parseNested(p.parseConditional)
		return conditional
	}
	if p.accept("else") {
		conditional.children[2] = p.parsePipeline()
	}
	p.expect("end")
	return conditional
}

// parseObject returns a node whose children are keys and values in alternation.
func (p *jqParser) parseObject() *node {
	object := newNode("object")
	for !p.failed && !p.accept("}") {
		var key, value *node
		switch t := p.peek(); t.kind {
		case nameToken:
			key = &node{kind: "string", text: p.next().text}
		case variableToken:
			key, value = &node{kind: "string", text: t.text}, p.parsePrimary()
		default:
			key = p.parseNested(p.parsePrimary)
		}
		if p.accept(":") {
			if value != nil { // {$name: ...} takes its key from the variable
				key = value
			}
			value = p.parseBinary(p.parseAlternative, "|")
		} else if value == nil {
			value = newNode("index", newNode("."), key)
		}
		if object.children = append(object.children, key, value); !p.isAt("}") {
			p.expect(",")
		}
	}
	return object
}
