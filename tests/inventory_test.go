//go:build unix

package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/session"
)

const inventoryCall = `{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":TEXT}}`

func newInventoryFixture(t *testing.T) fixture {
	f := newFixture(t)
	f.Setenv("PATH", f.Variables.Get("PATH")+":/usr/bin:/bin")
	return f
}

// writeSecret writes a dotenv file, and returns its secret, which has no format that the redactor detects.
func (f fixture) writeSecret(path string) string {
	secret := fakesecret.Text(fakesecret.Hex, 32, path)
	f.Write(path, "REGION=eu-west-1\nSHOP_TOKEN="+secret+"\n")
	return secret
}

func (f fixture) isMaskedInResult(secret string) bool {
	return strings.Contains(f.Run(insertText(knownResult, "got "+secret), "secrets-redact").Stdout, "<SECRET:")
}

func (f fixture) runGuardOn(command string) int {
	return f.Run(insertText(inventoryCall, command), "secrets-guard").Status
}

// ageProject backdates the project, so that the index trusts its timestamps.
func (f fixture) ageProject() {
	require.NoError(f.t, filepath.WalkDir(f.Home, func(path string, _ os.DirEntry, _ error) error {
		return os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour))
	}))
}

func (f fixture) createDirectories(count int) {
	for i := range count {
		f.Write(fmt.Sprintf("src/d%d/main.c", i), "")
	}
}

func TestInventoryServesEveryCommand(t *testing.T) {
	f := newInventoryFixture(t)
	nested, stored := f.writeSecret("apps/api/.env"), fakesecret.Text(fakesecret.Alnum, 30, "store")
	f.Write("~/.aws/credentials", "[default]\naws_secret_access_key = "+stored)
	f.Write("notes.txt", "see "+nested+" and "+stored)
	f.Write("~/.claude/projects/p/s.jsonl", `{"text":"see `+nested+`"}`+"\n")
	f.Setenv("BUILD_ID", nested)
	const expected = "<SECRET:SHOP_TOKEN> and <SECRET:aws_secret_access_key>"

	assert.Equal(t, "see "+expected, f.Run(f.Read("notes.txt"), "secrets-redact", "--filter").Stdout)
	assert.Equal(t, "see "+expected, f.MustRun("secrets-redact", "--", "cat", "notes.txt"))
	assert.True(t, f.isMaskedInResult(stored))
	assert.Equal(t, 2, f.Run(insertText(knownPrompt, "try "+nested), "secrets-guard").Status)
	assert.Contains(t, f.MustRun("safe-env"), "BUILD_ID=<REDACTED:32>")
	assert.Contains(t, f.Run("", "secretsctl", "scan").Stdout, "notes.txt")
	assert.Contains(t, f.Run("", "secretsctl", "scan", "--transcripts").Stdout, "SHOP_TOKEN")

	status := f.runCtl("status")
	assert.Regexp(t, `apps/api/\.env +1\n`, status)
	assert.Regexp(t, `~/\.aws/credentials +1\n`, status)
	assert.NotContains(t, status+f.runCtl("status", "--json"), nested[:8])
}

func TestInventoryIncludesMainCheckoutAndSuperproject(t *testing.T) {
	f := newInventoryFixture(t)
	secret := f.writeSecret("apps/api/.env")
	f.MustRun("git", "init", "-q")
	f.MustRun("git", "-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-q", "--allow-empty", "-m", "first")
	f.MustRun("git", "worktree", "add", "-q", "../linked")
	f.MustRun("git", "init", "-q", "libs/nested")
	f.MustRun("git", "init", "-q", "../unrelated")
	for dir, expected := range map[string]bool{"~/linked": true, "libs/nested": true, "~/unrelated": false} {
		assert.Equal(t, expected, f.withDirectory(dir).isMaskedInResult(secret), dir)
	}
}

func TestInventoryIncludesPathsThatCallsName(t *testing.T) {
	for command, path := range map[string]string{
		"cd ../other && npm start":                   "~/other/.env",
		"cd ../other/cmd && go run .":                "~/other/.env",
		"make -C ~/other":                            "~/other/config/.env",
		"direnv exec ../other make":                  "~/other/.envrc",
		"npx dotenvx run -f a.vars b.vars -- make":   "b.vars",
		"node --env-file=conf/live app.js":           "conf/live",
		"set -a; . ../live.sh; make":                 "~/live.sh",
		"./run --config node_modules/a/lib/prod.env": "node_modules/a/lib/prod.env",
	} {
		t.Run(command, func(t *testing.T) {
			f := newInventoryFixture(t)
			secret := f.writeSecret(path)
			require.False(t, f.isMaskedInResult(secret))
			require.Zero(t, f.runGuardOn(command))
			assert.True(t, f.isMaskedInResult(secret))
		})
	}
}

func TestWrapperKnowsFileThatItsCommandLoads(t *testing.T) {
	f := newInventoryFixture(t)
	secret := f.writeSecret("live.vars")
	f.writeScript("bin/dotenvx", "echo "+secret)
	require.Equal(t, secret+"\n", f.MustRun("secrets-redact", "--", "bin/dotenvx", "run", "--", "true"))
	assert.Equal(t, "<SECRET:SHOP_TOKEN>\n", f.MustRun("secrets-redact", "--", "bin/dotenvx", "run", "-f", "live.vars", "--", "true"))
}

