package envfile

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"secrets-guard/internal/inventory/dotenv"
)

// A script is a file as a shell reads it, up to the first syntax error.
type script struct {
	isValid     bool
	statements  []statement  // those at the top level
	assignments []assignment // at any depth, without those that only prefix a command
	// references contains the names that are expanded, or are an argument of a command.
	references map[string]bool
	// writeLines contains the lines on which each variable is assigned, read into or unset.
	writeLines map[string][]int
	// lastReaderLine is the last line on which code outside the file may derive one variable from another.
	lastReaderLine int

	text       string
	lineStarts []int
}

// A statement includes its here-documents.
type statement struct {
	lineRange
	isTest bool // a non-zero exit status is a normal result
}

// parseScript analyzes text, whose lines end in LF. fileName selects the shell's dialect.
func parseScript(text, fileName string) script {
	s := script{text: text, references: map[string]bool{}, writeLines: map[string][]int{}}
	offset := 0
	for line := range strings.Lines(text) {
		s.lineStarts = append(s.lineStarts, offset)
		offset += len(line)
	}
	dialect := syntax.LangBash
	if strings.HasPrefix(filepath.Ext(fileName), ".z") {
		dialect = syntax.LangZsh
	}
	s.isValid = true
	for stmt, err := range syntax.NewParser(syntax.Variant(dialect)).StmtsSeq(strings.NewReader(text)) {
		if s.isValid = s.isValid && err == nil; s.isValid {
			s.addStatement(stmt)
		}
	}
	return s
}

// parseAssignment returns what source assigns to name, if a shell that sources it keeps the variable.
func parseAssignment(source, name string) (a assignment, found bool) {
	for _, candidate := range parseScript(source, "").assignments {
		if candidate.Name == name {
			a, found = candidate, true
		}
	}
	return a, found
}

func (s *script) findLine(offset uint) int {
	index, _ := slices.BinarySearch(s.lineStarts, int(offset)+1)
	return index
}

func (s *script) findLines(node syntax.Node) lineRange {
	return lineRange{s.findLine(node.Pos().Offset()), s.findLine(max(node.End().Offset(), node.Pos().Offset()+1) - 1)}
}

// isTopLevel reports whether no statement that overlaps lines extends beyond them.
func (s *script) isTopLevel(lines lineRange) bool {
	index, _ := slices.BinarySearchFunc(s.statements, lines.first, func(st statement, line int) int { return st.last - line })
	for _, st := range s.statements[index:] {
		if st.first > lines.last {
			break
		}
		if st.first < lines.first || st.last > lines.last {
			return false
		}
	}
	return true
}

func (s *script) addStatement(top *syntax.Stmt) {
	lines := s.findLines(top)
	// transient contains the statements whose variables do not outlive them.
	transient := map[*syntax.Stmt]bool{}
	syntax.Walk(top, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			if !transient[node] && !node.Background {
				s.addAssignments(node, top)
			}
		case *syntax.BinaryCmd:
			if node.Op == syntax.Pipe || node.Op == syntax.PipeAll {
				transient[node.X], transient[node.Y] = true, true
			}
		case *syntax.Redirect:
			if node.Hdoc != nil {
				lines.last = max(lines.last, s.findLines(node.Hdoc).last)
			}
		case *syntax.ParamExp:
			if node.Param != nil {
				s.references[node.Param.Value] = true
			}
			if node.Excl {
				s.lastReaderLine = s.findLines(node).last
			}
		case *syntax.CmdSubst:
			if slices.ContainsFunc(node.Stmts, mayReadEnvironment) {
				s.lastReaderLine = s.findLines(node).last
			}
		case *syntax.ProcSubst:
			s.lastReaderLine = s.findLines(node).last
		case *syntax.CallExpr:
			if len(node.Args) > 1 && len(node.Assigns) == 0 && s.text[node.Args[1].Pos().Offset()] == '=' {
				return false // NAME = value, which only dotenv libraries read
			}
			s.addCall(node)
		case *syntax.Word:
			s.references[node.Lit()] = true // as in [[ -v NAME ]] and $((NAME))
		}
		return true
	})
	s.statements = append(s.statements, statement{lines, isTest(top)})
}

func (s *script) addCall(call *syntax.CallExpr) {
	if len(call.Args) == 0 {
		return
	}
	switch program, line := call.Args[0].Lit(), s.findLines(call).last; {
	case program == "unset", program == "read":
		for _, arg := range call.Args[1:] {
			s.writeLines[arg.Lit()] = append(s.writeLines[arg.Lit()], line)
		}
	case program == ".", program == "eval", strings.HasPrefix(program, "source"), strings.HasPrefix(program, "dotenv"):
		s.lastReaderLine = line // direnv adds source_env, source_up, dotenv_if_exists and others
	}
}

