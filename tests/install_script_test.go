package tests

import (
	"debug/buildinfo"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/testenv"
)

func TestInstallScripts(t *testing.T) {
	f := newFixture(t)
	f.AddGoToolchain()
	f.Setenv("TMPDIR", filepath.Dir(f.Write("~/temp files/.keep", "")))
	require.NoError(t, os.Symlink(testenv.RepositoryRoot(), f.Path("~/my checkout")))
	before := f.snapshotHome()
	script := func(name string, args ...string) string {
		result := f.Run("", f.Path("~/my checkout/"+name), args...)
		require.Zero(t, result.Status, result.Stderr)
		return result.Stdout
	}

	assert.Contains(t, script("install.sh", "--ide", "claude", "--bin-dir", "my bin"), "[secrets-guard] Blocked:")
	assert.Equal(t, []string{f.Path("my bin/secrets-guard")}, f.preToolCommands(claudeSettings))
	info, err := buildinfo.ReadFile(f.Path("my bin/secrets-guard"))
	require.NoError(t, err)
	assert.Subset(t, info.Settings, []debug.BuildSetting{{Key: "CGO_ENABLED", Value: "0"}, {Key: "-trimpath", Value: "true"}})

	script("uninstall.sh")
	assert.Equal(t, before, f.snapshotHome())
}

func TestInstallScriptReportsMissingGo(t *testing.T) {
	f := newFixture(t)
	dirname, err := exec.LookPath("dirname")
	require.NoError(t, err)
	require.NoError(t, os.Symlink(dirname, f.Path("dirname")))
	f.Setenv("PATH", f.Project)

	result := f.Run("", filepath.Join(testenv.RepositoryRoot(), "install.sh"))
	assert.Equal(t, 1, result.Status)
	assert.Contains(t, result.Stderr, "needs Go")
}
