// Package discover searches the environment and the secret files for candidate sources. It never returns
// their values.
package discover

import (
	"cmp"
	"errors"
	"io/fs"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/config"
	"secrets-guard/internal/inventory/fileformat"
	"secrets-guard/internal/process"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/secretpath"
)

// A Candidate is a source that the user may choose.
type Candidate struct {
	config.Source
	Length        int    // of the value, in characters; 0 if there is none at present
	IsSaved       bool   // the source is already configured
	IsCommon      bool   // the value is not distinctive enough to mask everywhere
	CollisionPath string // a non-secret project file that contains the value

	value string
}

// IsSuggested reports whether c is selected by default.
func (c Candidate) IsSuggested() bool { return c.IsSaved || !c.IsCommon && c.CollisionPath == "" }

// A Search contains the parameters of one search.
type Search struct {
	Env   process.Env
	Root  string          // of the project; empty to search no project
	Saved []config.Source // those in the configuration
	// Known has the values that are masked without configuration, which are no candidates. It may be nil.
	Known *redact.Redactor
}

// Run returns the saved sources and then the new candidates, with a warning for
// each file that it could not search.
func (s Search) Run() (candidates []Candidate, warnings []error) {
	project, complete := listProjectFiles(s.Root)
	if !complete {
		warnings = append(warnings, errLargeProject)
	}
	found := listEnvironmentCandidates(s.Env)
	policy := secretpath.New(s.Env, config.Config{})
	searched := make(map[string]bool)
	for _, file := range slices.Concat(listProjectSources(policy, project), listUserSources(s.Env)) {
		if searched[file.path] {
			continue
		}
		searched[file.path] = true
		inFile, err := file.listCandidates()
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			warnings = append(warnings, err)
		}
		found = append(found, inFile...)
	}
	for _, saved := range s.Saved {
		candidate, values := resolveSource(s.Env, saved)
		candidate.IsSaved = true
		candidates = append(candidates, candidate)
		// Compare values, since a key has two syntaxes and a source may be a whole file.
		found = slices.DeleteFunc(found, func(c Candidate) bool {
			return c.Env == saved.Env && c.Path == saved.Path && slices.Contains(values, c.value)
		})
	}
	found = slices.DeleteFunc(found, s.isKnown)
	markCollisions(policy, found, slices.DeleteFunc(project, func(file string) bool { return searched[file] }))
	return append(candidates, found...), warnings
}

// isKnown reports whether s.Known masks the value of c, or the secret in it.
func (s Search) isKnown(c Candidate) bool {
	return s.Known != nil && len(s.Known.FindKnown([]byte(c.value))) > 0
}

// NewVariableCandidate returns the variable name as a candidate, without classifying its value.
func NewVariableCandidate(env process.Env, name string) Candidate {
	return newCandidate(config.Source{Env: name}, env.Get(name))
}

// ListFileCandidates returns every value in the file at path as a candidate, without classifying it.
func ListFileCandidates(path string) ([]Candidate, error) {
	return sourceFile{path: path}.readCandidates(func(fileformat.Entry) bool { return true })
}

func resolveSource(env process.Env, s config.Source) (c Candidate, values []string) {
	resolved, _ := fileformat.Resolve(env, []config.Source{s})
	c.Source = s
	for _, v := range resolved {
		values = append(values, v.Value)
		c.Length += utf8.RuneCountInString(v.Value)
	}
	return c, values
}

func newCandidate(s config.Source, value string) Candidate {
	return Candidate{Source: s, Length: utf8.RuneCountInString(value), IsCommon: !classify.IsDistinctive(extractSecret(value)), value: value}
}

func listEnvironmentCandidates(env process.Env) (found []Candidate) {
	for name, value := range env.All() {
		if isSecret(name, value) && !strings.ContainsFunc(name, func(r rune) bool { return !config.IsNameRune(r) }) {
			found = append(found, NewVariableCandidate(env, name))
		}
	}
	slices.SortFunc(found, func(a, b Candidate) int { return cmp.Compare(a.Env, b.Env) })
	return found
}

// referencePattern matches a placeholder that a shell, npm, Spring or Maven substitutes.
var referencePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\$\{[^:]*:?\}|\$\(.*\)|\$[A-Z_]+|@[\w.]+@)$`)
})

func isSecret(name, value string) bool {
	return !referencePattern().MatchString(extractSecret(value)) && redact.IsSecretVariable(name, value)
}

// extractSecret returns the password if value is a URL with one, and otherwise value.
func extractSecret(value string) string {
	if address, err := url.Parse(value); err == nil {
		if password, _ := address.User.Password(); password != "" {
			return password
		}
	}
	return value
}
