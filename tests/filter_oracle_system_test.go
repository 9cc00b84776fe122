//go:build system

package tests

import (
	"fmt"
	"testing"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/testenv"
)

func TestSystemGuardMatchesJqOracle(t *testing.T) {
	env := testenv.New(t).WithCommands()
	secrets := []string{
		fakesecret.Text(fakesecret.Alnum, 32, "top"), fakesecret.Text(fakesecret.Alnum, 32, "nested"), fakesecret.Text(fakesecret.Alnum, 32, "element"),
		fakesecret.Text(fakesecret.Alnum, 32, "environment"), fakesecret.Text("123456789", 9, "number"),
	}
	env.Write("secrets.json", fmt.Sprintf(`{"name": "shop", "token": %q, "db": {"host": "db", "password": %q}, "users": [{"id": 1, "api_key": %q}]}`,
		secrets[0], secrets[1], secrets[2]))
	env.Write("numeric/secrets.json", `{"name": "shop", "db": {"password": `+secrets[4]+`}}`)
	env.Setenv("API_TOKEN", secrets[3])
	checkAgainstOracle(t, env, grammar{
		"command": {"jq '«filter»' secrets.json", "jq -r '«filter»' secrets.json", "jq -c '«filter» | «reducer»' secrets.json", "jq '«filter»' numeric/secrets.json"},
		"filter":  {"«term»", "«term»", "«term» | «filter»", "«term», «filter»", "«path» | «term»", "«term» as $v | «filter» | ., $v"},
		"path":    {".db", ".", ".token", ".name", ".db.password", ".db.host", ".users[0]", ".users[].id", ".[]", ".[]?", ".value?", ".key?", ".[0]?", ".."},
		"reducer": {"keys", "length", "type", `has("db")?`, "[paths]", ". == null", `"text"`, "not"},
		"term": {
			"«path»", "«path»", "«reducer»", "«reducer»", "[«filter»]", "{name: («filter»)}", "{name, db}", `{(«path» | tostring): 1}`, `"x\(«filter»)"`,
			"map(«filter»)", "map_values(«filter»)", "with_entries(.value |= («filter»))", "to_entries", "to_entries[]", "select(«filter»)",
			"del(«path»)", "(«path» |= («filter»))", "(.name = («filter»))", "(«term» // «term»)", "(«term» + «term»)", "(try («filter») catch .)",
			"if «term» then «filter» else «filter» end", `if type == "string" then «reducer» else «term» end`, `walk(if type == "string" then «term» else . end)`,
			"tostring", "tojson", "@base64", "ascii_downcase", ".[0:12]", `split("=")[0]`, "add", "first", "debug", "error", "getpath(paths)", "tostream",
			"(reduce «path» as $item (null; [., $item]))", "env.API_TOKEN", "$ENV",
		},
	}, secrets)
}
