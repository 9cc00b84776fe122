package doctor

import (
	"path/filepath"
	"slices"

	"secrets-guard/internal/doctor/agentrunner"
	"secrets-guard/internal/host"
	"secrets-guard/internal/jsonedit"
	"secrets-guard/internal/process"
)

func newCopilotProfile() profile {
	return profile{
		spec:          &host.Copilot,
		checkSettings: checkCopilotSettings,
		resultEvent:   "postToolUse", rewriteFieldPattern: "modifiedResult", outputTools: []string{"bash", "view"},
		testedReleases: []release{{"1.0.102", CopilotRunner}},
		prepare:        prepareCopilot, approvalArgs: []string{"--allow-all-tools"}, env: process.Env{"COPILOT_AUTO_UPDATE=false"},
		probes: []probe{
			{"preToolUse", `"toolName":"bash","toolArgs":CALL`, "permissionDecisionReason"},
			{"postToolUse", `"toolName":"bash","toolResult":{"textResultForLlm":OUTPUT}`, "modifiedResult"},
			{"postToolUseFailure", `"toolName":"bash","error":OUTPUT`, "additionalContext"},
			{"userPromptTransformed", `"prompt":PROMPT,"transformedPrompt":PROMPT`, "modifiedTransformedPrompt"},
		},
	}
}

// CopilotRunner runs Copilot CLI.
func CopilotRunner() agentrunner.Agent {
	return agentrunner.Agent{
		Host:  host.Copilot.Name,
		Shell: agentrunner.NewShellTool("bash"),
		Launch: func(url, prompt string) ([]string, process.Env) {
			return []string{"-p", prompt}, process.Env{
				"COPILOT_OFFLINE=true",
				"COPILOT_PROVIDER_BASE_URL=" + url + "/v1",
				"COPILOT_PROVIDER_API_KEY=" + dummyAPIKey,
				"COPILOT_MODEL=mockmodel",
			}
		},
	}
}

func checkCopilotSettings(a *agent) {
	for _, hook := range a.listHooks() { // in a file of hooks, the setting applies only to that file
		a.checkDisableAllHooks(readLayers([]string{hook.File}))
	}
	settings := slices.DeleteFunc(a.readAllHookLayers(), func(l layer) bool { return filepath.Base(filepath.Dir(l.path)) == "hooks" })
	if path, on := findEffectiveSetting(settings, true, "disableAllHooks"); on { // documented, but not always applied by Copilot
		a.warn("disabled", "remove that setting", "disableAllHooks in %s may turn the secrets-guard hooks off", path)
	}
	if a.hasOnlyProjectScope() && !a.isProjectTrustedByCopilot() {
		a.fail("trust", "start Copilot CLI here and trust the directory", "Copilot CLI does not trust this directory, so it skips the project's hooks")
	}
}

func (a *agent) isProjectTrustedByCopilot() bool {
	return slices.ContainsFunc(a.readHookLayers(host.UserScope), func(l layer) bool {
		var dirs []string
		l.Decode(jsonedit.Path{"trustedFolders"}, &dirs)
		return slices.ContainsFunc(dirs, a.containsProject)
	})
}

func prepareCopilot(ic *isolatedConfig) error {
	if !ic.isProjectTrustedByCopilot() {
		return nil
	}
	return writeJSON(filepath.Join(ic.userDir, "config.json"), "trustedFolders", []string{ic.workDir})
}
