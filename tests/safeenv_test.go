package tests

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/process"
	"secrets-guard/internal/testenv"
)

const safeEnvKey = "-----BEGIN {{kind}} KEY-----\n{{b64:64}}\n{{alnum:64:b}}\n{{alnum:19}}=\n-----END {{kind}} KEY-----"

func expandSafeEnvTemplate(template string) string {
	return fakesecret.Expand(strings.ReplaceAll(template, "{{kind}}", "PRIVATE"), "safe-env")
}

func TestSafeEnvClassifiesNameAndValue(t *testing.T) {
	secret := map[string]string{
		"DB_PASSWORD":       "abc",
		"OPENAI_API_KEY":    "sk-{{alnum:48}}",
		"SIGNING":           safeEnvKey,
		"ACME_HANDLE":       "{{alnum:40}}",
		"SMTP_PASSWORD":     "Summer-2024",
		"GREETING":          "say Summer-2024 twice",
		"BASH_FUNC_login%%": "() {  acme-login bob otter\n}",
		"PEERS":             "{{alnum:32}},{{alnum:32:b}}",
		"LOGIN":             "bob:{{alnum:32}}",
		"SETTINGS":          `{"k":"{{alnum:32}}"}`,
		"MAVEN_OPTS":        "-Xmx1g -Ddb.password=abc",
		"POSTGRES_PASSWORD": "postgres",
	}
	readable := map[string]string{
		"MAX_TOKENS":      "4096",
		"GIT_COMMIT":      "{{hex:40}}",
		"ANTHROPIC_MODEL": "claude-sonnet-4-5-20250929",
		"SSH_AUTH_SOCK":   "/tmp/ssh-agent/agent.4242",
		"API_URL":         "https://api.example.com/v1",
		"POSTGRES_USER":   "postgres",
		"JAVA_OPTS":       "-Xmx2g -Dfile.encoding=UTF-8",
		"COMMIT_MSG":      "Revert {{hex:40}} again",
		"CHANGE_URL":      "https://git.example.com/shop/commit/{{hex:40}}",
		"TOKEN_URL":       "https://id.example.com/oauth/token/refresh",
		"IMAGE":           "example.com/shop@sha256:{{hex:64}}",
		"MANPATH":         "/nix/store/{{hex:32}}-man/share:/usr/share/man",
		"UPSTREAMS":       "auth:8080,secrets:8200",
		"EMPTY_TOKEN":     "",
	}
	env := testenv.New(t).WithCommands()
	expected := []string{"LANG=C.UTF-8", "PATH=" + env.Variables.Get("PATH"), "XDG_RUNTIME_DIR=/run/user/1000"}
	env.Setenv("XDG_RUNTIME_DIR", "/run/user/1000")
	for name, template := range secret {
		env.Setenv(name, expandSafeEnvTemplate(template))
		expected = append(expected, fmt.Sprintf("%s=<REDACTED:%d>", name, len(env.Variables.Get(name))))
	}
	for name, template := range readable {
		env.Setenv(name, expandSafeEnvTemplate(template))
		expected = append(expected, name+"="+env.Variables.Get(name))
	}
	env.Setenv("HOME", "/home/me")
	expected = append(expected, "HOME=/home/me")
	slices.Sort(expected)
	assert.Equal(t, testenv.Result{Stdout: strings.Join(expected, "\n") + "\n"}, env.Run("", "safe-env"))

	var names strings.Builder
	for name := range process.Env(expected).All() {
		names.WriteString(name + "\n")
	}
	assert.Equal(t, testenv.Result{Stdout: names.String()}, env.Run("", "safe-env", "--names"))
}

func TestSafeEnvQuotesControlCharacters(t *testing.T) {
	env := testenv.New(t).WithCommands()
	env.Setenv("MOTD", "héllo\nPORT=1\x1b[2J\xff")
	assert.Contains(t, env.Run("", "safe-env").Stdout, `MOTD="héllo\nPORT=1\x1b[2J\xff"`+"\n")
}

