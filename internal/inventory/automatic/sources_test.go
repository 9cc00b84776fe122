package automatic

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/config"
	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/testenv"
)

func loadValues(env *testenv.Env) (values []string) {
	for _, v := range LoadOptions(env.Variables, config.Load(env.Variables, env.Project), env.Project).Values {
		values = append(values, v.Value)
	}
	slices.Sort(values)
	return slices.Compact(values)
}

func TestFileYieldsOnlyItsSecret(t *testing.T) {
	secret := fakesecret.Text(fakesecret.Alnum, 28, "source")
	for _, c := range []struct{ path, content string }{
		{"apps/api/deep/.env.local", "RPC_URL=https://rpc.example.com/v2/SECRET\nREGION=eu-west-1"},
		{"vendored/repo/.git/../.env", "A_TOKEN=SECRET"},
		{"dist/.env", "A_TOKEN=SECRET"},
		{"src/build/x/.env", "A_TOKEN=SECRET"},
		{"tests/.env", "A_TOKEN=SECRET\nDB_PASSWORD=Winter-Garden-2026"},
		{".env.example", "A_TOKEN=SECRET\nDB_PASSWORD=Winter-Garden-2026"},
		{"infra/prod.tfvars", "region = \"eu-west-1\"\nami = \"ami-0{{hex:16}}\"\nzone_id = \"{{alnum:24}}\"\nupstream = \"SECRET\" # rotate"},
		{"infra/terraform.tfstate", `{"lineage":"{{uuid}}","resources":[{"etag":"{{hex:32}}","arn":"{{alnum:30}}","master_password":"SECRET"}]}`},
		{"web/.npmrc", "registry=https://npm.example.com/\n//npm.example.com:4873/:_authToken=SECRET\n//b.test/:_authToken=${NPM_TOKEN}"},
		{".mcp.json", `{"mcpServers":{"a":{"command":"npx","env":{"ACME":"SECRET","REGION":"eu-west-1"}}}}`},
		{".mcp.json", `{"mcpServers":{"a":{"args":["-y","server","--api-key","SECRET"]}}}`},
		{".cursor/mcp.json", "{\n// note\n\"mcpServers\":{\"a\":{\"url\":\"https://mcp.example.com/s/SECRET/sse\"}}}"},
		{"config/secrets.yml", "production:\n  host: db-7f3a.example.com\n  stripe: 'SECRET'\n"},
		{"config/master.key", "SECRET\n"},
		{"secrets/db_password.txt", "SECRET\n"},
		{"deploy/secrets/prod/stripe", "SECRET"},
		{"secrets/database_url", "postgres://app:SECRET@db/shop"},
		{"secrets/app.conf", "API_KEY=SECRET"},
		{"~/.aws/credentials", "[default]\nregion = eu-west-1\naws_secret_access_key = SECRET\n"},
		{"~/.netrc", "machine api.example.com\n  login ann@example.com\n  password SECRET\n"},
		{"~/.config/gh/hosts.yml", "github.com:\n    user: octocat-2026\n    oauth_token: SECRET\n"},
		{"~/.npmrc", "//registry.example.com/:_authToken=SECRET"},
		{"~/.pgpass", "db.example.com:5432:shop:app:SECRET\nlocalhost:*:*:postgres:postgres"},
		{"~/.git-credentials", "https://ann:SECRET@git.example.com\n"},
		{"~/.kube/config", "clusters:\n- cluster:\n    certificate-authority-data: {{b64:200}}\n    server: https://{{hex:32}}.gr7.eks.example.com\nusers:\n- user:\n    token: SECRET\n"},
		{"~/.claude/.credentials.json", `{"claudeAiOauth":{"accessToken":"SECRET","scopes":["user:inference"]}}`},
		{"~/.claude.json", `{"userID":"{{hex:64}}","lastRelease":"{{alnum:30}}","mcpServers":{"a":{"env":{"ACME":"SECRET"}}}}`},
		{"~/.codex/auth.json", `{"tokens":{"refresh_token":"SECRET","account_id":"{{uuid}}"}}`},
		{"~/.codex/config.toml", "model = \"large-2\"\n[mcp_servers.a.env]\nACME = \"SECRET\"\n"},
		{"~/.zshrc", "export PATH=$HOME/bin:$PATH\n[ -z \"$CI\" ] && export ACME_KEY=SECRET\n"},
		{"~/.config/fish/config.fish", "set -gx EDITOR vim\nset -gx ACME_KEY 'SECRET'\n"},
		{"~/.vault-token", "SECRET"},
	} {
		t.Run(c.path, func(t *testing.T) {
			env := testenv.New(t)
			env.Write(c.path, strings.Replace(fakesecret.Expand(c.content, c.path), "SECRET", secret, 1))
			assert.Equal(t, []string{secret}, loadValues(env))
		})
	}
}

