package tests

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// OpenCode matches its rules against each command of a line alone, so a rule
// also denies every pipeline that the command starts.
func TestOpenCodeFallbackRulesMatchGuard(t *testing.T) {
	f := newFixture(t)
	f.Write(".env", "DB_PASSWORD=synthetic\n")
	f.runCtl("install", "--ide=opencode")
	var settings struct {
		Permission struct{ Bash map[string]string }
	}
	require.NoError(t, json.Unmarshal([]byte(f.Read(openCodeSettings)), &settings))
	require.NotEmpty(t, settings.Permission.Bash)

	for pattern, action := range settings.Permission.Bash {
		assert.Equal(t, "deny", action)
		require.False(t, strings.ContainsAny(pattern, "*?"), "a wildcard matches commands that this test cannot list")
		for _, rest := range []string{"", " | wc -l", " | cut -d= -f1", " | grep -q X", " | secrets-redact --filter"} {
			assert.Equal(t, 2, f.Run("", "secrets-guard", "check", pattern+rest).Status, pattern+rest)
		}
	}
}

func TestRuleTextAdvisesOnlyWhatTheGuardAllows(t *testing.T) {
	f := newFixture(t)
	f.runCtl("install", "--ide=claude")
	advised := 0
	for row := range strings.Lines(f.Read(claudeSkill)) {
		if !strings.HasPrefix(row, "|") {
			continue
		}
		for _, code := range regexp.MustCompile("`([^`]+)`").FindAllStringSubmatch(row, -1) {
			command := strings.ReplaceAll(code[1], `\|`, "|")
			assert.Zero(t, f.Run("", "secrets-guard", "check", command).Status, command)
			advised++
		}
	}
	assert.NotZero(t, advised)
}
