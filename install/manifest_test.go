//go:build unix

package install

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/testenv"
)

// A releasedInstallation is the home directory before and after a released secretsctl ran `install`
// and `connect`, and the manifest that it wrote. The content of each [File] is shortened to its name.
type releasedInstallation struct {
	Original, Installed map[string]string
	Manifest            json.RawMessage
}

func loadReleasedInstallation(t *testing.T, env *testenv.Env) (fixture releasedInstallation) {
	t.Helper()
	data, err := os.ReadFile("testdata/manifest_v1.json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(bytes.ReplaceAll(data, []byte("$HOME"), []byte(env.Home)), &fixture))
	for path, content := range fixture.Installed {
		env.Write("~/"+path, content)
	}
	env.Write("~/.local/state/secrets-guard/install.json", string(fixture.Manifest))
	return fixture
}

func TestManifestVersion1RoundTrip(t *testing.T) {
	env := testenv.New(t)
	loadReleasedInstallation(t, env)
	m, err := loadManifest(env.Variables)
	require.NoError(t, err)
	require.NotEmpty(t, m.Records)
	encoded, err := json.Marshal(m)
	require.NoError(t, err)
	assert.JSONEq(t, m.savedText, string(encoded))
}

func TestUninstallWithManifestVersion1RestoresOriginalBytes(t *testing.T) {
	env := testenv.New(t)
	fixture := loadReleasedInstallation(t, env)
	plan, err := Uninstall(Options{Env: env.Variables, BinDir: DefaultBinDir(env.Variables)})
	require.NoError(t, err)
	plan.Apply()
	require.False(t, plan.Failed())

	for path := range fixture.Installed {
		if original, existed := fixture.Original[path]; existed {
			assert.Equal(t, original, env.Read("~/"+path), path)
		} else {
			assert.NoFileExists(t, env.Path("~/"+path))
		}
	}
	assert.NoDirExists(t, env.Path("~/.claude/skills"))
	assert.NoFileExists(t, env.Path("~/.local/state/secrets-guard/install.json"))
}
