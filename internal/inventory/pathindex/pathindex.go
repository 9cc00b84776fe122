// Package pathindex finds the secret files of a project and of its user, and caches their paths in the
// private session directory. It stores no file content. If the cache is unusable, the search is repeated.
package pathindex

import (
	"io/fs"
	"os"
	"slices"
	"time"

	"secrets-guard/internal/process"
	"secrets-guard/internal/secretpath"
)

// checkIntervalPerDirectory spaces the checks of all directories, each of which takes a few µs, so
// that a burst of events spends little time on them.
const checkIntervalPerDirectory = 200 * time.Microsecond

// An Index lists the files whose names are secret, for one working directory.
type Index struct {
	// Files is in order of precedence. The caller may update the elements, and then calls [Index.Save].
	Files []File

	path      string // of the cache; empty if there is none
	saved     string // the content of the cache
	isUpdated bool
	named     uint64 // a hash of the named paths that Files includes
	// tree identifies the versions of all directories that were searched. It is 0 if one had no version.
	tree           uint64
	unwatchedCount int
	checkedAt      time.Time // when tree was last confirmed: the modification time of the cache
	// watched are checked on every event: the directories in which a new secret file is most likely.
	watched []watchedDirectory
}

type watchedDirectory struct {
	path  string
	stamp Stamp
}

// A File is a path, and what its reader learned about the version of it that Stamp identifies.
type File struct {
	Path     string
	IsLoaded bool // a program loads it as a dotenv file, so its name is irrelevant

	Stamp     Stamp
	Locations []Location
	Includes  []string // the files that it loads
}

// A Location is the byte range of a secret in a file.
type Location struct {
	Name       string
	Start, End int
	IsPart     bool // it is only a part of the value of Name
}

// A Stamp identifies a version of a file or directory. The zero Stamp is equal to no version.
type Stamp struct{ modified, size int64 }

// NewStamp returns the zero Stamp if info is so recent that another change could get the same timestamp.
func NewStamp(info fs.FileInfo) Stamp {
	resolution := 20 * time.Millisecond
	if info.ModTime().Nanosecond() == 0 {
		resolution = 2 * time.Second
	}
	if time.Since(info.ModTime()).Abs() < resolution {
		return Stamp{}
	}
	return Stamp{info.ModTime().UnixNano(), info.Size()}
}

// Matches reports whether s and other identify the same version.
func (s Stamp) Matches(other Stamp) bool { return s == other && s != Stamp{} }

// stampDirectory also has a Stamp for a missing directory.
func stampDirectory(path string) Stamp {
	info, err := os.Stat(path)
	if err != nil {
		return Stamp{size: -1}
	}
	return NewStamp(info)
}

// Load returns the index for the working directory dir, updated for any change in the file system.
func Load(env process.Env, policy secretpath.Policy, dir string) *Index {
	cache := openCache(env, policy)
	named := readNamedPaths(cache.getNamedPath())
	x := &Index{path: cache.getIndexPath(dir)}
	x.read()
	if !x.isCurrent(named) || x.isCheckDue() && !x.confirmTree(cache.getListingsPath()) {
		x.update(env, policy, dir, named, cache.getListingsPath())
	}
	return x
}

func (x *Index) isCurrent(named []NamedPath) bool {
	return x.saved != "" && x.named == hashNamedPaths(named) &&
		!slices.ContainsFunc(x.watched, func(d watchedDirectory) bool { return !d.stamp.Matches(stampDirectory(d.path)) })
}

func (x *Index) isCheckDue() bool {
	return x.unwatchedCount > 0 && time.Since(x.checkedAt).Abs() > time.Duration(x.unwatchedCount)*checkIntervalPerDirectory
}

// confirmTree reports whether no directory has changed. It is faster than [Index.update].
func (x *Index) confirmTree(listingsPath string) bool {
	listings, startedAt := readListings(listingsPath), time.Now()
	runInParallel(len(listings), func(i int) { listings[i].stamp = stampDirectory(listings[i].path) })
	if x.tree == 0 || hashListings(listings) != x.tree {
		return false
	}
	_ = os.Chtimes(x.path, startedAt, startedAt)
	return true
}

// update searches again, and lists only the directories that have changed.
func (x *Index) update(env process.Env, policy secretpath.Policy, dir string, named []NamedPath, listingsPath string) {
	cached := readListings(listingsPath)
	w := newWalker(policy, cached)
	w.walk(listRoots(policy, dir, named))
	x.isUpdated, x.named, x.tree, x.watched = true, hashNamedPaths(named), hashListings(w.visited), w.selectWatched()
	x.unwatchedCount = len(w.visited) - len(x.watched)
	if x.tree == 0 || x.tree != hashListings(cached) {
		writeListings(listingsPath, w.visited)
	}
	if w.hasTimedOut {
		x.tree = 0 // the next check continues from the saved listings
	}
	userFiles := policy.ListUserPaths(env, func(dir string) {
		x.watched = append(x.watched, watchedDirectory{dir, stampDirectory(dir)})
	})

	previous := make(map[string]File, len(x.Files))
	for _, file := range x.Files {
		previous[file.Path] = file
	}
	x.Files = nil
	isListed := map[string]bool{}
	add := func(isLoaded bool, paths ...string) {
		for _, path := range paths {
			if file := previous[path]; !isListed[path] && len(x.Files) < MaxFiles {
				if file.Path == "" || file.IsLoaded != isLoaded {
					file = File{Path: path, IsLoaded: isLoaded}
				}
				x.Files, isListed[path] = append(x.Files, file), true
			}
		}
	}
	for _, name := range slices.Backward(named) {
		if name.Kind != Directory {
			add(name.Kind == LoadedFile, name.Path)
		}
	}
	add(false, w.files[:w.rootFileCount]...)
	add(false, userFiles...)
	add(false, w.files[w.rootFileCount:]...)
	for i := 0; i < len(x.Files); i++ { //nolint:intrange // add extends x.Files
		add(true, x.Files[i].Includes...)
	}
}

// Include adds a file that another one loads, unless the index has it or is full.
func (x *Index) Include(path string) {
	if len(x.Files) < MaxFiles && !slices.ContainsFunc(x.Files, func(file File) bool { return file.Path == path }) {
		x.Files = append(x.Files, File{Path: path, IsLoaded: true})
	}
}
