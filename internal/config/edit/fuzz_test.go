package edit

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"secrets-guard/internal/config"
	"secrets-guard/internal/process"
)

// FuzzEdit checks that adding or removing an exception changes that exception alone.
func FuzzEdit(f *testing.F) {
	f.Add(existingText, "env")
	f.Add("[[allow]]\r\n# why\r\ncommand = '''\r\n# a\r\nenv'''\r\n\r\n[[source]]\r\nenv = 'ONE'\r\n[[allow]]\r\npath = 'a'", "a \"b\"\n")
	f.Fuzz(func(t *testing.T, text, command string) {
		file := &File{Path: "config.toml", env: process.Env{"HOME=/home/a"}}
		if file.setText(text) != nil {
			return
		}
		expected, sources := slices.Clone(file.Allow), len(file.Sources)
		if added := (config.Allow{Command: string([]rune(command))}); file.AddAllow(added) == nil && !slices.Contains(expected, added) {
			expected = append(expected, added)
		}
		for {
			require.True(t, slices.Equal(expected, file.Allow), "want %q in %q", expected, file.text)
			require.Len(t, file.Sources, sources)
			if len(expected) == 0 || file.RemoveAllow(expected[0]) != nil {
				return
			}
			expected = expected[1:]
		}
	})
}
