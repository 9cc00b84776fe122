package filterexpr

import (
	"slices"
	"strings"
)

type tokenKind int

const (
	endToken tokenKind = iota
	operatorToken
	nameToken
	numberToken
	stringToken
	regexpToken   // awk: /text/
	fieldToken    // jq: .text
	variableToken // jq: $text
)

type token struct {
	kind tokenKind
	text string
}

// A node is a part of an awk or jq syntax tree. An optional child that is absent is nil.
type node struct {
	kind     string // an operator, a keyword, or a category such as "string" or "call"
	text     string
	children []*node
}

func newNode(kind string, children ...*node) *node { return &node{kind: kind, children: children} }

func (n *node) is(kind, text string) bool { return n != nil && n.kind == kind && n.text == text }

// A tokenStream is the input of a recursive-descent parser. After a syntax error it yields only endToken.
type tokenStream struct {
	tokens []token
	depth  int
	failed bool
}

func (s *tokenStream) peek() token {
	if len(s.tokens) == 0 {
		return token{}
	}
	return s.tokens[0]
}

func (s *tokenStream) next() token {
	t := s.peek()
	s.tokens = s.tokens[min(1, len(s.tokens)):]
	return t
}

// isAt reports whether the next token is one of the operators or keywords in texts.
func (s *tokenStream) isAt(texts ...string) bool {
	t := s.peek()
	return (t.kind == operatorToken || t.kind == nameToken) && slices.Contains(texts, t.text)
}

func (s *tokenStream) accept(texts ...string) bool {
	found := s.isAt(texts...)
	if found {
		s.next()
	}
	return found
}

func (s *tokenStream) expect(text string) {
	if !s.accept(text) {
		s.fail()
	}
}

// fail records a syntax error and returns a placeholder node.
func (s *tokenStream) fail() *node {
	s.failed, s.tokens = true, nil
	return &node{}
}

// parseNested calls parse one level deeper, and fails past maxDepth.
func (s *tokenStream) parseNested(parse func() *node) *node {
	if s.depth >= maxDepth {
		return s.fail()
	}
	s.depth++
	defer func() { s.depth-- }()
	return parse()
}

// parseBinary parses operands that are joined by left-associative operators.
func (s *tokenStream) parseBinary(parseOperand func() *node, operators ...string) *node {
	left := parseOperand()
	for s.isAt(operators...) {
		operator := s.next().text
		left = newNode(operator, left, parseOperand())
	}
	return left
}

// measureWord returns the length of the identifier or digits at the start of text. Any byte
// outside ASCII counts, so that the placeholder of a shell variable is a word.
func measureWord(text string) int {
	for i := range len(text) {
		if char := text[i]; char < 0x80 && char != '_' && !isDigit(char) && (char|0x20 < 'a' || char|0x20 > 'z') {
			return i
		}
	}
	return len(text)
}

func measureNumber(text string) int { return len(text) - len(strings.TrimLeft(text, "0123456789.")) }

// measureOperator returns the length of the first of operators that text starts with, or 1.
func measureOperator(text, operators string) int {
	for operator := range strings.FieldsSeq(operators) {
		if strings.HasPrefix(text, operator) {
			return len(operator)
		}
	}
	return 1
}

func measureLine(text string) int {
	line, _, _ := strings.Cut(text, "\n")
	return len(line)
}
