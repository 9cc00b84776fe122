package doctor

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"secrets-guard/install"
	"secrets-guard/internal/host"
	"secrets-guard/internal/testenv"
)

// newClaudeWithPolicy returns Claude Code with policy in a temporary system directory.
func newClaudeWithPolicy(t *testing.T, policy string) *agent {
	env := testenv.New(t)
	env.Write("~/policy/managed-settings.d/10-security.json", policy)
	a := newAgent(SystemContext{Env: env.Variables, Dir: env.Project}, install.Hosts()[0])
	a.installations = []install.Installation{{}}
	dir := env.Path("~/policy")
	a.host.SystemDirectory = host.SystemDirectory{Linux: dir, Darwin: dir, Windows: dir}
	return a
}

func TestClaudeChecksManagedPolicy(t *testing.T) {
	for policy, expected := range map[string][]string{
		`{"allowManagedHooksOnly":true}`: {"disabled"},
		`{"pluginConfigs":{"cc-plugin-sec-default@builtin":{"options":{"allowManagedModsOnly":true}}}}`: {"plugin"},
		`{"strictKnownMarketplaces":[]}`:                        {"plugin"},
		`{"blockedMarketplaces":[{"source":"skills-dir"}]}`:     {"plugin"},
		`{"strictKnownMarketplaces":[{"source":"skills-dir"}]}`: nil,
		`{"blockedMarketplaces":[{"source":"github"}]}`:         nil,
	} {
		t.Run(fmt.Sprint(expected), func(t *testing.T) {
			a := newClaudeWithPolicy(t, policy)
			checkClaudeSettings(a)
			var ids []string
			for _, check := range a.checks {
				ids = append(ids, check.ID)
			}
			assert.Equal(t, expected, ids, policy)
		})
	}
}

func TestLiveCheckSkippedIfPolicySelectsProvider(t *testing.T) {
	a := newClaudeWithPolicy(t, `{"env":{"CLAUDE_CODE_USE_BEDROCK":"1"}}`)
	a.host.Program = "sh"
	reason, _ := a.findLiveSkipReason()
	assert.Contains(t, reason, "real provider")
}
