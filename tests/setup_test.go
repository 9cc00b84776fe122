//go:build unix

package tests

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/config"
	"secrets-guard/internal/fakesecret"
)

const userConfigPath = "~/.config/secrets-guard/config.toml"

// newSetupFixture returns a fixture with Claude Code, three secrets that are known without set-up,
// one that is not, and a common password.
func newSetupFixture(t *testing.T) (f fixture, secrets []string) {
	f = newFixture(t)
	for _, seed := range []string{"variable", "dotenv", "login", "properties"} {
		secrets = append(secrets, fakesecret.Text(fakesecret.Alnum, 31, seed))
	}
	f.Setenv("ACME_TOKEN", secrets[0])
	f.Write(".env", "DB_PASSWORD=postgres\nSHOP_API_KEY="+secrets[1]+"\n")
	f.Write("~/.claude/.credentials.json", `{"claudeAiOauth":{"accessToken":"`+secrets[2]+`"}}`)
	f.Write("app.properties", "db.password="+secrets[3]+"\n")
	return f, secrets
}

func (f fixture) listSourceNames() (names []string) {
	f.t.Helper()
	loaded := config.Load(f.Variables, f.Project)
	require.Empty(f.t, loaded.Problems)
	for _, source := range loaded.Sources {
		names = append(names, source.Env+source.Key)
	}
	return names
}

func TestSetupSavesInteractiveChoices(t *testing.T) {
	f, secrets := newSetupFixture(t)
	f.Write(userConfigPath, "# my own note\n")
	f.Setenv("HANDLE", "heron")
	f.Write("acme.yaml", "region: north\nhandle: otter\n")

	term := f.startAtTerminal("setup").
		answer("Step 1", enter).
		answer("Step 2", "nonsense"+enter).
		answer("no such variable", ctrlU+"HANDLE"+enter).
		answer("Step 2", "acme.yaml"+enter).
		answer("Which keys", down+" "+enter).
		answer("Step 2", enter).
		answer("Step 3", down+" "+enter) // Codex too
	output := term.waitForExit(0)

	assert.Equal(t, []string{"HANDLE", "db.password", "/handle"}, f.listSourceNames())
	assert.Regexp(t, `db.password +app\.properties +31 chars`, output)
	assert.Contains(t, output, "Known values: 3.")
	assert.NotContains(t, output, "SHOP_API_KEY")
	assert.Regexp(t, `\[ \] DB_PASSWORD .* common value`, output)
	assert.Contains(t, output, "Blocked:")
	assert.Contains(t, f.Read(userConfigPath), "# my own note\n")
	assert.Contains(t, f.Read(claudeSettings), "secrets-guard")
	assert.Contains(t, f.Read(codexHooks), "secrets-guard")
	assert.Equal(t, "<SECRET:accessToken> <SECRET:HANDLE> <SECRET:handle> north",
		f.Run(secrets[2]+" heron otter north", "secrets-redact", "--filter").Stdout)
	for _, value := range append(secrets, "postgres", "heron", "otter") {
		assert.NotContains(t, term.raw+f.Read(userConfigPath)+f.Read(config.ProjectFileName), value[:5])
	}
}

func TestSetupWithYesIsNonInteractiveAndIdempotent(t *testing.T) {
	f, secrets := newSetupFixture(t)
	before := f.snapshotHome()
	refused := f.Run("", "secretsctl", "setup")
	assert.Equal(t, 1, refused.Status)
	assert.Contains(t, refused.Stderr, "--yes")
	assert.Contains(t, f.runCtl("setup", "--yes", "--dry-run"), "1 added")
	require.Equal(t, before, f.snapshotHome())

	output := f.runCtl("setup", "--yes")
	assert.Equal(t, []string{"db.password"}, f.listSourceNames())
	for _, secret := range secrets {
		assert.NotContains(t, output, secret[:5])
	}

	after := f.snapshotHome()
	f.runCtl("setup", "--yes")
	f.startAtTerminal("setup").answer("Step 1", enter).answer("Step 2", enter).answer("Step 3", enter).waitForExit(0)
	assert.Equal(t, after, f.snapshotHome())
}

func TestSetupRemovesDeselectedSource(t *testing.T) {
	f, _ := newSetupFixture(t)
	f.Write(userConfigPath, "[[source]]\nenv = 'ACME_TOKEN'\n")
	output := f.startAtTerminal("setup").answer("saved", " "+enter).answer("Step 2", enter).answer("Step 3", " "+enter).waitForExit(0)
	assert.NotContains(t, f.listSourceNames(), "ACME_TOKEN")
	assert.Contains(t, output, "No agent chosen")
	assert.NoFileExists(t, f.Path(claudeSettings))
}

func TestSetupChangesNothingWhenCancelled(t *testing.T) {
	f, _ := newSetupFixture(t)
	before := f.snapshotHome()
	f.startAtTerminal("setup").answer("Step 1", enter).answer("Step 2", enter).answer("Step 3", ctrlC).waitForExit(1)
	assert.Equal(t, before, f.snapshotHome())
}

func TestSetupSkipsInvalidProjectFile(t *testing.T) {
	f, _ := newSetupFixture(t)
	f.Write(config.ProjectFileName, "nonsense")
	result := f.Run("", "secretsctl", "setup", "--yes")
	assert.Zero(t, result.Status)
	assert.Contains(t, result.Stderr, config.ProjectFileName+":1")
	assert.Equal(t, "nonsense", f.Read(config.ProjectFileName))
	assert.Contains(t, f.Read(userConfigPath), `file = "~/project/app.properties"`)
}

// A terminal query would block if the terminal does not reply, and leave stray input if it does.
func TestNonInteractiveCommandsSendNoEscapeSequence(t *testing.T) {
	f := newFixture(t)
	for _, args := range [][]string{{"--version"}, {"init"}, {"allow", "--list"}, {"setup", "--yes", "--dry-run"}} {
		term := f.startAtTerminal(args...)
		assert.NotEmpty(t, term.waitForExit(0))
		assert.NotContains(t, term.raw, "\x1b", args)
	}
}
