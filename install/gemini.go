package install

import (
	"path/filepath"

	"secrets-guard/internal/host"
)

func newGemini() Host {
	return Host{Spec: host.Gemini, describe: describeGemini, describeServer: describeGeminiServer}
}

func describeGemini(location ConfigLocation) Integration {
	hook := func(event, matcher, command string) Hook {
		line := formatCommandLine(location.Command(command), "--host", host.Gemini.Name)
		if location.IsShared() { // "command not found" would block every call of a user without the commands
			line = ignoreFailure(line)
		}
		return Hook{File: location.Path("settings.json"), Event: event, Matcher: matcher, Handler: Handler{
			Type: "command", Command: line, Timeout: hookTimeoutSeconds * 1000,
		}}
	}
	return Integration{
		Hooks: []Hook{hook("BeforeTool", ".*", Guard), hook("AfterTool", ".*", Redact), hook("BeforeAgent", "", Guard), hook("SessionEnd", "", Guard)},
		// The directory that Codex uses: Gemini reads it too, and warns about duplicate skills.
		Files: []File{newSkillFile(filepath.Join(filepath.Dir(location.Directory), ".agents", "skills"))},
		Next:  []string{"Restart Gemini CLI."},
	}
}

func describeGeminiServer(location ConfigLocation) Integration {
	return newServerIntegration(Server{File: location.Path("settings.json"), List: "mcpServers", Entry: newLaunch(location.Target, "")})
}
