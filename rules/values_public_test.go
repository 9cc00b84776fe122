package rules

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestIsSamplePath(t *testing.T) {
	for path, expected := range map[string]bool{
		"tests/login.py": true, "src/__tests__/a.ts": true, "src/test/resources/application.yml": true, "Shop.Tests/Login.cs": true,
		"pkg/auth_test.go": true, "app/test_login.py": true, "src/login.spec.ts": true, "src/LoginTest.java": true, "README.md": true,
		"docs/setup.txt": true, ".env.example": true, "config/database.sample.yml": true, "lang/ca/auth.php": true,

		"config/database.yml": false, "src/main/resources/application-test.yml": false, "environments/test/values.yaml": false,
		"config/environments/test.rb": false, "src/main/java/com/example/App.java": false, ".env.test": false, "src/latest.go": false,
		"contest/app.py": false, "docker/compose.yml": false, "test.tfvars": false, "": false,
	} {
		t.Run(path, func(t *testing.T) { assert.Equal(t, expected, IsSamplePath(path)) })
	}
}
