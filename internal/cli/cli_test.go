package cli_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/cli"
	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/process"
	"secrets-guard/internal/testenv"
)

// runCLI runs secretsctl in process, in the project of env.
func runCLI(env *testenv.Env, args ...string) testenv.Result {
	var stdout, stderr strings.Builder
	status := cli.Run(process.Process{
		Program: "secretsctl", Args: args, Env: env.Variables, Dir: env.Project,
		Stdin: strings.NewReader(""), Stdout: &stdout, Stderr: &stderr,
	})
	return testenv.Result{Stdout: stdout.String(), Stderr: stderr.String(), Status: status}
}

func TestHelpAndVersionSubcommandsMatchFlags(t *testing.T) {
	for subcommand, flag := range map[string]string{
		"": "--help", "help": "--help", "help vault add": "vault add --help", "help uninstall": "uninstall --help",
		"vault": "vault --help", "version": "--version",
	} {
		t.Run(subcommand, func(t *testing.T) {
			env := testenv.New(t)
			expected := runCLI(env, strings.Fields(flag)...)
			require.Zero(t, expected.Status)
			require.Contains(t, expected.Stdout, "secretsctl")
			assert.Equal(t, expected, runCLI(env, strings.Fields(subcommand)...))
		})
	}
}

func TestUsageErrorNamesHelpCommand(t *testing.T) {
	for args, expected := range map[string]string{
		"instal":         `did you mean "install"? see secretsctl --help`,
		"install claude": "; see secretsctl install --help",
		"vault add":      "; see secretsctl vault add --help",
		"log --limit=-1": "--limit must not be negative",
	} {
		t.Run(args, func(t *testing.T) {
			result := runCLI(testenv.New(t), strings.Fields(args)...)
			assert.Equal(t, 2, result.Status)
			assert.Contains(t, result.Stderr, expected)
		})
	}
}

func TestUsageErrorOmitsSecretArgument(t *testing.T) {
	secret := fakesecret.Text(fakesecret.Alnum, 24, "argument")
	result := runCLI(testenv.New(t), "vault", "add", "NAME", secret)
	assert.Equal(t, 2, result.Status)
	assert.NotContains(t, result.Stdout+result.Stderr, secret)
}

func TestPathErrorOmitsSystemCall(t *testing.T) {
	env := testenv.New(t)
	result := runCLI(env, "vault", "import", "missing")
	assert.Equal(t, 1, result.Status)
	assert.Contains(t, result.Stderr, "secretsctl: "+env.Path("missing")+": ")
}
