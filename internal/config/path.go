package config

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"secrets-guard/internal/filesystem"
)

// A Glob matches files, and everything inside the directories that it matches. It is absolute or
// relative to the project root; without a slash, it matches a name at any depth.
type Glob string

// IsSecretPath reports whether secret_paths matches the absolute path file, ignoring case.
func (c Config) IsSecretPath(file string) bool {
	return slices.ContainsFunc(c.SecretPaths, func(g Glob) bool {
		return Glob(strings.ToLower(string(g))).match(strings.ToLower(c.Root), strings.ToLower(file))
	})
}

// AllowsPath reports whether an exception matches the absolute path file.
func (c Config) AllowsPath(file string) bool {
	return slices.ContainsFunc(c.Allow, func(a Allow) bool { return a.Path != "" && a.Path.match(c.Root, file) })
}

func (g Glob) match(root, file string) bool {
	pattern := path.Clean(string(g))
	if !filepath.IsAbs(pattern) {
		var inside bool
		if file, inside = filesystem.RelativeWithin(root, file); !inside {
			return false
		}
		if !strings.Contains(strings.TrimSuffix(string(g), "/"), "/") {
			pattern = "**/" + pattern
		}
	}
	file = filepath.ToSlash(filepath.Clean(file))
	return doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(pattern+"/**", file)
}

// containsPath reports whether file is dir or is inside it, after resolving symbolic links.
func containsPath(dir, file string) bool {
	dir, dirErr := filepath.EvalSymlinks(dir)
	file, fileErr := filepath.EvalSymlinks(file)
	_, inside := filesystem.RelativeWithin(dir, file)
	return dirErr == nil && fileErr == nil && inside
}

// escapesRoot reports whether the relative path local resolves to a file outside root.
func escapesRoot(root, local string) bool {
	file, err := filepath.EvalSymlinks(filepath.Join(root, local))
	return err == nil && !containsPath(root, file)
}

// ProjectRelativePath returns file relative to root, and whether a project's file may refer to it.
func ProjectRelativePath(root, file string) (local string, ok bool) {
	local, inside := filesystem.RelativeWithin(root, file)
	return local, inside && !escapesRoot(root, local)
}
