package vault

import (
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/process"
	"secrets-guard/internal/vault/internal/store"
)

const minPassphraseLength = 12

// Backup returns the vault encrypted with passphrase, and the number of secrets in it.
func (b *Broker) Backup(passphrase string) (backup []byte, count int, err error) {
	if utf8.RuneCountInString(passphrase) < minPassphraseLength {
		return nil, 0, fmt.Errorf("a passphrase needs at least %d characters", minPassphraseLength)
	}
	secrets, err := b.store.Read()
	if err != nil {
		return nil, 0, err
	}
	backup, err = store.EncryptBackup(secrets, passphrase)
	return backup, len(secrets), err
}

// Restore adds the secrets of a backup file to the vault, and replaces none. A command whose executable
// or home directory has changed is pinned again.
func (b *Broker) Restore(path, passphrase string) (outcomes []Outcome, err error) {
	backup, err := filesystem.ReadLimited(path, store.MaxFileBytes)
	if err != nil {
		return nil, err
	}
	saved, err := store.DecryptBackup(backup, passphrase)
	if err != nil {
		return nil, fmt.Errorf("cannot restore %s: %w", path, err)
	}
	err = b.store.Update(func(secrets store.Secrets) error {
		for _, name := range slices.Sorted(maps.Keys(saved)) {
			outcome := Outcome{Name: name}
			if old, ok := secrets[name]; ok {
				outcome.SkipReason = describeConflict(old, saved[name].Value)
			} else {
				secrets[name] = b.repinCommands(saved[name])
			}
			outcomes = append(outcomes, outcome)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return outcomes, nil
}

func (b *Broker) repinCommands(secret store.Secret) store.Secret {
	for i, old := range secret.Commands {
		if filesystem.IsFile(old.Executable) && process.Env(old.Env).Home() == b.env.Home() {
			continue
		}
		if command, err := b.pinCommand(old.Pattern, nil); err == nil {
			secret.Commands[i] = command
		}
	}
	return secret
}
