// A hook exits before the processor count can change, so the runtime need not monitor it.
//go:debug updatemaxprocs=0

// Secrets-redact masks secrets in what an agent's tools return, or in any stream.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"

	"secrets-guard/hookio"
	"secrets-guard/internal/inventory/automatic"
	"secrets-guard/internal/maskedio"
	"secrets-guard/internal/process"
)

func formatUsage() string {
	return `Usage:
  secrets-redact --filter                      mask stdin into stdout
  secrets-redact --mask-all                    show the keys of stdin, and no value
  secrets-redact -- COMMAND...                 run COMMAND with its output masked
  secrets-redact [--host NAME] [--warn-only]   answer the hook event on stdin

Replaces each secret with <REDACTED:n>, n being its length, or with <SECRET:NAME>
if it is the value of a variable, a dotenv key or a configured source. Keeps every
other byte. "secretsctl install" sets it up as a hook on a coding agent's tool results.

Options:
  --filter      mask a stream of text as it arrives; exits 0, masked or not
  --mask-all    mask every value of JSON, YAML, TOML, INI, HCL or dotenv text
  --quiet       with --filter or COMMAND, do not warn about the configuration
  --host NAME   speak this agent's hook format (default: claude):
                ` + hookio.FormatNames() + `
  --warn-only   report how many secrets a result holds, and replace nothing
  --version     print the version
  --help        print this help

COMMAND keeps its exit status, signals, stdin and terminal.
The hook prints nothing when a result is clean, and exits 1 if it cannot read the event.

Example:
  docker logs web 2>&1 | secrets-redact --filter
`
}

func main() { os.Exit(run(process.Current())) }

func run(p process.Process) int {
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	hostName := flags.String("host", "", "")
	warnOnly := flags.Bool("warn-only", false, "")
	filtering := flags.Bool("filter", false, "")
	masksAll := flags.Bool("mask-all", false, "")
	var options maskedio.Options
	flags.BoolVar(&options.Quiet, "quiet", false, "")
	flags.StringVar(&options.SessionID, "session", "", "")
	locateIn := flags.String(automatic.LocateFlag, "", "")
	argumentVariable := flags.String("last-argument-from", "", "")
	helperName := flags.String("helper", "", "")
	version := flags.Bool("version", false, "")

	switch err := flags.Parse(p.Args); {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprint(p.Stdout, formatUsage())
		return 0
	case err != nil: // not quoted, as an argument may be a secret
		return reportUsageError(p, "unknown or incomplete option")
	case *masksAll && len(p.Args) > 1:
		return reportUsageError(p, "--mask-all takes no other argument, and reads stdin")
	case *masksAll:
		return maskedio.MaskAll(p)
	case flags.NArg() > 0 && slices.Contains(p.Args[:len(p.Args)-flags.NArg()], "--"):
		if *filtering || *warnOnly || *hostName != "" {
			return reportUsageError(p, "a command goes with none of --filter, --host and --warn-only")
		}
		return maskedio.RunCommand(p, flags.Args(), *argumentVariable, options)
	case flags.NArg() > 0:
		return reportUsageError(p, "the text must come on stdin, as in secrets-redact --filter < FILE")
	case *version:
		fmt.Fprintln(p.Stdout, "secrets-redact", process.Version)
		return 0
	case *filtering && (*warnOnly || *hostName != ""):
		return reportUsageError(p, "--filter goes with neither --host nor --warn-only")
	case *filtering:
		return maskedio.Filter(p, options)
	case slices.Contains(p.Args, "--"):
		return reportUsageError(p, "a command must follow --")
	case *helperName != "":
		return maskedio.RunHelper(p, *helperName, options)
	case *locateIn != "":
		return printKnownSpans(p, *locateIn)
	}
	host, err := hookio.Lookup(*hostName)
	if err != nil {
		return reportUsageError(p, err.Error())
	}
	return hookio.Hook{Name: "secrets-redact", DefaultEventKind: hookio.Output, WarnOnly: *warnOnly, Decide: hook{p.Env}.decide}.Serve(p, host)
}

// reportUsageError prints problem and returns 1, not the usual 2, which hosts interpret as a denial.
func reportUsageError(p process.Process, problem string) int {
	fmt.Fprintf(p.Stderr, "secrets-redact: %s; see secrets-redact --help\n", problem)
	return 1
}
