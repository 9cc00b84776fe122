package exception

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"secrets-guard/internal/config"
	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/testenv"
)

func TestReview(t *testing.T) {
	env := testenv.New(t)
	path := func(glob string) config.Allow {
		return config.Allow{Path: config.Glob(strings.Replace(glob, "~", env.Home, 1))}
	}
	command := func(text string) config.Allow { return config.Allow{Command: fakesecret.Expand(text, "test")} }
	pattern := func(text string) config.Allow { return config.Allow{Pattern: text} }

	for expected, exceptions := range map[string][]config.Allow{
		"narrow": {
			path("testdata/*.pem"), path("./.env.test"), path("fixtures"),
			command("make show-config"), pattern(`^sk_test_\w+$`), pattern(`^demo-[0-9]+$`),
		},
		"warned": {
			path(".env"), path(".env*"), path("*.pem"), path("~/.ssh"), path("~/.aws/credentials"),
			command("env"), command("cat .env"), command("kubectl *"), command("kubectl get secret tls-* -o yaml"),
			pattern(`^ghp_.*`), pattern(`^[0-9a-f]{40}$`),
		},
		"refused": {
			path("*"), path("**"), path("**/*"), path("*.*"), path("?*"), path("/**"), path("~"), path("~/.*"), path("~/project"),
			command("*"), command("c*"), command("* .env"), command("cat *"), command("grep *"), command("sudo *"),
			command("bash -c *"), command("echo *"), command("printenv *"), command("cat docs/*"),
			command("deploy --token ghp_{{alnum:36}}"),
			pattern(`.*`), pattern(`.`), pattern(`a|`), pattern(`^\S+$`), pattern(`[A-Za-z0-9]{20,}`), pattern(`(`),
		},
	} {
		for _, allow := range exceptions {
			actual := "narrow"
			if warning, err := Review(env.Variables, env.Project, allow); err != nil {
				actual = "refused"
			} else if warning != "" {
				actual = "warned"
			}
			assert.Equal(t, expected, actual, "%+v", allow)
		}
	}
}
