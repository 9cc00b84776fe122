package tests

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/testenv"
)

func TestDenialGivesAbsolutePathOfSafeEnvOutsidePATH(t *testing.T) {
	env := testenv.New(t).WithCommands()
	env.Write(".env", "REGION=north\n")
	assert.NotContains(t, runGuardHook(t, env, "cat .env").Stderr, "PATH")

	event := `{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"cat .env"}}`
	denial := env.Run(event, "bash", "-c", `guard=$(command -v secrets-guard); PATH=/nowhere "$guard"`)
	_, program, found := strings.Cut(strings.TrimSpace(denial.Stderr), "safe-env is not on PATH, so call it as ")
	require.True(t, found, denial.Stderr)
	assert.Equal(t, 0, runGuardHook(t, env, program+" .env").Status)
	assert.Equal(t, "REGION=north\n", env.Run("", "bash", "-c", program+" .env").Stdout)
}
