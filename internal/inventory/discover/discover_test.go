package discover

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/config"
	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/inventory/fileformat"
	"secrets-guard/internal/testenv"
)

func runSearch(env *testenv.Env, saved ...config.Source) ([]Candidate, []error) {
	return Search{Env: env.Variables, Root: env.Project, Saved: saved}.Run()
}

func TestSearchFindsOnlySecretKeys(t *testing.T) {
	for _, c := range []struct{ path, content, keys string }{
		{".env", "\ufeffexport API_KEY={{hex:32}}\r\nPORT=80\r\nOTHER_TOKEN=${API_KEY}\r\n", "API_KEY"},
		{".env", "DB=postgres://app:{{alnum:16}}@db/x\nSITE=https://example.com\n{{alnum:42}}==\n", "DB"},
		{"apps/web/.env.local", "SESSION_SECRET={{b64:43}}", "SESSION_SECRET"},
		{".env.example", "API_KEY=your-key-here\nDB_PASSWORD=postgres", ""},
		{".env.example", "API_KEY={{hex:32}}", "API_KEY"},
		{"config/secrets.json", `{"api_key":"{{hex:32}}","port":80}`, "/api_key"},
		{"~/.config/doctl/config.yaml", "access-token: {{hex:64}}\noutput: text", "/access-token"},
		{"node_modules/x/.env", "API_KEY={{hex:32}}", ""},
		{".npmrc", "//a.test/:_authToken=${NPM_TOKEN}\n//b.test/:_authToken={{uuid}}\nfund=false", "//b.test/:_authToken"},
		{"~/.npmrc", "_auth={{b64:24}}", "_auth"},
		{"android/key.properties", "storePassword={{alnum:16}}\nkeyAlias=upload", "storePassword"},
		{"res/application_db.properties", "db.password={{alnum:16}}\nb.password=${B}", "db.password"},
		{"res/messages.properties", "login.password=Password", ""},
		{"res/login_pt_BR.properties", "login.password=Senha", ""},
		{"res/i18n/login.properties", "login.password=Password", ""},
		{"~/.gradle/gradle.properties", "signing.password={{alnum:16}}\norg.gradle.jvmargs=-Xmx2g", "signing.password"},
		{"~/.aws/credentials", "[work]\naws_secret_access_key = {{b64:40}}\nregion = eu-west-1", "/work/aws_secret_access_key"},
		{"~/.docker/config.json", `{"auths":{"r.test":{"auth":"{{b64:16}}"}},"credsStore":"desktop"}`, "/auths/r.test/auth"},
		{
			"~/.kube/config",
			"clusters:\n- cluster: {certificate-authority-data: {{b64:200:a}}}\nusers:\n- user:\n    client-certificate-data: {{b64:200:b}}\n" +
				"    client-key-data: {{b64:200}}\n    token: {{alnum:40}}\n",
			"/users/0/user/client-key-data /users/0/user/token",
		},
		{"~/.config/gh/hosts.yml", "github.com:\n  oauth_token: gho_{{alnum:36}}\n  user: me", "/github.com/oauth_token"},
		{
			"~/.claude/.credentials.json",
			`{"claudeAiOauth":{"accessToken":"sk-ant-oat01-{{b64url:95}}","expiresAt":1767000000000,"scopes":["user:inference"]}}`,
			"/claudeAiOauth/accessToken",
		},
		{"~/.codex/auth.json", `{"OPENAI_API_KEY":null,"tokens":{"refresh_token":"{{b64url:60}}","account_id":"{{uuid}}"}}`, "/tokens/refresh_token"},
		{"~/.copilot/config.json", `{"copilot_tokens":{"me":"gho_{{alnum:36}}"},"theme":"auto"}`, "/copilot_tokens/me"},
		{"~/.gemini/oauth_creds.json", `{"access_token":"ya29.{{b64url:90}}","token_type":"Bearer"}`, "/access_token"},
		{"~/.local/share/opencode/auth.json", `{"acme":{"type":"api","key":"{{uuid}}"}}`, "/acme/key"},
	} {
		t.Run(c.path, func(t *testing.T) {
			env := testenv.New(t)
			env.Write(c.path, fakesecret.Expand(c.content, c.path))
			candidates, _ := runSearch(env)
			var keys []string
			for _, candidate := range candidates {
				keys = append(keys, candidate.Key)
				assert.True(t, candidate.IsSuggested(), candidate.Key)
				_, warnings := fileformat.Resolve(env.Variables, []config.Source{candidate.Source})
				assert.Empty(t, warnings)
			}
			assert.Equal(t, c.keys, strings.Join(keys, " "))
		})
	}
}

func TestSearchDoesNotSuggestCommonOrCollidingValues(t *testing.T) {
	env := testenv.New(t)
	expand := func(text string) string { return fakesecret.Expand(text, "collide") }
	env.Setenv("REAL_TOKEN", expand("{{alnum:30}}"))
	env.Write(".env", expand("DB_PASSWORD=postgres\nDB=postgres://app:postgres@db/x\nDEMO_TOKEN={{alnum:24}}\nCOPY_TOKEN={{alnum:30}}"))
	readme := env.Write("docs/README.md", expand("Try it with {{alnum:24}}."))
	env.Write("debug.log", expand("{{alnum:30}}"))
	env.Write("terraform.tfstate", expand("{{alnum:30}}"))

	candidates, warnings := runSearch(env)
	assert.Empty(t, warnings)
	var actual []string
	for _, c := range candidates {
		actual = append(actual, fmt.Sprint(c.Env+c.Key, " ", c.Length, " ", c.IsSuggested(), " ", c.CollisionPath))
	}
	assert.Equal(t, []string{
		"REAL_TOKEN 30 true ", "DB_PASSWORD 8 false ", "DB 28 false ", "DEMO_TOKEN 24 false " + readme, "COPY_TOKEN 30 true ",
	}, actual)
}

func TestSearchDeduplicatesSavedSources(t *testing.T) {
	env := testenv.New(t)
	whole := config.Source{Path: env.Write(".env", fakesecret.Expand("A_TOKEN={{hex:32}}", "a")), Format: config.Dotenv}
	dotted := config.Source{
		Path: env.Write("~/.codex/auth.json", fakesecret.Expand(`{"tokens":{"id_token":"{{hex:32}}"}}`, "b")), Key: "tokens.id_token", Format: config.JSON,
	}
	candidates, _ := runSearch(env, whole, dotted)
	assert.Equal(t, []Candidate{{Source: whole, Length: 32, IsSaved: true}, {Source: dotted, Length: 32, IsSaved: true}}, candidates)
}

func TestSearchWarningOmitsFileContent(t *testing.T) {
	env := testenv.New(t)
	token := fakesecret.Text(fakesecret.Alnum, 30, "broken")
	env.Write("~/.codex/auth.json", `{"token": `+token)
	env.Setenv("ACME_TOKEN", token)
	candidates, warnings := runSearch(env)
	assert.Len(t, candidates, 1)
	require.Len(t, warnings, 1)
	assert.ErrorContains(t, warnings[0], "auth.json")
	assert.NotContains(t, warnings[0].Error(), token)
}
