// Package automatic collects the secrets that need no configuration: those in the environment and in the
// secret files of the project and of the user. It links no YAML or INI parser, which would slow the start
// of secrets-guard on every tool call.
package automatic

import (
	"regexp"
	"slices"

	"secrets-guard/internal/config"
	"secrets-guard/internal/process"
	"secrets-guard/internal/redact"
)

// A Source is a file, or the environment, that contains secrets.
type Source struct {
	Path    string // empty for the environment
	secrets collection
}

// CountValues returns the number of distinct values in s.
func (s Source) CountValues() int {
	values := make(map[string]bool, len(s.secrets))
	for _, found := range s.secrets {
		values[found.value] = true
	}
	return len(values)
}

// ListSources returns the sources for the working directory dir that have a secret, in order of precedence.
func ListSources(env process.Env, cfg config.Config, dir string) []Source {
	var variables collection
	for name, value := range env.All() {
		variables.addVariable(name, value)
	}
	if len(variables) == 0 {
		return readFiles(env, cfg, dir)
	}
	return append([]Source{{secrets: variables}}, readFiles(env, cfg, dir)...)
}

// LoadOptions returns the redactor options for the working directory dir, without the values of cfg.Sources.
func LoadOptions(env process.Env, cfg config.Config, dir string) redact.Options {
	options := redact.Options{Allow: compileAllowPatterns(cfg), Emails: cfg.MaskEmails}
	sources := ListSources(env, cfg, dir)
	valueCount := 0
	for _, source := range sources {
		valueCount += len(source.secrets)
	}
	options.Values = make([]redact.Value, 0, valueCount)
	// Whole values come first, so that a password's mask has the name of its own variable and not of a URL that contains it.
	for _, isPart := range [...]bool{false, true} {
		for _, source := range sources {
			for _, s := range source.secrets {
				if s.isPart == isPart && (options.Allow == nil || !options.Allow(s.value)) {
					options.Values = append(options.Values, redact.Value{Name: s.name, Value: s.value})
				}
			}
		}
	}
	return options
}

// compileAllowPatterns returns a predicate for the pattern exceptions in cfg, or nil if there are none.
func compileAllowPatterns(cfg config.Config) func(string) bool {
	var patterns []*regexp.Regexp
	for _, allow := range cfg.Allow {
		if allow.Pattern == "" {
			continue
		}
		if pattern, err := regexp.Compile(allow.Pattern); err == nil {
			patterns = append(patterns, pattern)
		}
	}
	if patterns == nil {
		return nil
	}
	return func(text string) bool {
		return slices.ContainsFunc(patterns, func(pattern *regexp.Regexp) bool { return pattern.MatchString(text) })
	}
}
