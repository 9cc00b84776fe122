// Package workspace is the view of a project that a model may access. It omits secret files, excluded
// categories and everything outside the project, and masks a whole file before returning any part.
package workspace

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"secrets-guard/internal/config"
	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/process"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/secretpath"
	"secrets-guard/rules"
)

// A Workspace is an open project. It caches link counts, so it serves one request.
type Workspace struct {
	dir      string // as the caller named it
	realDir  string // with symbolic links resolved
	root     *os.Root
	env      process.Env
	policy   secretpath.Policy
	redactor *redact.Redactor

	visibleLinkCounts func() map[inode]int
}

// Open opens the project at the absolute path dir. It rejects a dir that is secret or [IsTooBroad].
func Open(env process.Env, cfg config.Config, redactor *redact.Redactor, dir string) (*Workspace, error) {
	const advice = "start the agent in a project, or give secretsctl mcp a --root"
	policy := secretpath.New(env, cfg)
	resolved, err := filepath.EvalSymlinks(dir)
	if err != nil || !filepath.IsAbs(dir) {
		return nil, fmt.Errorf("the project directory %q does not exist; %s", dir, advice)
	}
	if IsTooBroad(policy.Home, resolved) || policy.IsSecretDirectory(resolved) {
		return nil, fmt.Errorf("%s is not a project, so none of it is shown; %s", dir, advice)
	}
	root, err := os.OpenRoot(resolved)
	if err != nil {
		return nil, fmt.Errorf("%w; %s", err, advice)
	}
	w := &Workspace{dir: dir, realDir: resolved, root: root, env: env, policy: policy, redactor: redactor}
	w.visibleLinkCounts = sync.OnceValue(w.countVisibleLinks)
	return w, nil
}

// Close releases the project directory.
func (w *Workspace) Close() error { return w.root.Close() }

// IsTooBroad reports whether dir is home, an ancestor of home, or a system directory.
func IsTooBroad(home, dir string) bool {
	normalize := func(path string) string {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			path = resolved
		}
		return strings.TrimSuffix(strings.ToLower(filepath.ToSlash(path[len(filepath.VolumeName(path)):])), "/") + "/"
	}
	home, dir = normalize(home), normalize(dir)
	isSystem := func(path string) bool { return rules.SystemDirectories.Match(strings.TrimSuffix(path, "/")) }
	rest, inHome := strings.CutPrefix(dir, home)
	containsHome := dir == "/" || strings.HasPrefix(home, dir)
	return containsHome || isSystem(dir) || inHome && isSystem("~/"+rest)
}

// A fileEntry is a visible file or directory, whose path contains no symbolic link.
type fileEntry struct {
	path string // slash-separated, relative to the root
	info os.FileInfo
}

var (
	errOutside = errors.New("is outside the project")
	// One error covers both cases, or a link would reveal what exists outside the project.
	errMissing = errors.New("does not exist, or is behind a link that leaves the project")
)

// resolveEntry resolves name, and checks the visibility of both name and its target.
func (w *Workspace) resolveEntry(name string) (fileEntry, error) {
	path, ok := w.toProjectPath(name)
	if !ok {
		return fileEntry{}, fmt.Errorf("%w, which is %s", errOutside, w.dir)
	}
	resolved, err := filepath.EvalSymlinks(w.toAbsolute(path))
	target, isInside := relativeSlashPath(w.realDir, resolved)
	if err != nil || !isInside {
		return fileEntry{}, fmt.Errorf("%w; paths start from %s", errMissing, w.dir)
	}
	info, err := w.root.Lstat(target)
	if err != nil {
		return fileEntry{}, wrapReadError(err)
	}
	if err := w.checkPath(path, info.IsDir()); err != nil {
		return fileEntry{}, err
	}
	if err := w.checkPath(target, info.IsDir()); err != nil {
		return fileEntry{}, fmt.Errorf("leads to what %w", err)
	}
	return fileEntry{target, info}, nil
}

func (w *Workspace) toProjectPath(name string) (path string, ok bool) {
	if !filepath.IsAbs(name) {
		return relativeSlashPath(w.dir, filepath.Join(w.dir, name))
	}
	if path, ok = relativeSlashPath(w.dir, name); ok {
		return path, true
	}
	return relativeSlashPath(w.realDir, name)
}

func (w *Workspace) toAbsolute(path string) string { return filepath.Join(w.realDir, path) }

// toRelative is the inverse of toAbsolute, for a file below the root.
func (w *Workspace) toRelative(file string) string { return filepath.ToSlash(file[len(w.realDir)+1:]) }

// relativeSlashPath is [filesystem.RelativeWithin] with forward slashes.
func relativeSlashPath(dir, file string) (path string, ok bool) {
	path, ok = filesystem.RelativeWithin(dir, file)
	return filepath.ToSlash(path), ok
}

// checkPath calls checkEntry for each parent directory of path, and then for path.
func (w *Workspace) checkPath(path string, isDir bool) error {
	for i, char := range path {
		if char != '/' {
			continue
		}
		if err := w.checkEntry(path[:i], true); err != nil {
			return fmt.Errorf("is in %s, which %w", path[:i], err)
		}
	}
	return w.checkEntry(path, isDir)
}

// checkEntry returns an error if path is hidden, ignoring its parents. The message follows the file's name.
func (w *Workspace) checkEntry(path string, isDir bool) error {
	for _, dir := range slices.Compact([]string{w.dir, w.realDir}) { // the configuration may refer to either
		file := filepath.Join(dir, path)
		if isDir {
			if w.policy.IsSecretDirectory(file) {
				return errors.New("is a directory of secrets")
			}
		} else if rule := w.policy.ClassifyFile(file); rule != nil {
			return fmt.Errorf("is %s (rule: %s); policy_explain names a safe alternative", rule.Description, rule.ID)
		}
	}
	if category := rules.MatchExcludedCategory(path, isDir); category != nil && !w.policy.Config.AllowsPath(filepath.Join(w.dir, path)) {
		return fmt.Errorf("is %s, and these tools leave that out", category.Description)
	}
	return nil
}
