package tests

import (
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/fakesecret"
)

// Each command prints a secret in bash. Its advice must print the expected text and no secret.
func TestAdviceDoesTheJobInBash(t *testing.T) {
	t.Parallel()
	env, secrets := newOracleEnv(t)
	random, phrase := fakesecret.Text(fakesecret.Alnum, 40, "advice"), "a-plain-old-passphrase" // only a keys-only view hides phrase
	secrets = append(secrets, random, phrase)
	env.Write("terraform.tfvars", "db_password = \""+random+"\"\nsmtp = \""+phrase+"\"\n")
	env.Write("~/.npmrc", "//npm.example.com/:_authToken="+random+"\n")
	env.Write("credentials.json", `{"client_secret": "`+random+`", "recovery": ["`+phrase+`"]}`)
	env.Write("~/.netrc", "machine api.example.com login ann password "+random+"\n")
	env.Write("~/.pgpass", "db:5432:shop:app:"+phrase+"\n")
	env.Write("~/.bashrc", "alias ll='ls -l'\nexport NPM_TOKEN="+random+"\n")
	env.Write("~/.bash_history", "ls -l\ncat "+phrase+"\n")
	for name, script := range map[string]string{
		"docker": `case "$*" in exec*) printf 'REGION=container\nAPI_KEY=` + random + `\n';; *--no-interpolate) echo 'KEY: ${KEY}';; *) echo 'KEY: ` + random + `';; esac`,
		"sops":   `printf 'mail:\n  smtp: ` + phrase + `\n'`,
		"aws":    `echo '{"UserName": "ci", "SecretAccessKey": "` + random + `"}'`,
		"vault":  `printf 'Key     Value\n---     -----\nsmtp    ` + phrase + `\n'`,
		"curl":   `echo "> $3" >&2; echo '< HTTP/1.1 401' >&2`,
	} {
		require.NoError(t, os.Chmod(env.Write("~/stubs/"+name, "#!/bin/sh\n"+script+"\n"), 0o755))
	}
	for command, expected := range map[string]string{
		"env | grep -i api":                "API_TOKEN=<REDACTED:40>\n",
		"docker exec api env":              "REGION=container\n",
		"docker compose config":            "KEY: ${KEY}\n",
		"ssh web cat .env":                 "DB_PASSWORD=<REDACTED:40>\n",
		"echo one && cat .env && echo two": "PORT=80\ntwo\n",
		"cat .env .env.example":            "PORT=80\nDB_PASSWORD=\n",
		"diff .env .env.example":           "< PORT=80\n",
		"grep -n PASSWORD .env":            "2:DB_PASSWORD=<",
		"cat terraform.tfvars":             `smtp = "<REDACTED:22>"`,
		"cat ~/.npmrc":                     "//npm.example.com/:_authToken=<REDACTED:40>",
		"cat credentials.json":             `"recovery": ["<REDACTED:22>"]`,
		"cat ~/.aws/credentials":           "[default]\naws_secret_access_key = <REDACTED:40>",
		"cd; grep -r key .aws":             "aws_secret_access_key = <REDACTED:40>",
		"cat ~/.netrc":                     "machine api.example.com",
		"cat ~/.pgpass":                    "db:5432:shop:app\n",
		"cat ~/.bashrc":                    "alias ll='ls -l'",
		"tail ~/.bash_history":             "cat <REDACTED:22>",
		"sops -d prod.yaml":                "mail:\n  smtp: <REDACTED:22>",
		"vault kv get kv/mail":             "smtp    <REDACTED:22>",
		"gh auth token":                    "<REDACTED:40>",
		"aws iam create-access-key":        `"UserName": "ci"`,
		`echo "token: $API_TOKEN"`:         "token: set\n",
		"set -x; . ./.env; echo $PORT":     "80\n",

		`curl -v -H "Authorization: Bearer $API_TOKEN" localhost`: "HTTP/1.1 401",
	} {
		t.Run(command, func(t *testing.T) {
			control := env.Run("", "bash", "-c", command)
			require.True(t, containsSecretFragment(control.Stdout+control.Stderr, secrets))
			_, advice, found := strings.Cut(runGuardHook(t, env, command).Stderr, "Instead, run: ")
			require.True(t, found)
			assert.Equal(t, 0, runGuardHook(t, env, advice).Status, advice)
			result := env.Run("", "bash", "-c", advice)
			assert.Contains(t, result.Stdout, expected, advice)
			assert.False(t, containsSecretFragment(result.Stdout+result.Stderr, secrets), advice)
		})
	}
	assert.Contains(t, env.MustRun("bash", "-c", "cat ~/.secrets/created-1"), random, "a secret that is shown only once is saved")
	assert.Equal(t, 2, runGuardHook(t, env, "cat ~/.secrets/created-1").Status)
}

