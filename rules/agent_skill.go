package rules

import (
	_ "embed"
	"strings"
)

// AgentSkill is the SKILL.md that instructs a model how to work with secrets safely.
// Hosts show the description always and load the body on demand, so the
// description has to be enough by itself.
//
//go:embed agent_skill.md
var AgentSkill string

// AgentSkillSummary returns the skill's description, for hosts that do not show it.
func AgentSkillSummary() string {
	_, rest, _ := strings.Cut(AgentSkill, "description: ")
	line, _, _ := strings.Cut(rest, "\n")
	return strings.TrimSpace(line)
}
