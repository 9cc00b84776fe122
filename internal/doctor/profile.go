package doctor

import (
	"secrets-guard/internal/host"
	"secrets-guard/internal/process"
)

// A profile contains what the checks need for one host, besides its [host.Spec].
type profile struct {
	spec   *host.Spec
	probes []probe

	checkSettings   func(*agent) // reports settings that disable the hooks
	disablingEnvVar string       // disables the hooks if "1" or "true"

	resultEvent         string   // the event on which several hooks can replace a tool result
	rewriteFieldPattern string   // a pattern for the reply field that replaces it, if that field has no other use
	outputTools         []string // the tools that return command output or file content

	testedReleases []release // oldest first; empty if the host cannot run against the mock model
	requirements   []versionRequirement

	dataEnvVars  []string                    // with that of spec.UserDirectory, these relocate all of the host's files
	env          process.Env                 // additional variables for an isolated run
	prepare      func(*isolatedConfig) error // copies the user's trust settings, and grants no further trust
	approvalArgs []string                    // arguments that allow commands without approval
}

// A versionRequirement is the minimum host version for a feature, and the effect of its absence.
type versionRequirement struct{ version, consequence string }

// dummyAPIKey satisfies agents that require an API key. The mock model ignores it.
const dummyAPIKey = "unused"

// lookupProfile returns the profile of the host with the given name, or the zero profile.
func lookupProfile(name string) profile {
	for _, p := range []profile{
		newClaudeProfile(), newCodexProfile(), newOpenCodeProfile(), newGeminiProfile(), newCopilotProfile(), newCursorProfile(),
	} {
		if p.spec.Name == name {
			return p
		}
	}
	return profile{}
}
