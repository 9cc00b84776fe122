package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"secrets-guard/internal/process"
	"secrets-guard/internal/scan/report"
	"secrets-guard/internal/text/terminal"
	"secrets-guard/internal/vault"
)

type vaultCmd struct {
	Init    vaultInitCmd    `cmd:"" help:"Create the vault, with its key in the system keychain."`
	Add     vaultAddCmd     `cmd:"" help:"Store a secret, read from a hidden prompt or stdin, or change one."`
	List    vaultListCmd    `cmd:"" help:"List the secrets and their rules, never their values."`
	Rm      vaultRmCmd      `cmd:"" help:"Delete secrets."`
	Import  vaultImportCmd  `cmd:"" help:"Move a dotenv file's secrets into the vault."`
	Backup  vaultBackupCmd  `cmd:"" help:"Write a copy of the vault, encrypted with a passphrase."`
	Restore vaultRestoreCmd `cmd:"" help:"Add a backup's secrets to the vault."`
}

type vaultInitCmd struct {
	KeyFile bool `help:"Keep the key in a private file, even if there is a keychain."`
}

func (c vaultInitCmd) Run(p process.Process) error {
	broker := vault.New(p.Env, p.Dir)
	keyStore := vault.Keychain
	if c.KeyFile {
		keyStore = vault.KeyFile
	}
	if err := createVault(p, broker, keyStore); !errors.Is(err, vault.ErrVaultExists) {
		return err
	}
	if _, err := broker.List(); err != nil {
		return err
	}
	location, err := broker.Locate()
	printLine(p, "The vault %s already exists, with its key in %s.", location.Vault, cmp.Or(location.KeyFile, "the system keychain"))
	return err
}

func createVault(p process.Process, broker *vault.Broker, keyStore vault.KeyStore) error {
	location, err := broker.Init(keyStore)
	if err != nil {
		return err
	}
	printLine(p, "Created the vault %s.", location.Vault)
	switch {
	case location.KeyFile == "":
		printLine(p, "Its key is in the system keychain.")
	case keyStore == vault.KeyFile:
		printLine(p, "Its key is in the private file %s.", location.KeyFile)
	default:
		printLine(p, "There is no system keychain here, so its key is in the private file %s.", location.KeyFile)
	}
	if location.KeyFile != "" {
		printLine(p, vault.KeyFileNotice)
	}
	return nil
}

// withVault calls change. If that returns vault.ErrNoVault, it creates the vault and calls change again.
func withVault(p process.Process, broker *vault.Broker, change func() error) error {
	if err := change(); !errors.Is(err, vault.ErrNoVault) {
		return err
	}
	if err := createVault(p, broker, vault.Keychain); err != nil && !errors.Is(err, vault.ErrVaultExists) {
		return err
	}
	return change()
}

type vaultListCmd struct {
	JSON bool `name:"json" help:"Print the secrets as a JSON list."`
}

func (c vaultListCmd) Run(p process.Process) error {
	entries, err := vault.New(p.Env, p.Dir).List()
	switch {
	case err != nil:
		return err
	case c.JSON:
		return report.WriteJSON(p.Stdout, entries)
	case len(entries) == 0:
		printLine(p, "The vault is empty. Add a secret with: secretsctl vault add NAME --domain HOST")
		return nil
	}
	table := newTable(p.Stdout)
	fmt.Fprintln(table, "NAME\tTIER\tGOES TO\tDESCRIPTION")
	for _, e := range entries {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", e.Name, e.Tier, terminal.Escape(formatDestinations(e.Rules)), terminal.Escape(cmp.Or(e.Description, "-")))
	}
	return table.Flush()
}

func formatDestinations(rules vault.Rules) string {
	text := cmp.Or(strings.Join(slices.Concat(rules.Domains, rules.Commands), ", "), "nowhere")
	if len(rules.AllowIn) > 0 {
		text += " (also in the " + strings.Join(rules.AllowIn, " and ") + ")"
	}
	return text
}

type vaultRmCmd struct {
	Names []string `arg:"" name:"name" help:"The secrets to delete."`
	Yes   bool     `short:"y" help:"Do not ask. Needs no terminal."`
}

func (c vaultRmCmd) Run(p process.Process) error {
	broker := vault.New(p.Env, p.Dir)
	for _, name := range c.Names {
		if _, err := broker.GetEntry(name); err != nil {
			return err
		}
	}
	names := strings.Join(c.Names, ", ")
	if !c.Yes {
		if !isInteractive(p) {
			return errors.New("deleting cannot be undone, and there is no terminal to ask at; add --yes")
		}
		if confirmed, err := confirm(p, "Delete "+names+" for good?"); !confirmed {
			return cmp.Or(err, errCancelled)
		}
	}
	if err := broker.Remove(c.Names...); err != nil {
		return err
	}
	printLine(p, "Deleted %s.", names)
	return nil
}

// printOutcomes prints a line for each of outcomes, starting with donePrefix or skippedPrefix.
func printOutcomes(p process.Process, outcomes []vault.Outcome, donePrefix, skippedPrefix string) {
	for _, outcome := range outcomes {
		if outcome.SkipReason == "" {
			printLine(p, "%s %s.", donePrefix, outcome.Name)
		} else {
			printLine(p, "%s %s: %s.", skippedPrefix, outcome.Name, outcome.SkipReason)
		}
	}
}
