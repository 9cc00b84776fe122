package main

import (
	"path/filepath"
	"slices"
	"strings"

	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/process"
)

// formatPathHint returns a line with the absolute path of the installed command that advice names, if
// the PATH in env lacks it. self is the path of this program.
func formatPathHint(env process.Env, self, advice string) string {
	path := filepath.SplitList(env.Get("PATH"))
	if !filepath.IsAbs(self) || slices.Contains(path, filepath.Dir(self)) {
		return ""
	}
	for _, name := range []string{"safe-env", "secrets-redact", "secretsctl"} {
		getPathIn := func(dir string) string { return filepath.Join(dir, name+filepath.Ext(self)) }
		containsCommand := func(dir string) bool { return filesystem.IsFile(getPathIn(dir)) }
		if !slices.Contains(strings.Fields(advice), name) || slices.ContainsFunc(path, containsCommand) {
			continue
		}
		if dir := filepath.Dir(self); containsCommand(dir) {
			return "\n" + name + " is not on PATH, so call it as " + getPathIn(dir)
		}
	}
	return ""
}
