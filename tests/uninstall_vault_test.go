package tests

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestUninstallReportsRetainedVault(t *testing.T) {
	f := newFixture(t)
	f.runCtl("install")
	require.NotContains(t, f.runCtl("uninstall"), "vault")

	f.runCtl("install")
	f.runCtl("vault", "init", "--key-file")
	assert.Contains(t, f.runCtl("uninstall"), "Your vault is kept in ~")
	assert.Contains(t, f.runCtl("vault", "init"), "already exists")
}
