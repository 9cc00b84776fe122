// Package fileformat reads the values of configured sources, on every call. Its errors contain no file
// content.
package fileformat

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"secrets-guard/internal/config"
	"secrets-guard/internal/process"
)

// ErrMissing reports that a source's variable, file or key does not exist, which is normal after a
// logout.
var ErrMissing = errors.New("no value")

// A Value is a secret and the name in its mask.
type Value struct {
	Name, Value string
	Source      config.Source
}

// Resolve returns the non-empty values of sources, and a warning for each source without one. It reads
// each file once.
func Resolve(env process.Env, sources []config.Source) (values []Value, warnings []error) {
	r := resolver{env: env, files: make(map[fileID]func() (File, error))}
	for _, s := range sources {
		entries, err := r.resolveSource(s)
		if err != nil {
			warnings = append(warnings, fmt.Errorf("%s: source: %w", s.Position, err))
		}
		for _, entry := range entries {
			values = append(values, Value{Name: cmp.Or(s.Name, deriveMaskName(entry.Name)), Value: entry.Value, Source: s})
		}
	}
	return values, warnings
}

type resolver struct {
	reader
	env   process.Env
	files map[fileID]func() (File, error)
}

type fileID struct {
	path   string
	format config.Format
}

// resolveSource omits s.Env and s.Key from its errors, since either may be a secret entered by mistake.
func (r *resolver) resolveSource(s config.Source) ([]Entry, error) {
	if s.Env != "" {
		if value := r.env.Get(s.Env); value != "" {
			return []Entry{{Name: s.Env, Value: value}}, nil
		}
		return nil, fmt.Errorf("%w: the variable is not set, or is empty", ErrMissing)
	}

	id := fileID{s.Path, s.Format}
	if r.files[id] == nil {
		r.files[id] = sync.OnceValues(func() (File, error) { return r.read(s.Path, s.Format) })
	}
	file, err := r.files[id]()
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w: %s does not exist", ErrMissing, s.Path)
	} else if err != nil {
		return nil, err
	}
	var found []Entry
	for _, entry := range file.Entries {
		if s.Key == "" || s.Key == entry.Key || s.Key == entry.dottedKey {
			found = append(found, entry)
		}
	}
	switch {
	case len(found) > 0:
		return found, nil
	case len(file.InvalidLines) > 0:
		return nil, fmt.Errorf("not found in %s, whose line %d is not valid %s", s.Path, slices.Min(file.InvalidLines), s.Format)
	}
	return nil, fmt.Errorf("%w: not found in %s, read as %s", ErrMissing, s.Path, s.Format)
}

func deriveMaskName(name string) string {
	name = name[strings.LastIndexByte(name, ':')+1:] // npmrc: //registry/:_authToken
	return cmp.Or(strings.Map(func(r rune) rune {
		if config.IsNameRune(r) {
			return r
		}
		return '_'
	}, name), "VALUE")
}
