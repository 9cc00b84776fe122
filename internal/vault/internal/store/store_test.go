package store

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"filippo.io/age"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/process"
)

const testValue = "otter-lamp-fjord"

func newEmptyStore(t *testing.T) Store { return New(process.Env{"SECRETS_GUARD_HOME=" + t.TempDir()}) }

func newPopulatedStore(t *testing.T) Store {
	t.Helper()
	s := newEmptyStore(t)
	require.NoError(t, s.Create(KeyFile))
	require.NoError(t, s.Update(func(secrets Secrets) error {
		secrets["SHOP"] = Secret{Name: "SHOP", Value: testValue, Tier: "scoped", Domains: []string{"shop.example"}}
		return nil
	}))
	return s
}

func readTestFile(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return data
}

func TestMetadataIsEncrypted(t *testing.T) {
	stored := string(readTestFile(t, newPopulatedStore(t).Path()))
	for _, text := range []string{testValue, "SHOP", "shop.example", "age1"} {
		assert.NotContains(t, stored, text)
	}
}

func TestCorruptVaultIsRejectedAndPreserved(t *testing.T) {
	s := newPopulatedStore(t)
	original := readTestFile(t, s.Path())
	damaged := [][]byte{append(slices.Clone(original), '\n')}
	for i := range original {
		flipped := slices.Clone(original)
		flipped[i] ^= 1
		damaged = append(damaged, flipped, original[:i])
	}
	for i, data := range damaged {
		require.NoError(t, os.WriteFile(s.Path(), data, 0o600))
		_, err := s.Read()
		require.Error(t, err, i)
		require.NotErrorIs(t, err, ErrMissing, i)
		require.Error(t, s.Update(func(Secrets) error { return nil }), i)
		require.ErrorIs(t, s.Create(KeyFile), ErrExists, i)
		require.Equal(t, data, readTestFile(t, s.Path()), i)
	}
}

func TestReadReportsNewerVersion(t *testing.T) {
	s := newPopulatedStore(t)
	require.NoError(t, os.WriteFile(s.Path(), []byte("secrets-guard vault 2 in a new layout\n"), 0o600))
	_, err := s.Read()
	assert.ErrorIs(t, err, ErrNewerVersion)
}

func TestFailedUpdateSavesNothing(t *testing.T) {
	s, errRejected := newPopulatedStore(t), errors.New("no")
	require.ErrorIs(t, s.Update(func(secrets Secrets) error { clear(secrets); return errRejected }), errRejected)
	secrets, err := s.Read()
	require.NoError(t, err)
	assert.Equal(t, testValue, secrets["SHOP"].Value)
}

func TestKeyErrorsDoNotQuoteKey(t *testing.T) {
	s := newPopulatedStore(t)
	key := string(readTestFile(t, s.KeyPath()))
	other, err := age.GenerateHybridIdentity()
	require.NoError(t, err)
	for text, expected := range map[string]string{key[:60]: "is damaged", other.String(): "is not this vault's"} {
		require.NoError(t, os.WriteFile(s.KeyPath(), []byte(text), 0o600))
		_, err := s.Read()
		require.ErrorContains(t, err, expected)
		assert.NotContains(t, err.Error(), text[20:28])
	}

	require.NoError(t, os.WriteFile(s.KeyPath(), []byte("\uFEFF"+strings.ReplaceAll(key, "\n", "\r\n")), 0o600))
	_, err = s.Read()
	require.NoError(t, err)

	if runtime.GOOS != "windows" {
		require.NoError(t, os.Chmod(s.KeyPath(), 0o644))
		_, err = s.Read()
		assert.ErrorContains(t, err, "chmod 600")
	}
}

func TestCreateReusesExistingKeyFile(t *testing.T) {
	s := newPopulatedStore(t)
	movedPath := filepath.Join(t.TempDir(), "aside")
	require.NoError(t, os.Rename(s.Path(), movedPath))
	require.NoError(t, s.Create(KeyFile))
	require.NoError(t, os.Rename(movedPath, s.Path()))

	secrets, err := s.Read()
	require.NoError(t, err)
	assert.Equal(t, testValue, secrets["SHOP"].Value)
}

func TestCreateRejectsRelativeHome(t *testing.T) {
	err := New(process.Env{"HOME=" + t.TempDir(), "SECRETS_GUARD_HOME=vault"}).Create(KeyFile)
	assert.ErrorContains(t, err, "absolute path")
}
