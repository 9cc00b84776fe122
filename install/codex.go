package install

import (
	"fmt"
	"path/filepath"
	"runtime"

	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/host"
	"secrets-guard/internal/jsonedit"
	"secrets-guard/plugins"
	"secrets-guard/rules"
)

func newCodex() Host {
	return Host{Spec: host.Codex, describe: describeCodex, describeServer: describeCodexServer}
}

func describeCodex(location ConfigLocation) Integration {
	hook := func(event, matcher, command string) Hook {
		// Codex ignores args, and always goes through a shell.
		return Hook{File: location.Path("hooks.json"), Event: event, Matcher: matcher, Handler: Handler{
			Type: "command", Command: formatCommandLine(location.Command(command), "--host", host.Codex.Name), Timeout: hookTimeoutSeconds,
		}}
	}
	call, result := hook("PreToolUse", "*", Guard), hook("PostToolUse", "*", Redact)
	files := []File{newSkillFile(filepath.Join(location.Root(), ".agents", "skills"))}
	if !location.IsShared() { // in a shared file it would block every result for a user without the commands
		result.Handler.OnFailure = "block"
	}
	if !location.IsShared() && runtime.GOOS != "windows" { // the filter requires an absolute path and a POSIX shell
		filter := location.Path("secrets-guard.sh")
		call.Handler.Command += " --source " + quoteProgram(runtime.GOOS, filter)
		files = append(files,
			File{Path: filter, Content: plugins.Codex(quoteProgram(runtime.GOOS, location.Command(Redact)))},
			File{Path: location.Path("rules", "secrets-guard.rules"), Content: fmt.Sprintf(codexRule, filter)},
		)
	}
	return Integration{
		Hooks:  []Hook{call, result, hook("UserPromptSubmit", "", Guard)},
		Files:  files,
		Blocks: describeCodexInstructions(location),
		Next: append(location.adviseProjectTrust(host.Codex.Title, "hooks"),
			"Restart Codex and trust the hooks with /hooks. Until then Codex skips them silently."),

		UnsupportedSyntax: []jsonedit.SyntaxExtension{jsonedit.Comments, jsonedit.BOM, jsonedit.DuplicateKeys},
	}
}

const codexRule = "# secrets-guard for Codex. " + managedMarker + ` and replaces it on an update.
# Codex applies an allow rule only if every command of the line has one. This rule covers
# the step that the guard puts first, so that your own rules decide as they did before.
prefix_rule(pattern=[".", %q], decision="allow")
`

func describeCodexServer(location ConfigLocation) Integration {
	entry := newLaunch(location.Target, "")
	// Codex filters the environment. These variables locate the user's configuration and keychain.
	entry.EnvVars = []string{"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS"}
	return newServerIntegration(Server{File: location.Path("config.toml"), List: "mcp_servers", Entry: entry, Private: !location.IsShared()})
}

// describeCodexInstructions adds a summary of the rule text to AGENTS.md, because Codex shows the model
// only the names of skills.
func describeCodexInstructions(location ConfigLocation) []Block {
	dir := location.Directory
	if location.IsShared() {
		dir = location.Project
	}
	file := filepath.Join(dir, "AGENTS.md")
	if override := location.Path("AGENTS.override.md"); !location.IsShared() && filesystem.Exists(override) {
		file = override
	}
	// In a project, a new AGENTS.md would hide the CLAUDE.md that agents fall back on.
	if location.IsShared() && !filesystem.Exists(file) {
		return nil
	}
	return []Block{{File: file, Text: rules.AgentSkillSummary() + "\n", Rule: true}}
}
