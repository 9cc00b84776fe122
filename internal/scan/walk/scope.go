package walk

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-pkgs/gitignore"

	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/scan/git"
)

const (
	ignoreFile    = ".gitignore"
	maxIgnoreSize = 1 << 20
)

// A scope determines the status of the entries of one directory. Goroutines share its fields, so a
// subdirectory gets a modified copy.
type scope struct {
	base      string // the base of relative paths, with a trailing separator
	versioned bool
	tracked   []string // sorted
	lists     []ignoreList
	matcher   *gitignore.Matcher // of lists; nil if there are none
	ignored   bool               // the directory itself is ignored
}

type ignoreList struct {
	dir      string // relative to scope.base
	patterns []byte
}

// findParentScope returns the scope of the parent directory of root.
func (w *walker) findParentScope(root string) scope {
	parent := filepath.Dir(root)
	if parent == root || git.Open(w.env, root) != nil || git.FindEnclosing(w.env, parent) == nil {
		return scope{base: withSeparator(parent)}
	}
	return w.withRepository(w.findParentScope(parent).enterDirectory(parent), parent).withIgnoreFile(parent)
}

// withRepository returns a new scope if dir is the root of a repository, and s otherwise.
func (w *walker) withRepository(s scope, dir string) scope {
	repo := git.Open(w.env, dir)
	if repo == nil || s.ignored && !s.isTracked(s.toRelative(dir), true) {
		return s
	}
	tracked, err := repo.ListTracked(w.ctx)
	if err != nil {
		w.addError(err)
		return scope{base: withSeparator(dir)}
	}
	s = scope{base: withSeparator(dir), versioned: true, tracked: tracked}
	files, err := repo.ListExcludeFiles(w.ctx)
	w.addError(err)
	for _, file := range files {
		s = s.withList(file, "")
	}
	return s
}

func (s scope) withIgnoreFile(dir string) scope {
	file := filepath.Join(dir, ignoreFile)
	if info, err := os.Lstat(file); s.ignored || err != nil || !info.Mode().IsRegular() { // git follows no link here
		return s
	}
	return s.withList(file, s.toRelative(dir))
}

// withList adds the patterns of file, which apply below dir. Like git, it skips an unreadable file.
func (s scope) withList(file, dir string) scope {
	patterns, err := filesystem.ReadLimited(file, maxIgnoreSize)
	if err != nil {
		return s
	}
	s.lists = append(slices.Clip(s.lists), ignoreList{dir, bytes.TrimPrefix(patterns, []byte("\uFEFF"))})
	s.matcher = gitignore.New("")
	for _, list := range s.lists {
		s.matcher.AddPatterns(list.patterns, list.dir)
	}
	return s
}

func (s scope) enterDirectory(dir string) scope {
	s.ignored = s.isIgnored(s.toRelative(dir), true)
	return s
}

func (s scope) classifyPath(path string, isDir bool) Status {
	switch name := s.toRelative(path); {
	case s.isTracked(name, isDir):
		return Tracked
	case s.isIgnored(name, isDir):
		return Ignored
	case s.versioned:
		return Untracked
	default:
		return Unversioned
	}
}

func (s scope) isTracked(name string, isDir bool) bool {
	if _, found := slices.BinarySearch(s.tracked, name); found || !isDir { // a submodule is listed like a file
		return found
	}
	i, _ := slices.BinarySearch(s.tracked, name+"/")
	return i < len(s.tracked) && strings.HasPrefix(s.tracked[i], name+"/")
}

func (s scope) isIgnored(name string, isDir bool) bool {
	return s.ignored || s.matcher != nil && s.matcher.MatchPath(name, isDir)
}

func (s scope) toRelative(path string) string {
	return filepath.ToSlash(path[min(len(s.base), len(path)):])
}
