package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"secrets-guard/internal/doctor"
	"secrets-guard/internal/process"
)

type doctorCmd struct {
	IDE  []string `name:"ide" enum:"${hosts}" placeholder:"NAME" help:"Check only this agent: ${hosts}. Repeatable."`
	Live bool     `help:"Also run each agent against a local mock model, at no cost, and report what the model received."`
	JSON bool     `name:"json" help:"Print the checks as JSON."`
}

func (c doctorCmd) Run(p process.Process) error {
	system, err := newSystemContext(p)
	if err != nil {
		return err
	}
	// Catch signals so that an interrupted run removes its temporary directory.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	checks, err := doctor.Diagnose(ctx, system, doctor.Options{Hosts: c.IDE, Live: c.Live})
	if err != nil {
		return err
	}
	result := struct {
		OK     bool           `json:"ok"`
		Checks []doctor.Check `json:"checks"`
	}{!doctor.Failed(checks), checks}
	err = printResult(p, c.JSON, result, formatChecks(checks))
	if err == nil && !result.OK {
		return exitFailure
	}
	return err
}

func newSystemContext(p process.Process) (doctor.SystemContext, error) {
	if !filepath.IsAbs(p.Env.Home()) {
		return doctor.SystemContext{}, errNoHome
	}
	executableDir, err := findExecutableDir()
	return doctor.SystemContext{Env: p.Env, Dir: p.Dir, ExecutableDir: executableDir}, err
}

func formatChecks(checks []doctor.Check) string {
	var text strings.Builder
	printChecks(&text, checks)
	countByLevel := map[doctor.Level]int{}
	for _, check := range checks {
		countByLevel[check.Level]++
	}
	fmt.Fprintf(&text, "\n%d ok, %d to look at, %d to fix.\n", countByLevel[doctor.OK], countByLevel[doctor.Warn], countByLevel[doctor.Fail])
	return text.String()
}

func printChecks(w io.Writer, checks []doctor.Check) {
	for _, check := range checks {
		fmt.Fprintf(w, "%-4s  %-8s  %s\n", check.Level, check.Subject, check.Message)
		if check.Fix != "" {
			fmt.Fprintf(w, "%16sfix: %s\n", "", check.Fix)
		}
	}
}
