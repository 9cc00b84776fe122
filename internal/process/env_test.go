package process

import (
	"maps"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEnvSplitsAtFirstEqualsSign(t *testing.T) {
	env := Env{"A=b=c", "EMPTY=", `=C:=C:\`, "stray"}
	assert.Equal(t, map[string]string{"A": "b=c", "EMPTY": ""}, maps.Collect(env.All()))

	_, set := env.Lookup("EMPTY")
	assert.True(t, set)
	_, set = env.Lookup("stray")
	assert.False(t, set)
}

func TestDirectoriesAreAbsoluteOrEmpty(t *testing.T) {
	home, other := t.TempDir(), t.TempDir()
	withHome := func(home string, more ...string) Env {
		return append(Env{"HOME=" + home, "USERPROFILE=" + home}, more...)
	}

	assert.Equal(t, other, withHome(home, "XDG_CONFIG_HOME="+other).ConfigHome())
	assert.Equal(t, filepath.Join(home, ".config"), withHome(home, "XDG_CONFIG_HOME=relative").ConfigHome())
	assert.Empty(t, withHome("relative").ConfigHome())

	assert.Equal(t, filepath.Join(home, ".local", "share", "secrets-guard"), withHome(home).VaultHome())
	assert.Equal(t, other, withHome(home, "SECRETS_GUARD_HOME="+other).VaultHome())
	assert.Empty(t, withHome(home, "SECRETS_GUARD_HOME=relative").VaultHome(), "and not the usual vault, which was not meant")
	assert.Empty(t, withHome("").VaultHome())
}
