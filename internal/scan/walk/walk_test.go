package walk_test

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"secrets-guard/internal/scan/walk"
	"secrets-guard/internal/testenv"
)

func runBash(t *testing.T, env *testenv.Env, script string) string {
	t.Helper()
	env.Write("~/.config/git/config", "[user]\nname = t\nemail = t@example.com\n[protocol.file]\nallow = always\n")
	result := env.Run("", "bash", "-ec", script)
	require.Zero(t, result.Status, result.Stderr)
	return result.Stdout
}

// collectStatuses walks root and returns the status of each file, by its path in the project.
func collectStatuses(t *testing.T, env *testenv.Env, root string) map[string]walk.Status {
	t.Helper()
	var mutex sync.Mutex
	files := map[string]walk.Status{}
	require.Empty(t, walk.VisitTree(t.Context(), env.Variables, env.Path(root), func(entry walk.Entry) bool {
		mutex.Lock()
		defer mutex.Unlock()
		if !entry.IsDir {
			files[strings.TrimPrefix(entry.Path, env.Project+"/")] = entry.Status
		}
		return true
	}))
	return files
}

func TestTreeMatchesGitIgnoreOracle(t *testing.T) {
	env := testenv.New(t)
	runBash(t, env, `git init -q; for d in . a a/a a/b a/b/a b "b/c d"; do mkdir -p "$d"; (cd "$d"; touch x x.log y.log '#z' 'é'); done; git add a/b/x.log`)
	pattern := rapid.Custom(func(t *rapid.T) string {
		segment := rapid.SampledFrom([]string{"a", "b", "c d", "x", "*", "**", "*.log", "?.log", "[xy]*", "[!a]", `\#z`, "#z", "é", "x "})
		return rapid.SampledFrom([]string{"", "", "!", "/", "!/"}).Draw(t, "start") +
			strings.Join(rapid.SliceOfN(segment, 1, 3).Draw(t, "segments"), "/") +
			rapid.SampledFrom([]string{"", "", "/", "\r"}).Draw(t, "end")
	})
	lists := []string{"~/.config/git/ignore", ".git/info/exclude", ".gitignore", "a/.gitignore", "a/b/.gitignore"}
	for seed := range 60 {
		var written []string
		for i, list := range lists {
			written = append(written, strings.Join(rapid.SliceOfN(pattern, 0, 3).Example(seed*len(lists)+i), "\n"))
			env.Write(list, written[i])
		}
		for _, root := range []string{".", "a/b"} {
			expected := map[string]walk.Status{}
			for status, flags := range map[walk.Status]string{walk.Tracked: "-c", walk.Untracked: "-o", walk.Ignored: "-oi"} {
				listed := env.Run("", "git", "ls-files", "-z", "--exclude-standard", flags, root).Stdout
				for name := range strings.FieldsFuncSeq(listed, func(r rune) bool { return r == 0 }) {
					expected[name] = status
				}
			}
			require.Equal(t, expected, collectStatuses(t, env, root), "%q", written)
		}
	}
}

func TestTreeScopesSubmodulesAndWorktrees(t *testing.T) {
	env := testenv.New(t)
	runBash(t, env, `git init -q ../lib; (cd ../lib; touch kept.log; git add .; git commit -qm one)
		git init -q; echo '*.log' > .gitignore; echo mine > .git/info/exclude; git add .; git commit -qm one
		git worktree add -q tree; git submodule -q add ../lib lib; touch lib/new.log tree/mine`)
	assert.Equal(t, map[string]walk.Status{
		".gitignore": walk.Tracked, ".gitmodules": walk.Tracked,
		"lib/kept.log": walk.Tracked, "lib/new.log": walk.Untracked,
		"tree/.gitignore": walk.Tracked, "tree/mine": walk.Ignored,
	}, collectStatuses(t, env, "."))
}

func TestTreeVisitsOnlyRegularFiles(t *testing.T) {
	env := testenv.New(t)
	runBash(t, env, `rm -r .git; mkdir sub; mkfifo pipe sub/.gitignore; ln -s . loop; ln -s a link; touch a b; printf '\xef\xbb\xbfb\n' > .gitignore`)
	assert.Equal(t, map[string]walk.Status{".gitignore": walk.Unversioned, "a": walk.Unversioned, "b": walk.Ignored}, collectStatuses(t, env, "."))
}

func TestTreeContinuesAfterCorruptIndex(t *testing.T) {
	env := testenv.New(t)
	runBash(t, env, `git init -q; touch a`)
	require.NoError(t, os.WriteFile(filepath.Join(env.Project, ".git", "index"), []byte("broken"), 0o644))
	var visited []walk.Entry
	errs := walk.VisitTree(t.Context(), env.Variables, env.Project, func(entry walk.Entry) bool { visited = append(visited, entry); return true })
	assert.Len(t, errs, 1)
	assert.Equal(t, []walk.Entry{{Path: env.Path("a"), Status: walk.Unversioned}}, visited)
}
