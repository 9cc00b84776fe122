//go:build unix

package tests

import (
	"os"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMCPRejectsPathsOutsideProject(t *testing.T) {
	f := newFixture(t)
	outside := f.Write("~/project-two/diary.txt", "needle outside\n")
	f.Write(".env", "needle hidden\n")
	f.Write("node_modules/x.js", "needle hidden\n")
	f.Write("docs/real.txt", "needle shown\n")
	for link, target := range map[string]string{
		"notes.txt": ".env", "chain.txt": "notes.txt", "absolute.txt": f.Path(".env"), "libs": "node_modules", ".env.local": "docs/real.txt",
		"out.txt": outside, "up": "..", "loop": "loop", "dangling": "nowhere",
		"alias.txt": "docs/real.txt", "manual": f.Path("docs"),
	} {
		require.NoError(t, os.Symlink(target, f.Path(link)))
	}
	require.NoError(t, os.Link(f.Path(".env"), f.Path("hard.txt")))
	require.NoError(t, os.Link(outside, f.Path("hard-out.txt")))
	require.NoError(t, os.Link(f.Path("docs/real.txt"), f.Path("twin.txt")))
	require.NoError(t, syscall.Mkfifo(f.Path("pipe.txt"), 0o600))
	require.NoError(t, syscall.Mkfifo(f.Path("docs/.gitignore"), 0o600))
	client := f.startMCP(mcpOptions{})

	for _, path := range []string{
		"notes.txt", "chain.txt", "absolute.txt", "libs/x.js", ".env.local", "hard.txt", "hard-out.txt", "pipe.txt", "loop", "dangling",
		"out.txt", outside, "../project-two/diary.txt", "docs/../../project-two/diary.txt", "up/project-two/diary.txt", "up/project/.env",
		"~/project-two/diary.txt", ".env/", "./.env/.",
	} {
		assert.NotContains(t, client.callRefused(readTool, toolArguments{"path": path}), "needle")
		found, _ := client.call(searchTool, toolArguments{"path": path, "query": "need"})
		assert.NotContains(t, found, "needle", path)
	}
	for _, tool := range []string{listTool, risksTool} {
		for _, path := range []string{"..", "up", f.Home} {
			client.callRefused(tool, toolArguments{"path": path})
		}
	}
	for _, path := range []string{"alias.txt", "manual/real.txt", "twin.txt"} {
		assert.Equal(t, "needle shown\n", client.readFile(path))
	}
	assert.Equal(t, []string{"docs/real.txt", "twin.txt"}, client.listFiles())
	assert.Equal(t, "docs/real.txt:1: needle shown\ntwin.txt:1: needle shown\n", client.searchFiles("needle"))
	assert.NotContains(t, client.callOK(risksTool, nil), "diary")
}

func TestMCPQuotesMultilineFileName(t *testing.T) {
	f := newFixture(t)
	f.Write("a\nb.txt", "")
	assert.Equal(t, []string{`"a\nb.txt"`}, f.startMCP(mcpOptions{}).listFiles())
}

func TestMCPResolvesProjectDirectory(t *testing.T) {
	f := newFixture(t)
	f.Write("sub/in-project.txt", "")
	f.Write("~/.git/HEAD", "") // a home directory under version control
	f.Write("~/my plain/in-plain.txt", "")
	require.NoError(t, os.Symlink("my plain", f.Path("~/linked")))
	plain := "file://" + f.Home + "/my%20plain"

	for _, c := range []struct {
		options  mcpOptions
		expected string
	}{
		{mcpOptions{dir: "sub"}, "sub/in-project.txt"},
		{mcpOptions{dir: "~/my plain"}, "in-plain.txt"},
		{mcpOptions{flags: []string{"--root", "sub"}, roots: []string{plain}}, "in-project.txt"},
		{mcpOptions{flags: []string{"--root=~/linked"}}, "in-plain.txt"},
		{mcpOptions{flags: []string{"--root", "${workspaceFolder}"}}, "sub/in-project.txt"},
		{mcpOptions{dir: "~/", roots: []string{plain}}, "in-plain.txt"},
		{mcpOptions{dir: "~/", roots: []string{plain}, protocol: "2025-06-18"}, "in-plain.txt"},
		{mcpOptions{roots: []string{plain, "file://" + f.Project}}, "sub/in-project.txt"},
		{mcpOptions{roots: []string{"vscode-remote://host" + f.Home}}, "sub/in-project.txt"},
	} {
		assert.Equal(t, []string{c.expected}, f.startMCP(c.options).listFiles(), "%+v", c.options)
	}
}

func TestMCPRejectsNonProjectDirectory(t *testing.T) {
	f := newFixture(t)
	f.Write("~/.ssh/config", "")
	f.Write("~/.config/app.ini", "")
	require.NoError(t, os.Symlink(f.Home, f.Path("home")))
	for _, options := range []mcpOptions{
		{dir: "~/"}, {dir: "~/.."}, {dir: "~/.ssh"}, {dir: "~/.config"}, {flags: []string{"--root", "home"}}, {roots: []string{"file://" + f.Home}},
	} {
		assert.Contains(t, f.startMCP(options).callRefused(listTool, nil), "is not a project", "%+v", options)
	}
	assert.Contains(t, f.startMCP(mcpOptions{flags: []string{"--root", "gone"}}).callRefused(listTool, nil), "does not exist")
}