// addAssignments records the variables that stmt sets. top is the top-level statement that contains it.
func (s *script) addAssignments(stmt, top *syntax.Stmt) {
	var assigns []*syntax.Assign
	isDeclaration, hasAttributes, operandCount := false, false, 0
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		if len(cmd.Args) == 0 {
			assigns = cmd.Assigns
		}
	case *syntax.DeclClause:
		assigns, isDeclaration = cmd.Args, true
	}
	for _, assign := range assigns {
		if assign.Name != nil || !strings.HasPrefix(assign.Value.Lit(), "-") {
			operandCount++
		} else if strings.Trim(assign.Value.Lit(), "-xrg") != "" {
			hasAttributes = true // such as -i and -u, which convert the value
		}
	}
	lineErr := s.checkExclusiveLines(stmt)
	for _, assign := range assigns {
		if assign.Naked {
			continue
		}
		a := assignment{Name: assign.Name.Value, lineRange: s.findLines(stmt), removalErr: lineErr}
		a.Value, a.Err = s.evaluateWord(assign.Value, isDeclaration)
		if hasAttributes || assign.Append || assign.Index != nil || assign.Array != nil {
			a.Err = ErrRuntime
		}
		if stmt != top {
			a.removalErr = errNested
		} else if operandCount > 1 || len(stmt.Redirs) > 0 {
			a.removalErr = errSharedLine
		}
		s.assignments = append(s.assignments, a)
		s.writeLines[a.Name] = append(s.writeLines[a.Name], a.first)
	}
}

// checkExclusiveLines returns an error if the lines of stmt contain anything else.
func (s *script) checkExclusiveLines(stmt *syntax.Stmt) error {
	before := strings.TrimRight(s.text[:stmt.Pos().Offset()], " \t")
	after := strings.TrimLeft(s.text[min(int(stmt.End().Offset()), len(s.text)):], " \t")
	switch {
	case before != "" && !strings.HasSuffix(before, "\n"), strings.HasSuffix(before, "\\\n"):
		return errSharedLine
	case strings.HasPrefix(after, "#"):
		return errComment
	case after != "" && after[0] != '\n':
		return errSharedLine
	}
	return nil
}

// evaluateWord returns the value of the right-hand side of an assignment. If that depends
// on the environment, it returns the source text and [ErrExpansion].
func (s *script) evaluateWord(word *syntax.Word, isDeclaration bool) (string, error) {
	if word == nil {
		return "", nil
	}
	isLiteral := true
	for _, part := range word.Parts {
		switch part := part.(type) {
		case *syntax.SglQuoted:
		case *syntax.Lit:
			isLiteral = isLiteral && !strings.Contains(part.Value, ":~") && (part != word.Parts[0] || !strings.HasPrefix(part.Value, "~"))
		case *syntax.DblQuoted:
			isLiteral = isLiteral && !slices.ContainsFunc(part.Parts, func(inner syntax.WordPart) bool {
				_, isText := inner.(*syntax.Lit)
				return !isText
			})
		default:
			isLiteral = false
		}
	}
	// Unlike a plain assignment, an argument of export undergoes brace expansion.
	if isLiteral && (!isDeclaration || !syntax.SplitBraces(&syntax.Word{Parts: slices.Clone(word.Parts)})) {
		if value, err := dotenv.ExpandShellWord(word); err == nil {
			return value, nil
		}
	}
	return strings.Trim(s.text[word.Pos().Offset():min(int(word.End().Offset()), len(s.text))], `"`), ErrExpansion
}

// mayReadEnvironment reports whether the output of stmt may depend on a variable that it does not name.
func mayReadEnvironment(stmt *syntax.Stmt) bool {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	return !ok || len(call.Args) > 0 && !slices.Contains([]string{
		"basename", "cat", "date", "dirname", "echo", "expand_path", "hostname", "id", "printf", "pwd", "readlink", "realpath", "uname", "whoami",
	}, call.Args[0].Lit())
}

func isTest(stmt *syntax.Stmt) bool {
	switch cmd := stmt.Cmd.(type) {
	case *syntax.BinaryCmd:
		return cmd.Op == syntax.AndStmt
	case *syntax.CallExpr:
		return len(cmd.Args) > 0 && (cmd.Args[0].Lit() == "[" || cmd.Args[0].Lit() == "test")
	case *syntax.TestClause:
		return true
	}
	return false
}
