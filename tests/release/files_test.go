//go:build release && linux

package release

import (
	"cmp"
	"debug/buildinfo"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/install"
)

const everyTarget = "linux_amd64,linux_arm64,darwin_amd64,darwin_arm64,windows_amd64,windows_arm64"

func TestEachTargetHasItsFiles(t *testing.T) {
	for target := range strings.SplitSeq(cmp.Or(os.Getenv("TARGETS"), everyTarget), ",") {
		t.Run(target, func(t *testing.T) {
			f := newFixture(t)
			goos, goarch, _ := strings.Cut(target, "_")
			stem := f.stem(target)
			archive, unpack, exe, script := stem+".tar.gz", []string{"tar", "-xzf"}, "", ".sh"
			if goos == "windows" {
				archive, unpack, exe, script = stem+".zip", []string{"unzip", "-q"}, ".exe", ".ps1"
			}
			files := []string{archive, archive + ".sbom.json"}
			if goos == "linux" {
				files = append(files, stem+".deb", stem+".rpm")
			}
			verified := f.MustRun("env", "-C", getDistPath(""), "sh", "-c", `grep -F "$0" checksums.txt | sha256sum -c`, stem)
			for _, file := range files {
				assert.Contains(t, verified, file+": OK")
			}
			assert.Contains(t, f.Read(getDistPath(archive+".sbom.json")), "pkg:golang/mvdan.cc/sh")

			f.MustRun(unpack[0], unpack[1], getDistPath(archive))
			for _, file := range []string{"install" + script, "uninstall" + script, "scripts/secretsctl" + script, "LICENSE", "docs/install.md"} {
				assert.FileExists(t, f.Path(filepath.Join(stem, file)))
			}
			for _, name := range install.Commands() {
				f.MustRun("env", "-C", stem+"/bin", "sha256sum", "-c", name+exe+".sha256")
				info, err := buildinfo.ReadFile(f.Path(stem + "/bin/" + name + exe))
				require.NoError(t, err)
				assert.Equal(t, "secrets-guard/cmd/"+name, info.Path)
				assert.Subset(t, info.Settings, []debug.BuildSetting{{Key: "GOOS", Value: goos}, {Key: "GOARCH", Value: goarch}})
			}
		})
	}
}
