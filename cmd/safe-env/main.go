// Command safe-env prints the environment, or dotenv files, with secrets masked.
package main

import (
	"bufio"
	"fmt"
	"io"
	"os"

	"github.com/alecthomas/kong"

	"secrets-guard/internal/process"
	"secrets-guard/internal/safeenv"
	"secrets-guard/internal/text/terminal"
)

const (
	exitOK = iota
	exitFailed
	exitUsage
)

type options struct {
	Names   bool             `help:"Print names only."`
	Version kong.VersionFlag `help:"Print the version."`
	Files   []string         `arg:"" optional:"" name:"file" help:"Dotenv or shell start-up files to show instead of the environment; - is stdin."`
}

func main() { os.Exit(run(process.Current(), os.Exit)) }

// run returns the exit status, but calls exit after --help and --version.
func run(p process.Process, exit func(int)) (status int) {
	defer func() {
		if recover() != nil { // not printed, as it may quote a value
			fmt.Fprintln(p.Stderr, "safe-env: internal error")
			status = exitFailed
		}
	}()
	var opts options
	if len(p.Args) > 0 { // building the parser costs more than the rest of a plain call
		parser := kong.Must(&opts,
			kong.Name("safe-env"),
			kong.Description("Print variables, sorted, with each secret as NAME=<REDACTED:length>."),
			kong.Vars{"version": "safe-env " + process.Version},
			kong.Writers(p.Stdout, p.Stderr),
			kong.Exit(exit))
		if _, err := parser.Parse(p.Args); err != nil { // not printed, as it quotes the argument
			fmt.Fprintln(p.Stderr, "safe-env: unknown option; usage: safe-env [--names] [FILE...]")
			return exitUsage
		}
	}
	return printListings(p, opts)
}

// An input is the environment, stdin or one file.
type input struct {
	safeenv.Listing
	path string
	err  error
}

func printListings(p process.Process, opts options) (status int) {
	listings := []safeenv.Listing{safeenv.ListEnvironment(p.Env)}
	var inputs []input
	for _, path := range opts.Files {
		data, err := safeenv.ReadFile(path, p.Stdin)
		listing := safeenv.Parse(data)
		inputs, listings = append(inputs, input{listing, path, err}), append(listings, listing)
	}
	if inputs == nil {
		inputs = []input{{Listing: listings[0]}}
	}
	m, warnings := safeenv.NewMasker(p, listings...)
	for _, warning := range warnings {
		fmt.Fprintln(p.Stderr, "safe-env: warning:", warning)
	}

	out := bufio.NewWriter(p.Stdout)
	for _, in := range inputs {
		if in.path == "-" {
			in.path = "stdin"
		}
		if in.err != nil {
			fmt.Fprintf(p.Stderr, "safe-env: %s: %v\n", m.FormatPath(in.path), in.err)
			status = exitFailed
			continue
		}
		if len(inputs) > 1 {
			fmt.Fprintf(out, "# %s\n", m.FormatPath(in.path))
		}
		printVariables(out, in.Variables, opts.Names, m)
		if err := out.Flush(); err != nil {
			fmt.Fprintf(p.Stderr, "safe-env: %v\n", err)
			return exitFailed
		}
		if len(in.InvalidLines) > 0 {
			fmt.Fprintf(p.Stderr, "safe-env: %s: not NAME=value, so not shown: %s\n", m.FormatPath(in.path), safeenv.FormatLineNumbers(in.InvalidLines))
		}
	}
	return status
}

func printVariables(w io.Writer, variables []safeenv.Variable, namesOnly bool, m safeenv.Masker) {
	for i, v := range variables {
		if !namesOnly {
			fmt.Fprintf(w, "%s=%s\n", terminal.QuoteIfUnsafe(v.Name), m.FormatValue(v))
		} else if i == 0 || v.Name != variables[i-1].Name {
			fmt.Fprintln(w, terminal.QuoteIfUnsafe(v.Name))
		}
	}
}
