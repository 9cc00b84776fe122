package install

import (
	"secrets-guard/internal/host"
	"secrets-guard/internal/jsonedit"
)

func newCopilot() Host {
	return Host{
		Spec: host.Copilot, describe: describeCopilot, describeServer: describeCopilotServer,
		projectSubdirectory: "hooks", // .github alone does not imply Copilot
	}
}

func describeCopilot(location ConfigLocation) Integration {
	file, skills := location.Path("hooks", "secrets-guard.json"), location.Path("skills")
	if location.IsShared() {
		file, skills = location.Path("secrets-guard.json"), location.Path("..", "skills")
	}
	hook := func(event, command string) Hook {
		handler := Handler{Type: "command", TimeoutSec: hookTimeoutSeconds}
		if location.IsShared() { // "command not found" would deny every call of a user without the commands
			handler.Command = ignoreFailure(formatCommandLine(command, "--host", host.Copilot.Name))
		} else {
			handler.Exec, handler.Args = location.Command(command), []string{"--host", host.Copilot.Name}
		}
		return Hook{File: file, Event: event, Bare: true, Handler: handler}
	}
	return Integration{
		Keys: []Key{{File: file, KeyPath: jsonedit.Path{"version"}, Value: 1, Header: true}},
		Hooks: []Hook{
			hook("preToolUse", Guard),
			hook("postToolUse", Redact),
			hook("postToolUseFailure", Redact),
			hook("userPromptTransformed", Guard),
			hook("sessionEnd", Guard),
		},
		Files: []File{newSkillFile(skills)},
		Next:  append(location.adviseProjectTrust(host.Copilot.Title, "hooks"), "Restart Copilot CLI."),

		UnsupportedSyntax: []jsonedit.SyntaxExtension{jsonedit.Comments, jsonedit.BOM},
	}
}

func describeCopilotServer(location ConfigLocation) Integration {
	file, entry := location.Path("mcp-config.json"), newLaunch(location.Target, "local")
	if location.IsShared() {
		file = location.Path("..", "mcp.json")
	}
	entry.Tools = []string{"*"}
	return newServerIntegration(Server{File: file, List: "mcpServers", Entry: entry})
}
