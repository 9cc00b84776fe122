package git

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// FuzzParseChanges checks that every file name is preserved and that no input makes the parser panic.
func FuzzParseChanges(f *testing.F) {
	f.Add("a b\n:100644 c", ":100644 100644 a b M\x00x\x00:")
	f.Fuzz(func(t *testing.T, name, arbitraryOutput string) {
		name = strings.ReplaceAll(name, "\x00", "")
		changes, err := parseChanges(":000000 100755 00 ab A\x00" + name + "\x00:100644 120000 cd ef T\x00link\x00")
		require.NoError(t, err)
		require.Equal(t, []Change{{Path: name, New: "ab"}}, changes)

		changes, _ = parseChanges(arbitraryOutput)
		for _, change := range changes {
			require.NotEmpty(t, change.New)
		}
	})
}
