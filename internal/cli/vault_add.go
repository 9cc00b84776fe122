package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"secrets-guard/internal/process"
	"secrets-guard/internal/text/terminal"
	"secrets-guard/internal/vault"
)

type ruleFlags struct {
	Tier    string   `placeholder:"TIER" help:"scoped (default): sent to listed hosts. basic: handed to listed commands. guarded: scoped, and you approve each use."`
	Domain  []string `placeholder:"HOST" help:"A host that may receive it: HOST, HOST:PORT or *.HOST. Repeat for more."`
	Command []string `sep:"none" placeholder:"PATTERN" help:"A command that may have it, such as 'gh *'. Repeat for more."`
	AllowIn []string `placeholder:"PART" help:"Where in a request it may go, besides the headers: url, body."`
}

// applyTo returns rules with each list replaced by its flag, if that flag is set.
func (f ruleFlags) applyTo(rules vault.Rules) vault.Rules {
	wasBasic := rules.Tier == vault.Basic
	if f.Tier != "" && wasBasic != (vault.Tier(f.Tier) == vault.Basic) {
		rules = vault.Rules{} // hosts do not apply to the basic tier, nor commands to the other tiers
	}
	if f.Tier != "" || !rules.HasDestination() && rules.Tier != vault.Guarded {
		rules.Tier = vault.Tier(f.Tier)
	}
	replace := func(list *[]string, flagValues []string) {
		if flagValues != nil { // one empty item clears the list
			*list = slices.DeleteFunc(slices.Clone(flagValues), func(item string) bool { return item == "" })
		}
	}
	replace(&rules.Domains, f.Domain)
	replace(&rules.Commands, f.Command)
	replace(&rules.AllowIn, f.AllowIn)
	return rules
}

type vaultAddCmd struct {
	Name string `arg:"" help:"What agents call it, such as STRIPE_KEY."`
	ruleFlags
	Description *string `short:"d" placeholder:"TEXT" help:"What it is for. Agents can read this."`
	Update      bool    `help:"Change a stored secret. Each flag replaces its own list; an empty value keeps the stored one."`
}

func (c vaultAddCmd) Run(p process.Process) error {
	broker := vault.New(p.Env, p.Dir)
	entry, err := broker.GetEntry(c.Name)
	switch {
	case err == nil && !c.Update:
		return fmt.Errorf("%s: %w; to change it, add --update", c.Name, vault.ErrExists)
	case err != nil && (c.Update || !errors.Is(err, vault.ErrNotFound)):
		return err
	}
	entry.Name, entry.Rules = c.Name, c.applyTo(entry.Rules)
	if c.Description != nil {
		entry.Description = *c.Description
	}
	if c.Update {
		return updateSecret(p, broker, entry)
	}
	return addSecret(p, broker, entry)
}

func addSecret(p process.Process, broker *vault.Broker, entry vault.Entry) error {
	if err := broker.ValidateEntry(entry); err != nil {
		return err
	}
	value, err := readHidden(p, formatValuePrompt(entry, "hidden"))
	if err != nil {
		return err
	}
	if value == "" {
		return errors.New("no value was given; run this at a terminal to be asked for it, or pipe it in")
	}
	if err := withVault(p, broker, func() error { return broker.Add(entry, value) }); err != nil {
		return err
	}
	return printSecretSummary(p, broker, "Stored", entry.Name)
}

func updateSecret(p process.Process, broker *vault.Broker, entry vault.Entry) error {
	value, err := readHidden(p, formatValuePrompt(entry, "hidden; Enter keeps it"))
	if err != nil {
		return err
	}
	if err = broker.Update(entry, value); errors.Is(err, vault.ErrWrongValue) {
		err = replaceValue(p, broker, entry, value)
	}
	if err != nil {
		return err
	}
	return printSecretSummary(p, broker, "Updated", entry.Name)
}

// replaceValue asks for confirmation at a terminal, where value may be the stored value mistyped.
func replaceValue(p process.Process, broker *vault.Broker, entry vault.Entry, value string) error {
	if isInteractive(p) {
		if confirmed, err := confirm(p, "This is not the stored value. Replace the value of "+entry.Name+" for good?"); !confirmed {
			return cmp.Or(err, errCancelled)
		}
	}
	switch err := broker.Replace(entry, value); {
	case errors.Is(err, vault.ErrNeedsValue):
		return fmt.Errorf("%w, and this is not the stored one; nothing was changed", err)
	case err != nil:
		return err
	}
	printLine(p, "Replaced the value of %s.", entry.Name)
	return nil
}

// formatValuePrompt includes the destinations of entry, because an agent may have written its rules.
func formatValuePrompt(entry vault.Entry, hint string) string {
	return fmt.Sprintf("%s goes to: %s\r\nValue (%s): ", entry.Name, terminal.Escape(formatDestinations(entry.Rules)), hint)
}

func printSecretSummary(p process.Process, broker *vault.Broker, verb, name string) error {
	entry, err := broker.GetEntry(name)
	switch {
	case err != nil:
		return err
	case entry.HasDestination():
		printLine(p, "%s %s, a %s secret that goes to: %s", verb, name, entry.Tier, formatDestinations(entry.Rules))
	default:
		printLine(p, "%s %s, which can go nowhere yet. Keep the value: adding a rule needs it again.", verb, name)
		printLine(p, "  secretsctl vault add %s --update --domain HOST", name)
	}
	return nil
}
