package eventlog

import (
	"testing"

	"github.com/stretchr/testify/require"
)

// FuzzRead checks that corrupt data loses no later entry, and that every field read is printable.
func FuzzRead(f *testing.F) {
	f.Add(oldLine + oldLine[:30])
	f.Add(`{"v":1,"kind":"\u001b[2J","host":"a b","tool":"c","secret":"D","destination":"[::1]:80","count":2}` + "\n")
	f.Fuzz(func(t *testing.T, corruptData string) {
		entries := appendEntries(nil, []byte(corruptData+oldLine))
		require.NotEmpty(t, entries)
		require.Equal(t, "old", entries[len(entries)-1].Rule)
		for _, e := range entries {
			require.Regexp(t, `^[!-~]*$`, string(e.Kind)+e.Host+e.Tool+e.Rule+e.Secret+e.Destination)
		}
	})
}
