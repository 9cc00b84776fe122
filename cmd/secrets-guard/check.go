package main

import (
	"errors"
	"flag"
	"fmt"
	"io"

	"secrets-guard/internal/config"
	"secrets-guard/internal/guard"
	"secrets-guard/internal/process"
	"secrets-guard/internal/toolcall"
)

const checkUsage = `Usage: secrets-guard check [--powershell] 'COMMAND'
       secrets-guard check --path FILE

Shows what the guard would say to a command, or to reading a file. Nothing is run.
Exits 0 if it is allowed and 2 if it is denied.
`

// runCheck implements "secrets-guard check", which prints the verdict that an agent would get.
func runCheck(p process.Process, args []string) int {
	const allowed, badUsage, denied = 0, 1, 2

	flags := flag.NewFlagSet("check", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	path := flags.String("path", "", "")
	powerShell := flags.Bool("powershell", false, "")
	err := flags.Parse(args)

	call := toolcall.Call{Dir: p.Dir, PowerShell: *powerShell}
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprint(p.Stdout, checkUsage)
		return allowed
	case err == nil && *path != "" && flags.NArg() == 0:
		call.Reads = []string{*path}
	case err == nil && *path == "" && flags.NArg() == 1:
		call.Command = flags.Arg(0)
	default:
		fmt.Fprint(p.Stderr, "secrets-guard: check takes one quoted command, or --path FILE\n\n", checkUsage)
		return badUsage
	}

	cfg := config.Load(p.Env, p.Dir)
	for _, problem := range cfg.Problems {
		fmt.Fprintln(p.Stderr, "secrets-guard:", problem)
	}
	verdict := guard.New(p.Env, cfg).Evaluate(call)
	if !verdict.Denied() {
		fmt.Fprintln(p.Stdout, "Allowed.")
		return allowed
	}
	fmt.Fprintln(p.Stdout, verdict.Message())
	return denied
}
