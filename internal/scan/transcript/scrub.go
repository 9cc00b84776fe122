package transcript

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"secrets-guard/internal/filesystem"
)

// errInUse reports a file that a process has open, or has modified since the scan.
var errInUse = errors.New("in use")

// ListScrubbable returns the files that [Result.Scrub] would rewrite.
func (s *Result) ListScrubbable() (paths []string) {
	for _, r := range s.results {
		if r.isScrubbable() {
			paths = append(paths, r.path)
		}
	}
	return paths
}

func (r fileResult) isScrubbable() bool {
	for _, m := range r.matches {
		if m.maskable {
			return r.err == nil && r.format != database && r.format != compressedLines
		}
	}
	return false
}

// Scrub masks the secrets in the scrubbable files, and calls done for each. A file is replaced
// atomically. It keeps its mode, its owner and its modification time, by which agents order and expire
// conversations.
func (s *Result) Scrub(ctx context.Context, done func(path string, err error)) error {
	open, err := listOpenFiles(ctx, s.env)
	if err != nil {
		return err
	}
	for _, r := range s.results {
		if !r.isScrubbable() {
			continue
		}
		resolved, err := filepath.EvalSymlinks(r.path)
		if open[resolved] {
			err = errInUse
		}
		if err == nil {
			err = s.scrubFile(r.file)
		}
		done(r.path, err)
	}
	return nil
}

func (s *Result) scrubFile(f file) error {
	content, err := os.ReadFile(f.path)
	if err != nil {
		return err
	}
	var masked bytes.Buffer
	masked.Grow(len(content))
	if err := s.newReader(f).copyMasked(&masked, bytes.NewReader(content)); err != nil {
		return err
	}
	if f.indexed && masked.Len() != len(content) {
		return errors.New("masking would change byte offsets that the agent has stored")
	}
	if err := filesystem.WriteAtomicIf(f.path, masked.Bytes(), f.checkUnchanged); err != nil {
		return err
	}
	return os.Chtimes(f.path, time.Time{}, f.modified)
}

func (f file) checkUnchanged() error {
	info, err := os.Stat(f.path)
	if err == nil && (info.Size() != f.size || !info.ModTime().Equal(f.modified)) {
		return errInUse
	}
	return err
}
