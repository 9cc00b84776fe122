package tests

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/jsonedit"
)

const populatedSettings = `{
  "zebra": 1.50,
  "hooks": {
    "PreToolUse": [
      {"matcher": "Bash", "hooks": [{"type": "command", "command": "~/secrets-guard/audit.sh"}]}
    ],
    "PostToolUse": []
  },
  "permission": {"bash": {"*": "ask", "env >&2": "allow", "printenv >&2": "deny"}},
  "apple": "caf\u00e9 <&>"
}
`

// isSubsequence reports whether whole is part with insertions and nothing else.
func isSubsequence(part, whole string) bool {
	for i := range len(whole) {
		part = strings.TrimPrefix(part, whole[i:i+1])
	}
	return part == ""
}

func TestInstallPreservesSettingsFormatting(t *testing.T) {
	for name, text := range map[string]string{
		"plain":           populatedSettings,
		"BOM and CRLF":    "\ufeff" + strings.ReplaceAll(populatedSettings, "\n", "\r\n"),
		"tabs":            strings.ReplaceAll(populatedSettings, "  ", "\t"),
		"one line":        strings.ReplaceAll(populatedSettings, "\n", ""),
		"comments":        "// mine\n{\n  /* a */ \"a\": 1 // b\n  // \"c\": 2\n} // end",
		"trailing commas": "{\n  \"hooks\": {\"PreToolUse\": [{},],},\n}\n",
		"duplicate keys":  `{"hooks": {"Stop": []}, "hooks": {}, "permission": {}, "permission": {}}`,
		"empty object":    "{ }",
		"only a comment":  "// later",
		"blank":           "\n",
		"empty":           "",
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			added := map[string]jsonedit.Path{
				claudeSettings:   {"hooks", "PostToolUse", "0", "hooks"},
				codexHooks:       {"hooks", "PostToolUse", "0", "hooks"},
				openCodeSettings: {"permission", "bash", "cat .env >&2"},
			}
			for path := range added {
				f.Write(path, text)
			}
			before := f.snapshotHome()

			f.Run("", "secretsctl", "install") // which fails if an agent would ignore such a file
			for path, entry := range added {
				doc, err := jsonedit.Parse(f.Read(path))
				require.NoError(t, err)
				assert.True(t, doc.Has(entry), doc.String())
				assert.True(t, isSubsequence(text, doc.String()), doc.String())
			}
			f.runCtl("uninstall")
			assert.Equal(t, before, f.snapshotHome())
		})
	}
}

func TestInstallKeepsModesAndLinks(t *testing.T) {
	f := newFixture(t)
	require.NoError(t, os.Chmod(f.Write("~/dotfiles/claude.json", populatedSettings), 0o400))
	for link, target := range map[string]string{
		claudeSettings:     "../dotfiles/claude.json",
		codexHooks:         "../dotfiles/not-yet.json",
		"~/.agents/skills": "../.claude/skills",
	} {
		require.NoError(t, os.MkdirAll(filepath.Dir(f.Path(link)), 0o755))
		require.NoError(t, os.Symlink(target, f.Path(link)))
	}
	before := f.snapshotHome()

	f.runCtl("install")
	assert.Len(t, f.preToolCommands("~/dotfiles/claude.json"), 2)
	assert.Len(t, f.preToolCommands("~/dotfiles/not-yet.json"), 1)
	assert.Regexp(t, "^-r-------- ", f.snapshotHome()[f.Path("~/dotfiles/claude.json")])

	f.runCtl("uninstall", "--ide=codex")
	assert.FileExists(t, f.Path(claudeSkill), "Claude Code still needs the shared skill")
	f.runCtl("uninstall")
	assert.Equal(t, before, f.snapshotHome())
}

