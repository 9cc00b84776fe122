package edit

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"secrets-guard/internal/config"
	"secrets-guard/internal/testenv"
)

const (
	userFile     = "~/.config/secrets-guard/config.toml"
	existingText = "# mine\nmode = 'strict' # for now\n\n[[source]]\n  env = 'ONE'\n\n# the end\n"
)

func openUserFile(t *testing.T, env *testenv.Env) *File {
	t.Helper()
	file, err := OpenUser(env.Variables, env.Project)
	require.NoError(t, err)
	return file
}

func TestEditsPreserveEncodingAndLineEndings(t *testing.T) {
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	for name, save := range map[string]func(string) string{
		"plain": strings.Clone,
		"CRLF":  crlf,
		"BOM":   func(text string) string { return "\ufeff" + text },
		"UTF-16": func(text string) string {
			text, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf(text))
			return text
		},
	} {
		t.Run(name, func(t *testing.T) {
			env := testenv.New(t)
			env.Write(userFile, save(existingText))
			allow := config.Allow{Project: env.Project, Path: "testdata/*.pem"}
			for range 2 {
				file := openUserFile(t, env)
				require.NoError(t, file.AddAllow(allow))
				require.NoError(t, file.Save())
				assert.Equal(t, save(existingText+"\n[[allow]]\nproject = \"~/project\"\npath = \"testdata/*.pem\"\n"), env.Read(userFile))
			}
			file := openUserFile(t, env)
			require.NoError(t, file.RemoveAllow(allow))
			require.NoError(t, file.Save())
			assert.Equal(t, save(existingText), env.Read(userFile))
		})
	}
}

func TestRemovePreservesCommentsAndOtherTables(t *testing.T) {
	env := testenv.New(t)
	env.Write(userFile, "[[allow]]\n# why\ncommand = '''\nenv'''\n\n# next\n[[source]]\nenv = 'ONE'")
	file := openUserFile(t, env)
	require.NoError(t, file.RemoveAllow(config.Allow{Command: "env"}))
	require.NoError(t, file.AddSources(config.Source{Env: "TWO"}))
	require.NoError(t, file.Save())
	assert.Equal(t, "# why\n\n# next\n[[source]]\nenv = 'ONE'\n\n[[source]]\nenv = \"TWO\"\n", env.Read(userFile))
}

func TestValuesAreEscaped(t *testing.T) {
	env := testenv.New(t)
	rapid.Check(t, func(r *rapid.T) {
		allow := config.Allow{Command: "x" + rapid.String().Draw(r, "text") + "\"\n[[allow]]\npath = \"**"}
		file := openUserFile(t, env)
		if err := file.AddAllow(allow); err != nil { // DEL has no escape in JSON
			assert.Contains(r, allow.Command, "\x7f")
			assert.False(r, file.Changed())
			return
		}
		assert.Equal(r, []config.Allow{allow}, file.Allow)
	})
}

func TestNewUserFileIsPrivate(t *testing.T) {
	env := testenv.New(t)
	file := openUserFile(t, env)
	require.NoError(t, file.Save())
	assert.NoFileExists(t, file.Path)

	require.NoError(t, file.AddSources(config.Source{Env: "ONE"}))
	require.NoError(t, file.Save())
	info, err := os.Stat(file.Path)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode())
}

func TestFailedEditLeavesFileUnchanged(t *testing.T) {
	env := testenv.New(t)
	env.Write(userFile, "\nmode = 'loose'\n")
	_, err := OpenUser(env.Variables, env.Project)
	assert.ErrorContains(t, err, "config.toml:2: mode")

	env.Write(userFile, "allow = [{command = 'env'}]\n")
	file := openUserFile(t, env)
	assert.ErrorContains(t, file.AddAllow(config.Allow{Command: "set"}), "as a list and as a table")
	assert.ErrorContains(t, file.RemoveAllow(file.Allow[0]), "inline list")
	assert.False(t, file.Changed())

	require.NoError(t, file.AddSources(config.Source{Env: "ONE"}))
	env.Write(userFile, existingText)
	assert.ErrorContains(t, file.Save(), "changed in the meantime")
	assert.Equal(t, existingText, env.Read(userFile))

	require.NoError(t, os.Symlink(env.Path("~/elsewhere"), env.Path(config.ProjectFileName)))
	_, err = OpenProject(env.Variables, env.Project)
	assert.ErrorContains(t, err, "is a link")
}
