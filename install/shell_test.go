package install

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestQuoteProgramPreservesHandlerIdentity(t *testing.T) {
	managed := Handler{Command: "secrets-guard", Args: []string{"--host", "codex"}}.identity()
	for _, c := range []struct{ goos, path, expected string }{
		{"linux", "/opt/bin/secrets-guard", "/opt/bin/secrets-guard"},
		{"linux", "/a b/$HOME/secrets-guard", "'/a b/$HOME/secrets-guard'"},
		{"linux", "/home/josé@corp/secrets-guard", "'/home/josé@corp/secrets-guard'"},
		{"darwin", "/Users/o'neil/secrets-guard", `'/Users/o'\''neil/secrets-guard'`},
		{"windows", `C:\Users\ana\secrets-guard.exe`, "C:/Users/ana/secrets-guard.exe"},
		{"windows", `C:\Users\Ana O'Neil\secrets-guard.exe`, "& 'C:/Users/Ana O''Neil/secrets-guard.exe'"},
		{"windows", `C:\Users\O’Neil\secrets-guard.exe`, "& 'C:/Users/O’’Neil/secrets-guard.exe'"},
	} {
		t.Run(c.path, func(t *testing.T) {
			quoted := quoteProgram(c.goos, c.path)
			assert.Equal(t, c.expected, quoted)
			assert.Equal(t, managed, Handler{Command: quoted + " --host codex"}.identity())
		})
	}
}

func TestHandlerIdentityRejectsSimilarCommands(t *testing.T) {
	managed := Handler{Command: "secrets-guard --host codex"}.identity()
	for _, line := range []string{
		"",
		"secrets-guard",
		"secrets-guard --host codex && notify",
		"log; /bin/secrets-guard --host codex",
		"nice secrets-guard --host codex",
		"my-secrets-guard --host codex",
		"/opt/secrets-guard/audit --host codex",
		"$(which audit) secrets-guard --host codex",
	} {
		t.Run(line, func(t *testing.T) {
			assert.NotEqual(t, managed, Handler{Command: line}.identity(), line)
		})
	}
}
