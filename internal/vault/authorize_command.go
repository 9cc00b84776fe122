package vault

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"secrets-guard/internal/config"
	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/guard"
	"secrets-guard/internal/process"
	"secrets-guard/internal/text/charset"
	"secrets-guard/internal/toolcall"
	"secrets-guard/internal/vault/internal/store"
)

// authorizeCommand returns the pinned command under which all of secrets may be passed to argv.
func (b *Broker) authorizeCommand(secrets []store.Secret, argv []string) (common store.Command, err error) {
	for i, secret := range secrets {
		command, err := b.findCommand(secret, argv)
		switch {
		case err != nil:
			return store.Command{}, err
		case i == 0:
			common = command
		case command.Executable != common.Executable:
			return store.Command{}, newRefusal("other-executable", "%s is pinned to %s, and %s to %s; the user can pin one again with vault add --update",
				secrets[0].Name, common.Executable, secret.Name, command.Executable)
		default:
			// Any process can add a secret, so one secret's pin must not control another's run.
			common.Env = intersectVariables(common.Env, command.Env)
		}
	}
	return common, checkBatchArguments(common.Executable, argv[1:])
}

func (b *Broker) findCommand(secret store.Secret, argv []string) (store.Command, error) {
	current := newEntry(secret).Rules
	if current.Tier != Basic && current.HasDestination() {
		return store.Command{}, newRefusal("wrong-tier", "%s is a %s secret, which no command is handed; use it with the http_request tool", secret.Name, secret.Tier)
	}
	resolved, found := b.lookPath(argv[0])
	var mismatchErr error
	for _, command := range secret.Commands {
		p, err := parsePattern(command.Pattern)
		if err != nil || !p.matchesArgs(argv[1:]) {
			continue
		}
		// A server's PATH may lack the directory in which the user's shell found the program.
		isOffPath := !found && argv[0] == p.program && filesystem.IsFile(command.Executable)
		if isOffPath || found && filesystem.IsSameFile(resolved, command.Executable) {
			return command, nil
		}
		if filepath.Base(argv[0]) == filepath.Base(p.program) {
			mismatchErr = newRuleRefusal("other-executable", secret, "is pinned to "+command.Executable+", and does not go to another program of that name", current)
		}
	}
	if mismatchErr != nil {
		return store.Command{}, mismatchErr
	}
	reason := "does not go to this command"
	if current.HasDestination() {
		reason += ", only to " + quoteWords(current.Commands)
	}
	return store.Command{}, newRuleRefusal("command-not-allowed", secret, reason, Rules{Tier: Basic, Commands: append(current.Commands, suggestPattern(argv))})
}

// suggestPattern returns a pattern for the program in argv and its subcommand, if any.
func suggestPattern(argv []string) string {
	words := argv[:1]
	if len(argv) > 1 && charset.Lower.ContainsAll(argv[1]) {
		words = argv[:2]
	}
	return quoteWords(words) + " *"
}

// checkBatchArguments rejects args that cmd.exe would parse as a second command or a variable.
func checkBatchArguments(executable string, args []string) error {
	extension := strings.ToLower(filepath.Ext(executable))
	if (extension == ".bat" || extension == ".cmd") && strings.ContainsAny(strings.Join(args, ""), "&|<>^%!\"\r\n") {
		return newRefusal("batch-argument", `the arguments of a batch file cannot contain any of & | < > ^ %% ! " or a line break`)
	}
	return nil
}

// checkWithGuard evaluates the pinned program with args and env, treating the variables in names as secret.
func (b *Broker) checkWithGuard(command store.Command, args, names []string, env process.Env) error {
	cfg := config.Load(env, b.dir)
	if cfg.Mode == config.MaskOnly {
		cfg.Mode = config.Guard
	}
	for _, name := range names { // regardless of how their names and values are classified
		cfg.Sources = append(cfg.Sources, config.Source{Env: name})
	}
	line, err := shell.Join(slices.Concat([]string{filepath.Base(command.Executable)}, args)...)
	if err != nil {
		return newRefusal("bad-request", "an argument contains a NUL byte")
	}
	if verdict := guard.New(env, cfg).Evaluate(toolcall.Call{Dir: b.dir, Command: line}); verdict.Denied() {
		return newRefusal(verdict.Rule, "%s", verdict.Message())
	}
	return nil
}
