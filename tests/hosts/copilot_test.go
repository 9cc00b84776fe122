//go:build hosts && linux

package hosts

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// When a background command ends unread, Copilot fetches its output with no hook.
// Filtering it would take a changed command, which the user's allow rules do not match.
func TestCopilotGapWhenABackgroundCommandEnds(t *testing.T) {
	t.Parallel()
	f := newFixture(t, copilot()).install()
	c := newCanary("unread")
	start := f.Shell("sleep 0.5; cat " + f.Write("app.txt", c.labelled()))
	start.Input["mode"] = "async"
	assert.True(t, f.runCalls(start, f.Shell("sleep 2")).ContainsText(c.secret), "this is recorded as a gap, but is closed")
}

func TestCopilotHandlesCallOnceWithClaudeHooks(t *testing.T) {
	t.Parallel()
	f := installInProject(t, copilot()).install("--scope", "project", "--ide", "claude")
	c := newCanary("both")
	record := f.runCalls(f.Shell("cat " + f.Write("app.txt", c.labelled())))
	assert.True(t, record.ContainsText(c.marker))
	assert.False(t, record.ContainsText(c.secret))
	assert.Equal(t, 1, strings.Count(record.Requests[len(record.Requests)-1], "[secrets-guard] Masked"))
}
