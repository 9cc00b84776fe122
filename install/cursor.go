package install

import (
	"secrets-guard/internal/host"
	"secrets-guard/internal/jsonedit"
)

func newCursor() Host {
	return Host{Spec: host.Cursor, describe: describeCursor, describeServer: describeCursorServer}
}

func describeCursor(location ConfigLocation) Integration {
	file := location.Path("hooks.json")
	hook := func(event, command string) Hook {
		return Hook{File: file, Event: event, Bare: true, Handler: Handler{
			Command: formatCommandLine(location.Command(command), "--host", host.Cursor.Name), Timeout: hookTimeoutSeconds,
		}}
	}
	return Integration{
		Keys: []Key{{File: file, KeyPath: jsonedit.Path{"version"}, Value: 1, Header: true}},
		Hooks: []Hook{
			hook("preToolUse", Guard),
			hook("beforeReadFile", Redact),
			hook("postToolUse", Redact),
			hook("beforeSubmitPrompt", Guard),
			hook("sessionEnd", Guard),
		},
		Files: []File{newSkillFile(location.Path("skills"))},
		Next: []string{"Restart Cursor. Its support is untested: it follows Cursor's documentation, " +
			"by which a secret in a command's output can be reported but not masked."},
	}
}

func describeCursorServer(location ConfigLocation) Integration {
	// Cursor does not guarantee the server's working directory.
	return newServerIntegration(Server{File: location.Path("mcp.json"), List: "mcpServers", Entry: newLaunch(location.Target, "stdio", "--root", "${workspaceFolder}")})
}
