// Package store keeps secrets and their rules in one encrypted file. Policy is in package vault. Writers
// take a lock and replace the file atomically, so readers need no lock.
package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/process"
)

var (
	ErrMissing = errors.New("there is no vault yet; run: secretsctl vault init")
	ErrExists  = errors.New("there is a vault already")

	errNoHome = errors.New("there is no directory for the vault; set HOME, or SECRETS_GUARD_HOME to an absolute path")
)

// A Store refers to one user's vault, which need not exist.
type Store struct {
	env process.Env
	dir string
}

// New returns the Store for the vault directory of env. It performs no I/O.
func New(env process.Env) Store { return Store{env: env, dir: env.VaultHome()} }

// Path returns the path of the vault. The path rules match its base name, and the key's, in any directory.
func (s Store) Path() string { return filepath.Join(s.dir, "secrets-guard.vault") }

// KeyPath returns the path of the key file, which need not exist.
func (s Store) KeyPath() string { return filepath.Join(s.dir, "secrets-guard.key") }

// KeyStore returns the backend of the vault's key, without loading the key.
func (s Store) KeyStore() (KeyStore, error) {
	h, _, err := s.readFile()
	return h.keyStore, err
}

// Create writes an empty vault. It stores the key in preferred, or in a file if there is no keychain.
func (s Store) Create(preferred KeyStore) error {
	if s.dir == "" {
		return errNoHome
	}
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	lock, err := s.acquireLock()
	if err != nil {
		return err
	}
	defer lock.Close()

	if _, err := os.Lstat(s.Path()); err == nil {
		return ErrExists
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	key, keyStore, err := s.createKey(preferred)
	if err != nil {
		return err
	}
	return s.writeVault(decryptedVault{header{keyStore, key.computeID()}, key, Secrets{}})
}

// Read returns the existing secrets among names, or all secrets if names is empty.
func (s Store) Read(names ...string) (Secrets, error) {
	vault, err := s.readVault(names...)
	return vault.secrets, err
}

// Update applies modify to the secrets under the lock, and saves them unless it returns an error.
func (s Store) Update(modify func(Secrets) error) error {
	if _, err := s.KeyStore(); err != nil {
		return err
	}
	lock, err := s.acquireLock()
	if err != nil {
		return err
	}
	defer lock.Close()

	vault, err := s.readVault()
	if err != nil {
		return err
	}
	if err := modify(vault.secrets); err != nil {
		return err
	}
	return s.writeVault(vault)
}

type decryptedVault struct {
	header
	key     keyPair
	secrets Secrets
}

func (s Store) readFile() (h header, ciphertext []byte, err error) {
	if s.dir == "" {
		return header{}, nil, errNoHome
	}
	data, err := filesystem.ReadLimited(s.Path(), MaxFileBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return header{}, nil, ErrMissing
	}
	if err == nil {
		h, ciphertext, err = cutHeader(data)
	}
	return h, ciphertext, s.wrapOpenError(err)
}

func (s Store) readVault(names ...string) (vault decryptedVault, err error) {
	var ciphertext []byte
	if vault.header, ciphertext, err = s.readFile(); err != nil {
		return decryptedVault{}, err
	}
	if vault.key, err = s.loadKey(vault.header); err != nil {
		return decryptedVault{}, err
	}
	vault.secrets, err = decrypt(ciphertext, vault.key, ErrCorrupt, names)
	return vault, s.wrapOpenError(err)
}

func (s Store) wrapOpenError(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, ErrCorrupt):
		return fmt.Errorf("cannot open %s: %w, and was left as it is; move it aside, then run: secretsctl vault restore BACKUP", s.Path(), err)
	}
	return fmt.Errorf("cannot open %s: %w", s.Path(), err)
}

func (s Store) writeVault(vault decryptedVault) error {
	data, err := encrypt(vault.String(), vault.secrets, vault.key.recipient)
	if err == nil {
		s.removeTempFiles()
		err = filesystem.WriteAtomic(s.Path(), data, 0o600)
	}
	if err != nil {
		return fmt.Errorf("cannot write the vault, which is unchanged: %w", err)
	}
	return nil
}

// removeTempFiles deletes the copies left by killed writers, which could outlive a removed secret. The
// caller must have the lock, so that none is in use.
func (s Store) removeTempFiles() {
	names, _ := fs.Glob(os.DirFS(s.dir), ".secrets-guard.*.tmp")
	for _, name := range names {
		_ = os.Remove(filepath.Join(s.dir, name))
	}
}

// acquireLock blocks until the write lock is free. The operating system releases it if its owner exits.
func (s Store) acquireLock() (*flock.Flock, error) {
	const retryInterval = 5 * time.Millisecond
	ctx, cancel := context.WithTimeout(context.Background(), 2*keychainTimeout)
	defer cancel()
	lock := flock.New(s.Path() + ".lock")
	if _, err := lock.TryLockContext(ctx, retryInterval); err != nil {
		return nil, fmt.Errorf("cannot lock the vault for writing: %w", err)
	}
	return lock, nil
}
