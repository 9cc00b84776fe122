package session

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/process"
)

func TestAppendKeepsNewestValuesAndBoundsFile(t *testing.T) {
	env := process.Env{"HOME=" + t.TempDir(), "XDG_RUNTIME_DIR=" + t.TempDir()}
	latest, other := List{Name: "latest", MaxLength: 1}, List{Name: "other", MaxLength: 5}
	require.True(t, Open(env, "a").Add(other, "kept"))
	for i := range 5 * maxDroppedValues {
		require.True(t, Open(env, "a").Append(latest, strconv.Itoa(i)))
		store := Open(env, "a")
		assert.Equal(t, []string{strconv.Itoa(i)}, store.Values(latest))
		assert.Equal(t, []string{"kept"}, store.Values(other))
		assert.LessOrEqual(t, len(store.lists[latest.Name]), 1+maxDroppedValues)
	}
}

func TestAppendAfterIncompleteLine(t *testing.T) {
	env := process.Env{"HOME=" + t.TempDir(), "XDG_RUNTIME_DIR=" + t.TempDir()}
	list, store := List{Name: "list", MaxLength: 5}, Open(env, "a")
	require.True(t, store.Append(list, "first"))
	data, err := os.ReadFile(store.path)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(store.path, []byte(string(data)+strings.TrimSuffix(string(data), "\"\n")), 0o600))

	require.True(t, Open(env, "a").Append(list, "second"))
	assert.Equal(t, []string{"first", "second"}, Open(env, "a").Values(list))
}
