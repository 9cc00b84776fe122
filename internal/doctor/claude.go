package doctor

import (
	"slices"

	"secrets-guard/internal/doctor/agentrunner"
	"secrets-guard/internal/host"
	"secrets-guard/internal/jsonedit"
	"secrets-guard/internal/process"
)

const (
	claudePlugin            = "secrets-guard-plugin@skills-dir"
	claudePluginConsequence = "failing commands, MCP errors and mentioned files are not masked"
	administratorFix        = "ask your administrator to change it"
)

func newClaudeProfile() profile {
	return profile{
		spec:          &host.Claude,
		checkSettings: checkClaudeSettings, disablingEnvVar: "CLAUDE_CODE_SIMPLE",
		resultEvent: "PostToolUse", rewriteFieldPattern: "updated(MCP)?ToolOutput", outputTools: []string{"Bash", "Read", "Grep"},
		testedReleases: []release{{"2.1.361", ClaudeRunner}},
		requirements:   []versionRequirement{{"2.1.287", "its plugins cannot run, so " + claudePluginConsequence}},
		prepare:        prepareClaude, approvalArgs: []string{"--allowedTools", "Bash"},
		probes: []probe{
			{"PreToolUse", `"tool_name":"Bash","tool_input":CALL`, denialPath},
			{"PostToolUse", `"tool_name":"Bash","tool_response":{"stdout":OUTPUT}`, "hookSpecificOutput.updatedToolOutput"},
			{"PostToolUseFailure", `"tool_name":"Bash","error":OUTPUT`, "hookSpecificOutput.additionalContext"},
			{"UserPromptSubmit", `"prompt":PROMPT`, "decision"},
		},
	}
}

// ClaudeRunner runs Claude Code.
func ClaudeRunner() agentrunner.Agent {
	return agentrunner.Agent{
		Host:  host.Claude.Name,
		Shell: agentrunner.NewShellTool("Bash"),
		Launch: func(url, prompt string) ([]string, process.Env) {
			return []string{"-p", prompt, "--permission-mode", "manual"}, process.Env{
				"ANTHROPIC_BASE_URL=" + url,
				"ANTHROPIC_API_KEY=" + dummyAPIKey,
				"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
			}
		},
	}
}

func checkClaudeSettings(a *agent) {
	a.checkDisableAllHooks(a.readAllHookLayers())
	if path, off := findEffectiveSetting(a.readAllHookLayers(), false, "enabledPlugins", claudePlugin); off {
		a.fail("plugin", "run `claude plugin enable "+claudePlugin+"`", "%s turns the secrets-guard plugin off, so %s", path, claudePluginConsequence)
	}
	if a.hasOnlyProjectScope() && !a.isProjectTrustedByClaude() {
		a.warn("trust", "start Claude Code here and trust the directory", "until this directory is trusted the secrets-guard plugin cannot run, so %s", claudePluginConsequence)
	}

	managed := a.readHookLayers(host.SystemScope)
	if path, on := findEffectiveSetting(managed, true, "allowManagedHooksOnly"); on {
		a.fail("disabled", administratorFix, "allowManagedHooksOnly in %s turns the secrets-guard hooks off", path)
	}
	for _, policy := range managed {
		if key := findPluginRestriction(policy.Doc); key != "" {
			a.fail("plugin", administratorFix, "the secrets-guard plugin cannot run under %s in %s, so %s", key, policy.path, claudePluginConsequence)
		}
	}
}

// findPluginRestriction returns the key of policy that prevents loading plugins from the skills
// directory, or "".
func findPluginRestriction(policy *jsonedit.Doc) string {
	listsSkillsDirectory := func(key string) bool {
		var marketplaces []struct{ Source string }
		policy.Decode(jsonedit.Path{key}, &marketplaces)
		return slices.Contains(marketplaces, struct{ Source string }{"skills-dir"})
	}
	switch {
	case policy.Equal(jsonedit.Path{"pluginConfigs", "cc-plugin-sec-default@builtin", "options", "allowManagedModsOnly"}, true):
		return "allowManagedModsOnly"
	case listsSkillsDirectory("blockedMarketplaces"):
		return "blockedMarketplaces"
	case policy.Has(jsonedit.Path{"strictKnownMarketplaces"}) && !listsSkillsDirectory("strictKnownMarketplaces"):
		return "strictKnownMarketplaces"
	}
	return ""
}

type claudeProject struct {
	Trusted bool `json:"hasTrustDialogAccepted"`
}

func (a *agent) isProjectTrustedByClaude() bool {
	var projects map[string]claudeProject
	if doc, err := readSettings(host.ClaudeStateFile.Resolve(a.Env)); err == nil {
		doc.Decode(jsonedit.Path{"projects"}, &projects)
	}
	for dir, project := range projects {
		if project.Trusted && a.containsProject(dir) {
			return true
		}
	}
	return false
}

func prepareClaude(ic *isolatedConfig) error {
	return writeJSON(host.ClaudeStateFile.Resolve(ic.env), "projects", map[string]claudeProject{ic.workDir: {ic.isProjectTrustedByClaude()}})
}
