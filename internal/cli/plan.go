package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"secrets-guard/install"
	"secrets-guard/internal/process"
)

// planFlags are the flags of every subcommand that applies an [install.Plan].
type planFlags struct {
	DryRun bool `help:"Show the changes without making them."`
	JSON   bool `name:"json" help:"Print the result as JSON."`
}

// A planResult is the result of applying a plan, in the form that --json prints.
type planResult struct {
	OK     bool `json:"ok"`
	DryRun bool `json:"dryRun"`
	*install.Plan
	SelfTest *install.SelfTestResult `json:"proof,omitempty"`
	Error    string                  `json:"error,omitempty"`
}

func (f planFlags) applyPlan(plan *install.Plan) planResult {
	if !f.DryRun {
		plan.Apply()
	}
	return planResult{DryRun: f.DryRun, Plan: plan}
}

func (f planFlags) reportResult(p process.Process, result planResult) error {
	result.OK = result.Error == "" && !result.Failed()
	if err := printResult(p, f.JSON, result, result.formatText()); err != nil || result.OK {
		return err
	}
	for _, step := range result.Steps {
		if step.Error != "" {
			printError(p, step.Title+": "+step.Error)
		}
		for _, cause := range step.Unprotected {
			printError(p, step.Title+": NOT PROTECTED YET: "+cause+"; fix that, and the hooks will run")
		}
		if step.Unverified != "" {
			printError(p, step.Title+": PROTECTION NOT VERIFIED: "+step.Unverified)
		}
	}
	if result.Error != "" {
		printError(p, result.Error)
	}
	return exitFailure
}

func (r planResult) formatText() string {
	var text strings.Builder
	var next []string
	for _, step := range r.Steps {
		printStep(&text, step)
		next = append(next, step.Next...)
	}
	if r.SelfTest != nil {
		fmt.Fprintf(&text, "\nThe guard, asked about `%s`:\n%s\n", r.SelfTest.Command, indent(r.SelfTest.Denial))
		fmt.Fprintf(&text, "\nThe redactor, given a synthetic password:\n%s\n", indent(r.SelfTest.Masked))
	}
	if len(next) > 0 {
		fmt.Fprintf(&text, "\nNext:\n%s\n", indent(strings.Join(next, "\n")))
	}
	if r.DryRun {
		text.WriteString("\nThis was a dry run: nothing was changed.\n")
	}
	return text.String()
}

func printStep(w io.Writer, step *install.Step) {
	fmt.Fprintln(w, step.Title)
	for _, change := range step.Changes {
		fmt.Fprintf(w, "  %s %s", change.Action, change.Path)
		if change.Action == install.Update && len(change.Resources) > 0 {
			fmt.Fprintf(w, ": %s", strings.Join(change.Resources, ", "))
		}
		fmt.Fprintln(w)
	}
	for _, note := range step.Notes {
		fmt.Fprintln(w, indent(note))
	}
	if step.Error != "" {
		fmt.Fprintln(w, "  failed")
	} else if len(step.Changes)+len(step.Notes) == 0 {
		fmt.Fprintln(w, "  nothing to change")
	}
}

// targetFlags are the flags of every subcommand that edits agents' settings.
type targetFlags struct {
	Scope  string `enum:"user,project" default:"user" help:"Whose settings: user, or project for the shared ones at the git root."`
	BinDir string `placeholder:"DIR" help:"Where the commands are installed (default: ~/.local/bin, or where a package put them)."`
}

func (f targetFlags) resolveTarget(p process.Process) (install.Target, error) {
	target := install.Target{Env: p.Env, BinDir: install.DefaultBinDir(p.Env)}
	if f.BinDir != "" {
		target.BinDir = resolvePath(p, f.BinDir)
	} else if executableDir, err := findExecutableDir(); err == nil && install.IsPackageManaged(executableDir) {
		target.BinDir = executableDir // a copy would miss the package's upgrades
	}
	if f.Scope == "project" {
		if target.Project = install.FindProjectRoot(p.Env, p.Dir); target.Project == "" {
			return target, errors.New("--scope project needs a project other than the home directory; run this inside one")
		}
	}
	return target, nil
}
