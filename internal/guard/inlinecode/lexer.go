package inlinecode

import (
	"strings"

	"secrets-guard/internal/text/charset"
	"secrets-guard/internal/text/wordset"
	"secrets-guard/rules"
)

// A token is a name, an operator, or a node with child tokens.
type token struct {
	kind     tokenKind
	text     string // the name, the operator, the opening bracket or the literal text
	children []token
}

type tokenKind int

const (
	nameToken     tokenKind = iota
	operatorToken           // a newline is represented as ";"
	groupToken              // brackets
	literalToken            // a literal segment of a string
	stringToken             // literal segments, and a group for each interpolation
	commandToken            // a string in backticks that a shell runs
)

func (t token) isAnyOf(words wordset.Set) bool {
	return t.kind <= operatorToken && words.Contains(t.text)
}

func (t token) isGroup(bracket string) bool { return t.kind == groupToken && t.text == bracket }

// tokenAt returns tokens[i], or an operator with no text if i is out of range.
func tokenAt(tokens []token, i int) token {
	if i < 0 || i >= len(tokens) {
		return token{kind: operatorToken}
	}
	return tokens[i]
}

type lexer struct {
	text      string
	language  *rules.Language
	indent    int // of the current line
	defIndent int // a line with at most this indentation ends the current def
	depth     int
	tooDeep   bool
}

func (l *lexer) skip(n int) (skipped string) {
	n = min(n, len(l.text))
	skipped, l.text = l.text[:n], l.text[n:]
	return skipped
}

// byteAt returns the unread byte at offset, or 0 past the end.
func (l *lexer) byteAt(offset int) byte {
	if offset >= len(l.text) {
		return 0
	}
	return l.text[offset]
}

func (l *lexer) isAt(offset int, chars string) bool {
	return strings.IndexByte(chars, l.byteAt(offset)) >= 0
}

// endOfDef is the virtual closing bracket of a block that ends by indentation.
const endOfDef = 0xFF

// readTokens reads up to the byte closing, or to the end.
func (l *lexer) readTokens(closing byte) (tokens []token) {
	if l.depth++; l.depth > MaxDepth {
		l.tooDeep, l.text = true, ""
	}
	defer func() { l.depth-- }()
	for l.text != "" {
		switch char := l.text[0]; {
		case char == closing:
			l.skip(1)
			return tokens
		case char == '\n' && closing == endOfDef && l.measureNextIndent() <= l.defIndent:
			return tokens
		case char == '\n':
			l.indent = l.measureNextIndent()
			if l.text = strings.TrimLeft(l.text, " \t\r\n"); closing != ')' && closing != ']' && l.endsStatement(tokens) {
				tokens = append(tokens, token{kind: operatorToken, text: ";"})
			}
		case char <= ' ' || l.isAt(0, `\)]}`), char == '!' && l.isPostfixBang(tokens):
			l.skip(1)
		case strings.HasPrefix(l.text, l.language.Comment):
			comment, _, _ := strings.Cut(l.text, "\n")
			l.skip(len(comment))
		case strings.HasPrefix(l.text, "/*"):
			_, l.text, _ = strings.Cut(l.text, "*/")
		default:
			tokens = append(tokens, l.readToken(tokens))
			if tokenAt(tokens, len(tokens)-2).isAnyOf("def") {
				tokens = append(tokens, l.readDefBody()...)
			}
		}
	}
	return tokens
}

// isPostfixBang reports whether the next byte, "!", is a non-null assertion (process.env.KEY!) or ends a method name (File.read!(path)).
func (l *lexer) isPostfixBang(before []token) bool {
	previous := tokenAt(before, len(before)-1)
	isAssertion := l.language.HasArrowFunctions && previous.kind != operatorToken && l.isAt(1, " ,.;)]}\n")
	followsMethod := previous.kind == nameToken && tokenAt(before, len(before)-2).isAnyOf(".")
	return isAssertion || followsMethod && l.isAt(1, "(")
}

// measureNextIndent returns the indentation of the next line that is not blank.
func (l *lexer) measureNextIndent() int {
	blank := l.text[:len(l.text)-len(strings.TrimLeft(l.text, " \t\r\n"))]
	return len(blank) - strings.LastIndexByte(blank, '\n') - 1
}

// readDefBody reads a Python or Ruby function's parameters and body, and wraps the body in a "{" group.
func (l *lexer) readDefBody() (tokens []token) {
	if strings.HasPrefix(l.text, "(") {
		tokens = append(tokens, l.readToken(nil))
	}
	outer := l.defIndent
	l.defIndent = l.indent
	tokens = append(tokens, token{kind: groupToken, text: "{", children: l.readTokens(endOfDef)})
	l.defIndent = outer
	return tokens
}

// endsStatement reports whether the line break just read has no operator before or after it.
func (l *lexer) endsStatement(before []token) bool {
	return len(before) > 0 && !before[len(before)-1].isAnyOf("= + => && || ? , ;") && !l.isAt(0, ".?:")
}

