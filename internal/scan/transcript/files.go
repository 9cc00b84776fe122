package transcript

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"secrets-guard/internal/host"
	"secrets-guard/internal/process"
)

// A format determines how a file is read.
type format int

const (
	plainText format = iota
	jsonDocument
	jsonLines
	compressedLines
	database
)

func detectFormat(name string) format {
	switch path.Ext(name) {
	case ".json":
		return jsonDocument
	case ".jsonl":
		return jsonLines
	case ".zst":
		return compressedLines
	case ".db", ".db-wal", ".sqlite", ".sqlite-wal":
		return database
	default:
		return plainText
	}
}

// A file is a transcript file with its metadata at the time of listing.
type file struct {
	agent, path string
	format      format
	indexed     bool
	size        int64
	modified    time.Time
}

// listFiles returns the transcript files of every host, sorted by path.
func listFiles(env process.Env) (files []file, errs []error) {
	for _, spec := range host.All {
		for _, store := range spec.Transcripts {
			for _, dir := range listDirectories(env, spec, store) {
				matched, err := globFiles(spec.Name, dir, store)
				if files = append(files, matched...); err != nil {
					errs = append(errs, fmt.Errorf("%s: %w", dir, err))
				}
			}
		}
	}
	slices.SortFunc(files, func(a, b file) int { return cmp.Compare(a.path, b.path) })
	return files, errs
}

// listDirectories returns the absolute directories that store.Globs are relative to.
func listDirectories(env process.Env, spec *host.Spec, store host.Transcript) (dirs []string) {
	dir := store.Resolve(env)
	if !filepath.IsAbs(dir) {
		return nil
	}
	if !store.PerProject {
		return []string{dir}
	}
	projects, _ := os.ReadDir(spec.UserDirectory.Join("projects").Resolve(env)) // the store that contains it reports a failure
	for _, project := range projects {
		dirs = append(dirs, filepath.Join(dir, fmt.Sprintf("%s-%d", spec.Name, os.Getuid()), project.Name()))
	}
	return dirs
}

// globFiles returns the regular files in dir that match store.Globs. In a temporary directory it omits other users' files.
func globFiles(agent, dir string, store host.Transcript) (files []file, err error) {
	addFile := func(name string, entry fs.DirEntry) error {
		info, err := entry.Info()
		if isRegular := err == nil && info.Mode().IsRegular(); isRegular && (!store.Temporary || isOwnedByUser(info)) {
			files = append(files, file{agent, filepath.Join(dir, name), detectFormat(name), store.Indexed, info.Size(), info.ModTime()})
		}
		return nil
	}
	for glob := range strings.FieldsSeq(store.Globs) {
		err = cmp.Or(err, doublestar.GlobWalk(os.DirFS(dir), glob, addFile, doublestar.WithNoFollow(), doublestar.WithFailOnIOErrors()))
	}
	return files, err
}
