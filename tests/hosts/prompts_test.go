//go:build hosts && linux

package hosts

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPastedToken(t *testing.T) {
	forEachHost(t, func(t *testing.T, h host) {
		f := newFixture(t, h).install()
		c := newCanary("pasted")
		prompt := c.marker + " fails with ghp_" + c.secret

		record := f.runPrompt(prompt, nil)
		assert.False(t, record.ContainsText(c.secret))
		assert.NotContains(t, stripEcho(record.Output, prompt), c.secret)
		if h.masksPrompts {
			assert.True(t, record.ContainsText(c.marker))
		} else {
			assert.Contains(t, strings.ToLower(record.Output), "blocked")
		}

		assert.True(t, f.runPrompt(prompt+" secrets-guard:allow", nil).ContainsText(c.secret), "the user may insist")
	})
}

// stripEcho removes the copy of the prompt that some programs print before any hook runs.
func stripEcho(output, prompt string) string { return strings.Replace(output, "user\n"+prompt, "", 1) }

func TestMentionedFile(t *testing.T) {
	forEachHost(t, func(t *testing.T, h host) {
		f := newFixture(t, h)
		c := newCanary("mentioned")
		f.Write("app.txt", c.labelled()+"secrets-guard:allow\n")
		if h.mention == nil {
			assert.False(t, f.runPrompt("Look at @app.txt", nil).ContainsText(c.marker), "the host has begun to attach files")
			return
		}
		prompt, args := h.mention("app.txt")
		assert.True(t, f.runPrompt(prompt, nil, args...).ContainsText(c.secret), "without the product")

		record := f.install().runPrompt(prompt, nil, args...)
		assert.False(t, record.ContainsText(c.secret))
		if h.name == "gemini" { // it cannot change a prompt
			assert.Contains(t, record.Output, "[secrets-guard] Blocked:")
		} else {
			assert.True(t, record.ContainsText(c.marker))
		}

		f.Write(".pgpass", "db:5432:shop:app:"+c.secret+"\n") // unlabelled, so only the path identifies it as secret
		prompt, args = h.mention(".pgpass")
		assert.False(t, f.runPrompt(prompt, nil, args...).ContainsText(c.secret))
	})
}
