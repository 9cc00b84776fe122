package vault

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/testenv"
)

const testValue = "otter-lamp-fjord"

func newBroker(t *testing.T) *Broker {
	t.Helper()
	env := testenv.New(t)
	b := New(env.Variables, env.Project)
	_, err := b.Init(KeyFile)
	require.NoError(t, err)
	return b
}

func domainRules(domains ...string) Rules   { return Rules{Domains: domains} }
func commandRules(patterns ...string) Rules { return Rules{Commands: patterns} }

func TestWideningRulesRequiresStoredValue(t *testing.T) {
	guarded := Rules{Tier: Guarded, Domains: []string{"a.example"}}
	inBody := Rules{Domains: []string{"a.example"}, AllowIn: []string{InBody}}
	for name, c := range map[string]struct{ narrow, wide Rules }{
		"a first host":      {domainRules(), domainRules("a.example")},
		"another host":      {domainRules("a.example"), domainRules("a.example", "b.example")},
		"a wildcard":        {domainRules("api.a.example"), domainRules("*.a.example")},
		"a wider wildcard":  {domainRules("*.eu.a.example"), domainRules("*.a.example")},
		"another port":      {domainRules("a.example"), domainRules("A.example.:443", "a.example:8443")},
		"the body":          {domainRules("a.example"), inBody},
		"no approval":       {guarded, domainRules("a.example")},
		"a command":         {domainRules(), commandRules("ls *")},
		"another command":   {commandRules("ls *"), commandRules("ls *", "cat *")},
		"more arguments":    {commandRules("ls -l *"), commandRules("ls *")},
		"an open end":       {commandRules("ls -l"), commandRules("ls -l *")},
		"a star in a word":  {commandRules("ls src/a"), commandRules("ls src/*")},
		"no first argument": {commandRules("ls ** *"), commandRules("ls *")},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBroker(t)
			narrow, wide := Entry{Name: "KEY", Rules: c.narrow}, Entry{Name: "KEY", Rules: c.wide}
			require.NoError(t, b.Add(narrow, testValue))
			require.ErrorIs(t, b.Update(wide, ""), ErrNeedsValue)
			require.ErrorIs(t, b.Update(wide, "a mistyped value"), ErrWrongValue)
			require.ErrorIs(t, b.Replace(wide, "a rotated value"), ErrNeedsValue)
			require.NoError(t, b.Update(wide, testValue))
			require.NoError(t, b.Update(narrow, ""))
			require.NoError(t, b.Replace(narrow, "a rotated value"))
			assert.ErrorIs(t, b.Update(wide, testValue), ErrWrongValue)
		})
	}
}

func TestAddRejectsInvalidSecretWithoutQuotingIt(t *testing.T) {
	b, token := newBroker(t), "ghp_"+fakesecret.Text(fakesecret.Alnum, 36, "refused")
	for _, c := range []struct {
		entry           Entry
		value, expected string
	}{
		{Entry{Name: token}, testValue, "looks like a value"},
		{Entry{Name: "my-key"}, testValue, "like a variable's"},
		{Entry{Name: "LD_PRELOAD"}, testValue, "changes how programs behave"},
		{Entry{Name: "GH_HOST"}, testValue, "changes how programs behave"},
		{Entry{Name: "K", Description: "it is " + testValue}, testValue, "must not contain a secret"},
		{Entry{Name: "K", Rules: commandRules("ls " + token)}, testValue, "must not contain a secret"},
		{Entry{Name: "K", Description: "two\nlines"}, testValue, "one line"},
		{Entry{Name: "K"}, " 1234 ", "at least 6"},
		{Entry{Name: "K"}, strings.Repeat("x", MaxValueBytes+1), "at most 64 KiB"},
		{Entry{Name: "K"}, testValue + "\xff", "must be text"},
		{Entry{Name: "K", Tier: Basic}, testValue, "--command"},
		{Entry{Name: "K", Tier: Guarded, Commands: []string{"ls"}}, testValue, "only a basic secret"},
		{Entry{Name: "K", AllowIn: []string{"cookie"}}, testValue, "url, body"},
		{Entry{Name: "K", Rules: commandRules("no-such-program *")}, testValue, "cannot find"},
	} {
		err := b.Add(c.entry, c.value)
		require.ErrorContains(t, err, c.expected)
		assert.NotContains(t, err.Error(), token[4:12])
		assert.NotContains(t, err.Error(), testValue)
	}
	assert.NoError(t, b.Add(Entry{Name: "LD_SDK_KEY"}, testValue))
}

func TestMetadataCannotContainStoredValue(t *testing.T) {
	const another = "heron-desk-tundra"
	b := newBroker(t)
	require.NoError(t, b.Add(Entry{Name: "KEY"}, testValue))
	for _, entry := range []Entry{
		{Name: "OTHER", Description: "unlike " + testValue},
		{Name: "OTHER", Rules: commandRules("ls " + testValue)},
	} {
		require.ErrorIs(t, b.Add(entry, another), errSecretInMetadata)
		require.NoError(t, b.Add(Entry{Name: "OTHER"}, another))
		require.ErrorIs(t, b.Update(entry, another), errSecretInMetadata)
		require.NoError(t, b.Remove("OTHER"))
	}
	assert.ErrorIs(t, b.Update(Entry{Name: "KEY", Description: "was " + testValue}, another), errSecretInMetadata)
}

func TestRemoveIsAtomic(t *testing.T) {
	b := newBroker(t)
	require.NoError(t, b.Add(Entry{Name: "KEY"}, testValue))
	require.ErrorIs(t, b.Remove("KEY", "OTHER"), ErrNotFound)
	assert.ErrorIs(t, b.Add(Entry{Name: "KEY"}, testValue), ErrExists)
}
