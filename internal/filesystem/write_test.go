package filesystem_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/testenv"
)

func getMode(t *testing.T, path string) fs.FileMode {
	t.Helper()
	info, err := os.Lstat(path)
	require.NoError(t, err)
	return info.Mode()
}

func TestWriteAtomicPreservesMode(t *testing.T) {
	env := testenv.New(t)
	path := env.Path("~/file")
	require.NoError(t, filesystem.WriteAtomic(path, []byte("one"), 0o440))
	require.NoError(t, filesystem.WriteAtomic(path, []byte("two"), 0o666))
	assert.Equal(t, "two", env.Read(path))
	assert.Equal(t, fs.FileMode(0o440), getMode(t, path))
}

func TestWriteAtomicFollowsSymlinks(t *testing.T) {
	env := testenv.New(t)
	env.Write("~/dotfiles/agent/other", "")
	require.NoError(t, os.Symlink("dotfiles/agent", env.Path("~/agent")))
	require.NoError(t, os.Symlink("../settings", env.Path("~/agent/link")))

	for _, content := range []string{"while the link dangles", "and after"} {
		require.NoError(t, filesystem.WriteAtomic(env.Path("~/agent/link"), []byte(content), 0o600))
		assert.Equal(t, content, env.Read("~/dotfiles/settings"))
		assert.Equal(t, fs.ModeSymlink, getMode(t, env.Path("~/agent/link")).Type())
	}
}

func TestReplaceAtomicReplacesSymlink(t *testing.T) {
	env := testenv.New(t)
	require.NoError(t, os.Symlink(env.Write("target", "old"), env.Path("link")))
	require.NoError(t, filesystem.ReplaceAtomic(env.Path("link"), []byte("new"), 0o755))
	assert.Equal(t, "old", env.Read("target"))
	assert.Equal(t, fs.FileMode(0o755), getMode(t, env.Path("link")))
}

func TestFailedWriteLeavesNoTemporaryFile(t *testing.T) {
	dir := t.TempDir()
	subdirectory, loop := filepath.Join(dir, "directory"), filepath.Join(dir, "loop")
	require.NoError(t, os.Mkdir(subdirectory, 0o755))
	require.NoError(t, os.Symlink("loop", loop))

	assert.Error(t, filesystem.WriteAtomic(subdirectory, nil, 0o600))
	assert.Error(t, filesystem.WriteAtomic(loop, nil, 0o600))
	assert.Error(t, filesystem.ReplaceAtomic(subdirectory, nil, 0o600))
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Len(t, entries, 2)
}

func TestConcurrentReadersSeeCompleteContent(t *testing.T) {
	env := testenv.New(t)
	versions := []string{strings.Repeat("a", 1<<16), strings.Repeat("b", 1<<17)}
	path := env.Write("file", versions[0])
	var writers sync.WaitGroup
	for _, version := range versions {
		writers.Go(func() {
			for range 20 {
				assert.NoError(t, filesystem.WriteAtomic(path, []byte(version), 0o600))
			}
		})
	}
	for range 500 {
		content := env.Read(path)
		assert.True(t, content == versions[0] || content == versions[1], "read %d bytes", len(content))
	}
	writers.Wait()
}
