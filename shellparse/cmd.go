package shellparse

import (
	"slices"
	"strings"
	"unicode"
)

// parseCmd parses a cmd.exe command line. Parentheses are treated as command separators.
func parseCmd(text string) Node {
	var list List
	var pipeline Pipeline
	var tokens, loop []string
	for _, token := range append(tokenizeCmd(text), "&") {
		switch token {
		case "|":
			pipeline, tokens = append(pipeline, parseCmdCommand(tokens)), nil
		case "&", "&&", "||", "\n", "(", ")":
			if loop != nil {
				list = append(list, parseCmdFor(loop, tokens))
			} else {
				list = append(list, append(pipeline, parseCmdCommand(tokens)))
			}
			if loop = nil; len(tokens) > 2 && strings.EqualFold(tokens[0], "for") {
				loop = tokens
			}
			pipeline, tokens = nil, nil
		default:
			tokens = append(tokens, token)
		}
	}
	return list
}

// parseCmdFor models `for /f "delims==" %a in (set)` as a read of the loop variables.
func parseCmdFor(header, set []string) Node {
	first := strings.TrimLeft(header[len(header)-2], "%")
	options := strings.ToLower(strings.Join(header, " "))
	if first == "" || len(set) == 0 {
		return nil
	}
	read := newCommand("read", newLiteral("%"+first), newLiteral("%"+string(first[0]+1)))
	if strings.Contains(options, "delims==") {
		read.Assigns = newEqualsIFS()
	}
	switch {
	case !strings.Contains(options, " /f "):
		return Pipeline{parseCmdCommand(append([]string{"echo"}, set...)), read}
	case set[0][0] == '\'':
		return Pipeline{parseCmdCommand(strings.Fields(strings.Trim(strings.Join(set, " "), "'"))), read}
	default:
		return Pipeline{parseCmdCommand(append([]string{"type"}, set...)), read}
	}
}

// tokenizeCmd splits text into operators and words. Words retain their quotes.
func tokenizeCmd(text string) (tokens []string) {
	for text != "" {
		length := measureCmdOperator(text)
		if length == 0 {
			length = measureCmdWord(text)
		}
		if length > 0 {
			tokens = append(tokens, text[:length])
		}
		text = text[max(length, 1):]
	}
	return tokens
}

func measureCmdWord(text string) int {
	inQuotes := false
	for i := 0; i < len(text); i++ {
		switch char := text[i]; {
		case char == '"':
			inQuotes = !inQuotes
		case inQuotes:
		case char == '^':
			i++
		case strings.IndexByte(" \t\r\n&|<>()", char) >= 0:
			return i
		}
	}
	return len(text)
}

func measureCmdOperator(text string) (length int) {
	for _, op := range []string{"2>&1", "1>&2", ">&2", "2>>", "2>", "1>", ">>", ">", "<", "&&", "||", "&", "|", "(", ")", "\n"} {
		if strings.HasPrefix(text, op) {
			return len(op)
		}
	}
	return 0
}

func parseCmdCommand(tokens []string) Node {
	var redirects []Redirect
	var words []string
	for i := 0; i < len(tokens); i++ {
		if measureCmdOperator(tokens[i]) == 0 {
			words = append(words, strings.NewReplacer(`"`, "", "^", "").Replace(tokens[i]))
			continue
		}
		redirect := parseWindowsRedirect(tokens[i])
		if redirect.Op != Duplicate && i+1 < len(tokens) {
			i++
			redirect.Target = parseCmdWord(strings.Trim(tokens[i], `"`))
		}
		redirects = append(redirects, redirect)
	}
	return addRedirects(convertCmdBuiltin(words), redirects...)
}

// parseWindowsRedirect parses op, a redirection operator of cmd or PowerShell such as 2>> or 2>&1.
func parseWindowsRedirect(op string) Redirect {
	fd := Stdout
	if op[0] == '2' {
		fd = Stderr
	}
	switch {
	case op == "<":
		return Redirect{FD: Stdin, Op: ReadFile}
	case strings.Contains(op, "&"):
		return newDuplicate(fd, parseDescriptor(op[len(op)-1:]))
	case strings.HasSuffix(op, ">>"):
		return Redirect{FD: fd, Op: AppendFile}
	default:
		return Redirect{FD: fd, Op: WriteFile}
	}
}

// convertCmdBuiltin converts a builtin whose name differs in meaning between shells to an equivalent
// command.
func convertCmdBuiltin(words []string) Node {
	if len(words) > 4 && strings.EqualFold(strings.Join(words[:3], " "), "if not exist") {
		return IfAbsent{Paths: []Word{parseCmdWord(words[3])}, Body: convertCmdBuiltin(trimCmdKeywords(words))}
	}
	words = trimCmdKeywords(words)
	if len(words) == 0 {
		return nil
	}
	switch name := strings.ToLower(strings.TrimPrefix(words[0], "@")); name {
	case "rem":
		return nil
	case "set":
		operand := strings.Join(words[1:], " ")
		if name, value, assigns := strings.Cut(operand, "="); assigns {
			return Command{Assigns: []Assign{{Name: name, Values: []Word{parseCmdWord(value)}}}}
		}
		return newCommand("get-childitem", newLiteral("env:"+operand+"*"))
	case "find":
		words[0] = "findstr"
	default:
		words[0] = name
	}
	var command Command
	for _, word := range words {
		command.Words = append(command.Words, parseCmdWord(word))
	}
	return command
}

// trimCmdKeywords removes a prefix such as `if not defined X` from words.
func trimCmdKeywords(words []string) []string {
	for len(words) > 0 {
		switch word := strings.ToLower(words[0]); {
		case word == "defined" || word == "exist" || word == "errorlevel":
			words = words[min(2, len(words)):]
		case slices.Contains([]string{"if", "not", "else", "do", "call"}, word) || strings.Contains(word, "=="):
			words = words[1:]
		default:
			return words
		}
	}
	return nil
}

// parseCmdWord parses the %NAME% and %NAME:~0,4% expansions in text.
func parseCmdWord(text string) (word Word) {
	for {
		before, rest, _ := strings.Cut(text, "%")
		inside, after, closed := strings.Cut(rest, "%")
		if len(inside) == 2 && inside[1] == '=' { // %a=%b
			word.Parts = append(word.Parts, Text(before), Variable{Name: "%" + inside[:1], Quoted: true}, Text("="))
			text = "%" + after
			continue
		}
		if !closed || inside == "" || strings.ContainsFunc(inside, unicode.IsSpace) {
			word.Parts = append(word.Parts, Text(text))
			if loopVariable := strings.TrimLeft(rest, "%~"); loopVariable != "" {
				word.Parts = append(word.Parts, Variable{Name: "%" + loopVariable[:1], Quoted: true})
			}
			return word
		}
		v := Variable{Name: inside, Quoted: true}
		if name, _, transformed := strings.Cut(inside, ":"); transformed {
			v.Name, v.Op = name, Transform
		}
		word.Parts, text = append(word.Parts, Text(before), v), after
	}
}
