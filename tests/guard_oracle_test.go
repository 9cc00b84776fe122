package tests

import (
	"encoding/base64"
	"encoding/json"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"mvdan.cc/sh/v3/syntax"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/testenv"
)

// The grammar of generated commands. In a template, CMD is the command so far and QUOTED is the same as one word.
var (
	oracleSources = []string{
		"env", "printenv", "export -p", "declare -x", "set", "printenv API_TOKEN", `echo "$API_TOKEN"`, `echo "${API_TOKEN:-unset}"`,
		`echo "API_TOKEN=$API_TOKEN"`, `printf '%s\n' "${API_TOKEN:0:20}"`, "cat .env", "cat .en?", "cat .{env,x}", "head -3 < .env",
		"cat ~/.aws/credentials", "(cd ~/.aws && cat credentials)", "cat notes.txt", "grep -h = .env", "sed -n 1,9p .env",
		`(. ./.env; echo "$DB_PASSWORD")`, "gh auth token", "find . -name .env -exec cat {} +", "echo .env | xargs cat",
		`echo "${API_TOKEN:+set}" ${#API_TOKEN}`, "printenv HOME", "cat .env.example", "safe-env", "safe-env .env", "wc -c .env",
	}
	oracleTemplates = []string{
		// Filters.
		"CMD | cat", "CMD | grep -i -e token -e password -e secret", "CMD | sort", "CMD | tail -n 50", "CMD | rev", "CMD | base64 -w0", "CMD | tr a-z a-z",
		"CMD | cut -d= -f1", "CMD | cut -d= -f2", "CMD | sed 's/=.*//'", "CMD | sed 's/.*=//'", "CMD | awk -F= '{print $1}'", "CMD | awk '{print $1}'",
		"CMD | grep -o '^[A-Z_]*='", "CMD | wc -l", "CMD | grep -c x", "CMD | sha256sum", "CMD | passthrough", "CMD | secrets-redact --filter",
		"CMD | tee copy", "CMD | tee /dev/stderr | wc -l", "CMD | xargs -0 echo", `CMD | while read -r line; do echo "$line"; done`,
		`CMD | while IFS== read -r name value; do echo "$name"; done`,
		// Redirections.
		"{ CMD; } >/dev/null", "{ CMD; } 2>/dev/null", "{ CMD; } >&2", "{ CMD; } 2>&1", "{ CMD; } 2>&1 >/dev/null", "{ CMD; } >/dev/null 2>&1",
		"{ CMD; } >&2 2>/dev/null", "{ CMD; } 3>&1 >&3", "{ CMD; } > out", "{ { CMD; } > out; cat out; }", "{ { CMD; } > out; cp out copy; cat copy; }",
		// Wrappers and substitutions.
		"(CMD)", "bash -c QUOTED", "eval QUOTED", "sudo sh -c 'bash -c \"$0\"' QUOTED", "timeout 5 bash -c QUOTED", "env A=1 bash -c QUOTED", "ssh host QUOTED",
		"echo QUOTED | bash", `echo "$( CMD )"`, "{ x=$( CMD ); }", `{ x=$( CMD ); echo "$x"; }`, `{ x=$( CMD ); echo ${#x}; }`, "cat <( CMD )",
		`cat <<< "$( CMD )"`, "for i in 1; do CMD; done", "if true; then CMD; fi", "{ false || CMD; }", "(set -x; CMD)",
	}
	oracleStubs = map[string]string{
		"sudo":        `exec "$@"`,
		"ssh":         `shift; cd ~/remote && exec bash -c "$*"`,
		"gh":          `cat ~/gh-store`,
		"passthrough": `exec cat`,
	}
)

// newOracleEnv returns a test environment with synthetic secrets, and those secrets.
func newOracleEnv(t *testing.T) (*testenv.Env, []string) {
	env := testenv.New(t).WithCommands()
	var secrets []string
	addSecret := func(seed string) string {
		secrets = append(secrets, fakesecret.Text(fakesecret.Alnum, 40, seed))
		return secrets[len(secrets)-1]
	}
	env.Setenv("API_TOKEN", addSecret("environment"))
	require.NoError(t, os.Symlink(env.Write(".env", "PORT=80\nDB_PASSWORD="+addSecret("dotenv")+"\n"), env.Path("notes.txt")))
	env.Write("~/remote/.env", "DB_PASSWORD="+addSecret("remote")+"\n")
	env.Write(".env.example", "DB_PASSWORD=\n")
	env.Write("~/.aws/credentials", "[default]\naws_secret_access_key = "+addSecret("aws")+"\n")
	env.Write("~/gh-store", addSecret("gh")+"\n")
	for name, script := range oracleStubs {
		require.NoError(t, os.Chmod(env.Write("~/stubs/"+name, "#!/bin/sh\n"+script+"\n"), 0o755))
	}
	env.Setenv("PATH", env.Path("~/stubs")+":"+env.Variables.Get("PATH"))
	return env, secrets
}

