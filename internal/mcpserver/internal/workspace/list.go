package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"secrets-guard/internal/scan/walk"
)

// A Selection filters files. Files that git ignores are excluded, unless Path itself is ignored.
type Selection struct {
	Path string // a directory or a file; empty for the whole project
	Glob string // matches the relative path or, if it has no slash, the base name
}

// List returns the masked paths of the first limit files in selection, sorted.
func (w *Workspace) List(ctx context.Context, selection Selection, limit int) (names []string, err error) {
	paths, err := w.listCandidates(ctx, selection)
	for _, path := range paths {
		if len(names) == limit {
			break
		}
		if file, ok := w.statIfVisible(path); ok && !w.hasHiddenLink(file) {
			names = append(names, w.redactor.MaskString(path))
		}
	}
	return names, err
}

// listCandidates does not check the visibility of files, so that the first page does not pay for all of them.
func (w *Workspace) listCandidates(ctx context.Context, selection Selection) ([]string, error) {
	glob := strings.TrimPrefix(strings.ToLower(selection.Glob), "./")
	if !doublestar.ValidatePattern(glob) {
		return nil, errors.New("glob is not a valid pattern; try one like src/**/*.ts")
	}
	if strings.Count(glob, "{") > maxGlobGroups || strings.Count(glob, "**") > maxGlobGroups {
		return nil, fmt.Errorf("glob is past the limit of %d brace groups or double stars", maxGlobGroups)
	}
	start, err := w.resolveEntry(cmp.Or(selection.Path, "."))
	if err != nil {
		return nil, w.wrapPathError(selection.Path, err)
	}
	paths := w.walkFiles(ctx, start.path)
	if glob != "" {
		// A file name may contain a secret, which a glob must not be able to probe.
		paths = slices.DeleteFunc(paths, func(path string) bool { return !matchesGlob(glob, w.redactor.MaskString(path)) })
	}
	slices.Sort(paths)
	return paths, ctx.Err()
}

// maxGlobGroups bounds the matcher's backtracking.
const maxGlobGroups = 4

func matchesGlob(glob, name string) bool {
	if !strings.Contains(glob, "/") {
		name = path.Base(name)
	}
	return doublestar.MatchUnvalidated(glob, strings.ToLower(name))
}

// walkFiles returns the files in the visible directories below start. It skips unreadable directories.
func (w *Workspace) walkFiles(ctx context.Context, start string) (paths []string) {
	var mutex sync.Mutex
	walk.VisitTree(ctx, w.env, w.toAbsolute(start), func(entry walk.Entry) bool {
		if entry.Status == walk.Ignored && !entry.Explicit {
			return false
		}
		path := w.toRelative(entry.Path)
		if entry.IsDir {
			return w.checkEntry(path, true) == nil
		}
		mutex.Lock()
		defer mutex.Unlock()
		paths = append(paths, path)
		return false
	})
	return paths
}

// statIfVisible returns the entry at path, whose parents are visible, unless it is hidden or missing.
func (w *Workspace) statIfVisible(path string) (fileEntry, bool) {
	if w.checkEntry(path, false) != nil {
		return fileEntry{}, false
	}
	info, err := os.Lstat(w.toAbsolute(path))
	return fileEntry{path, info}, err == nil
}
