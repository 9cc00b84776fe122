// Package vault mediates all access to stored secrets. It validates what is stored and authorizes each
// use. None of its exported functions returns a secret's value.
package vault

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"secrets-guard/internal/process"
	"secrets-guard/internal/vault/internal/store"
)

// Sentinel errors. No error of this package contains a secret.
var (
	ErrNoVault     = store.ErrMissing
	ErrVaultExists = store.ErrExists
	ErrExists      = errors.New("a secret of this name is in the vault already")
	ErrNotFound    = errors.New("no secret of this name is in the vault")
	ErrNeedsValue  = errors.New("loosening a rule needs the secret's value again")
	ErrWrongValue  = errors.New("this is not the stored value, and nothing was changed")
	ErrStale       = errors.New("the secret was changed elsewhere in the meantime, so nothing was saved")
)

// A Broker serves one user in one directory. It rereads the vault on each call, and is safe for concurrent use.
type Broker struct {
	env   process.Env
	dir   string
	store store.Store
}

// New returns a Broker that resolves programs by the PATH of env, or relative to dir.
func New(env process.Env, dir string) *Broker {
	return &Broker{env: env, dir: dir, store: store.New(env)}
}

// A KeyStore is the storage backend of a vault's key.
type KeyStore = store.KeyStore

const (
	Keychain = store.Keychain
	KeyFile  = store.KeyFile
)

// A Location contains the paths of a vault and its key.
type Location struct {
	Vault   string
	KeyFile string // empty if the key is in the keychain
}

// KeyFileNotice explains the limits of a key file to a user who has just created one.
const KeyFileNotice = "A key file protects against other users, and against a copy of the vault without its key. " +
	"It does not protect against a program that runs as you, or a backup of the whole directory."

// Init creates an empty vault. It falls back to a key file if there is no keychain.
func (b *Broker) Init(preferred KeyStore) (Location, error) {
	if err := b.store.Create(preferred); err != nil {
		return Location{}, err
	}
	return b.Locate()
}

// Locate returns the location of the vault without decrypting it.
func (b *Broker) Locate() (Location, error) {
	keyStore, err := b.store.KeyStore()
	location := Location{Vault: b.store.Path()}
	if keyStore == KeyFile {
		location.KeyFile = b.store.KeyPath()
	}
	return location, err
}

// An Entry is the public metadata of a secret.
type Entry struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	Rules
	Updated time.Time `json:"updated,omitzero"` // set by the broker
	// Revision identifies the stored state that the entry was read from. Unless it is empty,
	// [Broker.Update] and [Broker.Replace] fail with [ErrStale] if that state has changed.
	Revision string `json:"-"`
}

func newEntry(secret store.Secret) Entry {
	rules := Rules{Tier: Tier(secret.Tier), Domains: secret.Domains, AllowIn: secret.AllowIn}
	for _, command := range secret.Commands {
		rules.Commands = append(rules.Commands, command.Pattern)
	}
	// The value is not hashed, because a revision is public. Replacing it changes secret.Updated.
	revision := sha256.Sum256(fmt.Appendf(nil, "%d %q %q", secret.Updated.UnixNano(), secret.Description, rules))
	return Entry{
		Name: secret.Name, Description: secret.Description, Rules: rules,
		Updated: secret.Updated.Truncate(time.Second), Revision: hex.EncodeToString(revision[:]),
	}
}

// List returns all entries, sorted by name. A missing vault has none.
func (b *Broker) List() ([]Entry, error) {
	secrets, err := b.readSecrets()
	entries := make([]Entry, 0, len(secrets))
	for _, name := range slices.Sorted(maps.Keys(secrets)) {
		entries = append(entries, newEntry(secrets[name]))
	}
	return entries, err
}

// GetEntry returns the entry for name, or [ErrNotFound].
func (b *Broker) GetEntry(name string) (Entry, error) {
	secrets, err := b.readSecrets(name)
	if err != nil {
		return Entry{}, err
	}
	secret, err := findSecret(secrets, name)
	return newEntry(secret), err
}

// Remove atomically deletes the secrets in names. It deletes none if one is missing.
func (b *Broker) Remove(names ...string) error {
	return b.store.Update(func(secrets store.Secrets) error {
		for _, name := range names {
			if _, err := findSecret(secrets, name); err != nil {
				return err
			}
		}
		for _, name := range names {
			delete(secrets, name)
		}
		return nil
	})
}

func (b *Broker) readSecrets(names ...string) (store.Secrets, error) {
	secrets, err := b.store.Read(names...)
	if errors.Is(err, ErrNoVault) {
		return nil, nil
	}
	return secrets, err
}

func findSecret(secrets store.Secrets, name string) (store.Secret, error) {
	if secret, ok := secrets[name]; ok {
		return secret, nil
	}
	if err := validateName(name); err != nil {
		return store.Secret{}, err
	}
	return store.Secret{}, fmt.Errorf("%s: %w", name, ErrNotFound)
}
