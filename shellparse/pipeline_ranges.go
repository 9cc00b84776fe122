package shellparse

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A Range is the half-open interval of byte offsets that an element occupies in the parsed text.
type Range struct{ Start, End int }

// Contains reports whether offset is inside r.
func (r Range) Contains(offset int) bool { return r.Start <= offset && offset < r.End }

// Slice returns the part of text that r covers.
func (r Range) Slice(text string) string { return text[r.Start:r.End] }

// A Stage locates one command of a pipeline. Its Range includes its redirections, but not the body of a here-document.
type Stage struct {
	Range
	Words      []Range // nil unless it is a simple command without assignments
	Parameters []Parameter
}

// A Parameter locates an expansion such as $NAME or ${NAME:0:8}.
type Parameter struct {
	Range
	Name string
}

// FindPipelines returns the pipelines of the bash script text that contain offset, innermost first. A single command
// counts as a pipeline. It returns nil if text has a syntax error.
func FindPipelines(text string, offset int) (pipelines [][]Stage) {
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return nil
	}
	isStage := map[*syntax.Stmt]bool{}
	for node := range syntax.Preorder(file) {
		stmt, ok := node.(*syntax.Stmt)
		if !ok || isStage[stmt] || stmt.Cmd == nil || !getRange(stmt).Contains(offset) {
			continue
		}
		if stages := listStages(stmt, isStage); len(stages) > 1 || isSimple(stmt.Cmd) {
			pipelines = append(pipelines, stages)
		}
	}
	slices.Reverse(pipelines)
	return pipelines
}

func isSimple(command syntax.Command) bool {
	switch command.(type) {
	case *syntax.CallExpr, *syntax.DeclClause:
		return true
	}
	return false
}

func getRange(node syntax.Node) Range {
	return Range{int(node.Pos().Offset()), int(node.End().Offset())}
}

// listStages returns the stages of stmt, and adds their statements to isStage.
func listStages(stmt *syntax.Stmt, isStage map[*syntax.Stmt]bool) []Stage {
	isStage[stmt] = true
	if pipe, ok := stmt.Cmd.(*syntax.BinaryCmd); ok && (pipe.Op == syntax.Pipe || pipe.Op == syntax.PipeAll) {
		return append(listStages(pipe.X, isStage), listStages(pipe.Y, isStage)...)
	}
	if stmt.Cmd == nil {
		return []Stage{{Range: getRange(stmt)}}
	}
	stage := Stage{Range: getRange(stmt.Cmd)}
	for _, redirect := range stmt.Redirs {
		stage.Start, stage.End = min(stage.Start, getRange(redirect).Start), max(stage.End, getRange(redirect.Word).End)
	}
	switch command := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		for _, word := range command.Args {
			stage.Words = append(stage.Words, getRange(word))
		}
		if len(command.Assigns) > 0 {
			stage.Words = nil
		}
	case *syntax.DeclClause:
		stage.Words = []Range{getRange(command.Variant)}
		for _, arg := range command.Args {
			stage.Words = append(stage.Words, getRange(arg))
		}
	default:
		return []Stage{stage}
	}
	syntax.Walk(stmt.Cmd, func(node syntax.Node) bool {
		parameter, isParameter := node.(*syntax.ParamExp)
		isPresenceTest := isParameter && parameter.Exp != nil && (parameter.Exp.Op == syntax.AlternateUnset || parameter.Exp.Op == syntax.AlternateUnsetOrNull)
		if isParameter && parameter.Param != nil && !parameter.Length && !parameter.Excl && !isPresenceTest {
			stage.Parameters = append(stage.Parameters, Parameter{getRange(parameter), parameter.Param.Value})
		}
		_, isSubstitution := node.(*syntax.CmdSubst)
		return !isSubstitution && (!isParameter || isPresenceTest)
	})
	return []Stage{stage}
}

// IsCompound reports whether node runs more than one pipeline.
func IsCompound(node Node) bool {
	switch node := node.(type) {
	case List:
		return len(node) > 1 || slices.ContainsFunc(node, IsCompound)
	case Subshell:
		return IsCompound(node.Body)
	case Redirected:
		return IsCompound(node.Body)
	case For, While:
		return true
	}
	return false
}