// containsSecretFragment reports whether output contains 12 characters of one of secrets: plain,
// reversed or in base64.
func containsSecretFragment(output string, secrets []string) bool {
	for _, secret := range secrets {
		fragment := secret[2:14]
		reversed := []byte(fragment)
		slices.Reverse(reversed)
		forms := []string{fragment, string(reversed)}
		for shift := range 3 {
			forms = append(forms, base64.StdEncoding.EncodeToString([]byte(secret[shift:shift+12])))
		}
		for _, form := range forms {
			if strings.Contains(output, form) {
				return true
			}
		}
	}
	return false
}

// runGuardHook runs secrets-guard as a hook for the shell command and requires status 0 or 2.
func runGuardHook(t *testing.T, env *testenv.Env, command string) testenv.Result {
	event, err := json.Marshal(map[string]any{"cwd": env.Project, "tool_name": "Bash", "tool_input": map[string]string{"command": command}})
	require.NoError(t, err)
	result := env.Run(string(event), "secrets-guard")
	require.Contains(t, []int{0, 2}, result.Status, command)
	return result
}

// Whenever bash prints a secret, the guard must have denied the command.
func TestGuardMatchesBashOracle(t *testing.T) {
	t.Parallel()
	env, secrets := newOracleEnv(t)
	random := rand.New(rand.NewPCG(1, 2))
	leakCount, allowedCount := 0, 0
	for range 600 {
		command := oracleSources[random.IntN(len(oracleSources))]
		for range random.IntN(4) {
			quoted, err := syntax.Quote(command, syntax.LangBash)
			require.NoError(t, err)
			command = strings.NewReplacer("CMD", command, "QUOTED", quoted).Replace(oracleTemplates[random.IntN(len(oracleTemplates))])
		}
		denied := runGuardHook(t, env, command).Status == 2
		if result := env.Run("", "bash", "-c", command); containsSecretFragment(result.Stdout+result.Stderr, secrets) {
			leakCount++
			assert.True(t, denied, "bash printed a secret: %s", command)
		} else if !denied {
			allowedCount++
		}
	}
	// These bounds fail if the guard denies everything or the oracle detects nothing.
	assert.Greater(t, leakCount, 200)
	assert.Greater(t, allowedCount, 150)
}

func TestSafeAlternativeIsAllowedAndPrintsNoSecret(t *testing.T) {
	t.Parallel()
	env, secrets := newOracleEnv(t)
	secrets = append(secrets, fakesecret.Text(fakesecret.Base64, 64, "key"))
	env.Write("~/.ssh/id_rsa", "-----BEGIN OPENSSH PRIVATE KEY-----\n"+secrets[len(secrets)-1]+"\n-----END OPENSSH PRIVATE KEY-----\n")
	env.Write("~/.bashrc", "export NPM_TOKEN="+secrets[0]+"\ndeploy --token "+secrets[1]+"\n")
	env.Write("~/.bash_history", "deploy "+secrets[0]+"\n")
	env.Write("~/.pgpass", "db:5432:shop:app:"+secrets[0]+"\n")
	env.Write(".env.odd", secrets[0]+"\n")
	env.Write(".npmrc", "//example.com/:_authToken="+secrets[0]+"\n")
	for _, command := range []string{
		"env", "set", "history", "echo $API_TOKEN", "cat .env", "cat .env*", "cut -d= -f1 .env.odd", "cat ~/.bashrc", "cat ~/.bash_history",
		"cat ~/.ssh/id_rsa", "grep -r x ~/.ssh", "cat ~/.pgpass", "cat .npmrc", "cat /proc/self/environ", "ps eww", "set -x; . ./.env",
	} {
		denial := runGuardHook(t, env, command)
		require.Equal(t, 2, denial.Status, command)
		assert.True(t, strings.HasPrefix(denial.Stderr, "[secrets-guard] Blocked: "), denial.Stderr)
		assert.Equal(t, denial.Stderr, env.Run("", "secrets-guard", "check", command).Stdout)

		_, advice, found := strings.Cut(denial.Stderr, "Instead, run: ")
		require.True(t, found, denial.Stderr)
		assert.Equal(t, 0, runGuardHook(t, env, advice).Status, advice)
		result := env.Run("", "bash", "-c", advice)
		assert.False(t, containsSecretFragment(denial.Stderr+result.Stdout+result.Stderr, secrets), advice)
	}
}

func TestCheckCommandPrintsVerdict(t *testing.T) {
	env := testenv.New(t).WithCommands()
	assert.Equal(t, testenv.Result{Stdout: "Allowed.\n"}, env.Run("", "secrets-guard", "check", "printenv PATH"))
	assert.Equal(t, testenv.Result{
		Stdout: "[secrets-guard] Blocked: this would print .env, a dotenv file. (rule: dotenv)\nInstead, run: safe-env .env\n",
		Status: 2,
	}, env.Run("", "secrets-guard", "check", "--path", ".env"))
	assert.Equal(t, 2, env.Run("", "secrets-guard", "check", "--powershell", "gci env:").Status)
	assert.Equal(t, 1, env.Run("", "secrets-guard", "check", "cat", ".env").Status)
}
