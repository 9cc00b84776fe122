//go:build release && linux

package release

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/install"
)

func TestArchiveInstallsWithoutGo(t *testing.T) {
	f := newFixture(t)
	archive := f.unpackArchive()
	f.MustRun(archive + "/install.sh")
	require.NoError(t, os.RemoveAll(archive))

	f.assertProtected("~/.local/bin")
	for _, name := range install.Commands() {
		assert.Equal(t, name+" "+f.version()+"\n", f.MustRun(f.Path("~/.local/bin/"+name), "--version"))
	}
	f.MustRun(f.unpackArchive() + "/uninstall.sh")
	f.assertUntouched()
}

func TestDamagedArchiveInstallsNothing(t *testing.T) {
	for _, file := range append(install.Commands(), "safe-env.sha256") {
		t.Run(file, func(t *testing.T) {
			f := newFixture(t)
			archive := f.withPowerShellScripts(f.unpackArchive())
			if name, isSum := strings.CutSuffix(file, ".sha256"); isSum {
				require.NoError(t, os.Remove(archive+"/bin/"+file))
				file = name
			} else {
				f.Write(archive+"/bin/"+file, f.Read(archive+"/bin/"+file)+"\x00") // it would still run
			}
			for _, script := range [][]string{{archive + "/install.sh"}, {f.pwsh(), "-File", archive + "/install.ps1"}} {
				result := f.Run("", script[0], script[1:]...)
				assert.Equal(t, 1, result.Status, script)
				assert.Contains(t, result.Stderr, "bin/"+file+" does not match its checksum", script)
			}
			f.assertUntouched()
		})
	}
}

func TestPackagedCommandsAreUsedInPlace(t *testing.T) {
	for format, commands := range map[string]struct{ install, verify, remove string }{
		"deb": {
			install: `mkdir -p "$ROOT/var/lib/dpkg" && deb --install "$FILE"`,
			verify:  `test -z "$(deb --verify secrets-guard)"`,
			remove:  `deb --remove secrets-guard`,
		},
		"rpm": {
			install: `rpm --root "$ROOT" --install --nodeps --noscripts "$FILE"`,
			verify:  `rpm --root "$ROOT" --verify --nodeps --nouser --nogroup secrets-guard`,
			remove:  `rpm --root "$ROOT" --erase --noscripts secrets-guard`,
		},
	} {
		t.Run(format, func(t *testing.T) {
			f := newFixture(t)
			f.Setenv("ROOT", f.Path("~/root"))
			f.Setenv("FILE", getDistPath(f.stem("linux_amd64")+"."+format))
			f.Setenv("PATH", f.Path("~/root/usr/bin")+":"+f.Variables.Get("PATH")+":/usr/sbin:/sbin")
			const deb = `deb() { dpkg --root "$ROOT" --log /dev/null --force-not-root --force-script-chrootless "$@"; }; `
			f.MustRun("sh", "-c", deb+commands.install)

			f.MustRun("secretsctl", "install")
			f.assertProtected("~/root/usr/bin")
			assert.NoDirExists(t, f.Path("~/.local/bin"))
			assert.Contains(t, f.MustRun("secretsctl", "uninstall"), "for the package manager")
			f.assertUntouched()

			f.MustRun("sh", "-c", deb+commands.verify)
			assert.FileExists(t, f.Path("~/root/usr/share/bash-completion/completions/secretsctl"))
			f.MustRun("sh", "-c", deb+commands.remove)
			assert.NoFileExists(t, f.Path("~/root/usr/bin/secretsctl"))
			assert.NoDirExists(t, f.Path("~/root/usr/share/secrets-guard"))
		})
	}
}

func TestCloneInstalls(t *testing.T) {
	f := newFixture(t)
	f.addGoToolchain()
	clone := f.clone()
	f.MustRun(clone + "/install.sh")
	f.assertProtected("~/.local/bin")
	f.MustRun(clone + "/uninstall.sh")
	f.assertUntouched()

	f.MustRun("go", "install", "-C", clone, "-trimpath", "./cmd/...")
	f.MustRun(f.Path("~/go/bin/secretsctl"), "install")
	f.assertProtected("~/.local/bin")
}

func TestHooksWorkDuringUpgrade(t *testing.T) {
	f := newFixture(t)
	releases := []string{f.unpackArchive() + "/bin/", f.Path("~/next") + "/"}
	f.MustRun("sh", "-ec", `cp -R "$0" "$1"; for file in "$1"*; do printf 'another build' >>"$file"; done`, releases[0], releases[1])
	f.MustRun(releases[0]+"secretsctl", "install")

	upgrades := f.Command("sh", "-ec", `for _ in 1 2 3 4 5; do "$0" install; "$1" install; done`,
		releases[0]+"secretsctl", releases[1]+"secretsctl")
	done := make(chan error, 1)
	go func() { done <- upgrades.Run() }()
	for len(done) == 0 {
		f.assertProtected("~/.local/bin")
	}
	require.NoError(t, <-done)
	assert.True(t, strings.HasSuffix(f.Read("~/.local/bin/secrets-guard"), "another build"))
}
