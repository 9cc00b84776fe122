package filesystem

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRelativeWithinComparesWholeElements(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "app")
	for suffix, expected := range map[string]string{"": ".", "/a/b": "a/b", "/a/../b": "b", "/..a": "..a"} {
		local, ok := RelativeWithin(dir, dir+suffix)
		assert.True(t, ok, suffix)
		assert.Equal(t, filepath.FromSlash(expected), local)
	}
	for _, outside := range []string{dir + "-old", dir + "/..", dir + "/../other", "relative", ""} {
		_, ok := RelativeWithin(dir, outside)
		assert.False(t, ok, outside)
	}
}

func TestResolvePath(t *testing.T) {
	dir, other := t.TempDir(), t.TempDir()
	assert.Equal(t, filepath.Join(dir, "a"), ResolvePath(dir, "./a"))
	assert.Equal(t, other, ResolvePath(dir, other+"/a/.."))
}

func TestIsSameFile(t *testing.T) {
	dir := t.TempDir()
	file, link, missing := filepath.Join(dir, "file"), filepath.Join(dir, "link"), filepath.Join(dir, "missing")
	require.NoError(t, os.WriteFile(file, nil, 0o600))
	require.NoError(t, os.Link(file, link))

	assert.True(t, IsSameFile(file, link))
	assert.False(t, IsSameFile(file, dir))
	assert.False(t, IsSameFile(missing, missing))
}

func TestSplitAbsolutePathsDropsRelativeEntries(t *testing.T) {
	dir := t.TempDir()
	list := strings.Join([]string{"", ".", dir, "bin"}, string(filepath.ListSeparator))
	assert.Equal(t, []string{dir}, SplitAbsolutePaths(list))
}
