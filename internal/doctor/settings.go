package doctor

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"secrets-guard/install"
	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/host"
	"secrets-guard/internal/jsonedit"
)

const maxFileSize = 64 << 20

func readSettings(path string) (*jsonedit.Doc, error) {
	text, err := filesystem.ReadLimited(path, maxFileSize)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, pathErr.Err
	}
	return jsonedit.Parse(string(text))
}

// A layer is one of the JSON files that a host merges into its settings.
type layer struct {
	path string
	*jsonedit.Doc
}

// readLayers skips the paths that cannot be read, as the hosts do.
func readLayers(paths []string) (layers []layer) {
	for _, path := range paths {
		if doc, err := readSettings(path); err == nil {
			layers = append(layers, layer{path, doc})
		}
	}
	return layers
}

// readHookLayers returns the JSON files of scopes that configure hooks, in ascending order of precedence.
func (a *agent) readHookLayers(scopes ...host.Scope) []layer {
	return a.readMatchingLayers(func(file host.SettingsFile) bool {
		return file.ConfiguresHooks && filepath.Ext(file.Path) == ".json"
	}, scopes...)
}

func (a *agent) readAllHookLayers() []layer {
	return a.readHookLayers(host.UserScope, host.ProjectScope, host.SystemScope)
}

// readMatchingLayers returns the host's settings files in scopes for which matches returns true.
func (a *agent) readMatchingLayers(matches func(host.SettingsFile) bool, scopes ...host.Scope) []layer {
	directories := map[host.Scope]string{
		host.UserScope: a.host.UserDirectory.Resolve(a.Env), host.ProjectScope: a.findProjectRoot(), host.SystemScope: a.host.SystemDirectory.Resolve(),
	}
	var paths []string
	for _, file := range a.host.SettingsFiles {
		if dir := directories[file.Scope]; dir != "" && slices.Contains(scopes, file.Scope) && matches(file) {
			names, _ := fs.Glob(os.DirFS(dir), file.Path) // the patterns are valid
			for _, name := range names {
				paths = append(paths, filepath.Join(dir, name))
			}
		}
	}
	return readLayers(paths)
}

// findEffectiveSetting returns the last of layers that sets the boolean at keyPath, and whether it
// equals value.
func findEffectiveSetting(layers []layer, value bool, keyPath ...string) (path string, isSet bool) {
	for _, l := range slices.Backward(layers) {
		var found bool
		if l.Decode(keyPath, &found) {
			return l.path, found == value
		}
	}
	return "", false
}

func (a *agent) checkDisableAllHooks(layers []layer) {
	if path, on := findEffectiveSetting(layers, true, "disableAllHooks"); on {
		a.fail("disabled", "remove that setting", "disableAllHooks in %s turns the secrets-guard hooks off", path)
	}
}

// hasOnlyProjectScope reports whether the agent has no installation in the user's settings.
func (a *agent) hasOnlyProjectScope() bool { return a.installations[0].Location.IsShared() }

// containsProject reports whether trustedDir is the project root or one of its ancestors.
func (a *agent) containsProject(trustedDir string) bool {
	for dir, previous := a.findProjectRoot(), ""; dir != previous; dir, previous = filepath.Dir(dir), dir {
		if filesystem.IsSameFile(dir, trustedDir) {
			return true
		}
	}
	return false
}

// readManagedEntry returns the first entry for hook in hook.File.
func readManagedEntry(hook install.Hook) (entry install.Entry, found bool) {
	if doc, err := readSettings(hook.File); err == nil {
		if entries := hook.ListManagedEntries(doc); len(entries) > 0 {
			return entries[0], true
		}
	}
	return entry, false
}
