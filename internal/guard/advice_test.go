package guard_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"secrets-guard/internal/testenv"
	"secrets-guard/rules"
)

func TestAdviceIsTheCommandMadeSafe(t *testing.T) {
	const maskAll, filter = "secrets-redact --mask-all", "secrets-redact --filter"
	env := testenv.New(t)
	env.Write(".env", "PORT=80\nAPI_KEY="+generateSecret("a")+"\n")
	for _, row := range [][2]string{
		{"env | grep -i api", "safe-env | grep -i api"},
		{"export -p | sort | head", "safe-env | sort | head"},
		{"cd web && cat .env 2>/dev/null | grep -v '^#'; ls", "cd web && safe-env .env 2>/dev/null | grep -v '^#'; ls"},
		{"cat .env README.md", "{ safe-env .env; cat README.md; }"},
		{"cat .env; env", "safe-env .env; safe-env"},
		{`for f in .env .env.local; do cat "$f"; done`, `for f in .env .env.local; do safe-env "$f"; done`},
		{"grep KEY .env", "grep KEY .env | safe-env -"},
		{"grep -n KEY .env", "grep -n KEY .env | " + filter},
		{"cat -n .env", "cat -n .env | " + filter},
		{"diff .env .env.example | head", "diff .env .env.example | " + filter + " | head"},
		{"node -p process.env", "node -p process.env | " + filter},
		{"azd env get-values", "azd env get-values | safe-env -"},
		{"grep KEY .env || echo missing", "safe-env .env | grep KEY || echo missing"},
		{"cat .env | tee copy", "cat .env | tee copy | safe-env -"},
		{"docker exec api env", "docker exec api env | safe-env -"},
		{"ssh web 'cat /srv/.env' | grep DB", "ssh web 'cat /srv/.env' | safe-env - | grep DB"},
		{"docker exec api printenv DB_PASSWORD", "docker exec api printenv DB_PASSWORD | " + maskAll},
		{"cat terraform.tfvars", maskAll + " < terraform.tfvars"},
		{"cat ~/.npmrc", maskAll + " < ~/.npmrc"},
		{"cat ~/.pgpass", "cut -d: -f1-4 ~/.pgpass"},
		{"sops -d prod.yaml", "sops -d prod.yaml | " + maskAll},
		{"docker compose -f dev.yml config | head", "docker compose -f dev.yml config --no-interpolate | head"},
		{"docker inspect api", "docker inspect api | " + filter},
		{"kubectl get secret db -o jsonpath='{.data.url}' | base64 -d", "kubectl get secret db -o jsonpath='{.data.url}' | base64 -d | " + maskAll},
		{"aws iam create-access-key", "aws iam create-access-key | (umask 077; mkdir -p ~/.secrets; tee -a ~/.secrets/created-1) | " + filter},
		{`T=$(gh auth token); echo "token: $T"; curl -H "Key: $T" localhost`, `T=$(gh auth token); echo "token: ${T:+set}"; curl -H "Key: $T" localhost`},
		{"echo $API_TOKEN", `echo "${API_TOKEN:+set}"`},
		{"printenv API_TOKEN", `echo "${API_TOKEN:+set}"`},
		{`curl -v -H "Authorization: Bearer $API_TOKEN" localhost`, `curl -v -H "Authorization: Bearer $API_TOKEN" localhost 2>&1 | ` + filter},
		{"set -eux; . ./.env; make", "set -eu; . ./.env; make"},
		{"python3 - <<'EOF'\nimport os\nprint(os.getenv('API_TOKEN'))\nEOF", "python3 - <<'EOF' | " + maskAll + "\nimport os\nprint(os.getenv('API_TOKEN'))\nEOF"},
	} {
		t.Run(row[0], func(t *testing.T) {
			assert.Equal(t, row[1], evaluate(env, shellCall(row[0])).SafeAlternative)
			assertAllowed(t, env, row[1])
		})
	}
}

func TestDenialOfCompoundCommandSaysThatNothingRan(t *testing.T) {
	env := testenv.New(t)
	for command, isCompound := range map[string]bool{"make && cat .env": true, "ls\nenv": true, "cat .env": false, "export -p | sort": false} {
		assert.Equal(t, isCompound, strings.Contains(evaluate(env, shellCall(command)).Reason, "No part of the command ran."), command)
	}
}

func TestAdviceForEveryPrinterKeepsTheCommand(t *testing.T) {
	env := testenv.New(t)
	for _, tool := range rules.Tools {
		for _, printer := range tool.Prints {
			command := formatPattern(tool.GetPattern(printer))
			if flags := strings.Fields(string(printer.With)); len(flags) > 0 {
				command += " '" + strings.NewReplacer("*", "x", "?", "x").Replace(flags[0]) + "'"
			}
			if printer.IsKeyed {
				command += " api_token"
			} else if printer.Echoes {
				command += " .env"
			}
			t.Run(command, func(t *testing.T) {
				assertDenied(t, env, command)
				assert.True(t, strings.HasPrefix(evaluate(env, shellCall(command)).SafeAlternative, command+" "))
			})
		}
	}
}

func TestAdviceForEveryPathRuleNamesTheFile(t *testing.T) {
	env := testenv.New(t)
	for _, rule := range rules.ListPathRules() {
		patterns := strings.Fields(string(rule.InHome + " " + rule.Patterns))
		name := "~/" + strings.NewReplacer("~/", "", "**", "x", "*", "x", "?", "-").Replace(patterns[0])
		env.Write(name, `{"env": {"API_TOKEN": "`+generateSecret("a")+`"}}`)
		t.Run(name, func(t *testing.T) {
			assertDenied(t, env, "cat "+name)
			if rule.ID != "vault" && rule.ID != "process-environment" {
				assert.Contains(t, evaluate(env, shellCall("cat "+name)).SafeAlternative, name)
			}
		})
	}
}
