//go:build unix

package tests

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/eventlog"
	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/vault"
)

const (
	vaultFile = "~/.local/share/secrets-guard/secrets-guard.vault"
	keyFile   = "~/.local/share/secrets-guard/secrets-guard.key"

	// storedValue matches no token format, and needs escaping in every encoding.
	storedValue    = `otter "lamp" & fjord/+41%`
	testPassphrase = "seven herons at dawn"
)

// newVaultFixture uses a key file, so that no test accesses the host's keychain.
func newVaultFixture(t *testing.T) fixture {
	f := newFixture(t)
	f.Setenv("PATH", f.Path("~/bin")+":"+f.Variables.Get("PATH")+":/usr/bin:/bin")
	f.runCtl("vault", "init", "--key-file")
	return f
}

func (f fixture) addSecret(value string, args ...string) {
	f.t.Helper()
	result := f.Run(value, "secretsctl", append([]string{"vault", "add"}, args...)...)
	require.Zero(f.t, result.Status, result.Stderr)
}

// runRefused runs secretsctl, asserts that it fails, and returns its stderr.
func (f fixture) runRefused(stdin string, args ...string) string {
	f.t.Helper()
	result := f.Run(stdin, "secretsctl", args...)
	assert.NotZero(f.t, result.Status, "%v", args)
	assert.Empty(f.t, result.Stdout, "%v", args)
	return result.Stderr
}

func (f fixture) listSecrets() (entries []vault.Entry) {
	f.t.Helper()
	require.NoError(f.t, json.Unmarshal([]byte(f.runCtl("vault", "list", "--json")), &entries))
	return entries
}

// readSecretValue returns the value of a basic secret for "sh *", through a file, which is not masked.
func (f fixture) readSecretValue(name string) string {
	f.t.Helper()
	f.runCtl("run", "-s", name, "--", "sh", "-c", `printf %s "$`+name+`" > value`)
	return f.Read("value")
}

func (f fixture) readVaultLog() (lines []string) {
	f.t.Helper()
	var entries []eventlog.Entry
	require.NoError(f.t, json.Unmarshal([]byte(f.runCtl("log", "--json")), &entries))
	for _, e := range entries {
		lines = append(lines, strings.Join(strings.Fields(string(e.Kind)+" "+e.Tool+" "+e.Rule+" "+e.Secret+" "+e.Destination), " "))
	}
	return lines
}

func TestVaultFilesArePrivateAndHidden(t *testing.T) {
	f := newFixture(t)
	f.Setenv("SECRETS_GUARD_HOME", f.Path("store"))
	assert.Contains(t, f.runCtl("vault", "init", "--key-file"), "does not protect against a program that runs as you")
	assert.Contains(t, f.runCtl("vault", "init", "--key-file"), "already exists")
	client := f.startMCP(mcpOptions{})
	for _, file := range []string{"store/secrets-guard.vault", "store/secrets-guard.key"} {
		info, err := os.Stat(f.Path(file))
		require.NoError(t, err)
		assert.Equal(t, os.FileMode(0o600), info.Mode())
		assert.Equal(t, 2, f.Run("", "secrets-guard", "check", "--path", file).Status)
		assert.NotContains(t, client.listFiles(), file)
		client.callRefused(readTool, toolArguments{"path": file})
	}
}

func TestVaultAddListAndRemove(t *testing.T) {
	f := newVaultFixture(t)
	assert.Equal(t, "[]\n", f.runCtl("vault", "list", "--json"))
	f.addSecret(storedValue, "SHOP", "--domain", "API.shop.example,localhost:8080", "--allow-in", "url,body", "-d", "The shop")
	f.addSecret(storedValue, "DEPLOY", "--command", "sh -c a,b", "--command", "ls *")
	assert.Equal(t, `NAME    TIER    GOES TO                                                      DESCRIPTION
DEPLOY  basic   ls *, sh -c a,b                                              -
SHOP    scoped  api.shop.example, localhost:8080 (also in the body and url)  The shop
`, f.runCtl("vault", "list"))
	assert.NotContains(t, f.runCtl("vault", "list", "--json"), "otter")

	assert.Contains(t, f.runRefused("another value", "vault", "add", "SHOP"), "--update")
	assert.Contains(t, f.runRefused("", "vault", "add", "NEW"), "no value was given")
	assert.Contains(t, f.runRefused(storedValue, "vault", "add", "NEW", "--tier", "basic"), "--command")
	assert.NotContains(t, f.runRefused("", "vault", "add", "NEW", storedValue), "otter")
	assert.NotContains(t, f.runRefused("", "vault", "add", "NEW="+storedValue), "otter")
	assert.NotContains(t, f.runRefused("", "vault", "add", "NEW", "--value="+storedValue), "otter")

	f.runRefused("", "vault", "rm", "--yes", "SHOP", "NEW")
	f.startAtTerminal("vault", "rm", "SHOP").answer("Delete SHOP", enter).waitForExit(1)
	require.Len(t, f.listSecrets(), 2)
	assert.Contains(t, f.Run("", "secretsctl", "vault", "rm", "SHOP").Stderr, "add --yes")
	f.runCtl("vault", "rm", "--yes", "SHOP", "DEPLOY")
	assert.Empty(t, f.listSecrets())
}

