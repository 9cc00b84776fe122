package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"secrets-guard/internal/process"
	"secrets-guard/internal/scan/report"
	"secrets-guard/internal/text/terminal"
)

// printLine writes a line to p.Stdout, with the home directory abbreviated and control characters escaped.
func printLine(p process.Process, format string, args ...any) {
	fmt.Fprintln(p.Stdout, terminal.Escape(abbreviateHome(p.Env, fmt.Sprintf(format, args...))))
}

func printError(p process.Process, message string) {
	fmt.Fprintln(p.Stderr, "secretsctl:", message)
}

func abbreviateHome(env process.Env, text string) string {
	const slash = string(filepath.Separator)
	return strings.ReplaceAll(text, " "+filepath.Clean(env.Home())+slash, " ~"+slash)
}

func indent(text string) string { return "  " + strings.ReplaceAll(text, "\n", "\n  ") }

// newTable returns a writer that aligns tab-terminated cells when it is flushed.
func newTable(w io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(w, 0, 0, 2, ' ', 0) }

// printResult writes value as JSON if asJSON is set, and otherwise text with the home directory abbreviated.
func printResult(p process.Process, asJSON bool, value any, text string) error {
	if asJSON {
		return report.WriteJSON(p.Stdout, value)
	}
	_, err := fmt.Fprint(p.Stdout, abbreviateHome(p.Env, text))
	return err
}
