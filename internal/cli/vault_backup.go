package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/process"
	"secrets-guard/internal/vault"
)

const passphrasePrompt = "Passphrase (hidden): "

type vaultBackupCmd struct {
	File string `arg:"" help:"A new file, such as secrets.age. The passphrase comes from a hidden prompt or stdin."`
}

func (c vaultBackupCmd) Run(p process.Process) error {
	broker, path := vault.New(p.Env, p.Dir), resolvePath(p, c.File)
	if _, err := broker.Locate(); err != nil {
		return err
	}
	if filesystem.Exists(path) {
		return fmt.Errorf("%s already exists, and a backup never overwrites a file; choose another name", c.File)
	}
	passphrase, err := readHidden(p, passphrasePrompt)
	if err != nil {
		return err
	}
	if isTerminal(p.Stdin) {
		if again, err := readHidden(p, "The same again: "); err != nil || again != passphrase {
			return cmp.Or(err, errors.New("the two passphrases differ; nothing was written"))
		}
	}
	backup, count, err := broker.Backup(passphrase)
	if err != nil {
		return err
	}
	if err := filesystem.ReplaceAtomic(path, backup, 0o600); err != nil {
		return err
	}
	printLine(p, "Wrote %s (secrets: %d). Nothing opens it but the passphrase.", c.File, count)
	return nil
}

type vaultRestoreCmd struct {
	File string `arg:"" help:"A backup. The passphrase comes from a hidden prompt or stdin."`
}

func (c vaultRestoreCmd) Run(p process.Process) error {
	broker, path := vault.New(p.Env, p.Dir), resolvePath(p, c.File)
	if _, err := os.Stat(path); err != nil {
		return err
	}
	passphrase, err := readHidden(p, passphrasePrompt)
	if err != nil {
		return err
	}
	return withVault(p, broker, func() error {
		outcomes, err := broker.Restore(path, passphrase)
		printOutcomes(p, outcomes, "Restored", "Skipped")
		return err
	})
}
