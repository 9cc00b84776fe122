package config

import (
	"slices"
	"strings"
)

// AllowsCommand reports whether an exception matches command. In an exception, * matches any text.
func (c Config) AllowsCommand(command string) bool {
	return slices.ContainsFunc(c.Allow, func(a Allow) bool { return a.Command != "" && matchWildcards(a.Command, command) })
}

// AllowsLine reports whether an exception equals the whole command line. Here * is literal, because `git
// *` would otherwise match `git status; env`.
func (c Config) AllowsLine(line string) bool {
	return slices.ContainsFunc(c.Allow, func(a Allow) bool { return a.Command != "" && a.Command == strings.TrimSpace(line) })
}

func matchWildcards(pattern, text string) bool {
	segments := strings.Split(pattern, "*")
	if len(segments) == 1 {
		return pattern == text
	}
	text, ok := strings.CutPrefix(text, segments[0])
	for _, segment := range segments[1 : len(segments)-1] {
		if ok {
			_, text, ok = strings.Cut(text, segment)
		}
	}
	return ok && strings.HasSuffix(text, segments[len(segments)-1])
}
