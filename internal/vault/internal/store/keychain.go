package store

import (
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"runtime"
	"time"

	"github.com/godbus/dbus/v5"
	"github.com/zalando/go-keyring"

	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/process"
)

const (
	keychainService = "secrets-guard"
	// keychainTimeout allows the user time to respond to the unlock dialog.
	keychainTimeout = time.Minute
)

var errNoKeychain = errors.New("no keychain")

// saveInKeychain reads key back, because a vault whose key was not saved is unrecoverable.
func saveInKeychain(env process.Env, id, key string) error {
	if !mayHaveKeychain(env) {
		return errNoKeychain
	}
	saved, err := callWithTimeout(func() (string, error) {
		if err := keyring.Set(keychainService, id, key); err != nil {
			return "", err
		}
		return keyring.Get(keychainService, id)
	})
	switch {
	case isKeychainAbsent(err):
		return errNoKeychain
	case err != nil || saved != key:
		return errors.New("the keychain did not take the key; unlock it and try again, or run: secretsctl vault init --key-file")
	}
	return nil
}

func readFromKeychain(id string) (string, error) {
	key, err := callWithTimeout(func() (string, error) { return keyring.Get(keychainService, id) })
	switch {
	case errors.Is(err, keyring.ErrNotFound):
		return "", errors.New("the keychain does not contain this vault's key; move the vault aside and restore a backup")
	case err != nil:
		return "", fmt.Errorf("cannot get the vault's key from the keychain (%w); unlock it, and run this in your desktop session", err)
	}
	return key, nil
}

// mayHaveKeychain prevents the D-Bus library from launching a bus in a session that has none.
func mayHaveKeychain(env process.Env) bool {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" || env.Get("DBUS_SESSION_BUS_ADDRESS") != "" {
		return true
	}
	dir := env.Get("XDG_RUNTIME_DIR")
	return dir != "" && filesystem.IsFile(filepath.Join(dir, "bus"))
}

// isKeychainAbsent reports whether err means that there is no keychain, as opposed to a denied request.
func isKeychainAbsent(err error) bool {
	dbusErr, _ := errors.AsType[dbus.Error](err)
	_, noBus := errors.AsType[*net.OpError](err)
	return noBus || dbusErr.Name == "org.freedesktop.DBus.Error.ServiceUnknown" || errors.Is(err, keyring.ErrUnsupportedPlatform)
}

// callWithTimeout limits call, which could block indefinitely on an unattended dialog.
func callWithTimeout(call func() (string, error)) (string, error) {
	var text string
	done := make(chan error, 1)
	go func() {
		var err error
		text, err = call()
		done <- err
	}()
	select {
	case err := <-done:
		return text, err
	case <-time.After(keychainTimeout):
		return "", errors.New("timed out")
	}
}
