package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"filippo.io/age"
	"github.com/tidwall/gjson"
)

// Version is the format version that this release writes.
//
// A vault is a header line followed by an age file, and a backup is the age file alone.
// The plaintext is a JSON document that repeats the version.
const Version = 1

// MaxFileBytes limits a vault or a backup, in bytes.
const MaxFileBytes = 64 << 20

var (
	ErrCorrupt         = errors.New("the file is damaged")
	ErrNewerVersion    = errors.New("a later release wrote the file; upgrade secrets-guard")
	ErrWrongPassphrase = errors.New("the passphrase does not open this backup")

	errTooLarge = fmt.Errorf("a vault contains at most %d MiB", MaxFileBytes>>20)
)

// A header identifies the key of a vault. It is not secret.
type header struct {
	keyStore KeyStore
	keyID    string
}

const headerFormat = "secrets-guard vault %d %s %s\n"

func (h header) String() string { return fmt.Sprintf(headerFormat, Version, h.keyStore, h.keyID) }

func cutHeader(data []byte) (h header, rest []byte, err error) {
	var version int
	_, _ = fmt.Fscanf(bytes.NewReader(data), headerFormat, &version, &h.keyStore, &h.keyID) // validated below
	if version > Version {
		return header{}, nil, ErrNewerVersion
	}
	rest, ok := bytes.CutPrefix(data, []byte(h.String()))
	if !ok || h.keyStore != Keychain && h.keyStore != KeyFile {
		return header{}, nil, ErrCorrupt
	}
	return h, rest, nil
}

type document struct {
	Version int      `json:"version"`
	Secrets []Secret `json:"secrets"`
}

// encrypt returns prefix followed by secrets, encrypted to recipient.
func encrypt(prefix string, secrets Secrets, recipient age.Recipient) ([]byte, error) {
	doc := document{Version: Version, Secrets: []Secret{}}
	for _, name := range slices.Sorted(maps.Keys(secrets)) {
		doc.Secrets = append(doc.Secrets, secrets[name])
	}
	ciphertext := bytes.NewBufferString(prefix)
	w, err := age.Encrypt(ciphertext, recipient)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(json.NewEncoder(w).Encode(doc), w.Close()); err != nil {
		return nil, err
	}
	if ciphertext.Len() > MaxFileBytes {
		return nil, errTooLarge
	}
	return ciphertext.Bytes(), nil
}

// decrypt does not return the errors of age or the JSON parser, which quote their input.
func decrypt(ciphertext []byte, identity age.Identity, wrongKeyErr error, names []string) (Secrets, error) {
	r, err := age.Decrypt(bytes.NewReader(ciphertext), identity)
	if _, ok := errors.AsType[*age.NoIdentityMatchError](err); ok {
		return nil, wrongKeyErr
	}
	if err != nil {
		return nil, ErrCorrupt
	}
	var plaintext strings.Builder
	plaintext.Grow(len(ciphertext))
	if _, err := io.Copy(&plaintext, r); err != nil {
		return nil, ErrCorrupt
	}
	return decodeSecrets(plaintext.String(), names)
}

// decodeSecrets returns the secrets in names, or all if names is empty. Skipping the others saves most
// of the time that a large vault would take.
func decodeSecrets(doc string, names []string) (Secrets, error) {
	switch version := gjson.Get(doc, "version").Int(); {
	case version > Version:
		return nil, ErrNewerVersion
	case version != Version:
		return nil, ErrCorrupt
	}
	secrets := Secrets{}
	for _, item := range gjson.Get(doc, "secrets").ForEach {
		if len(names) > 0 && !slices.Contains(names, item.Get("name").Str) {
			continue
		}
		var secret Secret
		if json.Unmarshal([]byte(item.Raw), &secret) != nil {
			return nil, ErrCorrupt
		}
		secrets[secret.Name] = secret
	}
	return secrets, nil
}

// EncryptBackup encrypts secrets with passphrase, as a file that `age -d` can decrypt.
func EncryptBackup(secrets Secrets, passphrase string) ([]byte, error) {
	recipient, err := age.NewScryptRecipient(passphrase)
	if err != nil {
		return nil, err
	}
	return encrypt("", secrets, recipient)
}

// DecryptBackup is the inverse of [EncryptBackup].
func DecryptBackup(backup []byte, passphrase string) (Secrets, error) {
	identity, err := age.NewScryptIdentity(passphrase)
	if err != nil {
		return nil, ErrWrongPassphrase
	}
	return decrypt(backup, identity, ErrWrongPassphrase, nil)
}
