package install

import (
	"path/filepath"

	"secrets-guard/internal/host"
	"secrets-guard/internal/jsonedit"
	"secrets-guard/plugins"
)

func newClaude() Host {
	return Host{Spec: host.Claude, describe: describeClaude, describeServer: describeClaudeServer}
}

func describeClaude(location ConfigLocation) Integration {
	hook := func(event, matcher, command string) Hook {
		// With Args, no shell runs the command, so its path needs no quotes.
		return Hook{File: location.Path("settings.json"), Event: event, Matcher: matcher, Handler: Handler{
			Type: "command", Command: location.Command(command), Args: []string{"--host", host.Claude.Name}, Timeout: hookTimeoutSeconds,
		}}
	}
	files := []File{newSkillFile(location.Path("skills"))}
	for _, file := range plugins.Claude(location.Command(Guard), location.Command(Redact)) {
		// Claude Code loads plugins from the skills directory.
		files = append(files, File{Path: location.Path("skills", "secrets-guard-plugin", file.Path), Content: file.Content})
	}
	return Integration{
		Hooks: []Hook{
			hook("PreToolUse", "*", Guard),
			hook("PostToolUse", "*", Redact),
			hook("PostToolUseFailure", "*", Redact),
			hook("UserPromptSubmit", "", Guard),
			hook("SessionEnd", "", Guard),
		},
		Keys:  describeSafeEnvRule(location),
		Files: files,
		Next:  append(location.adviseProjectTrust(host.Claude.Title, "plugin"), "Restart Claude Code."),

		UnsupportedSyntax: []jsonedit.SyntaxExtension{jsonedit.Comments},
	}
}

// describeSafeEnvRule returns the rule that lets safe-env run without approval. A project's settings
// get none, because they would grant it for other users.
func describeSafeEnvRule(location ConfigLocation) []Key {
	if location.IsShared() {
		return nil
	}
	return []Key{{File: location.Path("settings.json"), KeyPath: jsonedit.Path{"permissions", "allow"}, Value: "Bash(safe-env *)", Element: true}}
}

func describeClaudeServer(location ConfigLocation) Integration {
	file := host.ClaudeStateFile.Resolve(location.Env)
	if location.IsShared() {
		file = filepath.Join(location.Project, ".mcp.json")
	}
	return newServerIntegration(Server{File: file, List: "mcpServers", Entry: newLaunch(location.Target, "stdio"), Private: !location.IsShared()})
}
