package shellparse

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A converter converts mvdan/sh's syntax tree to a [Node].
type converter struct {
	source string
	*depthTracker
}

func (c converter) convertList(stmts []*syntax.Stmt) List {
	list := make(List, len(stmts))
	var absent []Word
	for i, stmt := range stmts {
		list[i] = wrapIfAbsent(absent, c.convertStmt(stmt))
		absent = joinPaths(absent, c.findAbsentAfter(stmt))
	}
	return list
}

func (c converter) convertStmt(stmt *syntax.Stmt) Node {
	defer c.leave()
	if !c.enter() || stmt == nil {
		return nil
	}
	return addRedirects(c.convertCommand(stmt.Cmd), c.convertRedirects(stmt.Redirs)...)
}

func addRedirects(node Node, redirects ...Redirect) Node {
	if len(redirects) == 0 {
		return node
	}
	if command, ok := node.(Command); ok {
		command.Redirects = append(command.Redirects, redirects...)
		return command
	}
	return Redirected{Body: node, Redirects: redirects}
}

func (c converter) convertCommand(command syntax.Command) Node {
	switch command := command.(type) {
	case nil:
		return Command{}
	case *syntax.CallExpr:
		return Command{Assigns: c.convertAssigns(command.Assigns), Words: c.convertArguments(command.Args), Offset: getRange(command).Start}
	case *syntax.DeclClause:
		return c.convertDeclaration(command)
	case *syntax.BinaryCmd:
		return c.convertChain(command)
	case *syntax.Block:
		return c.convertList(command.Stmts)
	case *syntax.Subshell:
		return Subshell{c.convertList(command.Stmts)}
	case *syntax.IfClause:
		var branches List
		var absent []Word
		for branch := command; branch != nil; branch = branch.Else {
			branchCondition := c.parseLastCondition(branch.Cond)
			branches = append(branches, c.convertList(branch.Cond), Conditional{wrapIfAbsent(joinPaths(absent, branchCondition.onSuccess), c.convertList(branch.Then))})
			absent = joinPaths(absent, branchCondition.onFailure)
		}
		return branches
	case *syntax.CaseClause:
		branches := List{c.convertToTest(command.Word)}
		for _, item := range command.Items {
			branches = append(branches, Conditional{c.convertList(item.Stmts)})
		}
		return branches
	case *syntax.WhileClause:
		return While{Condition: c.convertList(command.Cond), Body: c.convertList(command.Do)}
	case *syntax.ForClause:
		return c.convertFor(command)
	case *syntax.RepeatClause:
		return c.convertList(command.Do)
	case *syntax.TryClause:
		return List{c.convertCommand(command.Try), c.convertCommand(command.Always)}
	case *syntax.FuncDecl:
		if command.Name == nil { // zsh runs an anonymous function immediately
			return c.convertStmt(command.Body)
		}
		return Function{Name: command.Name.Value, Body: c.convertStmt(command.Body)}
	case *syntax.TimeClause:
		return c.convertStmt(command.Stmt)
	case *syntax.CoprocClause:
		return c.convertStmt(command.Stmt)
	default:
		return c.convertToTest(command)
	}
}

// convertToTest models node as "test", which expands its words and prints nothing.
func (c converter) convertToTest(node syntax.Node) Command {
	var words []Word
	syntax.Walk(node, func(node syntax.Node) bool {
		word, isWord := node.(*syntax.Word)
		if isWord {
			words = append(words, c.convertWord(word, inDoubleQuotes))
		}
		return !isWord
	})
	return newCommand("test", words...)
}

// convertChain flattens a left-nested chain of binary operators, so that its length does not count as
// depth.
func (c converter) convertChain(last *syntax.BinaryCmd) Node {
	isPipe := func(op syntax.BinCmdOperator) bool { return op == syntax.Pipe || op == syntax.PipeAll }
	links := []*syntax.BinaryCmd{last}
	for {
		left := links[len(links)-1].X
		link, ok := left.Cmd.(*syntax.BinaryCmd)
		if !ok || len(left.Redirs) > 0 || isPipe(link.Op) != isPipe(last.Op) {
			break
		}
		links = append(links, link)
	}
	slices.Reverse(links)

	nodes := []Node{c.convertStmt(links[0].X)}
	for i, link := range links {
		if link.Op == syntax.PipeAll {
			nodes[i] = addRedirects(nodes[i], newDuplicate(Stderr, Stdout))
		}
		nodes = append(nodes, c.convertStmt(link.Y))
	}
	if isPipe(last.Op) {
		return Pipeline(nodes)
	}
	chainCondition := c.parseCondition(links[0].X, 1)
	for i, link := range links {
		if next := c.parseCondition(link.Y, 1); link.Op == syntax.AndStmt {
			nodes[i+1], chainCondition = wrapIfAbsent(chainCondition.onSuccess, nodes[i+1]), chainCondition.and(next)
		} else {
			nodes[i+1], chainCondition = wrapIfAbsent(chainCondition.onFailure, nodes[i+1]), chainCondition.or(next)
		}
	}
	// Commands joined by && form one branch; each || starts another.
	list, start := List{nodes[0]}, 1
	for end := 2; end <= len(nodes); end++ {
		if end == len(nodes) || links[end-1].Op == syntax.OrStmt || links[end-2].Op == syntax.OrStmt {
			list, start = append(list, Conditional{List(nodes[start:end])}), end
		}
	}
	return list
}

