package tests

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/testenv"
)

func TestSafeEnvReadsShellOutputFromStdin(t *testing.T) {
	const setUp = `export DB_PASSWORD="it's \$a \"b\"" MOTD=$'a\nb' NOTE="it's" UNSET; login() { PIN=4711; }; export -f login; `
	for _, command := range []string{"env -0", "export -p", "declare -x", "set -o posix; export -p", "unset MOTD; env", "unset MOTD; env | sed 's/$/\r/'"} {
		t.Run(command, func(t *testing.T) {
			env := testenv.New(t).WithCommands()
			result := env.Run("", "bash", "-c", setUp+command+" | safe-env -")
			require.Zero(t, result.Status, result.Stderr)
			assert.Contains(t, result.Stdout, "DB_PASSWORD=<REDACTED:11>\n")
			assert.Contains(t, result.Stdout, "NOTE=it's\n")
			assert.NotContains(t, result.Stdout, "4711")
			if !strings.Contains(command, "unset") {
				assert.Contains(t, result.Stdout, `MOTD="a\nb"`+"\n")
			}
			if !strings.Contains(command, "posix") {
				assert.Empty(t, result.Stderr)
			}
		})
	}
}

func TestSafeEnvMasksOnlySecretParts(t *testing.T) {
	for input, expected := range map[string]string{
		"DATABASE_URL=postgres://app:{{alnum:12}}@db:5432/shop?sslmode=require": "postgres://app:<REDACTED:12>@db:5432/shop?sslmode=require",
		"DATABASE_URL=postgres://app:p@ss%w0rd@[::1]:5432/shop":                 "postgres://app:<REDACTED:9>@[::1]:5432/shop",
		"MONGO_URI=mongodb://app:{{alnum:12}}@a:1,b:2/shop":                     "mongodb://app:<REDACTED:12>@a:1,b:2/shop",
		"REDIS_URL=redis://:{{alnum:12}}@cache:6379/0":                          "redis://:<REDACTED:12>@cache:6379/0",
		"SENTRY_DSN=https://{{hex:32}}@o1.example.com/42":                       "https://<REDACTED:32>@o1.example.com/42",
		"REMOTE=https://{{hex:40}}:x-oauth-basic@example.com/a.git":             "https://<REDACTED:54>@example.com/a.git",
		"RPC_URL=https://rpc.example.com/v2/{{alnum:32}}":                       "https://rpc.example.com/v2/<REDACTED:32>",
		"FEED=https://example.com/a?api_key={{hex:32}}&page=2":                  "https://example.com/a?api_key=<REDACTED:32>&page=2",
		"DB=jdbc:mysql://db:3306/shop?password=Xy7k2amQ9z&ssl=true":             "jdbc:mysql://db:3306/shop?password=<REDACTED:10>&ssl=true",
		"HOOK_SECRET=https://example.com/otter":                                 "https://example.com/<REDACTED:5>",
		"DATABASE_URL=postgres://app:Xy7k2/mQ9z@db/shop":                        "<REDACTED:33>",
		"DB=mysql://db/shop?password=Xy7k2@mQ9z":                                "<REDACTED:35>",
		"DB_PASSWORD=abc://def/ghi":                                             "<REDACTED:13>",
		"API_KEY=op://Development/Stripe/secret key":                            "op://Development/Stripe/secret key",
		"DB_PASSWORD='op://dev/{{lower:26}}/password'":                          "op://dev/{{lower:26}}/password",
		"DB_PASSWORD=ref+vault://secret/db#/password":                           "ref+vault://secret/db#/password",
		"DB_PASSWORD=${POSTGRES_PASSWORD}":                                      "${POSTGRES_PASSWORD}",
		"DB_PASSWORD=${POSTGRES_PASSWORD:-otter}":                               "<REDACTED:27>",
		"API_KEY=op://dev/app/key PGPASSWORD=otter":                             "<REDACTED:33>",
		"HANDLE={{alnum:32}}#prod":                                              "<REDACTED:37>",
		"COPY=x{{digits:6}}Summer\n# DB_PASSWORD: x{{digits:6}}Summer":          "<REDACTED:13>",
	} {
		t.Run(input, func(t *testing.T) {
			name, _, _ := strings.Cut(input, "=")
			result := testenv.New(t).WithCommands().Run(expandSafeEnvTemplate(input), "safe-env", "-")
			assert.Equal(t, testenv.Result{Stdout: name + "=" + expandSafeEnvTemplate(expected) + "\n"}, result)
		})
	}
}

func TestSafeEnvReadsMountedFIFO(t *testing.T) {
	env := testenv.New(t).WithCommands()
	env.MustRun("mkfifo", ".env")
	go func() { _ = os.WriteFile(env.Path(".env"), []byte("DB_PASSWORD=otter\nPORT=80\n"), 0) }()
	denial := env.Run(`{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"cat .env"}}`, "secrets-guard")
	require.Contains(t, denial.Stdout+denial.Stderr, "safe-env .env")
	assert.Equal(t, testenv.Result{Stdout: "DB_PASSWORD=<REDACTED:5>\nPORT=80\n"}, env.Run("", "safe-env", ".env"))
}
