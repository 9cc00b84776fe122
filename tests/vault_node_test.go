//go:build system

package tests

import (
	"encoding/json"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestSystemImportMatchesNodeOracle(t *testing.T) {
	node, err := exec.LookPath("node")
	require.NoError(t, err)
	f := newFixture(t)
	checkLoaderAgreement(t, ".env", 5000, func(texts []string) (all []map[string]string) {
		input, err := json.Marshal(texts)
		require.NoError(t, err)
		result := f.Run(string(input), node, "-p", "JSON.stringify(JSON.parse(fs.readFileSync(0)).map(text => util.parseEnv(text)))")
		require.NoError(t, json.Unmarshal([]byte(result.Stdout), &all), result.Stderr)
		return all
	})
}
