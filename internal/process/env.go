package process

import (
	"iter"
	"path/filepath"
	"runtime"
	"strings"
)

const isWindows = runtime.GOOS == "windows"

// Env is an environment as NAME=value entries.
type Env []string

// All yields each name and value, in order.
func (e Env) All() iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for _, entry := range e {
			// Windows stores each drive's working directory under a name such as "=C:".
			if name, value, ok := strings.Cut(entry, "="); ok && name != "" && !yield(name, value) {
				return
			}
		}
	}
}

// SameName reports whether a and b name the same variable. On Windows it ignores case.
func SameName(a, b string) bool { return a == b || isWindows && strings.EqualFold(a, b) }

// Lookup returns the value of the variable name, and whether it is set.
func (e Env) Lookup(name string) (value string, ok bool) {
	for n, v := range e.All() {
		if SameName(n, name) {
			return v, true
		}
	}
	return "", false
}

// Get returns a variable's value, or "" if it is not set.
func (e Env) Get(name string) string {
	value, _ := e.Lookup(name)
	return value
}

// Home returns the user's home directory, or "" if there is none.
func (e Env) Home() string {
	if isWindows {
		return e.Get("USERPROFILE")
	}
	return e.Get("HOME")
}

// ExpandHome replaces a leading "~/" in path with the home directory. It returns any other path unchanged.
func (e Env) ExpandHome(path string) string {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path), "~/"); ok {
		return filepath.Join(e.Home(), rest)
	}
	return path
}

// ConfigHome returns the XDG configuration directory.
func (e Env) ConfigHome() string { return e.Directory("XDG_CONFIG_HOME", ".config") }

// DataHome returns the XDG data directory.
func (e Env) DataHome() string { return e.Directory("XDG_DATA_HOME", ".local/share") }

// StateHome returns the XDG state directory.
func (e Env) StateHome() string { return e.Directory("XDG_STATE_HOME", ".local/state") }

// Directory returns the value of variable if it is an absolute path, or else underHome joined to the
// home directory. Without either it returns "": a relative path would resolve inside the current
// project.
func (e Env) Directory(variable, underHome string) string {
	if dir := e.Get(variable); filepath.IsAbs(dir) {
		return dir
	}
	if home := e.Home(); filepath.IsAbs(home) {
		return filepath.Join(home, underHome)
	}
	return ""
}

// VaultHome returns the vault's directory, or "" if there is none. A relative SECRETS_GUARD_HOME gives
// "", because it would resolve inside the current project.
func (e Env) VaultHome() string {
	switch dir := e.Get("SECRETS_GUARD_HOME"); {
	case filepath.IsAbs(dir):
		return filepath.Clean(dir)
	case dir == "" && e.DataHome() != "":
		return filepath.Join(e.DataHome(), "secrets-guard")
	}
	return ""
}
