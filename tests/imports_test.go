package tests

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/testenv"
)

// These commands run on every tool call and see every secret, so they must
// start fast and have no means to reach the network.
func TestSmallCommandsImportNoNetworkCode(t *testing.T) {
	for _, command := range []string{"secrets-guard", "secrets-redact", "safe-env"} {
		list := exec.CommandContext(t.Context(), "go", "list", "-deps", "./cmd/"+command)
		list.Dir = testenv.RepositoryRoot()
		output, err := list.CombinedOutput()
		require.NoError(t, err, "%s", output)

		packages := strings.Fields(string(output))
		require.Contains(t, packages, "os")
		assert.NotContains(t, packages, "net/http", command)
		assert.NotContains(t, packages, "net", command)
		assert.NotContains(t, packages, "mvdan.cc/sh/v3/expand", "its initialization slows the start of %s", command)
		if command != "safe-env" { // whose argument parser imports net/url
			assert.NotContains(t, packages, "net/netip", "its initialization slows the start of %s", command)
		}
		for _, part := range []string{"internal/vault", "filippo.io/age", "go-keyring", "godbus"} {
			assert.NotContains(t, string(output), part, "%s must have no way into the vault", command)
		}
		if command == "secrets-guard" {
			assert.NotContains(t, packages, "secrets-guard/internal/inventory/fileformat", "its parsers slow every tool call's start")
		}
	}
}
