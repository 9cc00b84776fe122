//go:build unix

package tests

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/fakesecret"
)

func (f fixture) startVaultAdd(name string) *exec.Cmd {
	f.t.Helper()
	cmd := f.Command("secretsctl", "vault", "add", name)
	cmd.Stdin = strings.NewReader(storedValue)
	require.NoError(f.t, cmd.Start())
	return cmd
}

// addLargeSecrets grows the vault, so that a write takes long enough to be interrupted.
func (f fixture) addLargeSecrets(count int) {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "LARGE_%d_TOKEN=%s\n", i, fakesecret.Text(fakesecret.Alnum, 50_000, "large"))
	}
	f.runCtl("vault", "import", f.Write("large.env", text.String()))
}

func (f fixture) listVaultDirectory() (names []string) {
	entries, err := os.ReadDir(filepath.Dir(f.Path(vaultFile)))
	require.NoError(f.t, err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func TestVaultSurvivesConcurrentWriters(t *testing.T) {
	f := newVaultFixture(t)
	var writers []*exec.Cmd
	for i := range 24 {
		writers = append(writers, f.startVaultAdd(fmt.Sprint("KEY_", i)))
	}
	for _, writer := range writers {
		f.listSecrets() // readers need no lock
		require.NoError(t, writer.Wait())
	}
	assert.Len(t, f.listSecrets(), len(writers))
}

func TestVaultSurvivesKilledWriter(t *testing.T) {
	f := newVaultFixture(t)
	f.addLargeSecrets(10)
	expectedFiles, start := f.listVaultDirectory(), time.Now()
	require.NoError(t, f.startVaultAdd("TIMED").Wait())
	lifetime, random := time.Since(start), rand.New(rand.NewPCG(1, 2))

	count := len(f.listSecrets())
	for i := range 40 {
		writer := f.startVaultAdd(fmt.Sprint("KEY_", i))
		time.Sleep(time.Duration(random.Int64N(int64(lifetime))))
		_ = writer.Process.Kill() // it may have finished
		minCount := count
		if writer.Wait() == nil {
			minCount++
		}
		count = len(f.listSecrets())
		require.GreaterOrEqual(t, count, minCount)
	}
	f.Write(filepath.Dir(vaultFile)+"/.secrets-guard.vault.1.tmp", "what a kill leaves")
	f.addSecret(storedValue, "LAST")
	assert.Equal(t, expectedFiles, f.listVaultDirectory())
}

func TestVaultSurvivesTruncatedWrite(t *testing.T) {
	f := newVaultFixture(t)
	f.addLargeSecrets(1)
	before, expectedFiles := f.Read(vaultFile), f.listVaultDirectory()
	result := f.Run(storedValue, "sh", "-c", "ulimit -f 8; secretsctl vault add MORE")
	assert.Contains(t, result.Stderr, "cannot write the vault, which is unchanged")
	assert.Equal(t, before, f.Read(vaultFile))
	assert.Equal(t, expectedFiles, f.listVaultDirectory())
}

func TestVaultCommandsPreserveCorruptFile(t *testing.T) {
	f := newVaultFixture(t)
	f.addSecret(storedValue, "DEPLOY", "--command", "sh *")
	original := f.Read(vaultFile)
	f.Write(".env", fakesecret.Expand("SHOP_TOKEN={{hex:32}}\n", "damaged"))
	for _, damaged := range []string{"", original[:len(original)-1]} {
		f.Write(vaultFile, damaged)
		for _, line := range []string{"vault init --key-file", "vault list", "vault add NEW", "vault rm DEPLOY", "vault import .env", "vault backup b.age", "run -s DEPLOY sh"} {
			assert.Contains(t, f.runRefused(storedValue, strings.Fields(line)...), "damaged, and was left as it is", line)
		}
		assert.Equal(t, damaged, f.Read(vaultFile))
	}
}
