package mask

import (
	"encoding/binary"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"

	"github.com/dchest/siphash"

	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/process"
	"secrets-guard/internal/text/zerocopy"
)

const (
	// KeyFileName is the name of the key's file, which identifies it as a secret file.
	KeyFileName = "secrets-guard-mask.key"

	keySize     = 16
	tagAlphabet = "0123456789abcdefghijklmnopqrstuvwxyz"
)

// A Key is the user's private key for tags. It is read, or created, on first use, and is safe for
// concurrent use. A nil Key, or one whose file is unusable, computes nothing.
//
// The hash is SipHash, because the packages under crypto do work at the start of every hook.
type Key struct{ load func() []byte }

// OpenKey returns the key of the user whose environment is env. It does not access the disk.
func OpenKey(env process.Env) *Key {
	return &Key{load: sync.OnceValue(func() []byte { return loadKey(env.StateHome()) })}
}

// OpenSessionKey is [OpenKey] for an event of the session sessionID. It returns nil if sessionID is empty.
func OpenSessionKey(env process.Env, sessionID string) *Key {
	if sessionID == "" {
		return nil
	}
	return OpenKey(env)
}

// IsUsable reports whether k computes hashes. It creates the key's file if necessary.
func (k *Key) IsUsable() bool { return k != nil && k.load() != nil }

// Hash returns the keyed hash of value. ok is false if k is not usable.
func (k *Key) Hash(value string) (hash uint64, ok bool) {
	if !k.IsUsable() {
		return 0, false
	}
	key := k.load()
	return siphash.Hash(binary.LittleEndian.Uint64(key), binary.LittleEndian.Uint64(key[8:]), zerocopy.Bytes(value)), true
}

// Tag returns the tag of value, or "" if k is not usable.
func (k *Key) Tag(value string) string {
	hash, ok := k.Hash(value)
	if !ok {
		return ""
	}
	var tag [TagLength]byte
	for i := range tag {
		tag[i], hash = tagAlphabet[hash%uint64(len(tagAlphabet))], hash/uint64(len(tagAlphabet))
	}
	return string(tag[:])
}

// loadKey returns the key under stateHome, or nil.
func loadKey(stateHome string) []byte {
	if stateHome == "" {
		return nil
	}
	path := filepath.Join(stateHome, "secrets-guard", KeyFileName)
	key, err := filesystem.ReadLimited(path, keySize)
	if os.IsNotExist(err) {
		createKeyFile(path)
		key, err = filesystem.ReadLimited(path, keySize)
	}
	if err != nil || len(key) != keySize {
		return nil
	}
	return key
}

// createKeyFile links a complete file to path, so that the first of several concurrent processes
// determines the key and none reads a partial one.
func createKeyFile(path string) {
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	file, err := os.CreateTemp(filepath.Dir(path), "*."+KeyFileName)
	if err != nil {
		return
	}
	defer os.Remove(file.Name())
	// The global generator is ChaCha8, seeded by the operating system.
	_, writeErr := file.Write(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, rand.Uint64()), rand.Uint64())) //nolint:gosec // see above
	if syncErr, closeErr := file.Sync(), file.Close(); writeErr == nil && syncErr == nil && closeErr == nil {
		_ = os.Link(file.Name(), path)
	}
}
