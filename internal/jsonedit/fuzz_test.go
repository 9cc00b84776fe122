package jsonedit

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

// FuzzEditAndUndo checks that an added value can be read, and that removing it restores every byte.
func FuzzEditAndUndo(f *testing.F) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 20 {
		f.Add(generateDocument(random))
	}
	f.Add(`{"": {}/*//*/}`)
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := Parse(text)
		if err != nil {
			return
		}
		arrayPath := Path{"a", "b"}
		added := arrayPath.Index(doc.Len(arrayPath))
		if err := doc.Append(arrayPath, "new"); err != nil {
			require.ErrorIs(t, err, ErrUnexpectedType)
		} else {
			require.True(t, mustParse(t, doc.String()).Equal(added, "new"), doc.String())
			require.NoError(t, doc.Remove(added))
		}
		require.Equal(t, text, doc.String())
	})
}
