//go:build wine && linux

// Package wine runs the Windows build under Wine. Run it with tests/wine/run.
package wine

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"secrets-guard/internal/testenv"
)

// prefix is the Wine prefix of this run. Each test has a user profile in it.
var prefix string

func TestMain(m *testing.M) {
	var err error
	if prefix, err = os.MkdirTemp("", "wine-"); err == nil {
		if err = errors.Join(bootWine(), buildRelease("1.0.0"), buildRelease("2.0.0")); err == nil {
			m.Run()
		}
		_ = newWineCommand("wineserver", "--kill").Run() // this prefix's own server
		_ = newWineCommand("wineserver", "--wait").Run()
		_ = os.RemoveAll(prefix)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "preparing Wine:", err)
		os.Exit(1)
	}
}

func wineEnv() []string {
	return []string{
		"WINEPREFIX=" + prefix, "HOME=" + prefix, "PATH=/usr/bin:/bin", "LANG=C.UTF-8", "WINEDEBUG=-all",
		"WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=", // no downloads, no desktop entries
	}
}

// newWineCommand returns a command whose streams are closed, because Wine's services would keep a pipe
// open.
func newWineCommand(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env = wineEnv()
	return cmd
}

func bootWine() error {
	for _, cmd := range []*exec.Cmd{
		newWineCommand("wineserver", "--persistent=600"),
		newWineCommand("wineboot", "--init"),
		exec.Command("x86_64-w64-mingw32-ld", "--shared", "--entry=0", "testdata/bcryptprimitives.def",
			"-o", toUnixPath(`C:\windows\system32\bcryptprimitives.dll`)),
	} {
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("%s: %w", cmd, err)
		}
	}
	return nil
}

// getReleaseDirectory returns the directory that the commands of version are built in.
func getReleaseDirectory(version string) string { return `C:\Downloads\secrets-guard ` + version }

func buildRelease(version string) error {
	cmd := exec.Command("go", "build", "-trimpath", "-ldflags", "-s -w -X secrets-guard/internal/process.Version="+version,
		"-o", toUnixPath(getReleaseDirectory(version))+string(filepath.Separator), "./cmd/...")
	cmd.Dir, cmd.Stderr = testenv.RepositoryRoot(), os.Stderr
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS=windows", "GOARCH=amd64")
	return cmd.Run()
}