func TestVaultUpdatePreservesOmittedFields(t *testing.T) {
	f := newVaultFixture(t)
	f.addSecret(storedValue, "SHOP", "--domain", "a.example,b.example", "--allow-in", "url", "-d", "The shop")
	f.addSecret("", "SHOP", "--update", "--tier", "guarded", "--domain", "a.example", "--allow-in", "")
	assert.Equal(t, vault.Rules{Tier: vault.Guarded, Domains: []string{"a.example"}}, f.listSecrets()[0].Rules)
	assert.Equal(t, "The shop", f.listSecrets()[0].Description)

	widenArgs := []string{"vault", "add", "SHOP", "--update", "--tier", "basic", "--command", "sh *"}
	assert.Contains(t, f.runRefused("", widenArgs...), "value again")
	assert.Contains(t, f.runRefused("a guess at it", widenArgs...), "not the stored one")
	f.addSecret(storedValue+"\n", widenArgs[2:]...)
	assert.Equal(t, storedValue, f.readSecretValue("SHOP"))
	f.addSecret(testPassphrase, "SHOP", "--update")
	assert.Equal(t, testPassphrase, f.readSecretValue("SHOP"))
}

func TestVaultAddReadsPipedTypedAndPastedValues(t *testing.T) {
	f := newVaultFixture(t)
	f.addSecret("\uFEFF"+storedValue+"\r\n", "PIPED", "--command", "sh *")
	assert.Equal(t, storedValue, f.readSecretValue("PIPED"))

	long := fakesecret.Text(fakesecret.Alnum, 5000, "pasted")
	for name, c := range map[string]struct{ keys, expected string }{
		"TYPED":  {"slip" + ctrlU + storedValue + "é\x7f" + enter, storedValue},
		"PASTED": {"\x1b[200~otter one\r" + long + "\r\x1b[201~" + enter, "otter one\n" + long},
	} {
		output := f.startAtTerminal("vault", "add", name, "--command", "sh *").answer("(hidden)", c.keys).waitForExit(0)
		assert.Contains(t, output, name+" goes to: sh *")
		assert.NotContains(t, output, "otter")
		assert.Equal(t, c.expected, f.readSecretValue(name))
	}
	f.startAtTerminal("vault", "add", "LEFT").answer("(hidden)", storedValue+ctrlC).waitForExit(1)
	assert.Len(t, f.listSecrets(), 3)
}

func TestVaultImport(t *testing.T) {
	f := newVaultFixture(t)
	token := fakesecret.Text(fakesecret.Alnum, 32, "import")
	text := "PORT=80\r\nSHOP_TOKEN=" + token + "\r\nDB_PASSWORD='" + storedValue + "'\r\n"
	f.Write(".env", text)

	assert.Contains(t, f.runCtl("vault", "import", ".env", "--remove"), "The file keeps SHOP_TOKEN: it has no rule yet")
	assert.Contains(t, f.runCtl("vault", "import", ".env", "--only", "SHOP_TOKEN", "--domain", "shop.example"), "--remove")
	assert.Contains(t, f.runRefused("", "vault", "import", ".env", "--command", "mistyped *"), "cannot find")
	require.Equal(t, text, f.Read(".env"))

	output := f.startAtTerminal("vault", "import", ".env").answer("Where may DB_PASSWORD go?", "sh *"+enter).answer("Remove them from .env?", "y").waitForExit(0)
	assert.NotContains(t, output, token)
	assert.Equal(t, "PORT=80\r\n", f.Read(".env"))
	assert.Equal(t, storedValue, f.readSecretValue("DB_PASSWORD"))
	assert.Contains(t, f.runRefused("", "vault", "import", ".env"), "looks secret")
}

func TestVaultImportPreservesFileIfVaultIsUnreadable(t *testing.T) {
	f := newVaultFixture(t)
	text := fakesecret.Expand("SHOP_TOKEN={{hex:32}}\n", "import")
	f.Write(".env", text)
	require.NoError(t, os.Remove(f.Path(keyFile)))
	f.runRefused("", "vault", "import", ".env", "--domain", "shop.example", "--remove")
	assert.Equal(t, text, f.Read(".env"))
}

func TestVaultBackupRestoresInAnotherHome(t *testing.T) {
	f := newVaultFixture(t)
	f.addSecret(storedValue, "DEPLOY", "--command", "sh *")
	f.addSecret(storedValue, "ROTATED", "--command", "sh *")
	assert.Contains(t, f.runRefused("short", "vault", "backup", "copy.age"), "at least 12")
	assert.NotContains(t, f.runRefused("", "vault", "backup", "copy.age", testPassphrase), "herons")
	f.startAtTerminal("vault", "backup", "copy.age").answer("Passphrase", testPassphrase+enter).answer("again", "a slip"+enter).waitForExit(1)
	f.startAtTerminal("vault", "backup", "copy.age").answer("Passphrase", testPassphrase+enter).answer("again", testPassphrase+enter).waitForExit(0)
	assert.NotContains(t, f.Read("copy.age"), "DEPLOY")
	assert.Contains(t, f.runRefused(testPassphrase, "vault", "backup", "copy.age"), "never overwrites")

	f.Setenv("HOME", t.TempDir())
	f.runCtl("vault", "init", "--key-file")
	f.addSecret("a newer value", "ROTATED", "--command", "sh *")
	assert.Contains(t, f.runRefused("another phrase", "vault", "restore", "copy.age"), "passphrase does not open")
	assert.Equal(t, "Restored DEPLOY.\nSkipped ROTATED: the vault has another value under this name.\n",
		f.Run(testPassphrase+"\n", "secretsctl", "vault", "restore", "copy.age").Stdout)
	assert.Equal(t, storedValue, f.readSecretValue("DEPLOY"))
	assert.Equal(t, "a newer value", f.readSecretValue("ROTATED"))
	f.runCtl("run", "-s", "DEPLOY", "--", "sh", "-c", `test "$HOME" = `+f.Variables.Home())
}
