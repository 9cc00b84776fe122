package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"secrets-guard/internal/config"
	"secrets-guard/internal/eventlog"
	"secrets-guard/internal/process"
	"secrets-guard/internal/scan/report"
)

type logCmd struct {
	Limit int  `short:"n" default:"50" placeholder:"N" help:"Show the last N entries, or all with 0 (default: ${default})."`
	JSON  bool `name:"json" help:"Print the entries as a JSON list."`
}

func (c logCmd) Validate() error {
	if c.Limit < 0 {
		return errors.New("--limit must not be negative")
	}
	return nil
}

func (c logCmd) Run(p process.Process) error {
	entries, err := eventlog.Read(p.Env)
	if err != nil {
		return fmt.Errorf("cannot read the log: %w", err)
	}
	if c.Limit > 0 {
		entries = entries[max(0, len(entries)-c.Limit):]
	}
	if !eventlog.Enabled(p.Env) {
		printError(p, "the log is turned off by `log = false` in "+config.UserFile(p.Env))
	}
	switch {
	case c.JSON:
		return report.WriteJSON(p.Stdout, entries)
	case len(entries) == 0:
		_, err = fmt.Fprintln(p.Stdout, "The log is empty. It records denials, masks and errors; clean events write nothing.")
		return err
	}
	return printEntries(p.Stdout, entries)
}

func printEntries(w io.Writer, entries []eventlog.Entry) error {
	var rows strings.Builder
	table := newTable(&rows)
	fmt.Fprintln(table, "TIME\tEVENT\tHOST\tTOOL\tRULE\tDETAIL")
	for _, e := range entries {
		cells := []string{e.Time.Local().Format(time.DateTime), string(e.Kind), e.Host, e.Tool, e.Rule, formatEntryDetail(e)}
		for i := range cells {
			cells[i] = cmp.Or(cells[i], "-")
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	_ = table.Flush() // a Builder does not fail
	// Explanations are added afterwards, because a line without tabs would end the table's columns.
	lines := strings.SplitAfter(rows.String(), "\n")
	for i, e := range entries {
		if e.Reason != "" {
			lines[i+1] += "    Why:    " + e.Reason + "\n"
		}
		if command := e.AllowCommand(); command != "" {
			lines[i+1] += "    Allow:  " + command + "\n"
		}
	}
	_, err := io.WriteString(w, strings.Join(lines, ""))
	return err
}

func formatEntryDetail(e eventlog.Entry) string {
	switch {
	case e.Destination != "":
		return strings.TrimSpace(e.Secret + " for " + e.Destination)
	case e.Project != "":
		return strings.Join(strings.Fields(e.Program+" "+e.RelativeFile()+" in "+e.Project), " ")
	case e.Count > 0:
		return english.Plural(e.Count, "secret", "")
	}
	return e.Secret
}
