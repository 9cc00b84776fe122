package guard_test

import (
	"testing"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/testenv"
)

func TestNamesOnlyPatternMustMatchEverySecretLine(t *testing.T) {
	for command, unmatchedLine := range map[string]string{
		`sed -E 's/^([A-Z_]+)=.*/\1=***/' .env`: "S3_SECRET=" + generateSecret("digit"),
		`sed 's/^[A-Z_]*=.*/hidden/' .env`:      "export API_TOKEN=" + generateSecret("export"),
		`sed '/^#/!s/=.*//' .env`:               "# OLD_TOKEN=" + generateSecret("comment"),
		`sed -n 's/_KEY=.*//p' .env`:            "API_TOKEN=" + generateSecret("query") + "&A_KEY=1",
		`grep -oE '[A-Z0-9_]+=' .env`:           "TOTP_SECRET=" + fakesecret.Text("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", 26, "base32") + "======",
	} {
		t.Run(command, func(t *testing.T) {
			env := testenv.New(t)
			matchedLines := "# Settings\nlog_level=info\nAPI_KEY=" + generateSecret("key") + "\n"
			env.Write(".env", matchedLines)
			assertAllowed(t, env, command)
			env.Write(".env", matchedLines+unmatchedLine+"\n")
			assertDenied(t, env, command)
		})
	}
}

func TestJqVerdictDependsOnSecretType(t *testing.T) {
	env := testenv.New(t)
	env.Write("secrets.json", `{"name": "shop", "db": {"password": "`+generateSecret("db")+`"}}`)
	lengths := []string{"jq '.db | map_values(length)' secrets.json", `jq 'walk(if type == "string" then "***" else . end)' secrets.json`}
	assertAllowed(t, env, lengths...)
	assertAllowed(t, env, "jq '.db | keys' secrets.json", "jq '.db[] | keys?' secrets.json", "jq '.db[] | objects | keys' secrets.json")
	assertDenied(t, env, "jq '.db.password | keys' secrets.json", "jq '.db | map_values(keys)' secrets.json")

	env.Write("secrets.json", `{"db": {"password": 48291377}}`)
	assertDenied(t, env, lengths...)
	assertAllowed(t, env, "jq '.db | map_values(tostring | length)' secrets.json")
}
