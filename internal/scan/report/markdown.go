package report

import (
	"fmt"
	"strings"

	"secrets-guard/internal/scan"
	"secrets-guard/internal/text/terminal"
)

func formatMarkdown(report scan.Report) string {
	var text strings.Builder
	fmt.Fprintf(&text, "## Secret scan\n\n%s\n", formatSummary(report))
	if len(report.Findings) > 0 {
		text.WriteString("\n| Severity | Location | Rule | Finding |\n|---|---|---|---|\n")
	}
	for _, f := range report.Findings {
		fmt.Fprintf(&text, "| %s | %s | %s | %s |\n", f.Severity, formatCodeCell(formatLocation(f.File, f.Line)), f.Rule, formatTextCell(f.Message))
	}
	return text.String()
}

// formatCodeCell returns line as a code span for a table cell. Renderers
// disagree on a backslash before an escaped pipe, so it is written as \x5c.
func formatCodeCell(line string) string {
	fence := "`"
	for strings.Contains(line, fence) {
		fence += "`"
	}
	return fence + " " + strings.NewReplacer(`\|`, `\x5c\|`, "|", `\|`).Replace(line) + " " + fence
}

func formatTextCell(text string) string {
	var cell strings.Builder
	for _, char := range terminal.Escape(text) {
		if strings.ContainsRune("\\`*_[]<>|&~$", char) {
			cell.WriteByte('\\')
		}
		cell.WriteRune(char)
	}
	return cell.String()
}
