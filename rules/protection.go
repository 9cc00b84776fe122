package rules

import (
	"path"
	"slices"
	"strings"
	"sync"

	"secrets-guard/internal/host"
	"secrets-guard/internal/text/wordset"
)

// UserOnlyCommands are the commands that lower protection or destroy data. The guard
// denies them to an agent, unless they have one of the [PreviewFlags] flags.
var UserOnlyCommands = []struct {
	Command       Pattern
	With, Without wordset.Set
}{
	{Command: "secretsctl allow|uninstall|ui"},
	{Command: "secretsctl setup", Without: "--yes -y"}, // its questions can remove sources
	{Command: "secretsctl scan", With: "--scrub"},
	{Command: "secretsctl vault rm|backup|restore"},
	{Command: "secretsctl vault add", With: "--update"},
	{Command: "secretsctl vault import", With: "--remove"},
	{Command: "apt|apt-get|dnf|yum|brew remove|purge|erase|uninstall secrets-guard"},
}

// PreviewFlags are the flags that make a command describe its effect without applying it.
const PreviewFlags wordset.Set = "--help -h --dry-run --list -DryRun"

// Uninstallers are the uninstall scripts of secrets-guard. Other projects use the same names.
const Uninstallers wordset.Set = "uninstall.sh uninstall.ps1"

// Removers delete or empty the files in their arguments.
const Removers wordset.Set = "rm rmdir unlink shred trash truncate remove-item del erase ri"

// installedFiles are installed with secrets-guard and used only by it.
const installedFiles wordset.Set = `
	.config/secrets-guard .config/secrets-guard/** share/secrets-guard share/secrets-guard/**
	secrets-guard.vault secrets-guard.key ~/.local/bin/secrets-* ~/go/bin/secrets-* usr/local/bin/secrets-* usr/bin/secrets-*`

// IsInstalledFile reports whether name, normalized as for [MatchPath], is part of the installed product.
func IsInstalledFile(name string) bool {
	for _, spec := range host.All {
		for _, file := range spec.InstalledFiles {
			for _, directory := range [...]string{trimBaseDirectory(spec.UserDirectory), spec.ProjectDirectory} {
				if strings.Contains("/"+name+"/", "/"+directory+"/"+file+"/") {
					return true
				}
			}
		}
	}
	return matchesEnd(installedFiles, name)
}

// ListHookSettings returns the names of the files in which agents register or disable hooks.
var ListHookSettings = sync.OnceValue(func() (names []string) {
	for _, spec := range host.All {
		for _, file := range spec.SettingsFiles {
			if name := path.Base(file.Path); file.ConfiguresHooks && !strings.Contains(name, "*") && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
})

// IsAgentDirectory reports whether name is the base name of an agent's settings directory.
func IsAgentDirectory(name string) bool {
	return slices.ContainsFunc(host.All, func(spec *host.Spec) bool { return name == spec.UserDirectory.DefaultPath() })
}

// HookCommands identify a hook that secrets-guard manages.
const HookCommands wordset.Set = "*secrets-guard*--host* *secrets-redact*--host*"

// HookDisablers disable hooks. They match settings, or a script that edits
// them, in lower case and without spaces or quotes.
const HookDisablers wordset.Set = `
	*disableallhooks:true* *disableallhooks=true* *disableallhooks]=true* *hooksconfig:{enabled:false* *hooksconfig.enabled=false*
	*disabled:[*secrets-* *hooks=false* *secrets-guard-plugin*:false*
	*del(.hooks)* *del(.hooks.*tool*)* *.hooks={}*`

// PluginSettings are the files whose `plugins` list can disable the plugin for OpenCode 2.
const PluginSettings wordset.Set = "opencode.json opencode.jsonc"

// PluginDisablers are the entries of that list that disable it.
var PluginDisablers = []string{`"-secrets-guard"`, `"-*"`}
