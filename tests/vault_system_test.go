//go:build system

// These tests need Linux with gnome-keyring, dbus-daemon and unshare. Run tests/system.

package tests

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/testenv"
)

// busConfig starts no service on demand, so a bus has a keyring only if the test runs one.
const busConfig = `<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`

// startDaemon starts cmd, which is killed by stop or at the end of the test.
func (f fixture) startDaemon(cmd *exec.Cmd) (stop func()) {
	require.NoError(f.t, cmd.Start())
	return func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
}

// newDBusFixture has a private session bus.
func newDBusFixture(t *testing.T) fixture {
	f := newFixture(t)
	f.Setenv("PATH", f.Variables.Get("PATH")+":/usr/bin:/bin")
	f.Setenv("XDG_RUNTIME_DIR", testenv.TempDir(t))
	bus := f.Command("dbus-daemon", "--nofork", "--print-address", "--config-file", f.Write("~/bus.conf", busConfig))
	output, err := bus.StdoutPipe()
	require.NoError(t, err)
	f.startDaemon(bus)
	address, err := bufio.NewReader(output).ReadString('\n')
	require.NoError(t, err)
	f.Setenv("DBUS_SESSION_BUS_ADDRESS", strings.TrimSpace(address))
	return f
}

func (f fixture) startKeyring(flags ...string) (stop func()) {
	awaitOwner := func(expected string) {
		require.Eventually(f.t, func() bool {
			reply := f.Run("", "dbus-send", "--session", "--print-reply", "--dest=org.freedesktop.DBus", "/",
				"org.freedesktop.DBus.NameHasOwner", "string:org.freedesktop.secrets")
			return strings.Contains(reply.Stdout, "boolean "+expected)
		}, 20*time.Second, 20*time.Millisecond)
	}
	awaitOwner("false")
	keyring := f.Command("gnome-keyring-daemon", append(flags, "--foreground", "--components=secrets")...)
	keyring.Stdin = strings.NewReader(testPassphrase)
	stop = f.startDaemon(keyring)
	awaitOwner("true")
	return stop
}

func TestSystemKeychainStoresKey(t *testing.T) {
	f := newDBusFixture(t)
	stop := f.startKeyring("--unlock")
	assert.Contains(t, f.runCtl("vault", "init"), "Its key is in the system keychain")
	f.addSecret(storedValue, "DEPLOY", "--command", "sh *")
	assert.Equal(t, 1, f.Run("", "grep", "-rq", "AGE-SECRET", f.Home).Status, "the key is on the disk in the clear")
	before := f.Read(vaultFile)

	stop()
	assert.Contains(t, f.runRefused(storedValue, "vault", "add", "GONE"), "keychain")
	stop = f.startKeyring()
	assert.Contains(t, f.runRefused(storedValue, "vault", "add", "LOCKED"), "unlock it")
	f.runRefused("", "vault", "init")
	assert.Equal(t, before, f.Read(vaultFile))
	assert.NoFileExists(t, f.Path(keyFile))

	stop()
	f.startKeyring("--unlock")
	assert.Equal(t, storedValue, f.readSecretValue("DEPLOY"))
}

func TestSystemLockedKeychainPreventsKeyFileFallback(t *testing.T) {
	f := newDBusFixture(t)
	f.startKeyring()
	assert.Contains(t, f.runRefused("", "vault", "init"), "--key-file")
	assert.NoFileExists(t, f.Path(vaultFile))
}

func TestSystemBusWithoutKeychainUsesKeyFile(t *testing.T) {
	f := newDBusFixture(t)
	assert.Contains(t, f.runCtl("vault", "init"), "There is no system keychain here")

	f.Setenv("SECRETS_GUARD_HOME", f.Path("~/second"))
	f.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+f.Path("~/ended"))
	assert.Contains(t, f.runCtl("vault", "init"), "There is no system keychain here")
}

func TestSystemVaultSurvivesFullDisk(t *testing.T) {
	f := newVaultFixture(t)
	f.addSecret(storedValue, "DEPLOY", "--command", "sh *")
	text := fakesecret.Expand("SHOP_TOKEN={{hex:32}}\n", "full")
	f.Write(".env", text)
	require.NoError(t, os.Mkdir(f.Path("small"), 0o700))
	f.Setenv("SECRETS_GUARD_HOME", f.Path("small"))

	result := f.Run("", "unshare", "--map-root-user", "--mount", "sh", "-ec", `
		mount -t tmpfs -o size=64k none small && cp -p "$0"/* small
		! cat /dev/zero > small/filler 2> /dev/null
		secretsctl vault import .env --domain shop.example --remove && exit 1
		cmp "$0"/secrets-guard.vault small/secrets-guard.vault
		rm small/filler && secretsctl vault import .env --domain shop.example && secretsctl vault list`, filepath.Dir(f.Path(vaultFile)))
	require.Zero(t, result.Status, result.Stderr)
	assert.Contains(t, result.Stderr, "no space left on device")
	assert.Regexp(t, `DEPLOY +basic.*\nSHOP_TOKEN +scoped`, result.Stdout)
	assert.Equal(t, text, f.Read(".env"))
}
