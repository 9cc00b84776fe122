package rules_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"secrets-guard/rules"
)

func TestIsSecretName(t *testing.T) {
	for name := range strings.FieldsSeq(`OPENAI_API_KEY PGPASSWORD client_secret GH_PAT TOKEN DATABASE_URL SENTRY_DSN
		STRIPE_KEY MYSQL_PWD DB_PASS apikey SSHPASS SECRET_KEY_BASE AWS_SECRET_ACCESS_KEY GITHUB_TOKEN_CI API_KEY_2
		SLACK_WEBHOOK_URL DB_CONNECTION_STRING npm_config__authToken REDISCLI_AUTH`) {
		assert.True(t, rules.IsSecretName(name), name)
	}
	for name := range strings.FieldsSeq(`key PWD OLDPWD SSH_AUTH_SOCK MAX_TOKENS BYPASS_CACHE GIT_AUTHOR_NAME
		POSTGRES_PASSWORD_FILE PUBLIC_KEY KEYCLOAK_HOST PATH MONKEY COMPASS CACHE_KEY USE_TOKEN TOKEN_URL API_URL
		TOKENIZERS_PARALLELISM GIT_ASKPASS XAUTHORITY XDG_SESSION_ID MAX_THINKING_TOKENS KEYMAP _ 9`) {
		assert.False(t, rules.IsSecretName(name), name)
	}
}

func TestClassifyLabel(t *testing.T) {
	for expected, names := range map[rules.LabelStrength]string{
		rules.Password: "password DB_PASSWORD spring.datasource.password --db-pass Pwd keyStorePassword dbpass パスワード",
		rules.Strong:   "token APIKey x-api-key clientSecret AccountKey Authorization accesstoken _authToken",
		rules.Weak:     "key auth STRIPE_KEY TOKEN_GITHUB",
		rules.None:     "tokenizer token_type secretKeyRef PublicKeyToken nextPageToken hasPassword first_pass",
	} {
		for name := range strings.FieldsSeq(names) {
			assert.Equal(t, expected, rules.ClassifyLabel(name), name)
		}
	}
}
