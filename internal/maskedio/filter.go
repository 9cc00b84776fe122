// Package maskedio masks streams as they are written: stdin for "secrets-redact --filter",
// and the output of a child process for "secrets-redact -- COMMAND".
package maskedio

import (
	"fmt"
	"slices"
	"strings"

	"secrets-guard/hookio"
	"secrets-guard/internal/config"
	"secrets-guard/internal/exemption"
	"secrets-guard/internal/inventory"
	"secrets-guard/internal/inventory/learned"
	"secrets-guard/internal/mask"
	"secrets-guard/internal/process"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/toolcall"
)

// Options configure a filter.
type Options struct {
	Quiet     bool   // omit the configuration warnings
	SessionID string // the agent's session that receives the output, if any

	command string // whose output is masked, if known
}

// commandVariable passes [Options.command] to a relay. As an argument, it would match "pkill -f PATTERN".
const commandVariable = "SECRETS_GUARD_COMMAND"

// cutVariable returns env without the variable name, and the value of that variable.
func cutVariable(env process.Env, name string) (rest process.Env, value string) {
	return slices.DeleteFunc(slices.Clone(env), func(entry string) bool { return strings.HasPrefix(entry, name+"=") }), env.Get(name)
}

func (o Options) withoutWarnings() Options {
	o.Quiet = true
	return o
}

// Filter masks stdin into stdout as it arrives. It returns 0 whether or not anything was masked, and 1
// if the output is truncated.
func Filter(p process.Process, options Options) (status int) {
	defer func() {
		if recover() != nil { // the panic value may quote the input, so it is not printed
			fmt.Fprintln(p.Stderr, "secrets-redact: internal error, the rest of the text is withheld")
			status = 1
		}
	}()
	cfg := config.Load(p.Env, p.Dir)
	redactorOptions, warnings := inventory.LoadOptions(p.Env, cfg, p.Dir)
	redactor := redact.New(redactorOptions)
	if options.command != "" {
		getCall := func() toolcall.Call { return toolcall.Call{Dir: p.Dir, Command: options.command} }
		filter := &exemption.Filter{Env: p.Env, Config: cfg, Redactor: redactor, Dir: p.Dir, SessionID: options.SessionID, GetCall: getCall}
		redactorOptions.DropExempt = filter.DropExempt
		redactor = redact.New(redactorOptions)
	}
	redactor = learned.Open(p.Env, options.SessionID).ExtendStream(redactor).WithTags(mask.OpenSessionKey(p.Env, options.SessionID))
	if len(warnings) > 0 && !options.Quiet {
		fmt.Fprintln(p.Stderr, hookio.FormatWarnings("secrets-redact", warnings))
	}
	if err := redactor.Copy(p.Stdout, p.Stdin); err != nil {
		fmt.Fprintln(p.Stderr, "secrets-redact:", err)
		return 1
	}
	return 0
}
