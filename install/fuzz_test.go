package install

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// FuzzApplyAndRemove checks that removing a block or a TOML table restores the original bytes.
func FuzzApplyAndRemove(f *testing.F) {
	f.Add("# mine\r\na = '''\r\n[b]\r\n'''\r\n\r\n[servers.other]\r\ncommand = 'x'")
	f.Add("\ufeffa = 1\n")
	f.Add("a\r")
	block := Block{File: "a.md", Text: "one\ntwo\n"}
	server := Server{File: "a.toml", List: "servers", Entry: Launch{Command: "/bin/secretsctl"}}
	f.Fuzz(func(t *testing.T, text string) {
		for _, edit := range []struct{ put, take func(*pendingFile) error }{{block.apply, block.remove}, {server.applyTable, server.removeTable}} {
			file := pendingFile{text: text}
			if edit.put(&file) == nil {
				once := file.text
				require.NoError(t, edit.put(&file))
				if strings.Contains(text, serverName) {
					continue // text already had a managed entry
				}
				require.Equal(t, once, file.text)
				require.NoError(t, edit.take(&file))
			}
			require.Equal(t, text, file.text)
		}
	})
}
