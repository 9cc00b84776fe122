package doctor

import (
	"fmt"

	"secrets-guard/internal/doctor/agentrunner"
	"secrets-guard/internal/host"
	"secrets-guard/internal/jsonedit"
	"secrets-guard/internal/process"
)

func newOpenCodeProfile() profile {
	return profile{
		spec:          &host.OpenCode,
		checkSettings: checkOpenCodeSettings, disablingEnvVar: "OPENCODE_PURE",
		testedReleases: []release{{"1.19.6", OpenCodeRunner}, {"2.2.5", OpenCode2Runner}},
		requirements:   []versionRequirement{{"1.18.29", "it cannot load the plugin"}},
		dataEnvVars:    []string{"XDG_DATA_HOME"},
		probes: []probe{
			{"tool.execute.before", `"hook":EVENT,"input":{"tool":"bash"},"output":{"args":CALL}`, "deny"},
			{"tool.execute.after", `"hook":EVENT,"output":{"output":OUTPUT}`, "output.output"},
			{"chat.message", `"hook":EVENT,"output":{"parts":[{"text":PROMPT}]}`, "output.parts"},
			{"tool.result", `"hook":EVENT,"output":{"content":OUTPUT}`, "output.content"},
			{"session.prompt", `"hook":EVENT,"output":{"text":PROMPT}`, "output.text"},
			{"session.request", `"hook":EVENT,"output":[{"text":OUTPUT}]`, "output.0.text"},
		},
	}
}

// OpenCodeRunner runs OpenCode 1.
func OpenCodeRunner() agentrunner.Agent { return OpenCodeRunnerWithModel("m") }

// OpenCodeRunnerWithModel runs OpenCode 1 with a model ID, which selects the editing tools.
func OpenCodeRunnerWithModel(model string) agentrunner.Agent { return newOpenCodeRunner(model, "bash") }

// OpenCode2Runner runs OpenCode 2.
func OpenCode2Runner() agentrunner.Agent { return OpenCode2RunnerWithModel("m") }

// OpenCode2RunnerWithModel runs OpenCode 2 with a model ID, which selects the editing tools.
// Without --standalone it would connect to the user's background service and providers.
func OpenCode2RunnerWithModel(model string) agentrunner.Agent {
	return newOpenCodeRunner(model, "shell", "--standalone")
}

func newOpenCodeRunner(model, shellToolName string, extraArgs ...string) agentrunner.Agent {
	const config = `{"provider":{"mockmodel":{"npm":"@ai-sdk/openai-compatible","options":{"baseURL":"%s/v1"},"models":{%q:{}}}}}`
	return agentrunner.Agent{
		Host:  host.OpenCode.Name,
		Shell: agentrunner.NewShellTool(shellToolName),
		Launch: func(url, prompt string) ([]string, process.Env) {
			return append([]string{"run", prompt, "-m", "mockmodel/" + model}, extraArgs...), process.Env{
				"OPENCODE_CONFIG_CONTENT=" + fmt.Sprintf(config, url, model),
				"OPENCODE_DISABLE_MODELS_FETCH=1",
				"OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
				"npm_config_offline=true",
			}
		},
	}
}

func checkOpenCodeSettings(a *agent) {
	// OpenCode 2 applies the entries of `plugins` in order, and "-ID" removes a plugin.
	var disablingPath string
	isVersion2File := func(file host.SettingsFile) bool { return file.Path != "config.json" }
	for _, l := range a.readMatchingLayers(isVersion2File, host.UserScope, host.ProjectScope) {
		var entries []any
		l.Decode(jsonedit.Path{"plugins"}, &entries)
		for _, entry := range entries {
			switch entry {
			case "-secrets-guard", "-*":
				disablingPath = l.path
			case "secrets-guard", "*":
				disablingPath = ""
			}
		}
	}
	if disablingPath != "" {
		a.fail("plugin", `add "secrets-guard" at the end of that list`, "the plugins list in %s turns the secrets-guard plugin off in OpenCode 2", disablingPath)
	}
}
