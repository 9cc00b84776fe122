package mask_test

import (
	"os"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/mask"
	"secrets-guard/internal/testenv"
)

const keyPath = "~/.local/state/secrets-guard/" + mask.KeyFileName

func TestFind(t *testing.T) {
	for text, expected := range map[string][]mask.Mask{
		"<REDACTED:32>":         {{End: 13, Length: 32}},
		"a<REDACTED:32:k7f2>":   {{Start: 1, End: 19, Length: 32, Tag: "k7f2"}},
		"<SECRET:API_KEY:0000>": {{End: 21, Name: "API_KEY", Tag: "0000"}},
		"<REDACTED:32:k7f>":     nil,
		"<REDACTED::k7f2>":      nil,
		"<SECRET:NAME:TAGS>":    nil,
	} {
		t.Run(text, func(t *testing.T) { assert.Equal(t, expected, mask.Find(text)) })
	}
}

func TestConcurrentFirstUseCreatesOneKey(t *testing.T) {
	env, tags := testenv.New(t), make([]string, 16)
	var group sync.WaitGroup
	for i := range tags {
		group.Go(func() { tags[i] = mask.OpenKey(env.Variables).Tag("value") })
	}
	group.Wait()
	assert.Len(t, slices.Compact(tags), 1)
	assert.Len(t, tags[0], mask.TagLength)
	info, err := os.Stat(env.Path(keyPath))
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode())

	hash, _ := mask.OpenKey(env.Variables).Hash("value")
	otherUserHash, _ := mask.OpenKey(testenv.New(t).Variables).Hash("value")
	assert.NotEqual(t, hash, otherUserHash)
}

func TestMaskIsUntaggedWithoutUsableKey(t *testing.T) {
	env := testenv.New(t)
	env.Write(keyPath, "short")
	for name, key := range map[string]*mask.Key{
		"truncated":  mask.OpenKey(env.Variables),
		"no home":    mask.OpenKey(nil),
		"no session": mask.OpenSessionKey(testenv.New(t).Variables, ""),
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, "<REDACTED:5>", mask.TaggedPlaceholder("value", key)) })
	}
}
