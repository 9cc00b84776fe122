package workspace

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestIsTooBroad(t *testing.T) {
	for dir := range strings.FieldsSeq("/ /Users /Users/ann /users/ANN/ /Users/ann/Library /home /etc /proc/1 /tmp") {
		assert.True(t, IsTooBroad("/Users/ann", dir), dir)
	}
	for dir := range strings.FieldsSeq("/app /workspace /tmp/try /Users/ann/shop /Users/ann/.config/nvim /home/bob/shop /etc/nixos") {
		assert.False(t, IsTooBroad("/Users/ann", dir), dir)
	}
	assert.True(t, IsTooBroad("", "/"))
	assert.False(t, IsTooBroad("", "/app"))
}

func TestQueryMatchesRegexpOracle(t *testing.T) {
	sampleTokens := func(all ...string) *rapid.Generator[[]string] { return rapid.SliceOfN(rapid.SampledFrom(all), 1, 12) }
	rapid.Check(t, func(t *rapid.T) {
		pattern := strings.Join(sampleTokens("a", "B", "é", "ab", "a?", "(ab)+", "(ba)*", "(a|bb)", ".", "^", "$", "|").Draw(t, "pattern"), "")
		text := strings.Join(sampleTokens("a", "b", "A", "B", "É", "ab", "\n", "\n", "\xff").Draw(t, "text"), "")
		query, err := NewQuery(pattern, QueryOptions{Regexp: true})
		require.NoError(t, err)

		var actual, expected []int
		for lineNumber := range query.findLines([]byte(text), new(buffers)) {
			actual = append(actual, lineNumber)
		}
		oracle := regexp.MustCompile("(?i)" + pattern)
		for i, line := range strings.Split(strings.TrimSuffix(text, "\n"), "\n") {
			if oracle.MatchString(line) {
				expected = append(expected, i+1)
			}
		}
		assert.Equal(t, expected, actual)
	})
}

func TestExcerptCutsAtRuneBoundaries(t *testing.T) {
	assert.Equal(t, "[6 bytes cut]€€€[9 bytes cut]", Excerpt([]byte(strings.Repeat("€", 8)), 9, 6))
}

func TestRunParallelPropagatesPanic(t *testing.T) {
	assert.PanicsWithValue(t, "a search failed", func() { runParallel(2, 9, func(_, _ int) { panic("text of a file") }) })
}

func TestLowerASCIIChangesOnlyUpperCase(t *testing.T) {
	var text, expected []byte
	for char := range 256 {
		text = append(text, byte(char))
		if 'A' <= char && char <= 'Z' {
			char += 'a' - 'A'
		}
		expected = append(expected, byte(char))
		assert.Equal(t, expected, lowerASCII(nil, text))
	}
}
