//go:build unix

package secretpath

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/config"
	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/testenv"
)

func TestClassifyNameNormalizesCaseSlashesAndHome(t *testing.T) {
	policy := Policy{Home: "/srv/me"}
	for _, path := range []string{
		"/app/.env", "/app/.ENV", "/srv/me/.git-credentials", "/root/.git-credentials",
		"/home/other/.git-credentials", `C:\Users\other\.git-credentials`, "/mnt/c/Users/other/.git-credentials",
	} {
		assert.NotNil(t, policy.ClassifyName(path), path)
	}
	for _, path := range []string{"/app/.env.example", "/app/main.go", "/home/other/.ssh/id_rsa.pub"} {
		assert.Nil(t, policy.ClassifyName(path), path)
	}
}

func TestClassifyFollowsSymlinks(t *testing.T) {
	env := testenv.New(t)
	link := env.Path("notes.txt")
	require.NoError(t, os.Symlink(env.Write(".env", ""), link))

	assert.NotNil(t, Policy{}.Classify(link))
	assert.Nil(t, Policy{}.ClassifyFile(link))
}

func TestClassifyIgnoresDirectories(t *testing.T) {
	env := testenv.New(t)
	env.Write(".env/pyvenv.cfg", "")
	assert.Nil(t, Policy{}.Classify(env.Path(".env")))
}

func TestClassifyChecksContentOfAmbiguousNames(t *testing.T) {
	for _, c := range []struct {
		name, content string
		isSecret      bool
	}{
		{".npmrc", "save-exact=true\n", false},
		{".npmrc", "//registry.example/:_authToken=npm_" + fakesecret.Text(fakesecret.Alnum, 36, "npmrc"), true},
		{"server.pem", "-----BEGIN CERTIFICATE-----\n", false},
		{"server.key", "no PEM header", true},
	} {
		t.Run(c.name, func(t *testing.T) {
			path := testenv.New(t).Write(c.name, c.content)
			assert.Equal(t, c.isSecret, Policy{}.Classify(path) != nil)
			assert.Equal(t, c.isSecret, Policy{}.ClassifyContent(path, []byte(c.content)) != nil)
		})
	}
}

func TestExceptionOverridesRules(t *testing.T) {
	policy := Policy{Config: config.Config{
		Root: "/app", SecretPaths: []config.Glob{"private"}, Allow: []config.Allow{{Path: "private/open"}},
	}}
	assert.True(t, policy.IsSecretDirectory("/app/private"))
	assert.NotNil(t, policy.ClassifyName("/app/private/notes.txt"))
	assert.False(t, policy.IsSecretDirectory("/app/private/open"))
	assert.Nil(t, policy.ClassifyName("/app/private/open/.env"))
}

func TestClassifyGlobIgnoresBroadPatterns(t *testing.T) {
	for glob, isSecret := range map[string]bool{
		"/app/.env*": true, "/app/.en?": true, "/home/me/.aws/*": true,
		"/app/*": false, "/app/.*": false, "/app/*.json": false,
	} {
		t.Run(glob, func(t *testing.T) {
			assert.Equal(t, isSecret, Policy{}.ClassifyGlob(glob) != nil)
		})
	}
}
