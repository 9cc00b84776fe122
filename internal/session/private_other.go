//go:build !unix

package session

import "os"

// isPrivateDirectory reports whether path is a directory. It inherits the access rights of the user's TEMP directory.
func isPrivateDirectory(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}
