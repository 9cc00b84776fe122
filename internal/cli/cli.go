// Package cli implements the command line of secretsctl: its grammar, prompts and output.
package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"secrets-guard/install"
	"secrets-guard/internal/config/edit"
	"secrets-guard/internal/process"
)

// grammar has a field for each subcommand. Each field's type has a method Run(process.Process) error.
type grammar struct {
	Version kong.VersionFlag `help:"Print the version."`

	Setup     setupCmd     `cmd:"" help:"Choose your secrets and agents, install, and check the result."`
	Init      initCmd      `cmd:"" help:"Write a configuration file for this project."`
	Allow     allowCmd     `cmd:"" help:"Add, list or remove exceptions."`
	Install   installCmd   `cmd:"" help:"Install the commands and add their hooks to your coding agents."`
	Uninstall uninstallCmd `cmd:"" help:"Remove secrets-guard from your coding agents, and delete the commands."`
	Status    statusCmd    `cmd:"" help:"Show which agents are protected, and the effective configuration."`
	Doctor    doctorCmd    `cmd:"" help:"Test the installed hooks with a synthetic secret, and show how to fix each failure."`
	Scan      scanCmd      `cmd:"" help:"Find secrets in files, in staged changes or in agents' saved conversations."`
	Env       envCmd       `cmd:"" help:"Edit and compare dotenv files without showing a secret."`
	Vault     vaultCmd     `cmd:"" help:"Keep secrets that agents use by name and never see."`
	Run       runCmd       `cmd:"" help:"Run a command with secrets from the vault, and mask its output."`
	Log       logCmd       `cmd:"" help:"Show recent denials, masks and errors."`
	MCP       mcpCmd       `cmd:"" name:"mcp" help:"Serve the safe repository tools and the vault to an agent, over stdio."`
	Connect   connectCmd   `cmd:"" help:"Register the MCP server with an agent."`
	UI        uiCmd        `cmd:"" name:"ui" help:"Serve a local page with your agents' status, your secrets and the log."`

	Completion completionCmd `cmd:"" help:"Print the script that makes a shell complete these commands."`
}

const (
	exitFailure exitStatus = 1
	exitUsage   exitStatus = 2
)

// An exitStatus is an error that sets the exit status and prints nothing. Any other error is printed,
// and should have the form "cause; remedy".
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// Run executes the subcommand in p.Args and returns the exit status.
func Run(p process.Process) int {
	err := dispatch(p)
	if err == nil {
		return 0
	}
	status, isStatus := errors.AsType[exitStatus](err)
	if !isStatus {
		status = exitFailure
		printError(p, formatError(err))
	}
	return int(status)
}

func dispatch(p process.Process) error {
	exited := false // by --help or --version
	parser := kong.Must(&grammar{},
		kong.Name("secretsctl"),
		kong.Description("Set up and manage secrets-guard, which keeps secrets out of coding agents' context."),
		kong.Vars{"version": "secretsctl " + process.Version, "hosts": strings.Join(install.HostNames(), ", ")},
		kong.Vars{"presets": strings.Join(edit.PresetNames(), ", "), "clients": strings.Join(install.ClientNames(), ", ")},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Writers(p.Stdout, p.Stderr),
		kong.Exit(func(int) { exited = true }),
	)
	if len(p.Args) > 1 && p.Args[0] == completeCommand {
		for _, line := range listCompletions(parser.Model.Node, p.Args[1:]) {
			fmt.Fprintln(p.Stdout, line)
		}
		return nil
	}
	p.Args = normalizeArgs(p.Args)
	command, err := parser.Parse(p.Args)
	if exited {
		return nil
	}
	if err != nil {
		printError(p, formatUsageError(p.Args, err))
		return exitUsage
	}
	return command.Run(p)
}

// formatError returns the message of err without the name of the failed system call.
func formatError(err error) string {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return strings.Replace(err.Error(), pathErr.Op+" "+pathErr.Path, pathErr.Path, 1)
	}
	return err.Error()
}

// normalizeArgs rewrites "help", "version" and a missing subcommand to the --help and --version flags.
func normalizeArgs(args []string) []string {
	switch {
	case len(args) == 0 || slices.Equal(args, []string{"vault"}) || slices.Equal(args, []string{"env"}):
		return slices.Concat([]string{"--help"}, args)
	case args[0] == "help" || args[0] == "version":
		return slices.Concat([]string{"--" + args[0]}, args[1:])
	}
	return args
}

// formatUsageError returns the message of the parse error err and the command that prints help. It
// replaces a message that could quote a secret or a passphrase.
func formatUsageError(args []string, err error) string {
	message, command := err.Error(), "secretsctl"
	if args[0] == "vault" && len(args) > 2 && strings.HasPrefix(message, "unexpected argument") {
		message = "too many arguments; a secret is never one, since history and other programs would see it, and a pattern needs quotes"
	}
	if args[0] == "env" && len(args) > 2 && !strings.HasPrefix(message, "expected") {
		message = "unexpected argument or flag; a value follows its name as NAME=VALUE, in quotes if it has spaces"
	}
	if parsed, ok := errors.AsType[*kong.ParseError](err); ok && parsed.Context != nil && parsed.Context.Selected() != nil {
		command = parsed.Context.Selected().FullPath()
	}
	if !strings.HasSuffix(message, "?") {
		message += ";"
	}
	return message + " see " + command + " --help"
}
