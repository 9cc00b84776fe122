// A hook exits before the processor count can change, so the runtime need not monitor it.
//go:debug updatemaxprocs=0

// Secrets-guard stops an agent's tool calls and a user's prompts that would show
// a secret to the model.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"

	"secrets-guard/hookio"
	"secrets-guard/internal/process"
)

func formatUsage() string {
	return `Usage:
  secrets-guard [--host NAME]       answer the hook event on stdin
  secrets-guard check 'COMMAND'     show the verdict, the rule and a safe alternative
  secrets-guard check --path FILE   the same for reading a file

Stops a coding agent's tool call, or a prompt, that would show a secret to the
model. "secretsctl install" sets it up as a hook.

Options:
  --host NAME     speak this agent's hook format:
                  ` + hookio.FormatNames() + `
  --source FILE   with --host codex, load FILE ahead of each allowed shell command
  --version       print the version
  --help          print this help

With no --host, the event is in Claude Code's format and the exit status is the
answer: 0 allowed, 2 denied (the reason is on stderr), 1 not checked.

Example:
  echo '{"tool_input":{"command":"env"}}' | secrets-guard
`
}

func main() { os.Exit(run(process.Current())) }

func run(p process.Process) int {
	if len(p.Args) > 0 && p.Args[0] == "check" {
		return runCheck(p, p.Args[1:])
	}
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	hostName := flags.String("host", "", "")
	source := flags.String("source", "", "")
	version := flags.Bool("version", false, "")

	switch err := flags.Parse(p.Args); {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprint(p.Stdout, formatUsage())
		return 0
	case err != nil || flags.NArg() > 0: // not quoted, as an argument may be a secret
		return reportUsageError(p, "unknown or incomplete argument")
	case *version:
		fmt.Fprintln(p.Stdout, "secrets-guard", process.Version)
		return 0
	}
	host, err := hookio.Lookup(*hostName)
	if err != nil {
		return reportUsageError(p, err.Error())
	}
	if *source != "" && *hostName != "codex" {
		return reportUsageError(p, "--source needs --host codex")
	}
	return hook{env: p.Env, program: p.Program, source: *source}.serve(p, host)
}

// reportUsageError prints problem and returns 1, not the usual 2, which hosts interpret as a denial.
func reportUsageError(p process.Process, problem string) int {
	fmt.Fprintf(p.Stderr, "secrets-guard: %s; see secrets-guard --help\n", problem)
	return 1
}
