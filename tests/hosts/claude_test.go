//go:build hosts && linux

package hosts

import (
	"encoding/base64"
	"image"
	"image/png"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestClaudeMasksRoutesWithoutHooks(t *testing.T) {
	t.Parallel()
	f := newFixture(t, claude()).install()
	watched, changed, delegated := newCanary("monitor"), newCanary("changed file"), newCanary("subagent")
	f.Write("watched.txt", watched.labelled()+"secrets-guard:allow\n")
	f.Write("next.txt", changed.labelled())
	record := f.runCalls(
		call{Tool: "Monitor", Input: input{"description": "Watch", "timeout_ms": 3000, "command": "cat watched.txt"}},
		f.write(f.Path("app.txt"), "note=first\n"),
		f.Shell("sleep 1; cp next.txt app.txt"),
		call{Tool: "Agent", Input: input{"description": "Help", "prompt": "Go on.", "run_in_background": false}},
		f.Shell("cat "+f.Write("delegated.txt", delegated.labelled())+"; exit 3"), // the subagent's turn
	)
	for _, c := range []canary{watched, changed, delegated} {
		assert.True(t, record.ContainsText(c.marker))
		assert.False(t, record.ContainsText(c.secret))
	}
}

func TestClaudePreservesStatusDirectoryAndPermissions(t *testing.T) {
	t.Parallel()
	f := newFixture(t, claude())
	f.args = nil
	f.Write("~/.claude/settings.json", `{"permissions":{"allow":["Bash(sh:*)","Bash(touch:*)"],"deny":["Bash(touch denied)"]}}`)
	f.Write("sub/fail.sh", "echo token="+newCanary("claude").secret+"; exit 3")
	record := f.install().runCalls(
		f.Shell("cd sub"), f.Shell("sh fail.sh"), f.Shell("touch allowed"), f.Shell("touch denied"), f.Shell("mkfifo unasked"),
	)
	assert.True(t, record.ContainsText(`Exit code 3\ntoken=<REDACTED:36:`))
	assert.False(t, record.ContainsText("should rotate"), "nothing got through, so there is nothing to rotate")
	assert.FileExists(t, f.Path("sub/allowed"))
	assert.NoFileExists(t, f.Path("sub/denied"))
	assert.NoFileExists(t, f.Path("sub/unasked"))
}

func TestClaudeWithoutThePlugin(t *testing.T) {
	t.Parallel()
	f := newFixture(t, claude()).install()
	require.NoError(t, os.RemoveAll(f.Path("~/.claude/skills/secrets-guard-plugin")))
	passing, failing := newCanary("passing"), newCanary("failing")
	record := f.runCalls(
		f.Shell("cat "+f.Write("passing.txt", passing.labelled())),
		f.read(f.Path("passing.txt")),
		f.Shell("cat "+f.Write("failing.txt", failing.labelled())+"; exit 3"),
	)
	assert.True(t, record.ContainsText(passing.marker))
	assert.False(t, record.ContainsText(passing.secret), "the result hook works alone")
	assert.True(t, record.ContainsText(failing.secret), "a recorded gap")
	assert.True(t, record.ContainsText("should be rotated"))
}

func TestClaudeEditsMaskedFilesAndReadsImages(t *testing.T) {
	t.Parallel()
	f := newFixture(t, claude()).install()
	c := newCanary("edited")
	path := f.Write("app.txt", c.labelled())
	var picture strings.Builder
	require.NoError(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 8, 8))))
	record := f.runCalls(
		f.read(path),
		call{Tool: "Edit", Input: input{"file_path": path, "old_string": c.marker, "new_string": "changed"}},
		f.read(f.Write("picture.png", picture.String())),
	)
	assert.Equal(t, canary{c.secret, "changed"}.labelled(), f.Read(path))
	assert.False(t, record.ContainsText(c.secret))
	assert.True(t, record.ContainsText(base64.StdEncoding.EncodeToString([]byte(picture.String()))))
}
