package filesystem

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestReadLimitedTruncates(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(path, []byte("abc"), 0o600))

	data, err := ReadLimited(path, 3)
	require.NoError(t, err)
	assert.Equal(t, "abc", string(data))

	data, err = ReadLimited(path, 2)
	require.ErrorIs(t, err, ErrTooLarge)
	assert.Equal(t, "ab", string(data))
}

func TestReadLimitedErrors(t *testing.T) {
	dir := t.TempDir()
	for path, expected := range map[string]error{dir: ErrNotRegular, filepath.Join(dir, "missing"): fs.ErrNotExist} {
		_, err := ReadLimited(path, 1)
		assert.ErrorIs(t, err, expected, path)
	}
}
