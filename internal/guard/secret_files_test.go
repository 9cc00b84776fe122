package guard_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/host"
	"secrets-guard/internal/secretpath"
	"secrets-guard/internal/testenv"
	"secrets-guard/internal/toolcall"
)

func TestContentOverridesTemplateName(t *testing.T) {
	const placeholders = `# Copy to .env
DATABASE_URL=postgres://user:password@localhost:5432/app
DB_PASSWORD=postgres
ADMIN_PASSWORD=Admin123!
SECRET_KEY=dev-secret-key-change-in-production
JWT_SECRET=supersecretjwtkey
OPENAI_API_KEY=sk-your-key-here
GITHUB_TOKEN=ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
STRIPE_SECRET_KEY=sk_test_...
CLIENT_ID={{uuid}}
`
	privateKey := generatePEM("PRIVATE KEY")
	for _, row := range []struct {
		name, content string
		expectDenied  bool
	}{
		{"example.com.key", privateKey, true},
		{"example.com.key", generatePEM("PUBLIC KEY"), false},
		{"sample.pem", privateKey, true},
		{"sample.pem", generatePEM("CERTIFICATE"), false},
		{"server.key.example", privateKey, true},
		{"server.key.bak", privateKey, true},
		{"template.key", "{{hex:32}}\n", true},
		{"template.key", "paste your key here\n", false},
		{"example.key", "-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----\n", false},
		{"sample-app.p12", "0\x82\x0a\xff", true},
		{"id_rsa.pub", privateKey, true},
		{"id_rsa.pub", "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5{{b64:48}} ann@laptop\n", false},
		{".env.example", placeholders, false},
		{".env.example", placeholders + "API_KEY={{alnum:32}}\n", true},
		{".env.sample", "API_KEY={{hex:32}}\n", true},
		{".env.template", "HEROKU_API_KEY={{uuid}}\n", true},
		{".env.dist", "DATABASE_URL=postgres://app:{{alnum:16}}@db/app\n", true},
		{"template-service.env", "GH=ghp_{{alnum:36}}\n", true},
		{"secrets.example.json", `{"api_key": "{{alnum:32}}"}`, true},
		{"secrets.example.json", `{"api_key": "YOUR_API_KEY"}`, false},
		{".env.enc", "Salted__\xff\x00{{b64:64}}", false},
		{".env.sops.yaml", "API_KEY: ENC[AES256_GCM,data:{{b64:32}},iv:{{b64:44}},type:str]\n", false},
		{".env.vault", "DOTENV_VAULT_PRODUCTION=\"{{b64:120}}\"\n", false},
	} {
		t.Run(row.name, func(t *testing.T) {
			env := testenv.New(t)
			env.Write(row.name, fakesecret.Expand(row.content, row.name))
			assertVerdict(t, env, toolcall.Call{Command: "rev " + row.name}, row.expectDenied)
			assertVerdict(t, env, toolcall.Call{Reads: []string{row.name}}, row.expectDenied)
		})
	}
	env := testenv.New(t)
	assertDenied(t, env, "ssh web cat /etc/nginx/example.com.key")
	assertAllowed(t, env, "ssh web cat app/.env.example")
}

func TestSecretsFileNeedsNoLabel(t *testing.T) {
	token := generateSecret("unlabelled")
	for file, content := range map[string]string{
		"secrets.json":     `{"stripe":{"prod":"` + token + `"}}`,
		"secrets.toml":     `stripe = "` + token + `"`,
		"credentials.yml":  "stripe: " + token + "\r\n",
		"terraform.tfvars": `stripe = "` + token + `"`,
	} {
		t.Run(file, func(t *testing.T) {
			env := testenv.New(t)
			env.Write(file, content)
			assertDenied(t, env, "rev "+file)
		})
	}
	env := testenv.New(t)
	env.Write("terraform.tfvars", "region = \"eu-west-1\"\nami = \"ami-0abcdef1234567890\"\nzone_id = \""+token+"\"\n")
	env.Write("secrets.json", `{"stripe":"ENC[AES256_GCM,data:`+token+`,iv:`+token+`,tag:`+token+`,type:str]"}`)
	assertAllowed(t, env, "cat terraform.tfvars", "cat secrets.json")
}

func TestHostCredentialFilesAreSecret(t *testing.T) {
	for _, spec := range host.All {
		for _, location := range spec.CredentialFiles {
			location.Path = strings.NewReplacer("**", "x", "*", "x").Replace(location.Path)
			t.Run(spec.Name+"/"+location.Path, func(t *testing.T) {
				env := testenv.New(t)
				assertDenied(t, env, "cat ~/"+location.DefaultPath())
				if location.EnvVar == "" {
					return
				}
				assertDenied(t, env, `cat "$`+location.EnvVar+"/"+location.Path+`"`)
				env.Setenv(location.EnvVar, env.Path("state"))
				file := env.Write("state/"+location.Path, "{}")
				assertDenied(t, env, "cat state/"+location.Path)
				assertAllowed(t, env, "cat state/notes.json")
				var listed []string
				for _, userFile := range secretpath.ListUserFiles(env.Variables) {
					listed = append(listed, userFile.Path)
				}
				assert.Equal(t, []string{file}, listed)
			})
		}
	}
}

