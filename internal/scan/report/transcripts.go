package report

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"secrets-guard/internal/scan"
	"secrets-guard/internal/scan/transcript"
	"secrets-guard/internal/text/terminal"
)

// WriteLeaks writes result to w as JSON, grouped by secret, or else as [Write] writes its flattened form.
func WriteLeaks(w io.Writer, format Format, result *transcript.Result) error {
	if format == JSON {
		return WriteJSON(w, object{"version": jsonVersion, "secrets": result.Leaks, "files": result.FileCount, "problems": formatErrors(result.Errors)})
	}
	return Write(w, format, FlattenLeaks(result))
}

// FlattenLeaks returns a report with one finding for each occurrence of each secret in result.
func FlattenLeaks(result *transcript.Result) scan.Report {
	report := scan.Report{FileCount: result.FileCount, Errors: result.Errors}
	for i, leak := range result.Leaks {
		for _, occurrence := range leak.Occurrences {
			report.Findings = append(report.Findings, scan.Finding{
				File: occurrence.File, Line: occurrence.Line, Rule: leak.Rule, Severity: leak.Severity,
				Message: fmt.Sprintf("secret %d, %s, saved by %s at %s", i+1, describeLeak(leak), occurrence.Agent, occurrence.Time.Format(time.RFC3339)),
			})
		}
	}
	return report
}

func describeLeak(leak transcript.Leak) string {
	if strings.HasSuffix(leak.Message, leak.Name) {
		return leak.Message
	}
	return leak.Message + " (" + leak.Name + ")"
}

// FormatLeaks returns result as text, grouped by secret.
func FormatLeaks(result *transcript.Result) string {
	const timeLayout, maxOccurrences = "2006-01-02 15:04", 5
	var text strings.Builder
	for _, leak := range result.Leaks {
		fmt.Fprintf(&text, "%-6s  %s: %s\n", leak.Severity, leak.Rule, terminal.Escape(describeLeak(leak)))
		fmt.Fprintf(&text, "        first seen %s, last %s\n", leak.First.Local().Format(timeLayout), leak.Last.Local().Format(timeLayout))
		for _, occurrence := range leak.Occurrences[:min(len(leak.Occurrences), maxOccurrences)] {
			location := formatLocation(occurrence.File, occurrence.Line)
			if occurrence.SkipReason != "" {
				location += " (" + occurrence.SkipReason + ")"
			}
			fmt.Fprintf(&text, "        %-8s  %s\n", occurrence.Agent, location)
		}
		if omitted := len(leak.Occurrences) - maxOccurrences; omitted > 0 {
			fmt.Fprintf(&text, "        and %s; --format json lists all\n", english.Plural(omitted, "more file", ""))
		}
		text.WriteString("\n")
	}
	summary := "No secrets found."
	if len(result.Leaks) > 0 {
		summary = english.Plural(len(result.Leaks), "secret", "") + " to rotate: the model's provider may have received what was saved."
	}
	fmt.Fprintf(&text, "%s Read %s.%s\n", summary, english.Plural(result.FileCount, "file", ""), formatErrorCount(result.Errors))
	return text.String()
}