func (c converter) convertFor(loop *syntax.ForClause) Node {
	iteration, ok := loop.Loop.(*syntax.WordIter)
	if !ok {
		return List{c.convertToTest(loop.Loop), Conditional{c.convertList(loop.Do)}}
	}
	name := iteration.Name
	if name == nil {
		name = iteration.Names[0]
	}
	items := c.convertArguments(iteration.Items)
	if len(items) == 0 {
		items = []Word{newVariable("@")}
	}
	return For{Name: name.Value, Items: items, Body: c.convertList(loop.Do)}
}

func (c converter) convertAssigns(assigns []*syntax.Assign) []Assign {
	var converted []Assign
	for _, assign := range assigns {
		if assign.Name != nil {
			converted = append(converted, c.convertAssign(assign))
		}
	}
	return converted
}

func (c converter) convertAssign(assign *syntax.Assign) Assign {
	converted := Assign{Name: assign.Name.Value, Append: assign.Append || assign.Index != nil}
	if assign.Array == nil {
		converted.Values, converted.Concatenate = []Word{c.convertWord(assign.Value, inAssignment)}, assign.Append
		return converted
	}
	for _, element := range assign.Array.Elems {
		converted.Values = append(converted.Values, c.convertWord(element.Value, inArgument))
	}
	return converted
}

// convertDeclaration converts `export -x A=1 B` to the assignment followed by `export -x = B`, where "="
// is a placeholder for the assignment operand.
func (c converter) convertDeclaration(clause *syntax.DeclClause) Node {
	var assigns Command
	command := newCommand(clause.Variant.Value)
	command.Offset = getRange(clause).Start
	isReference := false
	for _, arg := range clause.Args {
		switch {
		case arg.Name == nil:
			isReference = isReference || arg.Value != nil && arg.Value.Lit() == "-n"
			command.Words = append(command.Words, c.convertWord(arg.Value, inArgument))
		case arg.Naked:
			command.Words = append(command.Words, newLiteral(arg.Name.Value))
		default:
			assigns.Assigns = append(assigns.Assigns, c.convertAssign(arg))
			command.Words = append(command.Words, newLiteral("="))
			if isReference { // the value is the name of the referenced variable
				target := Word{Parts: []Part{Variable{Name: arg.Name.Value, Indirect: true, Quoted: true}}}
				assigns.Assigns = append(assigns.Assigns, Assign{Name: arg.Name.Value, Values: []Word{target}})
			}
		}
	}
	if assigns.Assigns == nil {
		return command
	}
	return List{assigns, command}
}

func (c converter) convertRedirects(redirects []*syntax.Redirect) []Redirect {
	var converted []Redirect
	for _, r := range redirects {
		redirect := Redirect{FD: Stdout, Op: WriteFile, Target: c.convertWord(r.Word, inAssignment)}
		includesStderr := false
		switch r.Op {
		case syntax.RdrIn, syntax.RdrInOut:
			redirect.FD, redirect.Op = Stdin, ReadFile
		case syntax.Hdoc, syntax.DashHdoc:
			redirect = Redirect{FD: Stdin, Op: ReadText, Target: c.convertHeredoc(r)}
		case syntax.WordHdoc:
			redirect.FD, redirect.Op = Stdin, ReadText
		case syntax.DplIn:
			redirect.FD, redirect.Op = Stdin, Duplicate
		case syntax.DplOut:
			_, err := strconv.Atoi(r.Word.Lit())
			redirect.Op, includesStderr = Duplicate, err != nil && r.Word.Lit() != "-" && r.N == nil // >&file
		case syntax.AppOut:
			redirect.Op = AppendFile
		case syntax.RdrAll:
			includesStderr = true
		case syntax.AppAll:
			redirect.Op, includesStderr = AppendFile, true
		}
		if r.N != nil {
			redirect.FD = parseDescriptor(r.N.Value)
			if name, isNamed := strings.CutPrefix(r.N.Value, "{"); isNamed {
				redirect.Variable = strings.TrimSuffix(name, "}")
			}
		}
		converted = append(converted, redirect)
		if includesStderr {
			converted = append(converted, newDuplicate(Stderr, Stdout))
		}
	}
	return converted
}

// parseDescriptor parses the 2 of 2>file. For {name}>file it returns 10, the lowest that the shell
// allocates.
func parseDescriptor(text string) int {
	if fd, err := strconv.Atoi(text); err == nil {
		return fd
	}
	return 10
}
