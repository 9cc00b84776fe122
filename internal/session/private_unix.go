//go:build unix

package session

import (
	"os"
	"syscall"
)

// isPrivateDirectory reports whether path is a directory, not a link to one, that only this user can access.
func isPrivateDirectory(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir() && info.Mode().Perm()&0o077 == 0 && int(info.Sys().(*syscall.Stat_t).Uid) == os.Getuid()
}