func TestRelocatedToolFilesAreSecret(t *testing.T) {
	for _, row := range []struct{ variable, value, file string }{
		{"AWS_SHARED_CREDENTIALS_FILE", "moved/aws", "moved/aws"},
		{"GOOGLE_APPLICATION_CREDENTIALS", "moved/gcp.json", "moved/gcp.json"},
		{"KUBECONFIG", "moved/cluster.yaml", "moved/cluster.yaml"},
		{"NPM_CONFIG_USERCONFIG", "moved/npm", "moved/npm"},
		{"DOCKER_CONFIG", "moved", "moved/config.json"},
		{"GH_CONFIG_DIR", "moved", "moved/hosts.yml"},
		{"CARGO_HOME", "moved", "moved/credentials.toml"},
		{"HF_HOME", "moved", "moved/token"},
		{"XDG_CONFIG_HOME", "moved", "moved/git/credentials"},
	} {
		t.Run(row.variable, func(t *testing.T) {
			env := testenv.New(t)
			env.Write(row.file, "")
			assertAllowed(t, env, "cat "+row.file)
			assertDenied(t, env, "export "+row.variable+"="+row.value+"; cat "+row.file)
			env.Setenv(row.variable, env.Path(row.value))
			assertDenied(t, env, "cat "+row.file)
			assertAllowed(t, env, "cat moved/readme.txt", "cat moved2/"+filepath.Base(row.file))
		})
	}
	env := testenv.New(t)
	env.Setenv("KUBECONFIG", env.Path("a.yaml")+string(filepath.ListSeparator)+env.Path("b.yaml"))
	env.Setenv("DOCKER_CONFIG", env.Project)
	env.Setenv("AZURE_CONFIG_DIR", env.Path("az"))
	assertDenied(t, env, "cat a.yaml", "cat b.yaml", "grep -r token az")
	assertAllowed(t, env, "grep -r TODO .")
}

func TestAgentSettingsAreSecretOnlyWithSecret(t *testing.T) {
	for _, row := range []struct{ file, content string }{
		{"~/.claude/settings.json", `{"model":"opus","env":{"ANTHROPIC_AUTH_TOKEN":"VALUE"}}`},
		{".claude/settings.local.json", `{"env":{"ACME":"VALUE"},"permissions":{"allow":["Bash(PGPASSWORD=postgres psql:*)"]}}`},
		{"~/.claude.json", `{"userID":"{{hex:64}}","projects":{"/a":{"mcpServers":{"x":{"env":{"ACME":"VALUE"}}}}}}`},
		{".mcp.json", `{"mcpServers":{"x":{"headers":{"Authorization":"Bearer VALUE"}}}}`},
		{".vscode/mcp.json", `{"servers":{"x":{"env":{"API_KEY":"VALUE"}}}}`},
		{"~/.cursor/mcp.json", `{"mcpServers":{"x":{"args":["--api-key=VALUE"]}}}`},
		{"~/.gemini/settings.json", `{"mcpServers":{"x":{"env":{"API_KEY":"VALUE"}}}}`},
		{"~/.copilot/mcp-config.json", `{"mcpServers":{"x":{"headers":{"X-Acme":"VALUE"}}}}`},
		{"opencode.jsonc", "// comment\n" + `{"mcp":{"x":{"environment":{"ACME":"VALUE"}}}}`},
		{"~/.codex/config.toml", "[hooks.state.a]\ntrusted_hash = \"sha256:{{hex:64}}\"\n[mcp_servers.x.env]\nACME = \"VALUE\"\n"},
		{".codex/config.toml", "[mcp_servers.x]\nbearer_token_env_var = \"ACME_TOKEN\"\nenv = { ACME = \"VALUE\" }\n"},
	} {
		t.Run(row.file, func(t *testing.T) {
			env := testenv.New(t)
			assertAllowed(t, env, "cat "+row.file)
			for _, value := range []string{"${ACME_TOKEN}", "{env:ACME_TOKEN}", "${input:acme-token}", "your-api-key", "1"} {
				env.Write(row.file, fakesecret.Expand(strings.Replace(row.content, "VALUE", value, 1), row.file))
				assert.False(t, evaluate(env, toolcall.Call{Command: "cat " + row.file}).Denied(), value)
			}
			env.Write(row.file, fakesecret.Expand(strings.Replace(row.content, "VALUE", "{{alnum:32}}", 1), row.file))
			assertDenied(t, env, "cat "+row.file)
		})
	}
}

func TestAgentSettingsFieldsWithoutSecretsAreReadable(t *testing.T) {
	env := testenv.New(t)
	env.Setenv("CLAUDE_CONFIG_DIR", env.Path("state"))
	env.Write("state/settings.json", `{"permissions":{"allow":[]},"env":{"API_KEY":"`+generateSecret("key")+`"}}`)
	const load = `python3 -c 'import json; print(json.load(open("state/settings.json"))`
	for _, filter := range []string{".", ".env", ".env[]", ".env.API_KEY", ".[]", "to_entries[] | .value", ".env | to_entries[] | .value"} {
		assertDenied(t, env, "jq -r '"+filter+"' state/settings.json")
	}
	assertDenied(t, env, load+`["env"])'`, "grep -A3 env state/settings.json")
	assertAllowed(t, env, load+`["permissions"])'`, "jq .permissions state/settings.json", "jq '.env | keys' state/settings.json",
		"secrets-redact --filter < state/settings.json")

	env.Write("state/settings.json", `{"permissions":{"allow":[]},"env":{"ACME":"`+generateSecret("key")+`"}}`)
	assertDenied(t, env, "secrets-redact --filter < state/settings.json") // the filter does not mask an unlabelled value
	assertAllowed(t, env, "jq .permissions state/settings.json")
}
