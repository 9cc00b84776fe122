package cli

import (
	"context"
	"maps"
	"slices"

	"secrets-guard/install"
	"secrets-guard/internal/doctor"
	"secrets-guard/internal/process"
	"secrets-guard/internal/vault"
)

type installCmd struct {
	IDE []string `name:"ide" placeholder:"NAME" help:"Install for this agent, found or not: ${hosts}. Repeatable (default: every agent found)."`
	targetFlags
	NoRule bool `help:"Leave out the rule text that describes the safe commands to the model."`
	planFlags
}

func (c installCmd) Run(p process.Process) error {
	target, err := c.resolveTarget(p)
	if err != nil {
		return err
	}
	source, err := findExecutableDir()
	if err != nil {
		return err
	}
	plan, err := install.Install(install.Options{Target: target, Hosts: c.IDE, Source: source, NoRule: c.NoRule})
	if err != nil {
		return err
	}
	result := c.applyPlan(plan)
	if !c.DryRun && plan.Steps[0].Error == "" {
		if selfTest, err := install.RunSelfTest(context.Background(), target.BinDir); err != nil {
			result.Error = err.Error()
		} else {
			result.SelfTest = &selfTest
		}
		addVersionProblems(doctor.SystemContext{Env: p.Env, Dir: p.Dir, ExecutableDir: source}, plan)
	}
	return c.reportResult(p, result)
}

// addVersionProblems marks each applied step of plan whose host may ignore the hooks because of its version.
func addVersionProblems(system doctor.SystemContext, plan *install.Plan) {
	steps := map[string]*install.Step{}
	for _, step := range plan.Steps {
		if step.Error == "" {
			steps[step.Name] = step
		}
	}
	for _, check := range doctor.FindVersionProblems(context.Background(), system, slices.Collect(maps.Keys(steps))) {
		step, message := steps[check.Subject], check.Message+"; "+check.Fix
		if check.Level == doctor.Fail {
			step.Unverified = message
		} else {
			step.Next = append(step.Next, "Protection is not verified: "+message+".")
		}
	}
}

type uninstallCmd struct {
	IDE []string `name:"ide" placeholder:"NAME" help:"Uninstall only from this agent: ${clients}. Repeatable."`
	targetFlags
	KeepBin bool `help:"Leave the commands installed."`
	planFlags
}

func (c uninstallCmd) Run(p process.Process) error {
	target, err := c.resolveTarget(p)
	if err != nil {
		return err
	}
	plan, err := install.Uninstall(install.Options{Target: target, Hosts: c.IDE, KeepBin: c.KeepBin})
	if err != nil {
		return err
	}
	if location, err := vault.New(p.Env, p.Dir).Locate(); err == nil && removesCommands(plan) {
		last := plan.Steps[len(plan.Steps)-1]
		last.Next = append(last.Next, "Your vault is kept in "+location.Vault+". Install again to use its secrets, or to back them up.")
	}
	return c.reportResult(p, c.applyPlan(plan))
}

func removesCommands(plan *install.Plan) bool {
	return slices.ContainsFunc(plan.Steps, func(step *install.Step) bool { return step.Name == "commands" && len(step.Changes) > 0 })
}
