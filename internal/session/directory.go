package session

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"secrets-guard/internal/process"
)

const (
	lockName      = "lock"
	maxIdleTime   = 24 * time.Hour
	renewInterval = time.Hour // how often a reader updates a file's modification time
)

var errNotPrivate = errors.New("the session directory is not private")

// GetDirectory returns the directory of the user's session files, which may not exist.
func GetDirectory(env process.Env) string {
	if dir := env.Get("XDG_RUNTIME_DIR"); filepath.IsAbs(dir) {
		return filepath.Join(dir, "secrets-guard")
	}
	dir := cmp.Or(env.Get("TMPDIR"), env.Get("TEMP"))
	if !filepath.IsAbs(dir) {
		dir = "/tmp"
	}
	return filepath.Join(dir, "secrets-guard-"+strconv.Itoa(os.Getuid()))
}

// CreateDirectory returns the private directory of the user's session files, and creates it
// if necessary. Any file in it is removed after a day without modification.
func CreateDirectory(env process.Env) (string, error) {
	dir := GetDirectory(env)
	_ = os.Mkdir(dir, 0o700) // an existing directory may be another user's, so check in any case
	if !isPrivateDirectory(dir) {
		return "", errNotPrivate
	}
	return dir, nil
}

// renewFile reports whether path exists and has not expired, and postpones its expiry.
func renewFile(path string) bool {
	info, err := os.Lstat(path)
	if err != nil || time.Since(info.ModTime()) > maxIdleTime {
		return false
	}
	if now := time.Now(); now.Sub(info.ModTime()) > renewInterval {
		_ = os.Chtimes(path, now, now)
	}
	return true
}

// RemoveExpiredFiles removes the files in the session directory dir that were last modified over a day ago.
func RemoveExpiredFiles(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && entry.Name() != lockName && time.Since(info.ModTime()) > maxIdleTime {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
