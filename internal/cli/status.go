package cli

import (
	"cmp"
	"fmt"
	"strings"

	"secrets-guard/internal/doctor"
	"secrets-guard/internal/process"
	"secrets-guard/internal/text/terminal"
)

type statusCmd struct {
	JSON bool `name:"json" help:"Print the status as JSON."`
}

func (c statusCmd) Run(p process.Process) error {
	system, err := newSystemContext(p)
	if err != nil {
		return err
	}
	status := doctor.ReadStatus(system)
	return printResult(p, c.JSON, status, formatStatus(p, status))
}

func formatStatus(p process.Process, s doctor.Status) string {
	var text strings.Builder
	var problems []doctor.Check
	table := newTable(&text)
	fmt.Fprintf(table, "secrets-guard %s\n\n", s.Version)
	if len(s.Agents) == 0 {
		fmt.Fprintln(table, "Agents\tnone found")
	}
	for _, agent := range s.Agents {
		state := string(agent.State)
		if len(agent.Scopes) > 0 {
			state += " (" + strings.Join(agent.Scopes, " and ") + " settings)"
		}
		fmt.Fprintf(table, "%s\t%s\n", agent.Title, state)
		problems = append(problems, agent.Problems...)
	}
	fmt.Fprintf(table, "\nConfig\t%s\n", cmp.Or(strings.Join(s.Config.Files, ", "), "defaults"))
	fmt.Fprintf(table, "Mode\t%s\nSources\t%d\nExceptions\t%d\n", s.Config.Mode, s.Config.Sources, s.Config.Exceptions)
	fmt.Fprintf(table, "Log\t%s\n", cmp.Or(s.Log, "off"))
	fmt.Fprintln(table, "\nKnown values")
	if len(s.Inventory) == 0 {
		fmt.Fprintln(table, "  none")
	}
	for _, source := range s.Inventory {
		name := "environment"
		if source.Path != "" {
			name = terminal.Escape(abbreviatePath(p.Env, s.Project, source.Path))
		}
		if source.Configured {
			name += " (configured)"
		}
		fmt.Fprintf(table, "  %s\t%d\n", name, source.Values)
	}
	_ = table.Flush() // writes to a strings.Builder cannot fail

	if problems = append(problems, s.Config.Problems...); len(problems) > 0 {
		text.WriteString("\n")
		printChecks(&text, problems)
	}
	text.WriteString("\nThis is what the files say. `secretsctl doctor` puts it to the test.\n")
	return text.String()
}
