package tests

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/doctor"
)

func (f fixture) readAgentState() doctor.State {
	f.t.Helper()
	var status doctor.Status
	require.NoError(f.t, json.Unmarshal([]byte(f.runCtl("status", "--json")), &status))
	require.Len(f.t, status.Agents, 1)
	return status.Agents[0].State
}

func TestProtectionIsReportedOnlyForTestedMajorVersions(t *testing.T) {
	for _, c := range []struct {
		host, versionOutput string
		expected            doctor.State
	}{
		{"opencode", "1.19.6", doctor.On},
		{"opencode", "opencode v2.2.5", doctor.On},
		{"opencode", "opencode v2.40.0", doctor.On},
		{"opencode", "opencode v2.0.12", doctor.On},
		{"opencode", "opencode v3.0.0-beta.1", doctor.Unverified},
		{"opencode", "opencode v10.0.0", doctor.Unverified},
		{"opencode", "1.18.28", doctor.Broken},
		{"claude", "3.0.0", doctor.Unverified},
		{"gemini", "1.0.0", doctor.Unverified},
		{"copilot", "0.0.400", doctor.Unverified},
	} {
		t.Run(c.host+" "+c.versionOutput, func(t *testing.T) {
			f := newFixture(t)
			f.Setenv("PATH", f.Variables.Get("PATH")+":"+f.Path("~/agents"))
			f.writeScript("~/agents/"+c.host, "echo "+c.versionOutput)
			isProtected := c.expected == doctor.On

			result := f.Run("", "secretsctl", "install", "--ide", c.host)
			assert.Equal(t, isProtected, result.Status == 0, result.Stderr)
			if !isProtected {
				assert.Contains(t, result.Stderr, "PROTECTION NOT VERIFIED")
			}
			assert.Equal(t, c.expected, f.readAgentState())
			assert.Equal(t, !isProtected, doctor.Failed(f.diagnose()))
		})
	}
}

func TestUpgradedHostStaysUnverifiedAfterFailedLiveCheck(t *testing.T) {
	f := newWiredMachine(t)
	require.Equal(t, doctor.On, f.readAgentState())
	f.writeScript("~/agents/claude", "echo 3.0.0")
	assert.Equal(t, doctor.Unverified, f.readAgentState())
	assert.True(t, doctor.Failed(f.diagnose("--live")))
	assert.Equal(t, doctor.Unverified, f.readAgentState())
}

func TestHostWithoutTestedReleaseIsUnverified(t *testing.T) {
	f := newFixture(t)
	f.Write("~/.cursor/mcp.json", "{}")
	assert.Contains(t, f.runCtl("install"), "Protection is not verified")
	assert.Equal(t, doctor.Unverified, f.readAgentState())
}

func TestInstallSucceedsIfHostPrintsNoVersion(t *testing.T) {
	f := newFixture(t)
	f.Setenv("PATH", f.Variables.Get("PATH")+":"+f.Path("~/agents"))
	f.writeScript("~/agents/opencode", "echo local")
	assert.Regexp(t, "Protection is not verified: .*opencode printed no version", f.runCtl("install"))
	assert.FileExists(t, f.Path(openCodePlugin))
	assert.Equal(t, doctor.Unverified, f.readAgentState())
	assert.True(t, doctor.Failed(f.diagnose()))
}
