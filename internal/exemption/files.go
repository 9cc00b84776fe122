package exemption

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"secrets-guard/internal/config"
	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/process"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/scan/git"
	"secrets-guard/internal/session"
	"secrets-guard/rules"
)

// The limits of the work for one result. Beyond them, values stay masked.
const (
	maxNames       = 4096
	maxDirectories = 8
	maxFileBytes   = 4 << 20
	maxTotalBytes  = 32 << 20
	gitTimeout     = 2 * time.Second
)

// A file is allowed, or has the path of a sample.
type file struct {
	path      string // absolute, without symbolic links
	isAllowed bool
	isSaved   bool // it is in exemptFileList

	isTrackedSample   func() bool
	getLabelledValues func() map[string]bool
}

// A fileIndex resolves names to files. It reads a file, and starts git for a repository, at most once.
type fileIndex struct {
	env        process.Env
	config     config.Config
	store      *session.Store
	savedPaths []string // of exemptFileList
	dirs       []string // to which a name may be relative

	filesByName   map[string][]*file
	trackedByRoot map[string][]string
	readByteCount int
}

func newFileIndex(env process.Env, cfg config.Config, dir string, store *session.Store) *fileIndex {
	x := &fileIndex{
		env: env, config: cfg, store: store, savedPaths: store.Values(exemptFileList), dirs: []string{dir},
		filesByName: map[string][]*file{}, trackedByRoot: map[string][]string{},
	}
	if repository := git.FindEnclosing(env, dir); repository != nil { // git prints paths from its root
		x.addDirectories([]string{repository.Root})
	}
	return x
}

// addDirectories adds base directories, each of which may be relative to an earlier one.
func (x *fileIndex) addDirectories(names []string) {
	for _, name := range names {
		for _, base := range x.dirs {
			dir := filesystem.ResolvePath(base, x.env.ExpandHome(name))
			if len(x.dirs) < maxDirectories && !slices.Contains(x.dirs, dir) && filesystem.Exists(dir) && !filesystem.IsFile(dir) {
				x.dirs = append(x.dirs, dir)
			}
		}
	}
}

// expandGlobs returns names and the matches of those that are patterns for the files of one directory.
func (x *fileIndex) expandGlobs(names []string) []string {
	const maxPatterns = 16
	patterns := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return !strings.Contains(name, "*") || strings.ContainsAny(filepath.Dir(name), "*?[")
	})
	for _, pattern := range patterns[:min(len(patterns), maxPatterns)] {
		for _, dir := range x.dirs {
			matches, _ := filepath.Glob(filesystem.ResolvePath(dir, pattern)) // a malformed pattern matches nothing
			names = append(names, matches...)
		}
	}
	return names
}

// resolve returns the files that names may refer to.
func (x *fileIndex) resolve(names ...string) (files []*file) {
	for _, name := range names {
		found, isCached := x.filesByName[name]
		if !isCached && name != "" && len(x.filesByName) < maxNames {
			found = x.findFiles(name)
			x.filesByName[name] = found
		}
		files = append(files, found...)
	}
	return files
}

func (x *fileIndex) findFiles(name string) (files []*file) {
	for _, dir := range x.dirs {
		given := filesystem.ResolvePath(dir, x.env.ExpandHome(name))
		if info, err := os.Stat(given); err != nil || !info.Mode().IsRegular() {
			continue
		}
		path, err := filepath.EvalSymlinks(given)
		if err != nil || slices.ContainsFunc(files, func(f *file) bool { return f.path == path }) {
			continue
		}
		files = append(files, &file{
			path: path, isAllowed: x.config.AllowsPath(path), isSaved: slices.Contains(x.savedPaths, path),
			isTrackedSample:   sync.OnceValue(func() bool { return x.isTrackedSample(path) }),
			getLabelledValues: sync.OnceValue(func() map[string]bool { return x.readLabelledValues(path) }),
		})
	}
	return files
}

// LocateSample returns the repository of the file at path and its path there, if that is the path of a
// test, a fixture, an example or documentation. Otherwise it returns nil and "".
func LocateSample(env process.Env, path string) (repository *git.Repository, local string) {
	if repository = git.FindEnclosing(env, filepath.Dir(path)); repository != nil {
		local, _ = filesystem.RelativeWithin(repository.Root, path)
	}
	if local = filepath.ToSlash(local); !rules.IsSamplePath(local) {
		return nil, ""
	}
	return repository, local
}

func (x *fileIndex) isTrackedSample(path string) bool {
	repository, local := LocateSample(x.env, path)
	if repository == nil {
		return false
	}
	tracked, isListed := x.trackedByRoot[repository.Root]
	if !isListed {
		ctx, cancel := context.WithTimeout(context.Background(), gitTimeout)
		defer cancel()
		tracked, _ = repository.ListTracked(ctx) // without git, no file is tracked
		x.trackedByRoot[repository.Root] = tracked
	}
	_, isTracked := slices.BinarySearch(tracked, local)
	return isTracked
}

func (x *fileIndex) readLabelledValues(path string) map[string]bool {
	values := map[string]bool{}
	if x.readByteCount > maxTotalBytes {
		return values
	}
	data, _ := filesystem.ReadLimited(path, maxFileBytes) // the part that was read is enough
	x.readByteCount += len(data)
	text := filesystem.DecodeText(data)
	for _, span := range redact.New(redact.Options{}).Find(text) {
		values[string(text[span.Start:span.End])] = redact.IsLabelOnly(span)
	}
	return values
}
