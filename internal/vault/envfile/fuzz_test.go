package envfile

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// FuzzRemove checks that any input is analyzed without a panic, and is unchanged if no name is removed.
func FuzzRemove(f *testing.F) {
	for _, text := range []string{
		"A=1\r\nexport B='2\r3' # c\rC=\xff", "\xff\xfeA\x00=\x00\x00\xd8", "cat <<E; A=1\nB=2\nE\ndeclare -x -- C= D \"$E\"=1",
		"A=(1 2)\nB[1]=\n[ x ] && y\nC=`a \\`b\\``", strings.Repeat("(", 1000),
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, fileName := range []string{".env", ".envrc", ".zshrc"} {
			document := Load(fileName, []byte(text))
			var names []string
			for _, variable := range document.Variables {
				names = append(names, variable.Name)
			}
			if data, retained := document.Remove(names); len(retained) == len(names) {
				require.Equal(t, text, string(data))
			}
		}
	})
}
