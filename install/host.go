// Package install adds secrets-guard to the settings of coding agents, and removes it.
//
// Each [Host] describes what it needs as an [Integration], from which installation, removal and checks
// are all derived. [Install] and [Uninstall] do not write: they return a [Plan], which the caller prints
// or applies.
package install

import (
	"os/exec"
	"path/filepath"
	"slices"

	"secrets-guard/internal/config"
	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/host"
	"secrets-guard/internal/process"
)

// A Host is a coding agent and the descriptions of its integrations.
type Host struct {
	host.Spec
	projectSubdirectory      string                           // of Spec.ProjectDirectory; part of the key of a manifest record
	describe, describeServer func(ConfigLocation) Integration // the hooks, and the MCP server entry
}

// Hosts returns the installer of each entry of [host.All].
func Hosts() []Host {
	return []Host{newClaude(), newCodex(), newOpenCode(), newGemini(), newCopilot(), newCursor()}
}

// HostNames lists the names of [Hosts].
func HostNames() []string { return listBaseNames(Hosts()) }

func listBaseNames(hosts []Host) (names []string) {
	for _, agent := range hosts {
		if !slices.Contains(names, agent.baseName()) {
			names = append(names, agent.baseName())
		}
	}
	return names
}

// A Target selects the settings to edit and the directory of the commands.
type Target struct {
	Env process.Env
	// the root of the project whose shared settings to edit; empty for the user's settings
	Project string
	BinDir  string
}

// FindProjectRoot returns the [Target.Project] for the working directory dir, or "". The home directory
// is not a project, because its settings are the user's.
func FindProjectRoot(env process.Env, dir string) string {
	if root := config.ProjectRoot(dir); root != filepath.Clean(env.Home()) {
		return root
	}
	return ""
}

// A ConfigLocation is a target and one host's settings directory in it.
type ConfigLocation struct {
	Target
	Directory string
}

// Locate returns the location of the host's settings in t.
func (h Host) Locate(t Target) ConfigLocation {
	if t.Project != "" {
		return ConfigLocation{t, filepath.Join(t.Project, h.ProjectDirectory, h.projectSubdirectory)}
	}
	return ConfigLocation{t, h.UserDirectory.Resolve(t.Env)}
}

// IsDetected reports whether the user, or the target's project, seems to use the host.
func (h Host) IsDetected(t Target) bool {
	return filesystem.Exists(h.UserDirectory.Resolve(t.Env)) || filesystem.Exists(h.Locate(t).Directory) || LookPath(t.Env, h.Program) != ""
}

// IsShared reports whether the settings are a project's, which other users share.
func (t Target) IsShared() bool { return t.Project != "" }

// Root returns the project root, or else the home directory.
func (t Target) Root() string {
	if t.IsShared() {
		return t.Project
	}
	return t.Env.Home()
}

// Command returns the reference to the command name for use in settings: an absolute path, which is
// independent of the agent's PATH, or in shared settings the name alone.
func (t Target) Command(name string) string {
	if t.IsShared() {
		return name
	}
	return Executable(t.BinDir, name)
}

// Path joins elem to s.Directory.
func (s ConfigLocation) Path(elem ...string) string {
	return filepath.Join(s.Directory, filepath.Join(elem...))
}

// adviseProjectTrust returns the instruction for a host that skips part in an untrusted project.
func (s ConfigLocation) adviseProjectTrust(title, part string) []string {
	if !s.IsShared() {
		return nil
	}
	return []string{"Trust this project when " + title + " asks: it skips the " + part + " of a project that it does not trust."}
}

// LookPath returns the path of program in the PATH of env, or "".
func LookPath(env process.Env, program string) string {
	for _, dir := range filesystem.SplitAbsolutePaths(env.Get("PATH")) {
		if path, err := exec.LookPath(filepath.Join(dir, program)); err == nil {
			return path
		}
	}
	return ""
}