func TestNewFileCountsOnNextResult(t *testing.T) {
	for _, path := range []string{".env.local", "apps/api/.env", "apps/api/new/dir/.env", "src/d7/.env", "~/.config/fish/config.fish"} {
		for _, directoryCount := range []int{10, 300} {
			t.Run(fmt.Sprint(path, directoryCount), func(t *testing.T) {
				f := newInventoryFixture(t)
				f.Write("apps/api/package.json", "{}")
				f.createDirectories(directoryCount)
				f.ageProject()
				require.False(t, f.isMaskedInResult(fakesecret.Text(fakesecret.Hex, 32, path)))
				secret := f.writeSecret(path)
				if strings.HasPrefix(path, "src") && directoryCount > 10 { // not watched, so it is checked after 200 µs per directory
					time.Sleep(100 * time.Millisecond)
				}
				assert.True(t, f.isMaskedInResult(secret))
			})
		}
	}
}

func TestIndexIsPrivateAndHasNoValue(t *testing.T) {
	f := newInventoryFixture(t)
	first, second := f.writeSecret("apps/api/.env"), fakesecret.Text(fakesecret.Hex, 32, "rotated")
	f.ageProject()
	f.runGuardOn("dotenvx run -e A=" + first + " -f " + first + " -- curl https://example.com/" + first + "/a.env")
	require.True(t, f.isMaskedInResult(first))
	require.True(t, f.isMaskedInResult(first), "from the index")

	files, err := filepath.Glob(filepath.Join(session.GetDirectory(f.Variables), "*"))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		info, err := os.Stat(file)
		require.NoError(t, err)
		assert.Zero(t, info.Mode().Perm()&0o077)
		assert.NotContains(t, f.Read(file), first[:8])
	}
	f.Write("apps/api/.env", "SHOP_TOKEN="+second+"\nREGION=eu-west-1\n") // of the same size
	assert.True(t, f.isMaskedInResult(second))
	assert.False(t, f.isMaskedInResult(first))
}

func TestInventorySurvivesFaults(t *testing.T) {
	for name, injectFault := range map[string]func(f fixture){
		"symlink loops": func(f fixture) {
			require.NoError(f.t, os.Symlink("..", f.Path("apps/loop")))
			require.NoError(f.t, os.Symlink(".env", f.Path("apps/.env")))
		},
		"FIFOs": func(f fixture) {
			for _, path := range []string{".env", "apps/secrets", "~/.aws", "~/.netrc"} {
				require.NoError(f.t, syscall.Mkfifo(f.Path(path), 0o600))
			}
		},
		"no session directory": func(f fixture) { f.Setenv("XDG_RUNTIME_DIR", f.Write("~/file", "")) },
		"truncated index": func(f fixture) {
			f.isMaskedInResult("text")
			files, _ := filepath.Glob(filepath.Join(session.GetDirectory(f.Variables), "*"))
			for _, file := range files {
				f.Write(file, f.Read(file)[:len(f.Read(file))*3/4])
			}
		},
		"many secret files": func(f fixture) {
			for i := range 400 {
				f.Write(fmt.Sprintf("apps/api/.env.%d", i), "A=1")
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newInventoryFixture(t)
			secret := f.writeSecret("apps/api/.env")
			f.ageProject()
			injectFault(f)
			assert.True(t, f.isMaskedInResult(secret))
		})
	}
}

func TestHomeDirectoryIsNotWalked(t *testing.T) {
	f := newInventoryFixture(t).withDirectory("~/")
	own, other := f.writeSecret("~/.env"), f.writeSecret("~/code/shop/.env")
	assert.True(t, f.isMaskedInResult(own))
	assert.False(t, f.isMaskedInResult(other))
	require.Zero(t, f.runGuardOn("cd code/shop && make"))
	assert.True(t, f.isMaskedInResult(other))
}

func TestConcurrentHooksShareIndex(t *testing.T) {
	f := newInventoryFixture(t)
	f.createDirectories(100)
	var group sync.WaitGroup
	for i := range 50 {
		secret := f.writeSecret(fmt.Sprintf("~/other%d/.env", i))
		group.Go(func() {
			f.runGuardOn(fmt.Sprintf("cd ../other%d && make", i))
			assert.True(t, f.isMaskedInResult(secret), i)
		})
	}
	group.Wait()
}

func TestGuardDeniesBareValuesAndSessionFiles(t *testing.T) {
	f := newInventoryFixture(t)
	f.Write("secrets/db_password.txt", "hunter2\n")
	f.Write("secrets/README.md", "Generated\n")
	f.Write("secrets/.gitignore", "*.txt\n")
	f.Write("pkg/secrets/store_test.go", fakesecret.Expand(`var token = "{{alnum:32}}"`, ""))
	f.Write("pkg/secrets/__init__.py", "pass\n")
	f.Write("pkg/secrets/config.yaml", "backend: vault\n")
	f.Write("pkg/secrets/schema.json", `{"type":"object"}`)
	for command, expected := range map[string]int{
		"cat secrets/db_password.txt": 2, "cat secrets/*": 2, "grep -r . secrets": 2, "secrets-redact --filter < secrets/db_password.txt": 2,
		"cat secrets/README.md secrets/.gitignore": 0, "wc -c secrets/db_password.txt": 0, "cat pkg/secrets/*": 0, "grep -rn token pkg/secrets": 0,
		"cat /tmp/a" + session.Extension:                    2,
		"cat " + session.GetDirectory(f.Variables) + "/*":   2,
		"grep -r . " + session.GetDirectory(f.Variables):    2,
		`cat "$XDG_RUNTIME_DIR"/secrets-guard/private-file`: 2,
	} {
		assert.Equal(t, expected, f.runGuardOn(command), command)
	}
}
