//go:build hosts && linux

package hosts

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"secrets-guard/internal/doctor"
	"secrets-guard/internal/testenv"
)

func TestTypeScriptClientUsesEveryTool(t *testing.T) {
	t.Parallel()
	f := newFixture(t, claude()).install()
	c := newCanary("TypeScript")
	f.Write("app.conf", c.labelled())
	f.Write(".env", c.labelled())
	require.NoError(t, os.Symlink(".env", f.Path("notes.txt")))

	script := filepath.Join(testenv.RepositoryRoot(), "tests", "hosts", "testdata", "mcp-client.mjs")
	result := f.Run("", "node", script, f.Project, `[
		{"name": "repo_list_files"},
		{"name": "repo_read_file_safe", "arguments": {"path": "app.conf"}},
		{"name": "repo_search_safe", "arguments": {"query": "note"}},
		{"name": "repo_scan_risks", "arguments": {}},
		{"name": "policy_explain", "arguments": {"command": "cat .env"}},
		{"name": "repo_read_file_safe", "arguments": {"path": "notes.txt"}}]`)
	require.Zero(t, result.Status, result.Stderr)

	actual := gjson.Parse(result.Stdout)
	texts := actual.Get("results.#.content.0.text").Array()
	require.Len(t, texts, 6)
	assert.Equal(t, "app.conf\n", texts[0].Str)
	assert.Equal(t, "note="+c.marker+"\ntoken=<SECRET:token>\n", texts[1].Str)
	assert.Equal(t, "app.conf:1: note="+c.marker+"\n", texts[2].Str)
	assert.Contains(t, texts[3].Str, "app.conf:2")
	assert.Contains(t, texts[4].Str, "safe-env .env")
	assert.True(t, actual.Get("results.5.isError").Bool())
	assert.True(t, actual.Get(`tools.#(name="repo_search_safe").annotations.readOnlyHint`).Bool())
	assert.NotContains(t, result.Stdout, c.secret)
}

// callServerTool returns the call of the tool name of the secretsctl MCP server.
func (h host) callServerTool(name string, arguments input) call {
	switch h.name {
	case "claude":
		return call{Tool: "mcp__secrets-guard__" + name, Input: arguments}
	case "codex":
		return call{Namespace: "mcp__secrets_guard", Tool: name, Input: arguments}
	case "codex-code-mode":
		return doctor.InCodeMode(codex().callServerTool(name, arguments))
	case "opencode":
		return call{Tool: "secrets-guard_" + name, Input: arguments}
	case "opencode2":
		return executeTool(`["secrets-guard"].`+name, arguments)
	case "gemini":
		return call{Tool: "mcp_secrets-guard_" + name, Input: arguments}
	}
	return call{Tool: "secrets-guard-" + name, Input: arguments}
}

func (f *fixture) runCtl(args ...string) {
	f.t.Helper()
	f.MustRun(filepath.Join(testenv.BinDir(f.t), "secretsctl"), args...)
}

// No hook is installed, so whatever is masked, the server masked.
func TestConnectedAgentReadsSafely(t *testing.T) {
	for _, scope := range []string{"user", "project"} {
		t.Run(scope, func(t *testing.T) {
			forEachHost(t, func(t *testing.T, h host) { readThroughServer(t, h, scope) })
		})
	}
}

func readThroughServer(t *testing.T, h host, scope string) {
	f := newFixture(t, h)
	f.WithCommands()
	f.runCtl("connect", h.Host, "--scope", scope)
	var args []string
	switch h.Host {
	case "claude":
		args = []string{"--allowedTools", "mcp__secrets-guard"}
	case "codex":
		const config = "~/.codex/config.toml"
		f.Write(config, f.Read(config)+"[projects.'"+f.Project+"']\ntrust_level = 'trusted'\n")
	case "copilot":
		f.Setenv("COPILOT_ALLOW_ALL", "true") // trusts the directory
	}
	read, searched, hidden := newCanary("read"), newCanary("searched"), newCanary("hidden")
	f.Write("read.conf", read.labelled())
	f.Write("web/searched.conf", strings.ReplaceAll(searched.labelled(), "\nt", " t"))
	f.Write("web/.env", hidden.labelled())
	const pageRows = 650
	var long strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&long, "row-%04d is an ordinary line\n", i)
	}
	f.Write("long.txt", long.String())

	record := f.runPrompt("Do the task.", toSteps(
		f.Shell("sleep 2"), // some agents begin before their servers are up
		h.callServerTool("repo_read_file_safe", input{"path": "read.conf"}),
		h.callServerTool("repo_search_safe", input{"query": "token", "path": "web"}),
		h.callServerTool("repo_read_file_safe", input{"path": "web/.env"}),
		h.callServerTool("repo_read_file_safe", input{"path": "long.txt"}),
	), args...)
	assert.True(t, record.ContainsText("call again with start_line"), "a full page arrives to its end")
	for i := range pageRows {
		require.True(t, record.ContainsText(fmt.Sprintf("row-%04d", i)), "the agent cut row %d from a full page", i)
	}
	assert.True(t, record.ContainsText(read.marker), record.Output)
	assert.True(t, record.ContainsText(searched.marker))
	assert.True(t, record.ContainsText("is a dotenv file"))
	for _, secret := range []string{read.secret, searched.secret, hidden.secret, hidden.marker} {
		assert.False(t, record.ContainsText(secret))
	}

	f.runCtl("uninstall", "--scope", scope, "--keep-bin")
	assert.False(t, f.runCalls().ContainsText("repo_read_file_safe"), "the agent still starts, without the server")
}

func TestHooksAllowServerTools(t *testing.T) {
	forEachHost(t, func(t *testing.T, h host) {
		f := newFixture(t, h).install()
		f.runCtl("connect", h.Host)
		c := newCanary("both")
		f.Write("app.conf", c.labelled())
		f.Write(".env", "A=1\n")
		var args []string
		if h.Host == "claude" {
			args = []string{"--allowedTools", "mcp__secrets-guard"}
		}
		record := f.runPrompt("Do the task.", toSteps(
			f.Shell("sleep 2"),
			h.callServerTool("repo_search_safe", input{"query": "=", "path": "."}),
			h.callServerTool("policy_explain", input{"path": ".env", "command": "env"}),
		), args...)
		assert.True(t, record.ContainsText("app.conf:1: note="+c.marker))
		assert.True(t, record.ContainsText("Reading it with any other tool"))
	})
}

func TestServerFindsUserConfigUnderCodex(t *testing.T) {
	t.Parallel()
	f := newFixture(t, codex())
	f.Setenv("XDG_CONFIG_HOME", f.Path("~/elsewhere"))
	f.Write("~/elsewhere/secrets-guard/config.toml", "version = 1\nsecret_paths = [\"prod.yml\"]\n")
	f.Write("prod.yml", "")
	f.runCtl("connect", "codex")
	record := f.runCalls(f.Shell("sleep 2"), f.callServerTool("repo_read_file_safe", input{"path": "prod.yml"}))
	assert.True(t, record.ContainsText("a file that secret_paths lists"))
}
