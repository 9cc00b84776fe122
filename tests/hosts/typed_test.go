//go:build hosts && linux

package hosts

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnnouncedPassword(t *testing.T) {
	forEachHost(t, func(t *testing.T, h host) {
		f := newFixture(t, h).install()
		f.Setenv("LANG", "pt_BR.UTF-8")
		const password = "jabuticaba904"
		c := newCanary("typed")

		record := f.runPrompt(c.marker+" entra com a minha senha, que é "+password+" e depois "+c.secret, nil)
		assert.False(t, record.ContainsText(password))
		assert.False(t, record.ContainsText(c.secret))
		switch {
		case h.masksPrompts:
			assert.True(t, record.ContainsText(c.marker))
			assert.True(t, h.name == "opencode" || record.ContainsText("regra announced-secret"), "OpenCode shows a toast")
		case h.Host == "codex": // without a terminal it leaves out the reason
			assert.Contains(t, record.Output, "Blocked")
		default:
			assert.Contains(t, record.Output, "regra announced-secret")
		}
	})
}

func TestOverrideAppliesOnlyToPrompt(t *testing.T) {
	forEachHost(t, func(t *testing.T, h host) {
		f := newFixture(t, h).install()
		typed, printed := newCanary("allowed"), newCanary("printed")
		show := f.Shell("cat " + f.Write("app.txt", "secrets-guard:allow\n"+printed.labelled()))

		record := f.runPrompt("secrets-guard:allow token="+typed.secret, toSteps(show))
		assert.True(t, record.ContainsText(printed.marker))
		assert.False(t, record.ContainsText(printed.secret))
		for _, request := range record.Requests {
			if strings.Contains(request, printed.marker) {
				assert.Contains(t, request, typed.secret, "no later pass masks the prompt")
			}
		}
	})
}