func TestFileYieldsNoOrdinaryValue(t *testing.T) {
	for _, c := range []struct{ path, content string }{
		{"internal/secrets/store_test.go", `const token = "{{alnum:32}}"`},
		{"secrets/README.md", "{{alnum:32}}"},
		{"secrets/client_id", "{{alnum:32}}"},
		{"secrets/db_user", "postgres"},
		{"secrets/db_host", "shop.c9akciq32rga.eu-west-1.rds.amazonaws.com"},
		{"secrets/package.json", `{"name":"@shop/secrets","version":"1.0.0"}`},
		{"node_modules/a/.env", "A_TOKEN={{alnum:32}}"},
		{"tests/fixtures/.env", "API_KEY=test-api-key-1234567890\nDB_PASSWORD=Passw0rd!2024"},
		{".env.example", "API_KEY=sk-your-key-goes-here-123\nJWT_SECRET=Super-Secret-Value-1"},
		{"apps/a/.env", "DB_PASSWORD=password123\nMINIO_SECRET=minioadmin\nJWT_SECRET=changeme"},
		{"~/.ssh/id_ed25519.pub", "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5{{b64:48}} ann@laptop"},
		{"~/.ssh/known_hosts", "example.com ssh-ed25519 AAAAC3NzaC1lZDI1NTE5{{b64:48}}"},
		{"certs/server.pem", "-----BEGIN CERTIFICATE-----\n{{b64:64}}\n-----END CERTIFICATE-----\n"},
	} {
		t.Run(c.path, func(t *testing.T) {
			env := testenv.New(t)
			env.Write(c.path, fakesecret.Expand(c.content, c.path))
			assert.Empty(t, loadValues(env))
		})
	}
}

func TestRegistryLoginYieldsDecodedPassword(t *testing.T) {
	env := testenv.New(t)
	password := fakesecret.Text(fakesecret.Alnum, 24, "docker")
	auth := base64.StdEncoding.EncodeToString([]byte("ann:" + password))
	env.Write("~/.docker/config.json", `{"auths":{"r.example.com":{"auth":"`+auth+`"}},"credsStore":"desktop"}`)
	assert.ElementsMatch(t, []string{auth, password}, loadValues(env))
}

func TestIncludedFilesAreSources(t *testing.T) {
	env := testenv.New(t)
	env.Write(".envrc", "dotenv_if_exists conf/dev.vars\nsource_env ../shared # dotenv notes\n")
	env.Write("~/.bashrc", `[ -f "$HOME/.work" ] && . "$HOME/.work"`+"\nsource ~/.bashrc\n")
	var expected []string
	for _, path := range []string{"conf/dev.vars", "~/shared/.envrc", "~/.work"} {
		expected = append(expected, fakesecret.Text(fakesecret.Alnum, 24, path))
		env.Write(path, "export A_TOKEN="+expected[len(expected)-1])
	}
	env.Write("notes", fakesecret.Expand("A_TOKEN={{alnum:24}}", "notes"))
	assert.ElementsMatch(t, expected, loadValues(env))
	assert.ElementsMatch(t, expected, loadValues(env), "from the index")
}

func TestPrivateKeyYieldsNoPublicPart(t *testing.T) {
	rsaKey, err := rsa.GenerateKey(rand.Reader, 2048)
	require.NoError(t, err)
	ecdsaKey, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	edPublic, edKey, err := ed25519.GenerateKey(rand.Reader)
	require.NoError(t, err)
	for name, c := range map[string]struct{ private, public any }{
		"rsa": {rsaKey, &rsaKey.PublicKey}, "ecdsa": {ecdsaKey, &ecdsaKey.PublicKey}, "ed25519": {edKey, edPublic},
	} {
		t.Run(name, func(t *testing.T) {
			private, err := x509.MarshalPKCS8PrivateKey(c.private)
			require.NoError(t, err)
			public, err := x509.MarshalPKIXPublicKey(c.public)
			require.NoError(t, err)
			env, text := testenv.New(t), string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}))
			env.Write("deploy/server.key", text)

			values := loadValues(env)
			require.NotEmpty(t, values)
			for _, value := range values {
				assert.Contains(t, text, value)
				for shift := range 3 {
					assert.NotContains(t, base64.StdEncoding.EncodeToString(public[shift:]), value[:minKeyLineLength])
				}
			}
		})
	}
}