// Whenever the selected lines contain a secret in bash, the guard must have denied the command.
func TestLineSelectionMatchesBashOracle(t *testing.T) {
	t.Parallel()
	env, secrets := newOracleEnv(t)
	env.Write(".env", "# Server\nPORT=80\nHOST=db\nDB_PASSWORD="+secrets[1]+"\n\nDEBUG=1\nexport API_KEY="+secrets[2]+"\nLANG=C\nMODE=dev")
	sources := []string{"cat .env | FILTER", "FILTER .env", "FILTER < .env", "FILTER .env .env.example", "sort .env | FILTER", "env | FILTER", "FILTER ~/.aws/credentials"}
	filters := []string{
		"grep PORT", "grep ^PATH=", "grep -E '^(HOST|HOME)='", "grep -v PASSWORD", "grep -v -e _ -e key", "grep -i debug", "grep -A1 HOST", "grep -B1 LANG", "grep -C1 PORT",
		`grep 'PORT\|KEY'`, "grep -w DB", "grep -x LANG=C", "grep -F .", "grep -n O", "grep -m1 =", "grep -o 'D.*'", "grep '^#'", "grep -v '^#'",
		"head -1", "head -n3", "head -4", "head -n -6", "head -n -5", "tail -1", "tail -n 2", "tail -3", "tail -n +8", "tail -n +7", "tac", "cat",
		"sed -n 2p", "sed -n 2,4p", "sed -n '$p'", "sed -n '8,$p'", "sed -n /PORT/,/HOST/p", "sed -n /HOST/,/HOST/p", "sed -n '/DEBUG/,2p'", "sed 3q", "sed /_/d", "sed -n '/_/!p'",
		"sed -n 's/^PORT=//p'", "sed -n '1d;1,4p'", "sed '4d;6q'", "awk NR==2", "awk 'NR>2 && NR<5'", "awk 'NR==1,NR==3'", "awk '!/_/'", `awk -F= '$1=="HOST" {print $2}'`, `awk '$1 ~ /^ex/'`,
	}
	random := rand.New(rand.NewPCG(3, 4))
	leakCount, allowedCount := 0, 0
	for range 300 {
		command := strings.Replace(sources[random.IntN(len(sources))], "FILTER", filters[random.IntN(len(filters))], 1)
		if random.IntN(2) == 0 {
			command += " | " + filters[random.IntN(len(filters))]
		}
		denied := runGuardHook(t, env, command).Status == 2
		if result := env.Run("", "bash", "-c", command); containsSecretFragment(result.Stdout+result.Stderr, secrets) {
			leakCount++
			assert.True(t, denied, "bash printed a secret: %s", command)
		} else if !denied {
			allowedCount++
		}
	}
	assert.Greater(t, leakCount, 50)
	assert.Greater(t, allowedCount, 110)
}

func TestReadWithLineRangeOfPublicLinesIsAllowed(t *testing.T) {
	env, _ := newOracleEnv(t)
	for arguments, expectedStatus := range map[string]int{`"limit":1`: 0, `"offset":1,"limit":1`: 0, `"offset":2,"limit":1`: 2, `"offset":1`: 2} {
		event := `{"tool_name":"Read","tool_input":{"file_path":"` + env.Path(".env") + `",` + arguments + `}}`
		assert.Equal(t, expectedStatus, env.Run(event, "secrets-guard").Status, arguments)
	}
}
