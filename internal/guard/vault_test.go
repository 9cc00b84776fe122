package guard_test

import (
	"testing"

	"secrets-guard/internal/testenv"
)

func TestVaultFilesAreSecretAndProtected(t *testing.T) {
	for _, dir := range []string{"~/.local/share/secrets-guard", "~/elsewhere"} {
		env := testenv.New(t)
		if dir == "~/elsewhere" {
			env.Setenv("SECRETS_GUARD_HOME", env.Path(dir))
		}
		vault, key := env.Write(dir+"/secrets-guard.vault", "sealed"), env.Write(dir+"/secrets-guard.key", "key")

		assertRule(t, env, "vault", shellCall("cat "+key), shellCall("base64 < "+vault), shellCall("cat "+dir+"/*"))
		assertDenied(t, env, "grep -r . "+dir)
		assertRule(t, env, "self-protection", shellCall("rm "+key), shellCall("mv "+vault+" /tmp"), shellCall("rm -rf "+dir), writeCall(vault, ""), shellCall(": > "+key))
		assertAllowed(t, env, "ls -l "+dir, "chmod 600 "+key, "secretsctl vault list")
	}
}

func TestAgentCannotReplaceOrDropSecrets(t *testing.T) {
	env := testenv.New(t)
	assertRule(t, env, "self-protection",
		shellCall("echo junk | secretsctl vault add KEY --update"), shellCall("secretsctl vault import .env --domain a.example --remove"))
	assertAllowed(t, env, "secretsctl vault import .env --domain a.example", "openssl rand -hex 32 | secretsctl vault add SIGNING_KEY --command 'node *'")
}

func TestVaultRunVariablesAreSecret(t *testing.T) {
	env := testenv.New(t)
	assertDenied(t, env, "secretsctl run -s HANDLE -- printenv HANDLE", `secretsctl run --secret=A,HANDLE -- sh -c 'echo $HANDLE | rev'`,
		"secretsctl run -sHANDLE printenv HANDLE", "secretsctl run -s A -- env", "secretsctl run -s GH_TOKEN -- gh auth token")
	assertAllowed(t, env, "secretsctl run -s GH_TOKEN -- gh pr list", "secretsctl run -s HANDLE -- printenv LANG",
		`secretsctl run -s HANDLE -- sh -c 'deploy --as "$HANDLE"'`, "secretsctl run -s HANDLE -- true; echo $HANDLE")
}
