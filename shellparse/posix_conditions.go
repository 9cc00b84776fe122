package shellparse

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// maxAbsentPaths bounds the paths that one condition carries, which keeps long chains linear.
const maxAbsentPaths = 8

// A condition lists the paths that are missing or empty if a command succeeds, and if it fails.
type condition struct{ onSuccess, onFailure []Word }

func (c condition) negate() condition { return condition{c.onFailure, c.onSuccess} }

// and combines c && next. A command that tests no path is assumed to succeed, as in `test && echo || cp`.
func (c condition) and(next condition) condition {
	if next.onSuccess == nil && next.onFailure == nil {
		return c
	}
	if c.onSuccess == nil && c.onFailure == nil {
		return next
	}
	return condition{onSuccess: joinPaths(c.onSuccess, next.onSuccess)}
}

func (c condition) or(next condition) condition {
	return condition{onFailure: joinPaths(c.onFailure, next.onFailure)}
}

func joinPaths(first, second []Word) []Word {
	if len(second) == 0 {
		return first
	}
	paths := slices.Concat(first, second)
	return paths[:min(len(paths), maxAbsentPaths)]
}

func wrapIfAbsent(paths []Word, body Node) Node {
	if len(paths) == 0 {
		return body
	}
	return IfAbsent{Paths: paths, Body: body}
}

// parseCondition recognizes the existence tests in stmt, down to depth operators.
func (c converter) parseCondition(stmt *syntax.Stmt, depth int) (result condition) {
	if stmt == nil || depth == 0 {
		return result
	}
	switch command := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		result = c.parseTestCommand(command.Args)
	case *syntax.TestClause:
		result = c.parseTestExpression(command.X, maxAbsentPaths)
	case *syntax.BinaryCmd:
		switch command.Op {
		case syntax.AndStmt:
			result = c.parseCondition(command.X, depth-1).and(c.parseCondition(command.Y, depth-1))
		case syntax.OrStmt:
			result = c.parseCondition(command.X, depth-1).or(c.parseCondition(command.Y, depth-1))
		}
	}
	if stmt.Negated {
		return result.negate()
	}
	return result
}

func (c converter) parseLastCondition(stmts []*syntax.Stmt) condition {
	if len(stmts) == 0 {
		return condition{}
	}
	return c.parseCondition(stmts[len(stmts)-1], maxAbsentPaths)
}

func (c converter) parseTestCommand(args []*syntax.Word) condition {
	if len(args) < 2 {
		return condition{}
	}
	switch args[0].Lit() {
	case "ls", "stat":
		if len(args) == 2 || len(args) == 3 && slices.Contains([]string{"-l", "-a", "-la", "-al", "-d"}, args[1].Lit()) {
			return c.requirePath(args[len(args)-1])
		}
	case "test", "[":
		negated := args[1].Lit() == "!"
		if args = args[1:]; negated {
			args = args[1:]
		}
		if len(args) < 2 || len(args) > 3 || !isExistenceTest(args[0].Lit()) {
			break
		}
		if negated {
			return c.requirePath(args[1]).negate()
		}
		return c.requirePath(args[1])
	}
	return condition{}
}

func (c converter) parseTestExpression(expression syntax.TestExpr, depth int) condition {
	if depth == 0 {
		return condition{}
	}
	switch test := expression.(type) {
	case *syntax.ParenTest:
		return c.parseTestExpression(test.X, depth-1)
	case *syntax.UnaryTest:
		if test.Op == syntax.TsNot {
			return c.parseTestExpression(test.X, depth-1).negate()
		}
		if word, ok := test.X.(*syntax.Word); ok && isExistenceTest(test.Op.String()) {
			return c.requirePath(word)
		}
	case *syntax.BinaryTest:
		switch test.Op {
		case syntax.AndTest:
			return c.parseTestExpression(test.X, depth-1).and(c.parseTestExpression(test.Y, depth-1))
		case syntax.OrTest:
			return c.parseTestExpression(test.X, depth-1).or(c.parseTestExpression(test.Y, depth-1))
		}
	}
	return condition{}
}

func isExistenceTest(operator string) bool {
	return slices.Contains([]string{"-e", "-f", "-s", "-r"}, operator)
}

// requirePath returns the condition of a test that fails if path is absent.
// It ignores a path that contains a command, which would be converted twice at each level of nesting.
func (c converter) requirePath(path *syntax.Word) condition {
	for node := range syntax.Preorder(path) {
		if _, isStatement := node.(*syntax.Stmt); isStatement {
			return condition{}
		}
	}
	return condition{onFailure: []Word{c.convertWord(path, inAssignment)}}
}

// findAbsentAfter returns the paths that are absent after stmt, because it exits if they exist.
func (c converter) findAbsentAfter(stmt *syntax.Stmt) []Word {
	if stmt == nil {
		return nil
	}
	switch command := stmt.Cmd.(type) {
	case *syntax.IfClause:
		if endsInExit(command.Then) {
			return c.parseLastCondition(command.Cond).onFailure
		}
	case *syntax.BinaryCmd:
		if endsInExit([]*syntax.Stmt{command.Y}) {
			leftCondition := c.parseCondition(command.X, maxAbsentPaths)
			if command.Op == syntax.OrStmt {
				return leftCondition.onSuccess
			}
			return leftCondition.onFailure
		}
	}
	return nil
}

func endsInExit(stmts []*syntax.Stmt) bool {
	if len(stmts) == 0 || stmts[len(stmts)-1] == nil {
		return false
	}
	switch command := stmts[len(stmts)-1].Cmd.(type) {
	case *syntax.Block:
		return endsInExit(command.Stmts)
	case *syntax.CallExpr:
		return len(command.Args) > 0 && slices.Contains([]string{"exit", "return", "continue"}, command.Args[0].Lit())
	default:
		return false
	}
}
