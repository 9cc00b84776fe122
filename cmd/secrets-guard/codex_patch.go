package main

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// isCodexPatch reports whether Codex handles command as a patch, with its own approval
// and no shell. It does so only if the whole command is "[cd DIR &&] apply_patch <<EOF"
// or a bare patch, so the shell filter must not be put before it.
func isCodexPatch(command string) bool {
	const firstLine, lastLine = "*** Begin Patch", "*** End Patch"
	if !strings.Contains(command, firstLine) {
		return false
	}
	if trimmed := strings.TrimSpace(command); strings.HasPrefix(trimmed, firstLine) && strings.HasSuffix(trimmed, lastLine) {
		return true
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil || len(file.Stmts) != 1 {
		return false
	}
	statement := file.Stmts[0]
	if list, ok := statement.Cmd.(*syntax.BinaryCmd); ok && list.Op == syntax.AndStmt && isCall(list.X, 2, "cd") {
		statement = list.Y
	}
	return isCall(statement, 1, "apply_patch", "applypatch") && len(statement.Redirs) == 1 && statement.Redirs[0].Hdoc != nil
}

// isCall reports whether statement calls one of names with wordCount words and no substitution in them.
func isCall(statement *syntax.Stmt, wordCount int, names ...string) bool {
	call, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) != wordCount || len(call.Assigns) > 0 || !slices.Contains(names, call.Args[0].Lit()) {
		return false
	}
	for node := range syntax.Preorder(call) {
		switch node.(type) {
		case *syntax.CmdSubst, *syntax.ProcSubst, *syntax.ParamExp:
			return false
		}
	}
	return true
}
