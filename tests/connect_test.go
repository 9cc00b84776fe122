package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"secrets-guard/install"
	"secrets-guard/internal/testenv"
)

const (
	claudeServers = "~/.claude.json"
	codexServers  = "~/.codex/config.toml"
)

func (f fixture) connectAll(flags ...string) {
	f.t.Helper()
	f.runCtl(append(append([]string{"connect"}, install.ClientNames()...), flags...)...)
}

func TestConnectIsUndoneInAnyOrder(t *testing.T) {
	const ideFlag = "--ide=claude,codex,opencode,gemini"
	settings := map[string]map[string]string{
		"none":  {},
		"empty": {claudeServers: `{"mcpServers": {}}`, codexServers: "", openCodeSettings: "{}", "~/.gemini/settings.json": "{\"mcpServers\": { }}\n"},
		"full": {
			claudeServers:    "{\n\t\"mcpServers\": {\"other\": {\"command\": \"x\"}}\n}",
			codexServers:     "\uFEFF# mine\r\n[mcp_servers.other]\r\ncommand = \"x\" # no line ending",
			openCodeSettings: "{\n  // mine\n  \"model\": \"a\",\n}\n",
		},
	}
	orders := map[string]func(fixture){
		"connect alone": func(f fixture) {
			f.connectAll()
			f.connectAll("--scope=project")
			f.runCtl("uninstall", "--scope=project")
		},
		"connect first": func(f fixture) { f.connectAll(); f.runCtl("install", ideFlag) },
		"install first": func(f fixture) { f.runCtl("install", ideFlag); f.connectAll() },
		"remove first":  func(f fixture) { f.connectAll(); f.runCtl("install", ideFlag); f.runCtl("connect", "--remove") },
	}
	for kind, files := range settings {
		for order, run := range orders {
			t.Run(kind+", "+order, func(t *testing.T) {
				f := newFixture(t)
				for path, content := range files {
					f.Write(path, content)
				}
				before := f.snapshotHome()
				run(f)
				require.NotEqual(t, before, f.snapshotHome())
				f.runCtl("uninstall")
				assert.Equal(t, before, f.snapshotHome())
			})
		}
	}
}

func TestConnectUpdatesProgramPathAfterInstall(t *testing.T) {
	f := newFixture(t)
	f.connectAll()
	program := func(file, path string) string { return gjson.Get(f.Read(file), path).Str }
	assert.Equal(t, filepath.Join(testenv.BinDir(t), "secretsctl"), program(claudeServers, "mcpServers.secrets-guard.command"))
	info, err := os.Stat(f.Path(claudeServers))
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode().Perm())

	f.Edit(claudeServers, `"type"`, `"env": {"MINE": "1"}, "type"`)
	f.runCtl("install", threeAgents, "--bin-dir=~/it's here")
	assert.Contains(t, f.Read(openCodeSettings), `"mcp"`)

	f.connectAll()
	installed := f.Path("~/it's here/secretsctl")
	assert.Equal(t, installed, program(claudeServers, "mcpServers.secrets-guard.command"))
	assert.Equal(t, "1", program(claudeServers, "mcpServers.secrets-guard.env.MINE"))
	assert.Equal(t, installed, program(openCodeSettings, "mcp.secrets-guard.command.0"))
	assert.Contains(t, f.Read(codexServers), `command = "`+installed+`"`)
	assert.Equal(t, len(install.ClientNames()), strings.Count(f.runCtl(append([]string{"connect"}, install.ClientNames()...)...), "nothing to change"))

	assert.Contains(t, f.runCtl("uninstall", threeAgents), "Kept, since")
	assert.FileExists(t, installed, "other agents still start it")
}

func TestDisconnectKeepsOtherCodexTables(t *testing.T) {
	f := newFixture(t)
	f.Write(codexServers, "model = \"a\"\n")
	f.runCtl("connect", "codex")
	const userTables = "# trusted\n[projects.\"/x\"]\ntrust_level = \"trusted\"\n"
	f.Write(codexServers, f.Read(codexServers)+userTables+"[mcp_servers.\"secrets-guard\".tools.policy_explain]\napproval_mode = \"approve\"\n")
	f.runCtl("connect", "codex", "--remove")
	assert.Equal(t, "model = \"a\"\n\n"+userTables, f.Read(codexServers))
}

func TestConnectPreservesUneditableSettings(t *testing.T) {
	f := newFixture(t)
	for _, c := range []struct{ agent, file, text, reason string }{
		{"claude", claudeServers, `{"key": hunter2`, "cannot edit"},
		{"claude", claudeServers, `{"mcpServers": []}`, "did not write"},
		{"claude", claudeServers, `{"mcpServers": {"secrets-guard": {"command": "other"}}}`, "did not write"},
		{"codex", codexServers, "key = hunter2", "not valid TOML"},
		{"codex", codexServers, "[mcp_servers.secrets-guard]\ncommand = \"other\"\n", "did not write"},
		{"codex", codexServers, "mcp_servers = { other = { command = \"x\" } }\n", "a table each"},
	} {
		f.Write(c.file, c.text)
		result := f.Run("", "secretsctl", "connect", c.agent)
		assert.Equal(t, 1, result.Status)
		assert.Contains(t, result.Stderr, c.reason)
		assert.NotContains(t, result.Stdout+result.Stderr, "hunter2")
		f.runCtl("uninstall")
		assert.Equal(t, c.text, f.Read(c.file))
	}
	assert.Contains(t, f.Run("", "secretsctl", "connect", "emacs").Stderr, "vscode")
	assert.Contains(t, f.Run("", "secretsctl", "connect").Stderr, "name an agent")
}

func TestConnectPrintsSnippet(t *testing.T) {
	f := newFixture(t)
	before := f.snapshotHome()
	print := func(agent ...string) string {
		return f.runCtl(append([]string{"connect", "--print", "--scope=project"}, agent...)...)
	}
	assert.JSONEq(t, `{"mcpServers":{"secrets-guard":{"command":"secretsctl","args":["mcp"]}}}`, print())
	assert.JSONEq(t, `{"servers":{"secrets-guard":{"type":"stdio","command":"secretsctl","args":["mcp"]}}}`, print("vscode"))
	assert.JSONEq(t, `{"mcpServers":{"secrets-guard":{"type":"stdio","command":"secretsctl","args":["mcp","--root","${workspaceFolder}"]}}}`, print("cursor"))
	f.connectAll("--dry-run")
	assert.Equal(t, before, f.snapshotHome())

	f.Write(codexServers, print("codex"))
	f.runCtl("uninstall")
	assert.NoFileExists(t, f.Path(codexServers), "a pasted snippet is also managed")
}
