package doctor

import (
	"errors"
	"path/filepath"
	"slices"

	"secrets-guard/internal/doctor/agentrunner"
	"secrets-guard/internal/host"
	"secrets-guard/internal/jsonedit"
	"secrets-guard/internal/process"
)

func newGeminiProfile() profile {
	return profile{
		spec:          &host.Gemini,
		checkSettings: checkGeminiSettings,
		resultEvent:   "AfterTool", outputTools: []string{"run_shell_command", "read_file"},
		testedReleases: []release{{"0.72.0", GeminiRunner}},
		prepare:        prepareGemini, approvalArgs: []string{"--approval-mode", "yolo"},
		probes: []probe{
			{"BeforeTool", `"tool_name":"run_shell_command","tool_input":CALL`, "decision"},
			{"AfterTool", `"tool_name":"run_shell_command","tool_response":{"llmContent":OUTPUT}`, "decision"},
			{"BeforeAgent", `"prompt":PROMPT`, "decision"},
		},
	}
}

// GeminiRunner runs Gemini CLI. Its settings must select the "gemini-api-key" authentication type; no
// other type uses the mock model.
func GeminiRunner() agentrunner.Agent {
	return agentrunner.Agent{
		Host:  host.Gemini.Name,
		Shell: agentrunner.NewShellTool("run_shell_command"),
		Launch: func(url, prompt string) ([]string, process.Env) {
			return []string{"-p", prompt, "-m", "gemini-2.5-pro"}, process.Env{
				"GOOGLE_GEMINI_BASE_URL=" + url,
				"GEMINI_API_KEY=" + dummyAPIKey,
				"GEMINI_CLI_TRUST_WORKSPACE=true",
			}
		},
	}
}

func checkGeminiSettings(a *agent) {
	layers := a.readAllHookLayers()
	if path, off := findEffectiveSetting(layers, false, "hooksConfig", "enabled"); off {
		a.fail("disabled", "remove that setting", "hooksConfig.enabled is false in %s, which turns every hook off", path)
	}
	for _, l := range layers {
		var commands []string
		l.Decode(jsonedit.Path{"hooksConfig", "disabled"}, &commands)
		for _, hook := range a.listHooks() {
			if slices.Contains(commands, hook.Handler.Command) {
				a.fail("disabled", "take it off that list", "hooksConfig.disabled in %s turns the %s off", l.path, hook)
			}
		}
	}
	if path, on := findEffectiveSetting(layers, false, "tools", "disableLLMCorrection"); on {
		a.warn("bypass", "remove that setting", "tools.disableLLMCorrection is false in %s, so a failed edit sends the raw file", path)
	}
}

// prepareGemini selects the only authentication type that uses the mock model.
func prepareGemini(ic *isolatedConfig) error {
	path := filepath.Join(ic.userDir, "settings.json")
	doc, err := readSettings(path)
	if err != nil {
		doc, _ = jsonedit.Parse("")
	}
	return errors.Join(
		doc.Set(jsonedit.Path{"security", "auth", "selectedType"}, "gemini-api-key"),
		doc.Set(jsonedit.Path{"privacy", "usageStatisticsEnabled"}, false),
		writeFile(path, doc.String()),
	)
}
