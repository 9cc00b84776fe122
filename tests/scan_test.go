//go:build unix

package tests

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/scan"
	"secrets-guard/internal/testenv"
)

func generateToken(seed string) string { return "ghp_" + fakesecret.Text(fakesecret.Alnum, 36, seed) }

// newScanFixture returns a fixture with a git repository and a private temporary directory.
func newScanFixture(t *testing.T) fixture {
	t.Parallel()
	f := fixture{testenv.New(t).WithCommands(), t}
	f.Setenv("TMPDIR", t.TempDir())
	f.Setenv("TZ", "UTC")
	f.Write("~/.gitconfig", "[user]\nname = t\nemail = t@example.com\n")
	f.runBash("git init -q")
	return f
}

func (f fixture) runBash(script string) {
	f.t.Helper()
	f.MustRun("bash", "-ec", script)
}

// listFindings runs a scan that must complete, and returns "SEVERITY FILE:LINE RULE" for each finding.
func (f fixture) listFindings(args ...string) (lines []string) {
	f.t.Helper()
	result := f.Run("", "secretsctl", append([]string{"scan", "--format=json"}, args...)...)
	require.Less(f.t, result.Status, 2, result.Stderr)
	var report struct{ Findings []scan.Finding }
	require.NoError(f.t, json.Unmarshal([]byte(result.Stdout), &report))
	for _, finding := range report.Findings {
		lines = append(lines, fmt.Sprintf("%s %s:%d %s", finding.Severity, finding.File, finding.Line, finding.Rule))
	}
	return lines
}

func TestScanSeverityDependsOnGitStatus(t *testing.T) {
	f := newScanFixture(t)
	f.Write(".gitignore", "*.log\nprivate/\nnode_modules/\n")
	for _, file := range []string{"app.log", "forced.log", "private/.env", "private/notes.txt", "node_modules/x/.env", "api/.env"} {
		f.Write(file, "\nTOKEN="+generateToken(file)+"\n")
	}
	f.Write(".env.development", "PORT=3000\n")
	f.Write(".env.example", "TOKEN=\n")
	f.Write("release.jks", "\x00\x01")
	f.Write("logo.png", "\x00"+generateToken("binary"))
	f.runBash("git add -f forced.log .env.development; mkfifo pipe.env; ln -s private/notes.txt link.txt")

	assert.Equal(t, []string{
		"low .env.development:0 dotenv",
		"high api/.env:0 dotenv", "high api/.env:2 known-value",
		"high forced.log:2 github-pat",
		"low private/.env:0 dotenv",
		"high release.jks:0 private-key",
	}, f.listFindings())
	assert.Equal(t, []string{"high app.log:2 github-pat", "high link.txt:2 github-pat"}, f.listFindings("link.txt", "app.log", "app.log"))
	assert.Contains(t, f.listFindings("private"), "high private/notes.txt:2 github-pat")

	f.runBash("rm -r .git")
	assert.Equal(t, []string{"medium api/.env:0 dotenv", "high api/.env:2 known-value"}, f.listFindings("api"))
}

func TestScanUsesConfigurationOfScannedProject(t *testing.T) {
	f := newScanFixture(t)
	value := fakesecret.Text(fakesecret.Alnum, 24, "known")
	f.Write("~/other/.secrets-guard.toml", "version = 1\nsecret_paths = [\"prod.yml\"]\n")
	f.Write("~/.config/secrets-guard/config.toml", "version = 1\n[[allow]]\npath = \"fixtures\"\n")
	f.Write("~/other/prod.yml", "a: b\n")
	f.Write("~/other/fixtures/a.txt", generateToken("a"))
	f.Write("~/other/notes.txt", "try "+value+"\n"+generateToken("b")+" # secrets-guard:allow\n"+generateToken("c"))
	f.Setenv("ACME_TOKEN", value)
	assert.Equal(t, []string{
		"high " + f.Path("~/other/notes.txt") + ":1 known-value",
		"low " + f.Path("~/other/notes.txt") + ":2 github-pat",
		"high " + f.Path("~/other/notes.txt") + ":3 github-pat",
		"medium " + f.Path("~/other/prod.yml") + ":0 configured-path",
	}, f.listFindings("../other"))
}

func TestScanDecodesByteOrderMarks(t *testing.T) {
	f := newScanFixture(t)
	text := "A=1\r\nTOKEN=" + generateToken("wide") + "\r\n"
	for name, order := range map[string]unicode.Endianness{"be.txt": unicode.BigEndian, "le.txt": unicode.LittleEndian} {
		encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
		require.NoError(t, err)
		f.Write(name, encoded)
	}
	f.Write("utf8.txt", "\uFEFF"+text)
	assert.Equal(t, []string{"high be.txt:2 github-pat", "high le.txt:2 github-pat", "high utf8.txt:2 github-pat"}, f.listFindings())
}

func TestScanReportsSecretsOnceAcrossWindows(t *testing.T) {
	f := newScanFixture(t)
	key := "-----BEGIN " + "PRIVATE KEY-----\n" + strings.Repeat(fakesecret.Text(fakesecret.Alnum, 64, "key")+"\n", 20) + "-----END PRIVATE KEY-----\n"
	var expected []string
	for i := range 2500 { // some straddle every edge of the window
		expected = append(expected, fmt.Sprintf("high dump.txt:%d private-key", 23*i+2), fmt.Sprintf("high dump.txt:%d github-pat", 23*i+23))
	}
	f.Write("dump.txt", strings.Repeat(key+generateToken("large")+"\n", 2500))
	assert.True(t, slices.Equal(expected, f.listFindings()))
}

