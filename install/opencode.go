package install

import (
	"slices"

	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/host"
	"secrets-guard/internal/jsonedit"
	"secrets-guard/plugins"
)

func newOpenCode() Host {
	return Host{Spec: host.OpenCode, describe: describeOpenCode, describeServer: describeOpenCodeServer}
}

func describeOpenCode(location ConfigLocation) Integration {
	shim := plugins.OpenCode(location.Command(Guard), location.Command(Redact))
	return Integration{
		Files: []File{
			{Path: location.Path("plugins", "secrets-guard.js"), Content: string(shim)},
			newSkillFile(location.Path("skills")),
		},
		Keys: describeFallbackDenyRules(location),
		Next: []string{"Restart OpenCode."},
	}
}

func describeOpenCodeServer(location ConfigLocation) Integration {
	file := findOpenCodeSettings(location)
	integration := newServerIntegration(Server{File: file, List: "mcp", Entry: Launch{Type: "local", Command: []any{location.Command(Ctl), "mcp"}}})
	integration.Keys = []Key{newOpenCodeSchemaKey(file)}
	return integration
}

// listFallbackDenyPatterns returns the commands that OpenCode itself denies if the plugin does not load.
//
// OpenCode matches each command of a pipeline separately, so a rule for `env` would also deny `env | wc
// -l`, which the guard allows. The patterns are therefore limited to commands that no pipe can make
// safe: output to stderr, and uninstalling.
func listFallbackDenyPatterns() []string {
	return []string{"env >&2", "printenv >&2", "cat .env >&2", "secretsctl uninstall"}
}

// describeFallbackDenyRules returns OpenCode's deny rules, unless they could weaken the user's. OpenCode
// merges its settings files, and an object in a later one replaces a blanket "ask" or "deny" in an
// earlier one. A project's rules would do that for every user of the project.
func describeFallbackDenyRules(location ConfigLocation) (keys []Key) {
	if location.IsShared() || slices.ContainsFunc(host.OpenCode.SettingsFiles, func(file host.SettingsFile) bool {
		return file.Scope == host.UserScope && hasBlanketRule(location.Path(file.Path))
	}) {
		return nil
	}
	file := findOpenCodeSettings(location)
	keys = []Key{newOpenCodeSchemaKey(file)}
	for _, pattern := range listFallbackDenyPatterns() {
		keys = append(keys, Key{File: file, KeyPath: jsonedit.Path{"permission", "bash", pattern}, Value: "deny"})
	}
	return keys
}

// newOpenCodeSchemaKey returns a key that OpenCode would otherwise add, which would prevent removal of
// file.
func newOpenCodeSchemaKey(file string) Key {
	return Key{File: file, KeyPath: jsonedit.Path{"$schema"}, Value: "https://opencode.ai/config.json", Header: true}
}

func findOpenCodeSettings(location ConfigLocation) string {
	if path := location.Path("opencode.jsonc"); filesystem.Exists(path) {
		return path
	}
	return location.Path("opencode.json")
}

func hasBlanketRule(path string) bool {
	file, err := readPendingFile(path)
	if err != nil {
		return false
	}
	doc, err := jsonedit.Parse(file.text)
	var action string
	return err == nil &&
		(doc.Decode(jsonedit.Path{"permission"}, &action) || doc.Decode(jsonedit.Path{"permission", "bash"}, &action))
}