func TestSafeEnvFiles(t *testing.T) {
	for name, c := range map[string]struct{ content, stdout, invalidLines string }{
		"dotenv": {
			"\uFEFFPORT=80 # was {{hex:32}}\r\n# TOKEN={{hex:32}}\r\nexport API_KEY = '{{hex:32}}'\r\n",
			"API_KEY=<REDACTED:32>\nPORT=80\n", "",
		},
		"invalid lines":  {"{{hex:32}}\nPORT=80\nTOKEN=\"{{hex:32}}\nHOST=db\n", "HOST=db\nPORT=80\nTOKEN=<REDACTED:32>\n", "line 1"},
		"unquoted key":   {"KEY=" + safeEnvKey + "\nPORT=80\n", "KEY=<REDACTED:204>\nPORT=80\n", ""},
		"stray quote":    {"NOTE=\"a\nDB_PASS = abc\nSIZE=5\"\n", "NOTE=<REDACTED:22>\n", ""},
		"two on a line":  {"export A=1 PGPASSWORD=abc\n", "A=<REDACTED:16>\n", ""},
		"environ":        {"PORT=80\x00DB_PASSWORD=abc\x00", "DB_PASSWORD=<REDACTED:3>\nPORT=80\n", ""},
		"private key":    {safeEnvKey + "\n", "", "line 1, 2, 3, 4, 5"},
		"bare base64":    {"{{alnum:43}}=\n", "", "line 1"},
		"bare password":  {"x{{alnum:30}}=z\n", "", "line 1"},
		"JSON":           {"{\n\"a\": \"b\",\n\"c\": \"d=e\",\n\"f\": 1,\n\"g\": 2\n}", "", "line 1, 2, 3, 4, 5 and 1 more"},
		"netrc":          {"machine a login b password c=d\n", "", "line 1"},
		"AWS":            {"[default]\naws_secret_access_key = {{b64:40}}\n", "aws_secret_access_key=<REDACTED:40>\n", "line 1"},
		"start-up files": {"alias db='mysql -potter'\nif true; then\n  export EDITOR=vi\nfi\nexport GH_TOKEN={{hex:40}}\n", "EDITOR=vi\nGH_TOKEN=<REDACTED:40>\n", "line 1, 2, 4"},
	} {
		t.Run(name, func(t *testing.T) {
			env := testenv.New(t).WithCommands()
			env.Write("file", expandSafeEnvTemplate(c.content))
			expected := testenv.Result{Stdout: c.stdout}
			if c.invalidLines != "" {
				expected.Stderr = "safe-env: file: not NAME=value, so not shown: " + c.invalidLines + "\n"
			}
			assert.Equal(t, expected, env.Run("", "safe-env", "file"))

			expected.Stdout = ""
			for name := range process.Env(strings.Split(c.stdout, "\n")).All() {
				expected.Stdout += name + "\n"
			}
			assert.Equal(t, expected, env.Run("", "safe-env", "--names", "file"))
		})
	}
}

func TestSafeEnvContinuesAfterUnreadableFiles(t *testing.T) {
	env := testenv.New(t).WithCommands()
	env.Write("a.env", "A=1\n")
	env.Write("b.env", "B=2\n")
	env.Write("huge", strings.Repeat("A=1\n", 2<<20))
	require.Zero(t, env.Run("", "mkfifo", "fifo").Status)

	assert.Equal(t, testenv.Result{
		Stdout: "# a.env\nA=1\n# b.env\nB=2\n",
		Stderr: "safe-env: missing: no such file or directory\n" +
			"safe-env: fifo: a named pipe that no program writes to; ask the user to start or unlock the secret manager that provides it\n" +
			"safe-env: huge: larger than the limit of 4 MiB\n",
		Status: 1,
	}, env.Run("", "safe-env", "a.env", "missing", "fifo", "huge", "b.env"))
}

func TestSafeEnvDoesNotEchoSecretArgument(t *testing.T) {
	env := testenv.New(t).WithCommands()
	env.Setenv("DB_PASSWORD", "Summer-2024")
	for argument, status := range map[string]int{"Summer-2024": 1, "--Summer-2024": 2} {
		result := env.Run("", "safe-env", argument)
		assert.Equal(t, status, result.Status)
		assert.NotContains(t, result.Stdout+result.Stderr, "Summer")
	}
}

func TestSafeEnvHelpAndVersion(t *testing.T) {
	env := testenv.New(t).WithCommands()
	assert.Equal(t, testenv.Result{Stdout: "safe-env " + process.Version + "\n"}, env.Run("", "safe-env", "--version"))
	help := env.Run("", "safe-env", "--help")
	assert.Zero(t, help.Status)
	assert.Contains(t, help.Stdout, "--names")
	assert.NotContains(t, help.Stdout, "PATH=")
}
