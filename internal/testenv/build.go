package testenv

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"secrets-guard/internal/filesystem"
)

// RepositoryRoot returns the root of the source tree.
func RepositoryRoot() string {
	dir, _ := os.Getwd() // go test starts in the directory of the package
	for !filesystem.Exists(filepath.Join(dir, "go.mod")) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	return dir
}

// isRaceEnabled reports whether the test runs under the race detector. The commands are then built with
// it too.
func isRaceEnabled() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

var binDir string

var buildCommands = sync.OnceValue(func() (err error) {
	if binDir, err = os.MkdirTemp("", "built-commands-"); err != nil {
		return err
	}
	cmd := exec.Command("go", "build", "-race="+strconv.FormatBool(isRaceEnabled()), "-o", binDir, "./cmd/...")
	cmd.Dir = RepositoryRoot()
	if !isRaceEnabled() { // the detector needs cgo
		cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	}
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("building the commands: %w\n%s", err, output)
	}
	return nil
})

// BinDir returns the directory of the built commands, building them on first use. A package that calls
// it must have a TestMain that calls [Main].
func BinDir(t testing.TB) string {
	t.Helper()
	require.NoError(t, buildCommands())
	return binDir
}

// Main runs a package's tests and then removes the built commands.
func Main(m *testing.M) {
	m.Run()
	_ = os.RemoveAll(binDir)
}