func TestScanExitStatus(t *testing.T) {
	f := newScanFixture(t)
	f.Write("app.yml", "password: "+fakesecret.Text(fakesecret.Alnum, 20, "medium"))
	for args, status := range map[string]int{
		"": 0, "--fail-on=high": 0, "--fail-on=medium": 1, "--fail-on=low": 1, "--staged": 0,
		"--fail-on=low . missing": 2, "--fail-on=grave": 2, "--format=xml": 2, "--scrub": 2, "--staged --transcripts": 2, "--transcripts .": 2,
	} {
		t.Run(args, func(t *testing.T) {
			result := f.Run("", "secretsctl", strings.Fields("scan "+args)...)
			assert.Equal(t, status, result.Status)
			assert.Equal(t, status == 2, result.Stderr != "")
		})
	}
	f.runBash("rm -r .git")
	result := f.Run("", "secretsctl", "scan", "--staged")
	assert.Equal(t, 2, result.Status)
	assert.Contains(t, result.Stderr, "not in a git repository")
}

func TestScanEscapesFileNames(t *testing.T) {
	f := newScanFixture(t)
	const name = "a:b\n`` |\\|<img src=x>\x1b[2J#%.txt"
	token := generateToken("name")
	f.Write(name, token)
	f.Write(token+".env", "")
	output := map[string]string{}
	for _, format := range []string{"text", "json", "sarif", "markdown"} {
		output[format] = f.runCtl("scan", "--format", format)
		assert.NotContains(t, output[format], token[4:12], format)
		assert.NotContains(t, output[format], "\x1b", format)
	}
	assert.Contains(t, output["text"], "high    a:b\\n`` |\\|<img src=x>\\x1b[2J#%.txt:1  github-pat")
	assert.Contains(t, output["markdown"], "| high | ``` a:b\\n`` \\|\\x5c\\|<img src=x>\\x1b[2J#%.txt:1 ``` | github-pat |")
	assert.Contains(t, f.listFindings(), "high "+name+":1 github-pat")

	uri, err := url.Parse(parseSARIFRun(t, output["sarif"]).Get("results.1." + sarifURIPath).Str)
	require.NoError(t, err)
	assert.Equal(t, url.URL{Path: "./" + name}, url.URL{Scheme: uri.Scheme, Path: uri.Path, Fragment: uri.Fragment})
}

func TestScanStagedReadsIndex(t *testing.T) {
	f := newScanFixture(t)
	f.Write("old.txt", generateToken("old")+"\n")
	f.Write("gone.env", "A=1\n")
	f.runBash("git add .; git commit -qm one; git rm -q gone.env")
	f.Write("old.txt", "\n"+generateToken("old")+"\n"+generateToken("new"))
	f.Write("sub/staged.txt", generateToken("staged"))
	f.Write(".npmrc", "_authToken="+fakesecret.Text(fakesecret.Alnum, 30, "npm"))
	f.Write("unstaged.txt", "")
	f.Write("large.bin", strings.Repeat("\x00", 3<<20))
	f.runBash("ln -s old.txt link; git add .; rm .npmrc; echo > sub/staged.txt")
	f.Write("unstaged.txt", generateToken("unstaged"))

	assert.Equal(t, []string{
		"high .npmrc:0 secrets-file", "medium .npmrc:1 labelled-value", "high old.txt:3 github-pat", "high sub/staged.txt:1 github-pat",
	}, f.listFindings("--staged"))
	assert.Equal(t, []string{"high sub/staged.txt:1 github-pat"}, f.listFindings("--staged", "sub"))
}

func TestScanStagedRejectsCommitAsGitHook(t *testing.T) {
	f := newScanFixture(t)
	require.NoError(t, os.Chmod(f.Write(".git/hooks/pre-commit", "#!/bin/sh\nexec secretsctl scan --staged\n"), 0o755))
	f.runBash("echo a > a.txt; git add .; git commit -qm one; git worktree add -q ../tree")
	for _, tree := range []string{f.Project, f.Path("~/tree")} {
		f.Write(tree+"/a.txt", generateToken("hook"))
		result := f.Run("", "git", "-C", tree, "commit", "-qam", "two") // -a stages in a temporary index
		assert.Equal(t, 1, result.Status)
		assert.Contains(t, result.Stderr, "a.txt:1  github-pat")
	}
}

func TestScanRunsNoProgramFromGitConfiguration(t *testing.T) {
	f := newScanFixture(t)
	f.Write("a.txt", generateToken("a"))
	require.NoError(t, os.Chmod(f.Write("~/program", "#!/bin/sh\ntouch ~/ran\nexit 1\n"), 0o755))
	f.runBash(`echo '* filter=x diff=x' > .gitattributes; git add .; touch a.txt; cp ~/program .git/hooks/post-index-change
		for key in core.fsmonitor core.pager diff.external diff.x.textconv filter.x.clean filter.x.smudge; do git config $key ~/program; done`)
	assert.Len(t, f.listFindings(), 1)
	assert.Len(t, f.listFindings("--staged"), 1)

	f.runBash(`rm .git/objects/$(git -c core.fsmonitor= rev-parse :a.txt | sed 's|..|&/|')
		git config remote.origin.url ~/nowhere; git config remote.origin.promisor true; git config remote.origin.uploadpack ~/program`)
	assert.Equal(t, 2, f.Run("", "secretsctl", "scan", "--staged").Status)
	assert.NoFileExists(t, f.Path("~/ran"))

	f.Run("", "git", "status")
	assert.FileExists(t, f.Path("~/ran"), "plain git does run it")
}

func TestScanShowsProgressOnTerminal(t *testing.T) {
	f := newScanFixture(t)
	assert.Contains(t, f.startAtTerminal("scan").waitForExit(0), "Scanning: 0 files")
}
