package vault

import (
	"path/filepath"
	"slices"
	"strings"

	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/process"
	"secrets-guard/rules"
)

// selectPinnedVariables returns the variables of env that can change a program's behaviour, sorted.
func selectPinnedVariables(env process.Env) (pinned process.Env) {
	for name, value := range env.All() {
		if isPathVariable(name) {
			value = joinPathList(filesystem.SplitAbsolutePaths(value))
		}
		if rules.HasInjectionRisk(name) {
			pinned = append(pinned, name+"="+value)
		}
	}
	slices.Sort(pinned)
	return pinned
}

// applyPinnedVariables replaces the injection-prone variables of caller with pinned. ignored lists those
// that load code and differ. It fails if caller selects another server.
func applyPinnedVariables(caller, pinned process.Env) (env process.Env, ignored []string, err error) {
	for name, value := range caller.All() {
		switch risk := rules.ClassifyInjectionRisk(name); {
		case risk == rules.NoInjectionRisk:
			env = append(env, name+"="+value)
		case value == "" || value == pinned.Get(name):
		case risk == rules.SelectsServer:
			return nil, nil, newRefusal("other-server", "%s would send the secret to another server than when its rule was saved; "+
				"unset it, or ask the user to set it and give the value again to vault add --update", name)
		case risk == rules.LoadsCode:
			ignored = append(ignored, name)
		}
	}
	return append(env, pinned...), ignored, nil
}

func selectMinimalVariables(env process.Env) (kept process.Env) {
	for name, value := range env.All() {
		if rules.MinimalVariables.Match(strings.ToLower(name)) {
			kept = append(kept, name+"="+value)
		}
	}
	return kept
}

// intersectVariables returns the variables that are equal in a and b, and the PATH entries that are in both.
func intersectVariables(a, b process.Env) (common process.Env) {
	for name, value := range a.All() {
		other, ok := b.Lookup(name)
		if isPathVariable(name) {
			dirs := filepath.SplitList(other)
			value = joinPathList(slices.DeleteFunc(filepath.SplitList(value), func(dir string) bool { return !slices.Contains(dirs, dir) }))
			ok, other = value != "", value
		}
		if ok && value == other {
			common = append(common, name+"="+value)
		}
	}
	return common
}

func isPathVariable(name string) bool { return strings.EqualFold(name, "PATH") }

func joinPathList(dirs []string) string {
	return strings.Join(dirs, string(filepath.ListSeparator))
}
