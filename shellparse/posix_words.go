package shellparse

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A wordContext determines the field splitting and escape rules of a word.
type wordContext int

const (
	inArgument   wordContext = iota // unquoted, and split into fields
	inAssignment                    // unquoted but never split; also a redirection's target
	inDoubleQuotes
	inHeredoc
)

func (c converter) convertArguments(words []*syntax.Word) []Word {
	converted := make([]Word, len(words))
	for i, word := range words {
		start, end := word.Pos().Offset(), word.End().Offset()
		backslashed := slices.ContainsFunc(word.Parts, func(part syntax.WordPart) bool {
			lit, ok := part.(*syntax.Lit)
			return ok && strings.Contains(lit.Value, `\`)
		})
		syntax.SplitBraces(word)
		converted[i] = c.convertWord(word, inArgument)
		if backslashed && start < end && end <= uint(len(c.source)) {
			converted[i].SourceText = c.source[start:end]
		}
	}
	return converted
}

// convertHeredoc converts a here-document's body, which is literal if the delimiter is quoted.
func (c converter) convertHeredoc(r *syntax.Redirect) Word {
	if delimiter := r.Word.Lit(); r.Hdoc != nil && (delimiter == "" || strings.Contains(delimiter, `\`)) {
		return newLiteral(r.Hdoc.Lit())
	}
	return c.convertWord(r.Hdoc, inHeredoc)
}

func (c converter) convertWord(word *syntax.Word, context wordContext) Word {
	if word == nil {
		return Word{}
	}
	return Word{Parts: c.convertParts(nil, word.Parts, context)}
}

func (c converter) convertParts(converted []Part, parts []syntax.WordPart, context wordContext) []Part {
	defer c.leave()
	if !c.enter() {
		return nil
	}
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			converted = append(converted, Text(unescape(part.Value, context)))
		case *syntax.SglQuoted:
			text := part.Value
			if part.Dollar {
				text = Unescape(text)
			}
			converted = append(converted, Text(text))
		case *syntax.DblQuoted:
			converted = c.convertParts(converted, part.Parts, inDoubleQuotes)
		case *syntax.ParamExp:
			converted = append(converted, c.convertParameter(part, context))
		case *syntax.CmdSubst:
			converted = append(converted, Substitution{Body: c.convertSubstitution(part.Stmts), Quoted: context != inArgument})
		case *syntax.ProcSubst:
			kind := ReadsFrom
			if part.Op == syntax.CmdOut {
				kind = WritesInto
			}
			converted = append(converted, Substitution{Body: c.convertList(part.Stmts), Kind: kind})
		case *syntax.BraceExp:
			converted = append(converted, c.convertBraces(part))
		case *syntax.ExtGlob:
			converted = append(converted, Text("*"))
		default:
			converted = append(converted, Substitution{Body: c.convertToTest(part), Quoted: true})
		}
	}
	return converted
}

// convertSubstitution converts the body of $(...), where a lone <file is equivalent to cat.
func (c converter) convertSubstitution(stmts []*syntax.Stmt) Node {
	if len(stmts) == 1 && stmts[0].Cmd == nil {
		return addRedirects(newCommand("cat"), c.convertRedirects(stmts[0].Redirs)...)
	}
	return c.convertList(stmts)
}

// convertBraces converts {a,b}. A sequence such as {1..9999} is reduced to its first item, because all
// items have the same data flow.
func (c converter) convertBraces(braces *syntax.BraceExp) BraceExpansion {
	elements := braces.Elems
	if braces.Sequence {
		elements = elements[:1]
	}
	choice := make(BraceExpansion, len(elements))
	for i, element := range elements {
		choice[i] = c.convertWord(element, inArgument)
	}
	return choice
}

func (c converter) convertParameter(p *syntax.ParamExp, context wordContext) Part {
	if p.Param == nil { // zsh's ${$(cmd)} and ${${v}#x}
		nested := Word{}
		if p.NestedParam != nil {
			nested.Parts = c.convertParts(nil, []syntax.WordPart{p.NestedParam}, inDoubleQuotes)
		}
		return BraceExpansion{nested}
	}
	v := Variable{Name: p.Param.Value, Quoted: context != inArgument}
	v.Indirect = p.Excl || p.Flags != nil && strings.Contains(p.Flags.Value, "P")
	switch {
	case p.Names != 0:
		v.Op, v.Indirect = Names, false
	case p.Length, p.Width, p.IsSet, p.Excl && p.Index != nil, replacesEveryCharacter(p.Repl):
		v.Op = Length
	case p.Repl != nil:
		v.Op, v.Operand = Transform, c.convertWord(p.Repl.With, context)
	case p.Slice != nil:
		v.Op = Transform
	case p.Exp != nil:
		v.Op, v.Operand = convertOperator(p.Exp.Op), c.convertWord(p.Exp.Word, context)
	}
	return v
}

// replacesEveryCharacter reports whether r is ${name//?/*}, which reveals only the length. An & in the
// replacement would insert the matched character.
func replacesEveryCharacter(r *syntax.Replace) bool {
	if r == nil || r.Orig == nil || r.With == nil {
		return false
	}
	isConstant := r.With.Lit() != "" && !strings.Contains(r.With.Lit(), "&")
	return r.All && r.Orig.Lit() == "?" && isConstant
}

func convertOperator(op syntax.ParExpOperator) ExpansionOp {
	switch op {
	case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
		return Alternative
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull:
		return Default
	case syntax.AssignUnset, syntax.AssignUnsetOrNull:
		return SetDefault
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		return Value
	case syntax.RemSmallPrefix, syntax.RemLargePrefix:
		return TrimPrefix
	case syntax.RemSmallSuffix:
		return TrimSuffix
	case syntax.RemLargeSuffix:
		return TrimLongest
	default:
		return Transform
	}
}

// unescape removes the backslashes that are escapes in context.
func unescape(text string, context wordContext) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	escapable := [...]string{inDoubleQuotes: "$`\\\"", inHeredoc: "$`\\"}[context] // empty outside quotes, where every byte is
	var decoded strings.Builder
	for i := 0; i < len(text); i++ {
		isEscape := text[i] == '\\' && i+1 < len(text)
		if isEscape && (escapable == "" || strings.IndexByte(escapable, text[i+1]) >= 0) {
			i++
		}
		decoded.WriteByte(text[i])
	}
	return decoded.String()
}

// Unescape decodes the C-style escapes of $'...' and of printf's format. It preserves unrecognized
// escapes.
func Unescape(text string) string {
	var decoded strings.Builder
	for {
		i := strings.IndexByte(text, '\\')
		if i < 0 {
			return decoded.String() + text
		}
		decoded.WriteString(text[:i])
		char, _, rest, err := strconv.UnquoteChar(text[i:], '\'')
		if err != nil {
			char, rest = '\\', text[i+1:]
		}
		decoded.WriteRune(char)
		text = rest
	}
}
