package store

import (
	"bytes"
	"testing"

	"filippo.io/age"
	"github.com/stretchr/testify/require"
)

// FuzzOpen checks that a corrupt vault yields its original secrets or a sentinel error, and that any
// document that decodes can be stored again without loss.
func FuzzOpen(f *testing.F) {
	key, err := age.GenerateHybridIdentity()
	require.NoError(f, err)
	secrets := Secrets{"A": {Name: "A", Value: "one"}}
	stored, err := encrypt(header{KeyFile, "id"}.String(), secrets, key.Recipient())
	require.NoError(f, err)

	f.Add([]byte("2"), uint16(20), uint8(1))
	f.Add([]byte(`{"version":1,"secrets":[{"name":"B","value":"\u00e9","updated":"2026-01-02T03:04:05Z","commands":[{"pattern":"a"}]}]}`), uint16(0), uint8(0))
	f.Fuzz(func(t *testing.T, text []byte, offset uint16, deleteCount uint8) {
		start := int(offset) % len(stored)
		_, rest, err := cutHeader(bytes.Join([][]byte{stored[:start], stored[min(start+int(deleteCount), len(stored)):]}, text))
		decrypted := secrets
		if err == nil {
			decrypted, err = decrypt(rest, key, ErrWrongPassphrase, nil)
		}
		if err == nil {
			require.Equal(t, secrets, decrypted)
		} else {
			require.Contains(t, []error{ErrCorrupt, ErrNewerVersion, ErrWrongPassphrase}, err)
		}

		var ciphertext bytes.Buffer
		w, err := age.Encrypt(&ciphertext, key.Recipient())
		require.NoError(t, err)
		_, _ = w.Write(text) // Close reports a failure
		require.NoError(t, w.Close())
		if decrypted, err = decrypt(ciphertext.Bytes(), key, ErrWrongPassphrase, nil); err != nil {
			require.Contains(t, []error{ErrCorrupt, ErrNewerVersion}, err)
			return
		}
		reencrypted, err := encrypt("", decrypted, key.Recipient())
		require.NoError(t, err)
		reopened, err := decrypt(reencrypted, key, ErrWrongPassphrase, nil)
		require.NoError(t, err)
		require.Len(t, reopened, len(decrypted))
		for name, secret := range decrypted {
			require.Equal(t, secret.Value, reopened[name].Value)
		}
	})
}
