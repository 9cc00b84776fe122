package automatic

import (
	"path/filepath"
	"strings"

	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/inventory/pathindex"
	"secrets-guard/internal/process"
	"secrets-guard/internal/secretpath"
	"secrets-guard/rules"
)

// listIncludes returns the existing files that an .envrc, a shell profile or another script in data loads
// with a literal path.
func listIncludes(env process.Env, policy secretpath.Policy, file pathindex.File, data []byte) (paths []string) {
	const maxIncludes = 32
	if rule := findRule(policy, file); rule == nil || rule.Format != rules.ShellFormat && rule.Format != rules.DotenvFormat {
		return nil
	}
	dir := filepath.Dir(file.Path)
	variables := strings.NewReplacer(`"`, "", "'", "", ";", "", "$HOME", env.Home(), "${HOME}", env.Home(), "$PWD", dir, "${PWD}", dir)
	for line := range strings.Lines(string(data)) {
		previous := ""
		for word := range strings.FieldsSeq(line) {
			if word[0] == '#' || len(paths) == maxIncludes {
				break
			}
			if rules.IncludeCommands.Contains(previous) {
				path := filesystem.ResolvePath(dir, env.ExpandHome(variables.Replace(word)))
				if !filesystem.IsFile(path) { // source_env also takes a directory
					path = filepath.Join(path, ".envrc")
				}
				if filesystem.IsFile(path) { // the index must not store a word that is no path
					paths = append(paths, path)
				}
			}
			previous = word
		}
	}
	return paths
}
