package config

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
)

// Each function in this file decodes one type of value. For an invalid value it reports a problem and
// returns the zero value.

const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

func (d *decoder) decodeString(s setting) string {
	text, _ := s.value.(string)
	if strings.TrimSpace(text) == "" {
		d.fail(s, "must be text in quotes, and not empty")
		return ""
	}
	return text
}

func (d *decoder) decodeBool(s setting, target *bool) {
	if value, ok := s.value.(bool); ok {
		*target = value
	} else {
		d.fail(s, "must be true or false")
	}
}

func decodeEnum[T ~string](d *decoder, s setting, choices ...T) T {
	text, _ := s.value.(string)
	if !slices.Contains(choices, T(text)) {
		d.fail(s, fmt.Sprintf("must be one of %q", choices))
		return ""
	}
	return T(text)
}

// decodeList returns the items of a list. It reports a scalar as an error but returns it as one item,
// because it was meant to add protection.
func (d *decoder) decodeList(s setting) []setting {
	values, ok := s.value.([]any)
	if !ok {
		d.fail(s, "must be a list in square brackets")
		return []setting{s}
	}
	items := make([]setting, len(values))
	for i, value := range values {
		items[i] = setting{key: s.key, line: s.line, value: value}
	}
	return items
}

func (d *decoder) decodeName(s setting) string {
	name := d.decodeString(s)
	if strings.ContainsFunc(name, func(r rune) bool { return !IsNameRune(r) }) {
		d.fail(s, "must be a name of letters, digits, '_', '.' and '-'")
		return ""
	}
	return name
}

// decodePath expands "~/", and rejects a path outside the project in a project's file.
func (d *decoder) decodePath(s setting) string {
	path := d.decodeString(s)
	underHome, tilde := strings.CutPrefix(filepath.ToSlash(path), "~/")
	switch {
	case path == "":
	case strings.ContainsFunc(path, unicode.IsControl):
		d.fail(s, "contains a control character; a path with backslashes needs single quotes")
	case d.untrusted && (tilde || !filepath.IsLocal(path) || escapesRoot(d.Root, path)):
		d.ignore(s, "a project's file may only name paths inside the project, relative to its root")
	case tilde && d.home == "":
		d.fail(s, "starts with ~, but there is no home directory")
	case tilde:
		return filepath.Join(d.home, underHome)
	default:
		return path
	}
	return ""
}

func (d *decoder) decodeAbsolutePath(s setting) string {
	path := d.decodePath(s)
	switch {
	case filepath.IsAbs(path):
		return filepath.Clean(path)
	case path == "" || d.Root == "":
		return ""
	}
	return filepath.Join(d.Root, path)
}

func (d *decoder) decodeProject(s setting) string {
	if d.untrusted {
		d.ignore(s, "a project proposes exceptions for itself only")
		return ""
	}
	path := d.decodePath(s)
	if path != "" && !filepath.IsAbs(path) {
		d.fail(s, "must be an absolute path, or start with ~/")
	}
	return path
}

func (d *decoder) decodeGlob(s setting) Glob {
	pattern := filepath.ToSlash(d.decodePath(s))
	if !doublestar.ValidatePattern(pattern) {
		d.fail(s, "not a valid glob")
		return ""
	}
	// Matching tries every combination of alternatives and of wildcards.
	const maxGroups, maxWildcards = 4, 8
	if strings.Count(pattern, "{") > maxGroups || strings.Count(pattern, "*") > maxWildcards {
		d.fail(s, fmt.Sprintf("a glob may contain at most %d '{' and %d '*'", maxGroups, maxWildcards))
		return ""
	}
	if d.globCount += countExpansions(pattern); d.untrusted && d.globCount > maxProjectGlobs {
		d.fail(s, fmt.Sprintf("a project may have at most %d globs, counting each choice among {a,b}", maxProjectGlobs))
		return ""
	}
	return Glob(pattern)
}

// maxProjectGlobs bounds the time that a cloned project can add to each path check.
const maxProjectGlobs = 1000

// countExpansions returns an upper bound on the number of globs that the alternatives in pattern expand
// to.
func countExpansions(pattern string) int {
	count := 1
	for _, group := range strings.Split(pattern, "{")[1:] {
		count = min(count*(1+strings.Count(group, ",")), maxProjectGlobs+1)
	}
	return count
}
