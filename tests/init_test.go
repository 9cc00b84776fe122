package tests

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"secrets-guard/internal/config"
)

func TestInitPresetsProtectTheirFiles(t *testing.T) {
	for preset, file := range map[string]string{
		"default": ".env", "node": "api/config/local-test.json", "python": "shop/local_settings.py",
		"android": "app/google-services.json", "mobile-ai": "ios/Secrets.xcconfig",
	} {
		t.Run(preset, func(t *testing.T) {
			f := newFixture(t)
			f.runCtl("init", "--preset", preset)
			assert.Empty(t, config.Load(f.Variables, f.Project).Problems)
			assert.Equal(t, 2, f.Run("", "secrets-guard", "check", "cat "+file).Status)
			assert.Zero(t, f.Run("", "secrets-guard", "check", "cat config/locales.json settings.py build.gradle").Status)
			assert.Contains(t, f.runCtl("init", "--preset", preset), "Nothing to change")
		})
	}
}

func TestInitPreservesExistingFile(t *testing.T) {
	f := newFixture(t)
	f.Write(config.ProjectFileName, "# ours\n")
	assert.Equal(t, 1, f.Run("", "secretsctl", "init").Status)
	assert.Contains(t, f.runCtl("init", "--print", "--preset=android"), "local.properties")
	assert.Equal(t, "# ours\n", f.Read(config.ProjectFileName))
}
