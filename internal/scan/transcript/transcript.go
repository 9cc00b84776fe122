// Package transcript finds the secrets in coding agents' saved conversations,
// prompt histories and spill files, and masks them there.
package transcript

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"runtime"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/process"
	"secrets-guard/internal/redact"
)

// maxCopyValues limits the values that are searched for without labels, since each slows the search.
const maxCopyValues = 1000

// A Result describes the secrets in the agents' files.
type Result struct {
	Leaks     []Leak // by descending severity, then newest first
	FileCount int
	Errors    []error // one for each file or directory that could not be read

	env     process.Env
	finder  finder
	results []fileResult
}

// A fileResult contains the matches in one file.
type fileResult struct {
	file
	matches map[string]*match
	err     error
}

// Scan reads the files of every agent. It calls progress concurrently after each file, and again in a
// second pass if there are secrets whose copies it searches for.
func Scan(env process.Env, redactor *redact.Redactor, progress func()) *Result {
	files, errs := listFiles(env)
	s := &Result{FileCount: len(files), Errors: errs, env: env, finder: finder{redactor: redactor}}
	s.readFiles(files, progress)
	if s.buildCopyRedactor() {
		s.readFiles(files, progress)
	}
	for _, r := range s.results {
		if r.err != nil && !errors.Is(r.err, fs.ErrNotExist) {
			s.Errors = append(s.Errors, fmt.Errorf("%s: %w", r.path, r.err))
		}
	}
	s.Leaks = collectLeaks(s.results)
	return s
}

func (s *Result) readFiles(files []file, progress func()) {
	s.results = make([]fileResult, len(files))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, f := range files {
		group.Go(func() error {
			r := s.newReader(f)
			err := r.readFile()
			s.results[i] = fileResult{f, r.matches, err}
			progress()
			return nil
		})
	}
	_ = group.Wait() // each fileResult has its own error
}

func (s *Result) newReader(f file) *reader {
	return &reader{file: f, finder: s.finder, matches: map[string]*match{}}
}

// buildCopyRedactor sets s.finder.copies, and reports whether there is any distinctive value to search for.
func (s *Result) buildCopyRedactor() bool {
	var values []redact.Value
	s.finder.values = map[string]string{}
	for i, value := range s.listDistinctiveValues() {
		name := "COPY_" + strconv.Itoa(i)
		s.finder.values[name] = value
		// In a database the next column, such as a session ID, can extend a value.
		values = append(values, redact.Value{Name: name, Value: value, NoFragments: true})
	}
	if len(values) > 0 {
		s.finder.copies = redact.New(redact.Options{Values: values, Allow: func(string) bool { return true }})
	}
	return len(values) > 0
}

// listDistinctiveValues returns up to maxCopyValues values. Files with few secrets come first, so that a
// dump of thousands does not displace a typed password.
func (s *Result) listDistinctiveValues() (values []string) {
	seen := map[string]bool{}
	byCount := func(a, b fileResult) int { return cmp.Compare(len(a.matches), len(b.matches)) }
	for _, r := range slices.SortedStableFunc(slices.Values(s.results), byCount) {
		for _, identity := range slices.Sorted(maps.Keys(r.matches)) {
			if m := r.matches[identity]; m.span.Name == "" && !seen[m.value] && classify.IsDistinctive(m.value) {
				seen[m.value], values = true, append(values, m.value)
			}
		}
	}
	return values[:min(len(values), maxCopyValues)]
}
