package pathindex

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"secrets-guard/internal/secretpath"
	"secrets-guard/rules"
)

// MaxFiles is the number of files in an index. Those nearest the working directory are kept.
const MaxFiles = 2000

// Limits on one walk. It is breadth-first, so they exclude the deepest directories.
const (
	maxDirectories       = 30_000
	maxEntries           = 300_000
	maxDirectoryEntries  = 50_000
	maxFilesPerDirectory = 256
	maxDuration          = 2 * time.Second // for a slow network file system

	maxFullyWatched = 64 // if there are more directories, only some are watched
	maxWatched      = 256
)

// A listing is the part of a directory's entries that matters to the index.
type listing struct {
	path           string
	stamp          Stamp
	entryCount     int
	isPackage      bool     // it contains the manifest of a package
	subdirectories []string // names
	files          []string // names that match a rule
}

// A root is a directory to search.
type root struct {
	path string
	// remaining is the number of its descendants that may still be listed. Its subdirectories share it.
	remaining *int
}

type walker struct {
	policy   secretpath.Policy
	getNames func() *rules.NameFilter
	cached   map[string]*listing

	visited                  []listing
	files                    []string
	rootCount, rootFileCount int // the leading elements of visited and files that belong to the roots
	hasTimedOut              bool
}

func newWalker(policy secretpath.Policy, cached []listing) *walker {
	w := &walker{policy: policy, getNames: sync.OnceValue(rules.NewNameFilter), cached: make(map[string]*listing, len(cached))}
	for i := range cached {
		w.cached[cached[i].path] = &cached[i]
	}
	return w
}

// walk follows no symbolic link below a root.
func (w *walker) walk(queue []root) {
	const batchSize = 256
	var batch []*listing // of the next elements of queue
	isVisited, isExpanded := make(map[string]bool, len(w.cached)), map[root]bool{}
	deadline, entryCount, rootCount := time.Now().Add(maxDuration), 0, len(queue)
	for i := 0; i < len(queue) && len(w.visited) < maxDirectories && entryCount < maxEntries; i++ {
		if len(batch) == 0 {
			if w.hasTimedOut = time.Now().After(deadline); w.hasTimedOut {
				return
			}
			batch = make([]*listing, min(len(queue)-i, batchSize))
			runInParallel(len(batch), func(j int) { batch[j] = w.getListing(queue[i+j].path) })
		}
		next, l := queue[i], batch[0]
		if batch = batch[1:]; !isVisited[l.path] {
			isVisited[l.path], w.visited, entryCount = true, append(w.visited, *l), entryCount+l.entryCount
			for _, name := range l.files {
				w.files = append(w.files, joinPath(l.path, name))
			}
		}
		if i < rootCount {
			w.rootCount, w.rootFileCount = len(w.visited), len(w.files)
		}
		if next.remaining == nil || len(l.subdirectories) == 0 || isExpanded[next] {
			continue
		}
		isExpanded[next] = true
		for _, name := range l.subdirectories[:min(len(l.subdirectories), *next.remaining)] {
			*next.remaining--
			name, isExcluded := strings.CutSuffix(name, excludedSuffix)
			child := root{joinPath(l.path, name), next.remaining}
			if isExcluded {
				child.remaining = nil
			}
			queue = append(queue, child)
		}
	}
}

// runInParallel calls run with each index below count, on several processors if count is large enough to pay for them.
func runInParallel(count int, run func(index int)) {
	const minCountPerWorker, maxWorkers = 64, 4
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1)); i <= count; i = int(next.Add(1)) {
			run(i - 1)
		}
	}
	var group sync.WaitGroup
	for range min(count/minCountPerWorker, runtime.GOMAXPROCS(0), maxWorkers) - 1 {
		group.Go(work)
	}
	work()
	group.Wait()
}

// excludedSuffix marks a subdirectory with dependencies or build output. Only its own files are
// listed, such as .terraform/terraform.tfstate and dist/.env.
const excludedSuffix = "/"

// joinPath is filepath.Join for a clean dir and a single name, which is several times faster.
func joinPath(dir, name string) string {
	return strings.TrimSuffix(dir, string(filepath.Separator)) + string(filepath.Separator) + name
}

func (w *walker) getListing(dir string) *listing {
	stamp := stampDirectory(dir) // before the read, so that a concurrent change is found by the next walk
	if l := w.cached[dir]; l != nil && l.stamp.Matches(stamp) {
		return l
	}
	names := w.getNames()
	l, entries := &listing{path: dir, stamp: stamp}, readDirectory(dir)
	l.entryCount = len(entries)
	folded := strings.ToLower(filepath.ToSlash(dir))
	parent, matchesAnyName := path.Base(folded), names.MatchesAnyName(folded)
	addFile := func(name string) {
		mayMatch := matchesAnyName || names.MayMatch(parent, strings.ToLower(name)) ||
			len(w.policy.Config.SecretPaths) > 0 && w.policy.Config.IsSecretPath(joinPath(dir, name))
		if mayMatch && w.policy.FindRule(joinPath(dir, name)) != nil {
			l.files = append(l.files, name)
		}
	}
	for _, entry := range entries {
		switch name := entry.Name(); {
		case !entry.IsDir():
			l.isPackage = l.isPackage || rules.IsPackageManifest(name)
			addFile(name)
		case name == ".git":
		case w.isExcluded(dir, name):
			l.subdirectories = append(l.subdirectories, name+excludedSuffix)
		default:
			l.subdirectories = append(l.subdirectories, name)
		}
	}
	if len(entries) == maxDirectoryEntries {
		addFile(".env")
		addFile(".env.local")
	}
	slices.Sort(l.subdirectories)
	// The shortest names are the standard ones, so maxFilesPerDirectory never excludes them.
	slices.SortFunc(l.files, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	l.files = l.files[:min(len(l.files), maxFilesPerDirectory)]
	return l
}

func (w *walker) isExcluded(dir, name string) bool {
	if rules.MatchExcludedCategory(name, true) == nil {
		return false
	}
	local := strings.TrimPrefix(joinPath(dir, name), w.policy.Config.Root) // src/build is source code
	return rules.MatchExcludedCategory(filepath.ToSlash(local), true) != nil
}

func readDirectory(dir string) []os.DirEntry {
	// The trailing separator keeps it from opening a FIFO, and O_NONBLOCK saves four system calls.
	file, err := os.OpenFile(joinPath(dir, ""), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil
	}
	defer file.Close()
	entries, _ := file.ReadDir(maxDirectoryEntries)
	return entries
}

// selectWatched returns all visited directories if they are few. Otherwise it returns the roots, the
// packages and the directories that have a secret file already.
func (w *walker) selectWatched() (watched []watchedDirectory) {
	for i, l := range w.visited {
		isLikely := i < w.rootCount || l.isPackage || len(l.files) > 0
		if len(w.visited) <= maxFullyWatched || isLikely && len(watched) < maxWatched {
			watched = append(watched, watchedDirectory{l.path, l.stamp})
		}
	}
	return watched
}
