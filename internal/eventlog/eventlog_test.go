package eventlog

import (
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/process"
	"secrets-guard/internal/testenv"
)

const oldLine = `{"v":1,"time":"2026-01-02T03:04:05Z","kind":"denied","rule":"old"}` + "\n"

func readEntries(t *testing.T, env process.Env) []Entry {
	t.Helper()
	entries, err := Read(env)
	require.NoError(t, err)
	return entries
}

func TestAppendAndReadUsePrivateFiles(t *testing.T) {
	env := testenv.New(t)
	expected := Entry{Kind: Used, Tool: "mcp__vault__request", Secret: "STRIPE_KEY", Destination: "api.example.com:8443"}
	Append(env.Variables, expected)

	entries := readEntries(t, env.Variables)
	require.Len(t, entries, 1)
	assert.WithinDuration(t, time.Now(), entries[0].Time, time.Minute)
	expected.Time = entries[0].Time
	assert.Equal(t, expected, entries[0])
	for _, path := range []string{Directory(env.Variables), filePath(Directory(env.Variables), 1)} {
		info, err := os.Stat(path)
		require.NoError(t, err)
		assert.Zero(t, info.Mode().Perm()&0o077, path)
	}
}

func TestOnlyNamesAreStored(t *testing.T) {
	token := fakesecret.Expand("ghp_{{alnum:36}}", "log")
	for _, text := range []string{token, "cat .env", "a\x1b[2J", "https://example.com/path", strings.Repeat("a", 200)} {
		env := testenv.New(t)
		Append(env.Variables, Entry{Kind: Denied, Host: text, Tool: text, Rule: text, Secret: text, Destination: text})
		assert.Contains(t, env.Read(filePath(Directory(env.Variables), 1)), `"host":"?","tool":"?","rule":"?","secret":"?","destination":"?"}`)
	}
}

func TestConcurrentAppendAcrossRotation(t *testing.T) {
	env := testenv.New(t)
	dir := Directory(env.Variables)
	for number := 7; number < 7+maxFileCount; number++ {
		env.Write(filePath(dir, number), strings.Repeat("\n", maxFileBytes-1000))
	}
	var writers sync.WaitGroup
	for i := range 100 {
		writers.Go(func() { Append(env.Variables, Entry{Kind: Masked, Count: i + 1}) })
	}
	writers.Wait()
	Append(env.Variables, Entry{Kind: Masked, Count: 101})

	counts := map[int]bool{}
	for _, entry := range readEntries(t, env.Variables) {
		counts[entry.Count] = true
	}
	assert.Len(t, counts, 101)
	numbers, err := listFileNumbers(dir)
	require.NoError(t, err)
	assert.Equal(t, []int{8, 9, 10, 11}, numbers)
}

func TestReadSkipsCorruptLinesAndLaterVersions(t *testing.T) {
	env := testenv.New(t)
	env.Write(filePath(Directory(env.Variables), 1), oldLine+"junk\n"+`{"v":2,"kind":"denied"}`+"\n"+oldLine[:30])
	Append(env.Variables, Entry{Kind: Denied, Rule: "new"})

	entries := readEntries(t, env.Variables)
	require.Len(t, entries, 2)
	assert.Equal(t, []string{"old", "new"}, []string{entries[0].Rule, entries[1].Rule})
}

func TestAppendWithLogDisabledOrHomeMissing(t *testing.T) {
	env := testenv.New(t)
	env.Write("~/.config/secrets-guard/config.toml", "version = 1\nlog = false\n")
	for _, env := range []process.Env{env.Variables, {"HOME=" + env.Path("~/gone")}, {}} {
		Append(env, Entry{Kind: Denied})
		assert.Empty(t, readEntries(t, env))
	}
	assert.NoDirExists(t, env.Path("~/.local"))
	assert.NoDirExists(t, env.Path("~/gone"))
}
