// Package walk visits the files of a tree in parallel and reports the git status of each. It follows no
// symbolic link, and skips FIFOs, devices and .git.
package walk

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"secrets-guard/internal/process"
)

// batchSize is the number of directory entries that one goroutine processes.
const batchSize = 64

// A Status is the git status of a file. A directory is Tracked if it contains a tracked file.
type Status string

// The statuses.
const (
	Tracked     Status = "tracked" // even if an ignore file covers it
	Untracked   Status = "untracked"
	Ignored     Status = "ignored"     // ignore files count outside a repository too
	Unversioned Status = "unversioned" // in no repository
)

// An Entry is a regular file or a directory.
type Entry struct {
	Path     string // absolute, under the root of the walk
	IsDir    bool
	Status   Status
	Explicit bool // the root of the walk is itself ignored, so its entries were requested explicitly
}

// VisitTree calls visit for every entry below root, or for root if it is a file. root must be absolute,
// with its symbolic links resolved. visit is called concurrently and in no order. For a directory, even
// an ignored one, its result says whether to descend. The walk continues after the errors that VisitTree
// returns.
func VisitTree(ctx context.Context, env process.Env, root string, visit func(Entry) (enter bool)) (errs []error) {
	info, err := os.Lstat(root)
	if err != nil {
		return []error{err}
	}
	w := &walker{ctx: ctx, env: env, visit: visit}
	w.workers.SetLimit(runtime.GOMAXPROCS(0))
	parentScope := w.findParentScope(root)
	status := parentScope.classifyPath(root, info.IsDir())
	w.explicit = status == Ignored
	switch {
	case info.IsDir():
		w.walkDirectory(parentScope.enterDirectory(root), root)
	case info.Mode().IsRegular():
		visit(Entry{Path: root, Status: status, Explicit: w.explicit})
	}
	_ = w.workers.Wait() // the workers return no error
	if err := ctx.Err(); err != nil {
		return []error{err}
	}
	return w.errs
}

type walker struct {
	ctx      context.Context
	env      process.Env
	visit    func(Entry) bool
	explicit bool
	workers  errgroup.Group

	mutex sync.Mutex
	errs  []error
}

func (w *walker) addError(err error) {
	if err != nil {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		w.errs = append(w.errs, err)
	}
}

func (w *walker) walkDirectory(s scope, dir string) {
	entries, err := os.ReadDir(dir)
	if !s.ignored { // such as a container's volume, which only root can read
		w.addError(err)
	}
	if containsName(entries, ".git") {
		s = w.withRepository(s, dir)
	}
	if containsName(entries, ignoreFile) {
		s = s.withIgnoreFile(dir)
	}
	for batch := range slices.Chunk(entries, batchSize) {
		if !w.workers.TryGo(func() error { w.visitEntries(s, dir, batch); return nil }) {
			w.visitEntries(s, dir, batch)
		}
	}
}

func (w *walker) visitEntries(s scope, dir string, entries []fs.DirEntry) {
	dir = withSeparator(dir)
	for _, entry := range entries {
		path := dir + entry.Name()
		switch {
		case w.ctx.Err() != nil:
			return
		case entry.Name() == ".git":
		case entry.Type().IsRegular():
			w.visit(Entry{Path: path, Status: s.classifyPath(path, false), Explicit: w.explicit})
		case entry.IsDir() && w.visit(Entry{Path: path, IsDir: true, Status: s.classifyPath(path, true), Explicit: w.explicit}):
			w.walkDirectory(s.enterDirectory(path), path)
		}
	}
}

func containsName(entries []fs.DirEntry, name string) bool {
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
}

func withSeparator(dir string) string {
	const separator = string(filepath.Separator)
	return strings.TrimSuffix(dir, separator) + separator
}
