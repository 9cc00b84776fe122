package vault

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPatternMatchesArguments(t *testing.T) {
	for _, c := range []struct {
		pattern, args string
		expected      bool
	}{
		{"gh *", "", true}, {"gh *", "pr|list", true},
		{"gh", "", true}, {"gh", "pr", false},
		{"gh pr *", "pr", true}, {"gh pr *", "", false}, {"gh pr *", "pry", false}, {"gh pr *", "pr list", false},
		{"npm run test:*", "run|test:unit", true}, {"npm run test:*", "run|test:unit|--x", false},
		{"gh * list", "pr|list", true}, {"gh * list", "auth|token|list", false},
		{"sh -c 'a b'", "-c|a b", true}, {"sh -c 'a b'", "-c|a b\nenv", false},
		{`ls a.c`, "abc", false}, {`ls a\ b "c d"`, "a b|c d", true},
	} {
		p, err := parsePattern(c.pattern)
		require.NoError(t, err, c.pattern)
		assert.Equal(t, c.expected, p.matchesArgs(strings.FieldsFunc(c.args, func(r rune) bool { return r == '|' })), "%+v", c)
	}
	for _, text := range []string{"", "*", "g* pr", "gh $X", "gh $(ls)", "gh; ls", "gh | ls", "gh 'a", "gh {a,b}"} {
		_, err := parsePattern(text)
		assert.Error(t, err, text)
	}
}
