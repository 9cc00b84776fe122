//go:build unix

package host

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"secrets-guard/internal/process"
)

func TestResolveUserDirectory(t *testing.T) {
	for _, c := range []struct {
		spec                         *Spec
		variable, standard, expected string
	}{
		{&Claude, "CLAUDE_CONFIG_DIR", "/h/.claude", "/x"},
		{&Codex, "CODEX_HOME", "/h/.codex", "/x"},
		{&OpenCode, "XDG_CONFIG_HOME", "/h/.config/opencode", "/x/opencode"},
		{&Gemini, "GEMINI_CLI_HOME", "/h/.gemini", "/x/.gemini"},
		{&Copilot, "COPILOT_HOME", "/h/.copilot", "/x"},
		{&Cursor, "CURSOR_CONFIG_DIR", "/h/.cursor", "/h/.cursor"},
	} {
		t.Run(c.spec.Name, func(t *testing.T) {
			assert.Contains(t, All, c.spec)
			assert.Equal(t, c.standard, c.spec.UserDirectory.Resolve(process.Env{"HOME=/h"}))
			assert.Equal(t, c.standard, c.spec.UserDirectory.Resolve(process.Env{"HOME=/h", c.variable + "=relative"}))
			assert.Equal(t, c.expected, c.spec.UserDirectory.Resolve(process.Env{"HOME=/h", c.variable + "=/x"}))
			assert.Empty(t, c.spec.UserDirectory.Resolve(nil))
		})
	}
}

func TestResolveTranscript(t *testing.T) {
	databases, toolOutput := Codex.Transcripts[2], Copilot.Transcripts[1]
	assert.Equal(t, "/x", databases.Resolve(process.Env{"CODEX_HOME=/x"}))
	assert.Equal(t, "/y", databases.Resolve(process.Env{"CODEX_HOME=/x", "CODEX_SQLITE_HOME=/y"}))
	assert.Equal(t, "/t", toolOutput.Resolve(process.Env{"HOME=/h", "TMPDIR=/t"}))
}
