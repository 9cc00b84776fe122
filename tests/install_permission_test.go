package tests

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

func TestInstallAllowsSafeEnvInClaude(t *testing.T) {
	const rule = `"Bash(safe-env *)"`
	for name, c := range map[string]struct{ settings, expected string }{
		"no rules":        {`{"model":"m"}`, `[` + rule + `]`},
		"empty list":      {`{"permissions":{"allow":[]}}`, `[` + rule + `]`},
		"other rules":     {`{"permissions":{"allow":["Read"],"deny":["Write"]}}`, `["Read",` + rule + `]`},
		"the user's copy": {`{"permissions":{"allow":[` + rule + `,"Read"]}}`, `[` + rule + `,"Read"]`},
		"not a list":      {`{"permissions":{"allow":"Read"}}`, `"Read"`},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.Write(claudeSettings, c.settings)
			for range 2 {
				require.Zero(t, f.Run("", "secretsctl", "install", "--ide", "claude").Status)
			}
			assert.JSONEq(t, c.expected, gjson.Get(f.Read(claudeSettings), "permissions.allow").Raw)
			require.Zero(t, f.Run("", "secretsctl", "uninstall", "--ide", "claude").Status)
			assert.Equal(t, c.settings, strings.TrimSpace(f.Read(claudeSettings)))
		})
	}
}
