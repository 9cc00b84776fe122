//go:build unix

package session

import (
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/testenv"
)

var testList = List{Name: "test", MaxLength: 100}

func TestValuesRoundTripPerSession(t *testing.T) {
	env := testenv.New(t).Variables
	expected := []string{"plain", "two\nlines", "caf\xe9", `"quoted" \`}
	require.True(t, Open(env, "a").Add(testList, expected...))
	require.True(t, Open(env, "a").Add(testList, "plain", strings.Repeat("x", MaxValueBytes+1)))

	assert.Equal(t, expected, Open(env, "a").Values(testList))
	assert.Empty(t, Open(env, "a").Values(List{Name: "other"}))
	assert.Empty(t, Open(env, "b").Values(testList))
	info, err := os.Stat(Open(env, "a").path)
	require.NoError(t, err)
	assert.Equal(t, fs.FileMode(0o600), info.Mode())

	Open(env, "a").Remove()
	assert.NoFileExists(t, Open(env, "a").path)
}

func TestAddDropsOldestValues(t *testing.T) {
	store, list := Open(testenv.New(t).Variables, "a"), List{Name: "short", MaxLength: 2}
	store.Add(list, "1", "2")
	store.Add(list, "3")
	assert.Equal(t, []string{"2", "3"}, store.Values(list))
}

func TestConcurrentAddLosesNoValue(t *testing.T) {
	env := testenv.New(t).Variables
	var writers sync.WaitGroup
	for i := range testList.MaxLength {
		writers.Go(func() { Open(env, "a").Add(testList, strconv.Itoa(i)) })
	}
	writers.Wait()
	assert.Len(t, Open(env, "a").Values(testList), testList.MaxLength)
}

func TestIdleSessionExpires(t *testing.T) {
	env := testenv.New(t).Variables
	for id, idleTime := range map[string]time.Duration{"idle": maxIdleTime + time.Minute, "active": maxIdleTime - time.Minute} {
		defer func() { assert.Equal(t, id == "active", len(Open(env, id).Values(testList)) > 0, id) }()
		require.True(t, Open(env, id).Add(testList, "value"))
		require.NoError(t, os.Chtimes(Open(env, id).path, time.Time{}, time.Now().Add(-idleTime)))
	}
	Open(env, "new").Add(testList, "value")
	assert.NoFileExists(t, Open(env, "idle").path)
}

func TestUnusableDirectoryReadsAsEmpty(t *testing.T) {
	for name, replace := range map[string]func(dir string) error{
		"readable by others": func(dir string) error { return os.Chmod(dir, 0o755) },
		"symbolic link": func(dir string) error {
			if err := os.Rename(dir, dir+"-target"); err != nil {
				return err
			}
			return os.Symlink(dir+"-target", dir)
		},
	} {
		t.Run(name, func(t *testing.T) {
			env := testenv.New(t).Variables
			require.True(t, Open(env, "a").Add(testList, "old"))
			require.NoError(t, replace(filepath.Dir(Open(env, "a").path)))

			assert.False(t, Open(env, "a").Add(testList, "new"))
			assert.Empty(t, Open(env, "a").Values(testList))
		})
	}
}

func TestEventWithoutSessionHasNoStore(t *testing.T) {
	store := Open(testenv.New(t).Variables, "")
	assert.False(t, store.Add(testList, "value"))
	assert.Empty(t, store.Values(testList))
}
