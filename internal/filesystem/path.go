package filesystem

import (
	"os"
	"path/filepath"
	"slices"
)

// RelativeWithin returns path relative to dir, and whether path is dir or is inside it. It does not
// resolve symbolic links.
func RelativeWithin(dir, path string) (local string, ok bool) {
	local, err := filepath.Rel(dir, path)
	return local, err == nil && filepath.IsLocal(local)
}

// ResolvePath returns the clean form of path, joined to dir if it is relative.
func ResolvePath(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// IsSameFile reports whether a and b resolve to the same existing file or directory.
func IsSameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// SplitAbsolutePaths splits a PATH-style list and drops the entries that are relative to the working
// directory.
func SplitAbsolutePaths(list string) []string {
	return slices.DeleteFunc(filepath.SplitList(list), func(dir string) bool { return !filepath.IsAbs(dir) })
}

// Exists reports whether path has a directory entry. A dangling symbolic link exists.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// IsFile reports whether path resolves to anything other than a directory.
func IsFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}
