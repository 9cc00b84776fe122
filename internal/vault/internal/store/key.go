package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"

	"filippo.io/age"

	"secrets-guard/internal/filesystem"
)

// A KeyStore is the storage backend of a vault's key.
type KeyStore string

const (
	Keychain KeyStore = "keychain"
	KeyFile  KeyStore = "file"
)

type keyPair struct {
	age.Identity
	recipient age.Recipient
}

// computeID returns a fingerprint of k. The public key is not used, because it would let anyone write a vault.
func (k keyPair) computeID() string {
	sum := sha256.Sum256(fmt.Append(nil, k.recipient))
	return hex.EncodeToString(sum[:8])
}

// createKey generates and stores a key. It uses a file if preferred is [KeyFile] or there is no keychain.
func (s Store) createKey(preferred KeyStore) (keyPair, KeyStore, error) {
	identity, err := age.GenerateHybridIdentity()
	if err != nil {
		return keyPair{}, "", err
	}
	k := keyPair{identity, identity.Recipient()}
	if preferred == Keychain {
		if err := saveInKeychain(s.env, k.computeID(), identity.String()); !errors.Is(err, errNoKeychain) {
			return k, Keychain, err
		}
	}
	// Reuse an existing key file: it may be the only key of a vault that was moved.
	if text, err := s.readKeyFile(); !errors.Is(err, fs.ErrNotExist) {
		if err == nil {
			k, err = parseKey(text, s.KeyPath())
		}
		return k, KeyFile, err
	}
	return k, KeyFile, filesystem.ReplaceAtomic(s.KeyPath(), []byte(identity.String()+"\n"), 0o600)
}

func (s Store) loadKey(h header) (keyPair, error) {
	readKey, location := s.readKeyFile, s.KeyPath()
	if h.keyStore == Keychain {
		readKey, location = func() (string, error) { return readFromKeychain(h.keyID) }, "the keychain"
	}
	text, err := readKey()
	if err != nil {
		return keyPair{}, err
	}
	k, err := parseKey(text, location)
	if err == nil && k.computeID() != h.keyID {
		return keyPair{}, fmt.Errorf("the key in %s is not this vault's; put the right one back, or restore a backup", location)
	}
	return k, err
}

func (s Store) readKeyFile() (string, error) {
	const maxKeyBytes, groupAndOtherBits = 4 << 10, 0o077
	text, err := filesystem.ReadLimited(s.KeyPath(), maxKeyBytes)
	if err != nil {
		return "", fmt.Errorf("cannot read the vault's key: %w", err)
	}
	if info, err := os.Stat(s.KeyPath()); err == nil && info.Mode()&groupAndOtherBits != 0 && runtime.GOOS != "windows" {
		return "", fmt.Errorf("the vault's key is open to other users; run: chmod 600 %s", s.KeyPath())
	}
	return string(bytes.TrimSpace(filesystem.DecodeText(text))), nil
}

// parseKey accepts a hybrid or an X25519 identity. It discards age's errors, which may quote text.
func parseKey(text, location string) (keyPair, error) {
	if identity, err := age.ParseHybridIdentity(text); err == nil {
		return keyPair{identity, identity.Recipient()}, nil
	}
	if identity, err := age.ParseX25519Identity(text); err == nil {
		return keyPair{identity, identity.Recipient()}, nil
	}
	return keyPair{}, fmt.Errorf("the vault's key in %s is damaged; put a copy back, or restore a backup", location)
}
