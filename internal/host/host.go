// Package host states the static facts about each coding agent: its names and
// the locations of its files. All paths in it are slash-separated.
package host

import (
	"cmp"
	"path"
	"path/filepath"
	"runtime"

	"secrets-guard/internal/process"
)

// All lists the supported hosts. Callers must not modify it.
var All = []*Spec{&Claude, &Codex, &OpenCode, &Gemini, &Copilot, &Cursor}

// A Spec contains the static facts about one coding agent. It needs no initialization at start-up.
type Spec struct {
	Name    string // the value of --host
	Title   string // the product name
	Program string // the executable

	UserDirectory    Location
	ProjectDirectory string          // relative to the project root
	SystemDirectory  SystemDirectory // for administrator-managed settings; zero if there is none

	// SettingsFiles are secret only if they contain a secret. Those that configure
	// hooks are listed in ascending order of precedence.
	SettingsFiles []SettingsFile
	// CredentialFiles are always secret. Their paths may contain * and end in **.
	CredentialFiles []Location
	// InstalledFiles are the files and directories that secrets-guard owns entirely,
	// relative to UserDirectory or ProjectDirectory.
	InstalledFiles []string
	Transcripts    []Transcript
}

// A Location is a path whose leading part an environment variable can replace.
type Location struct {
	EnvVar  string // replaces the home directory joined with Default; may be empty
	Default string // relative to the home directory
	Path    string // relative to the value of EnvVar, or to Default
}

// Resolve returns the absolute path of l, using l.EnvVar from env if it is an
// absolute path. It returns "" if env has neither that nor a home directory.
func (l Location) Resolve(env process.Env) string {
	base := env.Directory(l.EnvVar, l.Default)
	if base == "" {
		return ""
	}
	return filepath.Join(base, l.Path)
}

// Join returns the location of name inside l.
func (l Location) Join(name string) Location {
	l.Path = path.Join(l.Path, name)
	return l
}

// DefaultPath returns the path of l relative to the home directory when l.EnvVar is unset.
func (l Location) DefaultPath() string { return path.Join(l.Default, l.Path) }

// A SystemDirectory is an absolute, native path for each operating system.
type SystemDirectory struct{ Linux, Darwin, Windows string }

// Resolve returns the path for the current operating system, or "" if there is none.
func (d SystemDirectory) Resolve() string {
	return map[string]string{"linux": d.Linux, "darwin": d.Darwin, "windows": d.Windows}[runtime.GOOS]
}

// A Scope is the directory that the path of a [SettingsFile] is relative to.
type Scope int

// The scopes.
const (
	UserScope    Scope = iota // Spec.UserDirectory
	HomeScope                 // the value of Spec.UserDirectory.EnvVar if set, else the home directory
	ProjectScope              // the project root
	SystemScope               // Spec.SystemDirectory
)

// A SettingsFile is a configuration file that the host reads.
type SettingsFile struct {
	Scope           Scope
	Path            string // may contain *
	ConfiguresHooks bool   // it can register or disable hooks
}

// Locate returns the location of file, and false if its scope is ProjectScope or SystemScope.
func (s *Spec) Locate(file SettingsFile) (Location, bool) {
	switch file.Scope {
	case UserScope:
		return s.UserDirectory.Join(file.Path), true
	case HomeScope:
		return Location{EnvVar: s.UserDirectory.EnvVar, Path: file.Path}, true
	default:
		return Location{}, false
	}
}

// A Transcript is a directory in which a host stores conversations. Its snapshots
// of project files are excluded, because an undo would write masks into the project.
type Transcript struct {
	OverrideEnvVar string   // if set in the environment, replaces the directory
	Directory      Location // unused if Temporary is set
	Temporary      bool     // the directory is the system's temporary directory, which other users share
	// PerProject makes Globs relative to NAME-UID/PROJECT inside the directory, where NAME
	// is Spec.Name and PROJECT is each entry of "projects" in Spec.UserDirectory.
	PerProject bool
	Globs      string // doublestar patterns, separated by white space
	Indexed    bool   // the host stores byte offsets into these files
}

// Resolve returns the directory of t.
func (t Transcript) Resolve(env process.Env) string {
	if t.Temporary {
		return cmp.Or(env.Get(t.OverrideEnvVar), env.Get("TMPDIR"), env.Get("TEMP"), "/tmp")
	}
	return cmp.Or(env.Get(t.OverrideEnvVar), t.Directory.Resolve(env))
}
