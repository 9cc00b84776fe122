package mcpserver

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"secrets-guard/internal/mcpserver/internal/workspace"
)

type readArguments struct {
	Path      string `json:"path" jsonschema:"The file, from the project's root."`
	StartLine int    `json:"start_line,omitempty" jsonschema:"The first line to return, counting from 1."`
	EndLine   int    `json:"end_line,omitempty" jsonschema:"The last line to return."`
}

func readFile(_ context.Context, project *workspace.Workspace, args readArguments) (string, error) {
	if min(args.StartLine, args.EndLine) < 0 || args.EndLine > 0 && args.EndLine < args.StartLine {
		return "", errors.New("start_line and end_line count from 1, and end_line must not come first")
	}
	masked, err := project.Read(args.Path)
	if err != nil {
		return "", err
	}
	if len(masked) == 0 {
		return "[The file is empty.]\n", nil
	}
	lineCount := bytes.Count(bytes.TrimSuffix(masked, []byte("\n")), []byte("\n")) + 1
	first, last := max(args.StartLine, 1), lineCount
	if first > lineCount {
		return "", fmt.Errorf("start_line is past the file's last line, %d", lineCount)
	}
	if args.EndLine > 0 {
		last = min(args.EndLine, lineCount)
	}

	text, endLine := selectLines(masked, first, last)
	if first == 1 && endLine == lineCount {
		return text, nil
	}
	note := fmt.Sprintf("Lines %d to %d of %d.", first, endLine, lineCount)
	if endLine < last {
		note += fmt.Sprintf(" There is more: call again with start_line=%d.", endLine+1)
	}
	return strings.TrimSuffix(text, "\n") + "\n[" + note + "]\n", nil
}

// selectLines returns as many of the lines from first to last as fit in a page, and the number of the final one.
func selectLines(masked []byte, first, last int) (page string, endLine int) {
	var text strings.Builder
	for line := range bytes.Lines(masked) {
		if endLine >= first && (endLine == last || text.Len()+len(line) > maxPageBytes) {
			break
		}
		if endLine++; endLine >= first {
			text.WriteString(workspace.Excerpt(line, 0, maxPageBytes))
		}
	}
	return text.String(), endLine
}
