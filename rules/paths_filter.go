package rules

import (
	"path"
	"slices"
	"strings"

	"secrets-guard/internal/text/wordset"
)

// A NameFilter rejects most paths that [MatchPath] does not match, at a fraction of its cost.
// Its arguments are lower-case and slash-separated.
type NameFilter struct {
	byPrefix, bySuffix map[string][]namePattern // by the nameKeyLength literal bytes at one end
	others             []namePattern
	directories        []string // patterns that match every name in a directory, such as .ssh/**
}

// A namePattern is the last two segments of a pattern. parent is empty if it may be any directory.
type namePattern struct{ parent, base string }

const nameKeyLength = 3

// NewNameFilter indexes the patterns of all rules.
func NewNameFilter() *NameFilter {
	f := &NameFilter{byPrefix: map[string][]namePattern{}, bySuffix: map[string][]namePattern{}}
	for _, p := range listPathPatterns() {
		dir, base := path.Split(p.pattern)
		pattern := namePattern{base: base}
		if dir != "" && dir != "~/" {
			pattern.parent = path.Base(dir)
		}
		switch prefix, suffix := getNameKeys(base); {
		case strings.Trim(base, "*") == "":
			f.directories = append(f.directories, p.pattern)
		case !strings.ContainsAny(prefix, "*?"):
			f.byPrefix[prefix] = append(f.byPrefix[prefix], pattern)
		case !strings.ContainsAny(suffix, "*?"):
			f.bySuffix[suffix] = append(f.bySuffix[suffix], pattern)
		default:
			f.others = append(f.others, pattern)
		}
	}
	return f
}

func getNameKeys(name string) (prefix, suffix string) {
	return name[:min(len(name), nameKeyLength)], name[max(0, len(name)-nameKeyLength):]
}

// MatchesAnyName reports whether a rule matches the files in dir regardless of their names.
func (f *NameFilter) MatchesAnyName(dir string) bool {
	file := dir + "/x"
	return slices.ContainsFunc(f.directories, func(pattern string) bool { return matchPathSuffix(pattern, file) })
}

// MayMatch reports whether another rule could match the file name in a directory called parent.
func (f *NameFilter) MayMatch(parent, name string) bool {
	original := trimCopyMarkers(name)
	return f.matchesPattern(parent, name) || original != name && f.matchesPattern(parent, original)
}

func (f *NameFilter) matchesPattern(parent, name string) bool {
	prefix, suffix := getNameKeys(name)
	for _, patterns := range [...][]namePattern{f.byPrefix[prefix], f.bySuffix[suffix], f.others} {
		for _, p := range patterns {
			if (p.parent == "" || wordset.MatchWildcard(p.parent, parent)) && wordset.MatchWildcard(p.base, name) {
				return true
			}
		}
	}
	return false
}
