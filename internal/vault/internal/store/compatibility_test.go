package store

import (
	"crypto/sha512"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Every release must open the files in testdata. Never regenerate them: add files for a new version.

func makeVersion1Secrets() Secrets {
	saved := time.Date(2027, 1, 2, 3, 4, 5, 0, time.UTC)
	return Secrets{
		"SHOP": {
			Name: "SHOP", Value: "otter <lamp> \"fjörd\"", Description: "The shop", Updated: saved,
			Tier: "scoped", Domains: []string{"*.shop.example", "localhost:8080"}, AllowIn: []string{"body", "url"},
		},
		"BANK": {Name: "BANK", Value: "heron-quartz", Updated: saved, Tier: "guarded", Domains: []string{"bank.example"}},
		"DEPLOY": {
			Name: "DEPLOY", Value: "first line\nsecond line", Updated: saved, Tier: "basic",
			Commands: []Command{{Pattern: "deploy *", Executable: "/opt/bin/deploy", Env: []string{"HOME=/home/dev", "PATH=/opt/bin"}}},
		},
	}
}

func TestVersion1VaultOpens(t *testing.T) {
	for file, keyPrefix := range map[string]string{"v1.vault": "age-secret-key-", "v1-hybrid.vault": "age-secret-key-pq-"} {
		s := newEmptyStore(t)
		require.NoError(t, os.WriteFile(s.Path(), readTestFile(t, "testdata/"+file), 0o600))
		require.NoError(t, os.WriteFile(s.KeyPath(), []byte(deriveKey(keyPrefix, "version 1")), 0o600))
		require.NoError(t, s.Update(func(Secrets) error { return nil }), file)

		secrets, err := s.Read()
		require.NoError(t, err, file)
		assert.Equal(t, makeVersion1Secrets(), secrets, file)
	}
}

func TestVersion1BackupOpens(t *testing.T) {
	secrets, err := DecryptBackup(readTestFile(t, "testdata/v1.age"), "the words of version 1")
	require.NoError(t, err)
	assert.Equal(t, makeVersion1Secrets(), secrets)
}

// deriveKey derives an age key from seed and encodes it in Bech32, which age does not export.
func deriveKey(prefix, seed string) string {
	const alphabet = "qpzry9x8gf2tvdw0s3jn54khce6mua7l"
	checksum := uint32(1)
	updateChecksum := func(group byte) {
		top := checksum >> 25
		checksum = checksum&0x1ffffff<<5 ^ uint32(group)
		for i, generator := range [...]uint32{0x3b6a57b2, 0x26508e6d, 0x1ea119fa, 0x3d4233dd, 0x2a1462b3} {
			checksum ^= generator * (top >> i & 1)
		}
	}
	for _, c := range []byte(prefix + "\x00") {
		updateChecksum(c >> 5)
	}
	for _, c := range []byte(prefix) {
		updateChecksum(c & 31)
	}
	hash, key := sha512.Sum512([]byte(seed)), []byte(prefix+"1")
	for _, group := range append(hash[:51], 0) { // 256 bits, in groups of five
		updateChecksum(group & 31)
		key = append(key, alphabet[group&31])
	}
	for range 6 {
		updateChecksum(0)
	}
	for shift := 25; shift >= 0; shift -= 5 {
		key = append(key, alphabet[(checksum^1)>>shift&31])
	}
	return strings.ToUpper(string(key))
}