func (l *lexer) readToken(before []token) token {
	char := l.text[0]
	afterOperand := len(before) > 0 && before[len(before)-1].kind != operatorToken && !before[len(before)-1].isAnyOf("split if unless grep")
	switch {
	case char == '(' || char == '[' || char == '{':
		bracket := l.skip(1)
		return token{kind: groupToken, text: bracket, children: l.readTokens(")]}"[strings.IndexByte("([{", char)])}
	case char == '"' || char == '\'' || char == '`':
		return l.readString("")
	case char == '/' && !afterOperand && !l.language.IsIndented: // a regular expression
		l.skip(1)
		pattern := l.readStringBody("/", false, false)
		l.skip(charset.Lower.PrefixLength(l.text)) // its flags
		return pattern
	case char == ':' && l.language.HasBlockArguments && charset.Lower.Contains(l.byteAt(1)): // a symbol
		l.skip(1)
		return token{kind: stringToken, children: []token{{kind: literalToken, text: l.skip(l.measureName())}}}
	case l.measureName() > 0:
		word := l.skip(l.measureName())
		for charset.Upper.Contains(word[0]) && l.isAt(0, `\`) && isNameByte(l.byteAt(1)) { // PHP's namespaces
			l.skip(1)
			word = l.skip(l.measureName())
		}
		if isStringPrefix := len(word) <= 2 && strings.Trim(word, "frbu") == ""; isStringPrefix && l.language.IsIndented && l.isAt(0, `"'`) {
			return l.readString(word)
		}
		if word == "end" && l.language.HasBlockArguments {
			return token{kind: operatorToken, text: ";"}
		}
		return token{kind: nameToken, text: word}
	}
	for op := range wordset.Set("=== !== ... == != ~= <= >= =~ !~ => -> :: && || ?? ?. &. += .= :=").All() {
		if strings.HasPrefix(l.text, op) {
			return token{kind: operatorToken, text: l.skip(len(op))}
		}
	}
	return token{kind: operatorToken, text: l.skip(1)}
}

func isNameByte(c byte) bool { return charset.Word.Contains(c) || c == '$' || c >= 0x80 }

func (l *lexer) measureName() (n int) {
	if l.language.HasSigils && l.isAt(0, "%@") && isNameByte(l.byteAt(1)) {
		n++
	}
	for isNameByte(l.byteAt(n)) {
		n++
	}
	if l.language.HasBlockArguments && n > 0 && strings.HasPrefix(l.text[n:], "?") {
		n++
	}
	return n
}

// readString reads a string. prefix is a Python string prefix such as f.
func (l *lexer) readString(prefix string) token {
	quote := l.skip(1)
	if l.language.IsIndented && strings.HasPrefix(l.text, quote+quote) {
		quote += l.skip(2)
	}
	var interpolates bool
	switch l.language.Interpolation {
	case "{":
		interpolates = strings.Contains(prefix, "f")
	case "${":
		interpolates = quote == "`"
	default:
		interpolates = quote != "'"
	}
	t := l.readStringBody(quote, interpolates, len(quote) == 3 || quote == "`")
	if quote == "`" && !l.language.HasArrowFunctions {
		t.kind = commandToken
	}
	return t
}

func (l *lexer) readStringBody(closing string, interpolates, multiLine bool) token {
	t := token{kind: stringToken}
	var text strings.Builder
	flush := func(next ...token) {
		t.children = append(append(t.children, token{kind: literalToken, text: text.String()}), next...)
		text.Reset()
	}
	opening := l.language.Interpolation
	for l.text != "" && !strings.HasPrefix(l.text, closing) && (multiLine || l.text[0] != '\n') {
		switch {
		case l.text[0] == '\\':
			text.WriteString(strings.Replace(l.skip(2), `\n`, "\n", 1))
		case interpolates && opening == "{" && strings.HasPrefix(l.text, "{{"):
			text.WriteString(l.skip(2))
		case interpolates && opening != "" && strings.HasPrefix(l.text, opening):
			l.skip(len(opening))
			flush(token{kind: groupToken, text: "(", children: trimFormatSpecifier(l.readTokens('}'))})
		case interpolates && l.language.HasSigils && l.text[0] == '$':
			variable := []token{l.readToken(nil)}
			if l.isAt(0, "{[") {
				variable = append(variable, l.readToken(nil))
			}
			flush(token{kind: groupToken, text: "(", children: variable})
		default:
			text.WriteString(l.skip(1))
		}
	}
	l.text = strings.TrimPrefix(l.text, closing)
	flush()
	return t
}

// trimFormatSpecifier removes a trailing =, !r or :>10 from an f-string's expression.
func trimFormatSpecifier(tokens []token) []token {
	for i, t := range tokens {
		if t.isAnyOf("?") {
			break
		}
		if i > 0 && t.isAnyOf("= ! :") {
			return tokens[:i]
		}
	}
	return tokens
}
