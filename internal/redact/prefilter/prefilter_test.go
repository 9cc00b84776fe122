package prefilter

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"secrets-guard/internal/fakesecret"
)

func TestFindMatchesNaiveSearch(t *testing.T) {
	const letters = "abAB_-" // few, so that literals overlap
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 300 {
		literals := make([]Literal, 1+random.IntN(20))
		for i := range literals {
			text := fakesecret.Text(letters, MinLength+random.IntN(6), strconv.Itoa(trial*100+i))
			literals[i] = Literal{Text: text, IgnoreCase: random.IntN(2) == 0}
		}
		text := fakesecret.Text(letters, 1+random.IntN(1+trial*20), "text")
		from := random.IntN(len(text))
		to := min(len(text), from+random.IntN(2*len(text)))

		var expected []Hit
		for offset := from; offset < to; offset++ {
			for i, l := range literals {
				if actual := text[offset:min(offset+len(l.Text), len(text))]; actual == l.Text || l.IgnoreCase && strings.EqualFold(actual, l.Text) {
					expected = append(expected, Hit{Offset: offset, Literal: i})
				}
			}
		}
		set := New(literals)
		require.Equal(t, expected, set.Find(nil, []byte(text), from, to))
		set.Find(nil, make([]byte, 2*tableThreshold), 0, 2*tableThreshold)
		require.NotNil(t, set.table)
		require.Equal(t, expected, set.Find(nil, []byte(text), from, to))

		half := len(literals) / 2
		actual := New(literals[:half]).With(literals[half:]).Find(nil, []byte(text), from, to)
		slices.SortFunc(actual, func(a, b Hit) int { return cmp.Or(a.Offset-b.Offset, a.Literal-b.Literal) })
		require.Equal(t, expected, actual)
	}
}
