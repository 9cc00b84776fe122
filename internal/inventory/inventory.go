// Package inventory collects the user's secret values, so that they can be masked wherever they occur.
// It reads them on every call and stores none.
package inventory

import (
	"errors"
	"fmt"
	"slices"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/config"
	"secrets-guard/internal/inventory/automatic"
	"secrets-guard/internal/inventory/fileformat"
	"secrets-guard/internal/process"
	"secrets-guard/internal/redact"
)

// NewRedactor returns the redactor for the working directory dir, whose configuration is cfg. The
// warnings are not fatal, and contain no secret value.
func NewRedactor(env process.Env, cfg config.Config, dir string) (redactor *redact.Redactor, warnings []error) {
	options, warnings := LoadOptions(env, cfg, dir)
	return redact.New(options), warnings
}

// LoadOptions is [NewRedactor] for a caller that adds its own values.
func LoadOptions(env process.Env, cfg config.Config, dir string) (options redact.Options, warnings []error) {
	configured, sourceWarnings := LoadConfigured(env, cfg)
	options = automatic.LoadOptions(env, cfg, dir)
	options.Values = slices.Insert(options.Values, 0, configured...)
	return options, append(cfg.Warnings(), sourceWarnings...)
}

// LoadConfigured returns the values of cfg.Sources, and a warning for each source without a maskable
// value.
func LoadConfigured(env process.Env, cfg config.Config) (values []redact.Value, warnings []error) {
	resolved, warnings := fileformat.Resolve(env, cfg.Sources)
	for _, v := range resolved {
		switch wholeFile := v.Source.Env == "" && v.Source.Key == ""; {
		case wholeFile && !classify.Variable(v.Name, v.Value, classify.ContextSecretFile).Secret:
			continue
		case len(v.Value) < redact.MinValueLength:
			warnings = append(warnings, fmt.Errorf("%s: source: too short to be masked in running text", v.Source.Position))
		}
		values = append(values, redact.Value{Name: v.Name, Value: v.Value})
	}
	return values, warnings
}

// A SourceCount is the number of known values that come from one source.
type SourceCount struct {
	Path       string `json:"path,omitempty"` // empty for the environment
	Configured bool   `json:"configured"`     // the values come from the configuration's sources
	Values     int    `json:"values"`
}

// CountValues returns the sources for the working directory dir that have a value.
func CountValues(env process.Env, cfg config.Config, dir string) []SourceCount {
	counts := []SourceCount{}
	for _, source := range automatic.ListSources(env, cfg, dir) {
		counts = append(counts, SourceCount{Path: source.Path, Values: source.CountValues()})
	}
	sources := cfg.Sources
	for i, source := range sources {
		hasSamePath := func(other config.Source) bool { return other.Path == source.Path }
		if slices.ContainsFunc(sources[:i], hasSamePath) {
			continue
		}
		cfg.Sources = slices.DeleteFunc(slices.Clone(sources), func(other config.Source) bool { return !hasSamePath(other) })
		if values, _ := LoadConfigured(env, cfg); len(values) > 0 {
			counts = append(counts, SourceCount{Path: source.Path, Configured: true, Values: len(values)})
		}
	}
	return counts
}

// FilterPersistentWarnings returns warnings without those for missing values, which a login can resolve.
func FilterPersistentWarnings(warnings []error) []error {
	return slices.DeleteFunc(slices.Clone(warnings), func(err error) bool { return errors.Is(err, fileformat.ErrMissing) })
}
