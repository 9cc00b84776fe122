package tests

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// Only on Linux can environment variables alone indicate that there is no keychain.
func TestVaultAddWithoutKeychainCreatesKeyFile(t *testing.T) {
	f := newFixture(t)
	result := f.Run(storedValue, "secretsctl", "vault", "add", "SHOP", "--domain", "shop.example")
	assert.Contains(t, result.Stdout, "There is no system keychain here")
	assert.Contains(t, result.Stdout, "protects against other users")
	assert.FileExists(t, f.Path(keyFile))
	assert.Len(t, f.listSecrets(), 1)
}
