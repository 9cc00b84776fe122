package walk_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"secrets-guard/internal/scan/walk"
	"secrets-guard/internal/testenv"
)

// FuzzIgnoreFile checks that an ignore file hides the files that it hides from git.
func FuzzIgnoreFile(f *testing.F) {
	f.Add("*.log\n!/a/**/x.log\r\n[a-b]/\n\\#z \n")
	// No text file contains a NUL, and the matcher does not take a slash inside brackets, as in [a/b].
	unsupported := regexp.MustCompile(`\x00|\[.?[^\]\n]*/`)
	f.Fuzz(func(t *testing.T, patterns string) {
		if unsupported.MatchString(patterns) {
			return
		}
		env := testenv.New(t)
		for _, name := range []string{"x", "#z", "x.log", "a/x.log", "a/b/x", "b/c d", ".git/objects/x", ".git/refs/x"} {
			env.Write(name, "")
		}
		env.Write(".git/HEAD", "ref: refs/heads/main\n")
		env.Write(".gitignore", patterns)
		ignored := strings.Split(env.Run("", "git", "ls-files", "-zoi", "--exclude-standard").Stdout, "\x00")
		actual := []string{""}
		for name, status := range collectStatuses(t, env, ".") {
			if status == walk.Ignored {
				actual = append(actual, name)
			}
		}
		require.ElementsMatch(t, ignored, actual)
	})
}
