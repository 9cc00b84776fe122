//go:build unix

package tests

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"secrets-guard/internal/config"
	"secrets-guard/internal/fakesecret"
)

const allowQuestion = "Allow this?"

func (f fixture) isAllowed(command string) bool {
	return f.Run("", "secrets-guard", "check", command).Status == 0
}

func (f fixture) acceptException(args ...string) string {
	f.t.Helper()
	return f.startAtTerminal(append([]string{"allow"}, args...)...).answer(allowQuestion, "y").waitForExit(0)
}

func TestAllowPathIsScopedToFileAndProject(t *testing.T) {
	f := newFixture(t)
	other := f.withDirectory("~/other")
	f.Write("app/[id]/.env", "")
	assert.False(t, f.isAllowed("cat .env.test"))

	f.acceptException("--path", ".env.test")
	f.withDirectory("app").acceptException("--path", "[id]/.env")
	assert.True(t, f.isAllowed("cat .env.test"))
	assert.True(t, config.Load(f.Variables, f.Project).AllowsPath(f.Path("app/[id]/.env")))
	assert.False(t, f.isAllowed("cat app/i/.env"))
	assert.False(t, f.isAllowed("cat app/.env.test"))
	assert.False(t, other.isAllowed("cat .env.test"))

	assert.Contains(t, f.startAtTerminal("allow", "--path", ".env.test").waitForExit(0), "Allowed already")
	assert.Contains(t, f.runCtl("allow"), " 1  path ./.env.test  (in ~/project)")
	f.startAtTerminal("allow", "--remove", "1,3").waitForExit(1)
	assert.True(t, f.isAllowed("cat .env.test"))
	f.startAtTerminal("allow", "--remove", "1").waitForExit(0)
	assert.False(t, f.isAllowed("cat .env.test"))
}

func TestAllowedCommandForEveryProject(t *testing.T) {
	f := newFixture(t)
	assert.Contains(t, f.acceptException("--global", "--command", "kubectl get secret tls-* -o yaml"), "WARNING")
	assert.True(t, f.withDirectory("~/other").isAllowed("kubectl get secret tls-main -o yaml"))
	assert.False(t, f.isAllowed("kubectl get secret db -o yaml"))
}

func TestAllowedPattern(t *testing.T) {
	f := newFixture(t)
	line := fakesecret.Expand("API_TOKEN=demo-{{alnum:24}}\n", "pattern")
	assert.NotEqual(t, line, f.Run(line, "secrets-redact", "--filter").Stdout)
	f.acceptException("--pattern", `^demo-\w+$`)
	assert.Equal(t, line, f.Run(line, "secrets-redact", "--filter").Stdout)
}

func TestAllowRequiresInteractiveConfirmation(t *testing.T) {
	f := newFixture(t)
	for _, flag := range []string{"--path=a.pem", "--command=env", "--pattern=^a$", "--from-project", "--remove=1"} {
		result := f.Run("y\n", "secretsctl", "allow", flag)
		assert.Equal(t, 1, result.Status)
		assert.Contains(t, result.Stderr, "only a user at a terminal")
	}
	f.startAtTerminal("allow", "--path", ".env").answer(allowQuestion, enter).waitForExit(1)
	for _, flag := range []string{"--path=.", "--path=..", "--path=/", "--path=~/", "--path=*", "--command=cat *", "--pattern=.*"} {
		assert.Contains(t, f.startAtTerminal("allow", flag).waitForExit(1), "switch protection off", flag)
	}
	assert.Contains(t, f.withDirectory("~/.").startAtTerminal("allow", "--path=a.pem").waitForExit(1), "--global")
	assert.NoFileExists(t, f.Path(userConfigPath))
}

func TestProposedExceptionsRequireAcceptance(t *testing.T) {
	f := newFixture(t)
	token := fakesecret.Expand("ghp_{{alnum:36}}", "proposal")
	f.Write(config.ProjectFileName, `allow = [{path = ".env.test"}, {path = "**"}, {command = "deploy `+token+`"}, {command = "env \u001b[8m"}]`)
	assert.False(t, f.isAllowed("cat .env.test"))
	assert.Contains(t, f.runCtl("allow"), "proposes 4 more")

	shown := f.startAtTerminal("allow", "--from-project").answer(allowQuestion, "y").answer(allowQuestion, "n").waitForExit(0)
	assert.Contains(t, shown, `env \x1b[8m`)
	assert.Contains(t, shown, "Refused: path **")
	assert.NotContains(t, shown, token)
	assert.Equal(t, []config.Allow{{Project: f.Project, Path: ".env.test"}}, config.Load(f.Variables, f.Project).Allow)
	assert.True(t, f.isAllowed("cat .env.test"))

	f.Write(config.ProjectFileName, `allow = [{path = ".env"}]`)
	assert.False(t, f.isAllowed("cat .env"))
}
