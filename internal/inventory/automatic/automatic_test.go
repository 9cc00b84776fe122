package automatic

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"secrets-guard/internal/config"
	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/process"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/testenv"
)

func listValues(variable string) (values []string) {
	for _, v := range LoadOptions(process.Env{variable}, config.Config{}, "").Values {
		values = append(values, v.Value)
	}
	return slices.Compact(values)
}

func TestOptionsExtractsSecretFromVariable(t *testing.T) {
	const token = "{{alnum:32}}"
	for variable, expected := range map[string]string{
		"API_KEY=" + token:        token,
		"ACME_HANDLE=" + token:    token,
		"GH_TOKEN={{hex:40}}":     "{{hex:40}}",
		"HEROKU_API_KEY={{uuid}}": "{{uuid}}",
		"DB_PASSWORD=Tr0ub4dor&3": "Tr0ub4dor&3",

		"DATABASE_URL=postgres://app:" + token + "@db-7f3a.example.com:5432/shop": token,
		"CACHE=redis://:" + token + "@cache:6379":                                 token,
		"RPC=https://rpc.example.com/v2/" + token:                                 token,
		"DB=Server=db;User Id=app;Password=" + token + ";":                        token,
		"JAVA_OPTS=-Xmx1g -Ddb.password=" + token:                                 token,
		`SETTINGS={"region": "eu-west-1", "token": "` + token + `"}`:              token,
	} {
		t.Run(variable, func(t *testing.T) {
			assert.Equal(t, []string{fakesecret.Expand(expected, "")}, listValues(fakesecret.Expand(variable, "")))
		})
	}
}

func TestOptionsIgnoresNonSecretValues(t *testing.T) {
	const variables = `POSTGRES_PASSWORD=postgres | USE_TOKEN=true | DB_PASSWORD=changeme | API_KEY=your-api-key-here | TOKEN=5432 |
		JWT_SECRET=development | SECRET_KEY=${OTHER_KEY} | API_TOKEN=$(cat ~/.token) | DB_PASSWORD=/run/secrets/db |
		DATABASE_URL=postgres://postgres:postgres@localhost:5432/app | AUTH_URL=https://auth.example.com/oauth2/token |
		DB_HOST=shop.c9akciq32rga.eu-west-1.rds.amazonaws.com | UPSTREAM=ep-cool-darkness-a1b2c3d4.us-east-2.aws.example.tech |
		CLIENT_ID={{alnum:32}} | TENANT={{uuid}} | RELEASE={{hex:40}} | CONTRACT=0x{{hex:40}} | NEXT_PUBLIC_MAPS={{alnum:32}} |
		IMAGE=registry.example.com/app@sha256:{{hex:64}} | DEPLOY_KEY=ssh-ed25519 AAAAC3NzaC1lZDI1NTE5{{b64:48}} ann@laptop |
		BUCKET=shop-assets-prod-eu-west-1-123456789012 | MODEL=large-model-4-5-20250929 | AUTH0_DOMAIN=dev-{{alnum:16}}.us.example.com |
		ROLE=arn:aws:iam::123456789012:role/deploy | PATH=/nix/store/{{hex:32}}-go/bin:/usr/bin |
		BUNDLE=-----BEGIN CERTIFICATE-----
		{{b64:64}}
		-----END CERTIFICATE-----`
	for variable := range strings.SplitSeq(variables, "|") {
		t.Run(strings.TrimSpace(variable), func(t *testing.T) {
			assert.Empty(t, listValues(fakesecret.Expand(strings.TrimSpace(variable), "")))
		})
	}
}

func TestOptionsReadsDotenvFiles(t *testing.T) {
	env := testenv.New(t)
	for _, file := range []string{".env", ".env.production", "web/.dev.vars", ".env.example", "other/.env", "notes", "allowed.env", "web/.env/pyvenv.cfg"} {
		name := strings.Trim(strings.ReplaceAll(file, "/", ""), ".")
		env.Write(file, "\ufeffexport "+name+"_TOKEN='"+fakesecret.Text(fakesecret.Alnum, 32, file)+"'\r\n")
	}
	env.Write(".env.local", "# OLD_TOKEN="+fakesecret.Text(fakesecret.Alnum, 32, "old"))
	env.Write("~/.config/secrets-guard/config.toml", "[[allow]]\npath = 'allowed.env'\n")

	var names []string
	for _, v := range LoadOptions(env.Variables, config.Load(env.Variables, env.Path("web")), env.Path("web")).Values {
		names = append(names, v.Name)
	}
	assert.Equal(t, []string{"web.dev.vars_TOKEN", "env_TOKEN", "OLD_TOKEN", "env.example_TOKEN", "env.production_TOKEN", "other.env_TOKEN"}, names)
}

func TestMaskUsesNameOfWholeValue(t *testing.T) {
	password := fakesecret.Text(fakesecret.Alnum, 20, "")
	env := process.Env{"DATABASE_URL=postgres://app:" + password + "@db", "DB_PASSWORD=" + password}
	masked, _ := redact.New(LoadOptions(env, config.Config{}, "")).Mask([]byte(password))
	assert.Equal(t, "<SECRET:DB_PASSWORD>", string(masked))
}
