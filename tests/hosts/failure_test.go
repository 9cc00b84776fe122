//go:build hosts && linux

package hosts

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// breakCommand replaces an installed command with one that always fails.
func (f *fixture) breakCommand(name string) {
	f.Write(binDir+"/"+name, "#!/bin/sh\nexit 1\n")
}

func TestBrokenRedactorWithholdsOutput(t *testing.T) {
	t.Parallel()
	for _, h := range []host{claude(), codex(), openCode(), openCode2()} { // the others go on with the raw output
		t.Run(h.name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, h).install()
			f.breakCommand("secrets-redact")
			c := newCanary("broken")
			path := f.Write("app.txt", c.labelled())
			record := f.runCalls(f.Shell("cat "+path+"; exit 3"), f.mcp(input{"file": path, "fail": false}))
			assert.False(t, record.ContainsText(c.secret))
		})
	}
}

func TestBrokenGuardRefusesEditWithMask(t *testing.T) {
	t.Parallel()
	for _, h := range []host{claude(), openCode(), openCode2()} { // the hosts with a plugin
		t.Run(h.name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, h).install()
			f.breakCommand("secrets-guard")
			record := f.runCalls(f.write(f.Path("masked.conf"), "token=<REDACTED:36:k7f2>\n"), f.write(f.Path("plain.conf"), "port=80\n"))
			assert.True(t, record.ContainsText("contains a mask, and secrets-guard failed"))
			assert.NoFileExists(t, f.Path("masked.conf"))
			assert.FileExists(t, f.Path("plain.conf"))
		})
	}
}

// installInProject installs into a project's shared settings, and marks the project as trusted.
func installInProject(t *testing.T, h host) *fixture {
	t.Helper()
	f := newFixture(t, h).install("--scope", "project")
	switch h.Host {
	case "claude":
		f.Write("~/.claude.json", fmt.Sprintf(`{"projects":{%q:{"hasTrustDialogAccepted":true}}}`, f.Project))
	case "codex":
		f.Write("~/.codex/config.toml", fmt.Sprintf("[projects.%q]\ntrust_level = \"trusted\"\n", f.Project))
	case "copilot":
		f.Write("~/.copilot/config.json", fmt.Sprintf(`{"trustedFolders":[%q]}`, f.Project))
	}
	return f
}

func TestProjectScopeWithAndWithoutCommands(t *testing.T) {
	forEachHost(t, func(t *testing.T, h host) {
		f := installInProject(t, h)
		c := newCanary("project")
		show := f.Shell("cat " + f.Write("app.txt", c.labelled()) + "; exit 3")
		record := f.runCalls(show)
		assert.True(t, record.ContainsText(c.marker))
		assert.False(t, record.ContainsText(c.secret))

		require.NoError(t, os.RemoveAll(f.Path(binDir)))
		assert.True(t, f.runCalls(show).ContainsText(c.marker), "without the commands, work goes on")
	})
}