func TestInstallPreservesInvalidSettings(t *testing.T) {
	secret := fakesecret.Text(fakesecret.Alnum, 24, "settings")
	for name, text := range map[string]string{
		"not JSON":       `{"env": {"KEY": ` + secret + `}}`,
		"cut short":      `{"env": {"KEY": "` + secret,
		"not an object":  `["` + secret + `"]`,
		"hooks is wrong": `{"hooks": "` + secret + `"}`,
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.Write(claudeSettings, text)
			for _, verb := range []string{"install", "install --dry-run"} {
				result := f.Run("", "secretsctl", append(strings.Fields(verb), threeAgents)...)
				assert.Equal(t, 1, result.Status)
				assert.Regexp(t, "cannot edit .*settings.json: .*unchanged", result.Stderr)
				assert.NotContains(t, result.Stdout+result.Stderr, secret[:4])
			}
			assert.Equal(t, text, f.Read(claudeSettings))
			assert.NoFileExists(t, f.Path(claudeSkill))
			assert.FileExists(t, f.Path(codexHooks), "other agents are still installed")
		})
	}
}

func TestInstallBacksUpPrivately(t *testing.T) {
	f := newFixture(t)
	f.Write(claudeSettings, populatedSettings)
	f.runCtl("install")
	backups, err := filepath.Glob(f.Path("~/.local/state/secrets-guard/backups/*"))
	require.NoError(t, err)
	require.Len(t, backups, 1)
	assert.Equal(t, populatedSettings, f.Read(backups[0]))
	info, err := os.Stat(backups[0])
	require.NoError(t, err)
	assert.Equal(t, fs.FileMode(0o600), info.Mode())
}

func TestInstallPreservesUnmanagedFiles(t *testing.T) {
	f := newFixture(t)
	f.Write(claudeSkill, "my own skill")
	f.Write("~/.agents/skills", "not a directory")
	f.Write(openCodePlugin, "my own plugin")
	before := f.snapshotHome()

	result := f.Run("", "secretsctl", "install", threeAgents)
	assert.Contains(t, result.Stdout, "Kept your own rule text")
	assert.Regexp(t, `^secretsctl: OpenCode: .*secrets-guard.js: .*unchanged.*\n$`, result.Stderr)
	assert.Equal(t, 1, result.Status)
	f.runCtl("uninstall")
	assert.Equal(t, before, f.snapshotHome())
}

func TestInstallUsesAnExistingJSONC(t *testing.T) {
	f := newFixture(t)
	f.Write(openCodeSettings+"c", "{} // mine\n")
	f.runCtl("install")
	assert.Contains(t, f.Read(openCodeSettings+"c"), `"deny"`)
	assert.NoFileExists(t, f.Path(openCodeSettings))
}

func TestInstallNeverOverridesOpenCodeRules(t *testing.T) {
	f := newFixture(t)
	f.Write(openCodeSettings, populatedSettings)
	f.runCtl("install")
	assert.Contains(t, f.Read(openCodeSettings), `{"*": "ask", "env >&2": "allow", "printenv >&2": "deny", `)

	// An object in the second file would replace the first file's blanket rule.
	for _, blanket := range []string{`{"permission": "ask"}`, `{"permission": {"bash": "ask"}}`} {
		f.runCtl("uninstall")
		f.Write(openCodeSettings, blanket)
		f.Write(openCodeSettings+"c", "{}")
		f.runCtl("install")
		assert.Equal(t, blanket+"{}", f.Read(openCodeSettings)+f.Read(openCodeSettings+"c"))
		assert.FileExists(t, f.Path(openCodePlugin))
	}
}

func TestInstallReportsIgnoredSettings(t *testing.T) {
	f := newFixture(t)
	for _, c := range []struct{ path, text, cause string }{
		{claudeSettings, "{} // mine", "comments"},
		{claudeSettings, `{"a": 1,}`, "comments or trailing commas"},
		{codexHooks, "\ufeff{}", "a byte order mark"},
		{codexHooks, `{"hooks": {}, "hooks": {}}`, "duplicate keys"},
	} {
		f.Write(c.path, c.text)
		result := f.Run("", "secretsctl", "install")
		assert.Equal(t, 1, result.Status)
		assert.Contains(t, result.Stderr, "NOT PROTECTED YET: the agent ignores all of "+f.Path(c.path)+" while it has "+c.cause)
	}
	f.Write(claudeSettings, "\ufeff{}")
	f.Write(codexHooks, "")
	f.runCtl("install")
}
