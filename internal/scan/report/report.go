// Package report writes scan results as text, Markdown, JSON or SARIF, with untrusted file names escaped.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize/english"

	"secrets-guard/internal/scan"
	"secrets-guard/internal/text/terminal"
)

// A Format is a value of scan's --format flag.
type Format string

// The formats.
const (
	Text     Format = "text"
	Markdown Format = "markdown"
	JSON     Format = "json"
	SARIF    Format = "sarif"
)

const jsonVersion = 1

type object = map[string]any

// Write writes report to w in format.
func Write(w io.Writer, format Format, report scan.Report) (err error) {
	switch format {
	case JSON:
		err = WriteJSON(w, object{
			"version": jsonVersion, "findings": append([]scan.Finding{}, report.Findings...),
			"files": report.FileCount, "binary_files": report.BinaryFileCount, "problems": formatErrors(report.Errors),
		})
	case SARIF:
		err = WriteJSON(w, newSARIFLog(report))
	case Markdown:
		_, err = io.WriteString(w, formatMarkdown(report))
	default:
		_, err = io.WriteString(w, formatText(report))
	}
	return err
}

// WriteJSON writes document to w as indented JSON, without HTML escapes.
func WriteJSON(w io.Writer, document any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(document)
}

func formatText(report scan.Report) string {
	var text strings.Builder
	for _, f := range report.Findings {
		fmt.Fprintf(&text, "%-6s  %s  %s: %s\n", f.Severity, formatLocation(f.File, f.Line), f.Rule, terminal.Escape(f.Message))
	}
	if len(report.Findings) > 0 {
		text.WriteString("\n")
	}
	return text.String() + formatSummary(report) + "\n"
}

func formatLocation(file string, line int) string {
	if line == 0 {
		return terminal.Escape(file)
	}
	return fmt.Sprintf("%s:%d", terminal.Escape(file), line)
}

func formatSummary(report scan.Report) string {
	counts := map[scan.Severity]int{}
	for _, f := range report.Findings {
		counts[f.Severity]++
	}
	text := "No secrets found."
	if n := len(report.Findings); n > 0 {
		text = fmt.Sprintf("%s: %d high, %d medium, %d low.", english.Plural(n, "finding", ""), counts[scan.High], counts[scan.Medium], counts[scan.Low])
	}
	text += " Read " + english.Plural(report.FileCount, "file", "")
	if report.BinaryFileCount > 0 {
		text += ", and classified " + english.Plural(report.BinaryFileCount, "binary file", "") + " by name"
	}
	return text + "." + formatErrorCount(report.Errors)
}

func formatErrorCount(errs []error) string {
	if len(errs) == 0 {
		return ""
	}
	return " The scan is incomplete: " + english.Plural(len(errs), "error", "") + "."
}

func formatErrors(errs []error) []string {
	messages := make([]string, len(errs))
	for i, err := range errs {
		messages[i] = err.Error()
	}
	return messages
}
