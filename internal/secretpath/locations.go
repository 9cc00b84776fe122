package secretpath

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"secrets-guard/internal/config"
	"secrets-guard/internal/process"
	"secrets-guard/internal/text/wordset"
	"secrets-guard/rules"
)

// An alias maps a relocated file or directory to its default location.
type alias struct {
	actualPath  string // absolute
	foldedPath  string // foldPath(actualPath)
	defaultPath string // in canonical form, starting with "~/"
}

// selectRelocationVariables returns the entries of env that relocate a file, so that env is parsed only once.
func selectRelocationVariables(env process.Env) (selected process.Env) {
	relocations := rules.ListRelocations()
	for name, value := range env.All() {
		if slices.ContainsFunc(relocations, func(r rules.Relocation) bool { return process.SameName(r.EnvVar, name) }) {
			selected = append(selected, name+"="+value)
		}
	}
	return selected
}

// resolveAliases returns an alias for each path in a relocation variable, and for its link target.
func (p Policy) resolveAliases(getVariable func(name string) string) (aliases []alias) {
	for _, relocation := range rules.ListRelocations() {
		for _, value := range filepath.SplitList(getVariable(relocation.EnvVar)) { // KUBECONFIG is a list
			switch {
			case strings.HasPrefix(value, "~/"):
				value = p.Home + value[1:]
			case value != "" && !filepath.IsAbs(value):
				value = filepath.Join(p.Config.Root, value)
			}
			if !filepath.IsAbs(value) {
				continue
			}
			value = filepath.Join(value, relocation.Subdirectory)
			aliases = append(aliases, alias{value, foldPath(value), "~/" + relocation.Default})
			if target, err := filepath.EvalSymlinks(value); err == nil && target != value {
				aliases = append(aliases, alias{target, foldPath(target), "~/" + relocation.Default})
			}
		}
	}
	return aliases
}

// WithVariables returns p extended by the relocations in additional variables, such as
// those that a command assigns. getVariable returns "" for a variable that is not set.
func (p Policy) WithVariables(getVariable func(name string) string) Policy {
	if aliases := p.resolveAliases(getVariable); len(aliases) > 0 {
		aliases = append(aliases, p.getAliases()...)
		p.listAliases = func() []alias { return aliases }
	}
	return p
}

func (p Policy) getAliases() []alias {
	if p.listAliases == nil {
		return nil
	}
	return p.listAliases()
}

// listDefaultPaths returns each path that file would have if a variable had not relocated it.
func (p Policy) listDefaultPaths(file string) (paths []string) {
	aliases := p.getAliases()
	if len(aliases) > 0 {
		file = foldPath(file)
	}
	for _, a := range aliases {
		if suffix, ok := cutDirectory(file, a.foldedPath); ok {
			paths = append(paths, a.defaultPath+suffix)
		}
	}
	return paths
}

// matchesAnyPath reports whether matches accepts file or one of its default paths.
func (p Policy) matchesAnyPath(file string, matches func(name string) bool) bool {
	return matches(p.canonicalize(file)) || slices.ContainsFunc(p.listDefaultPaths(file), matches)
}

// cutDirectory returns file without the prefix directory, and whether file is that path or is inside it.
func cutDirectory(file, directory string) (suffix string, ok bool) {
	suffix, ok = strings.CutPrefix(file, directory)
	return suffix, ok && (suffix == "" || suffix[0] == '/')
}

// A File is an existing secret file.
type File struct {
	Path string
	Rule *rules.PathRule
}

// ListUserFiles returns the user's secret files that exist, both at their default locations and
// where variables in env relocate them.
func ListUserFiles(env process.Env) (files []File) {
	policy := New(env, config.Config{})
	for _, file := range policy.ListUserPaths(env, func(string) {}) {
		if rule := policy.ClassifyFile(file); rule != nil {
			files = append(files, File{file, rule})
		}
	}
	return files
}

// ListUserPaths is [ListUserFiles] without content checks. A trailing ** in a location is searched one level
// deep. It calls beforeList with each directory on whose entries the result depends.
func (p Policy) ListUserPaths(env process.Env, beforeList func(dir string)) (paths []string) {
	listings := map[string][]string{}
	var expand func(path, pattern string)
	expand = func(path, pattern string) {
		if pattern == "" {
			if !slices.Contains(paths, path) && p.FindRule(path) != nil {
				paths = append(paths, path)
			}
			return
		}
		names, isListed := listings[path]
		if !isListed {
			beforeList(path)
			names = listNames(path)
			listings[path] = names
		}
		segment, rest, _ := strings.Cut(pattern, "/")
		for _, name := range names {
			if len(name) == len(segment) && strings.EqualFold(name, segment) || IsGlob(segment) && wordset.MatchWildcard(segment, name) {
				expand(filepath.Join(path, name), rest)
			}
		}
	}
	home, aliases := env.Home(), p.getAliases()
	for _, location := range rules.ListUserLocations() {
		defaultPath := location.DefaultPath()
		for _, a := range aliases {
			if suffix, ok := cutDirectory("~/"+defaultPath, a.defaultPath); ok {
				expand(a.actualPath, strings.TrimPrefix(suffix, "/"))
			}
		}
		if location.EnvVar != "" && filepath.IsAbs(env.Get(location.EnvVar)) {
			expand(filepath.Clean(env.Get(location.EnvVar)), location.Path)
		}
		if filepath.IsAbs(home) {
			expand(filepath.Clean(home), defaultPath)
		}
	}
	return paths
}

// listNames returns the sorted names in dir, or nil if it is not a readable directory.
func listNames(dir string) []string {
	const maxNames = 20_000
	file, err := os.Open(dir + string(filepath.Separator)) // the separator keeps it from opening a FIFO
	if err != nil {
		return nil
	}
	defer file.Close()
	names, _ := file.Readdirnames(maxNames)
	slices.Sort(names)
	return names
}
