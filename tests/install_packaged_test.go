package tests

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestInstallPreservesPackagedCommands(t *testing.T) {
	f := newFixture(t)
	f.runCtl("install", "--bin-dir=~/usr/bin")
	require.NoError(t, os.RemoveAll(f.Path("~/.local")))
	f.Write("~/usr/share/secrets-guard/packaged", "")
	f.Write("~/usr/bin/safe-env", f.Read("~/usr/bin/safe-env")+"the package's own build")
	before := f.snapshotHome()
	packaged := f.Path("~/usr/bin/secretsctl")

	require.Zero(t, f.Run("", packaged, "install", "--ide=claude").Status)
	assert.Equal(t, []string{f.Path("~/usr/bin/secrets-guard")}, f.preToolCommands(claudeSettings))
	assert.Contains(t, f.Run("", "secretsctl", "install", "--bin-dir=~/usr/bin").Stderr, "belongs to a package")

	assert.Contains(t, f.runCtl("uninstall"), "for the package manager")
	assert.Equal(t, before, f.snapshotHome())
}
