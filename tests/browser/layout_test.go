//go:build browser

package browser

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/eventlog"
	"secrets-guard/internal/vault"
)

var screenshotDir = flag.String("screenshots", "", "a directory for screenshots of each page")

// checkLayout checks the current page in the light and dark schemes, and at a phone's width.
func (b *browserFixture) checkLayout(page string) {
	b.t.Helper()
	for _, viewport := range []struct {
		name, scheme, background string
		width                    int64
	}{
		{"dark", "dark", "rgb(18, 21, 20)", 900},
		{"narrow", "light", "rgb(247, 247, 244)", 340},
		{"light", "light", "rgb(247, 247, 244)", 900},
	} {
		name := page + "-" + viewport.name
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: viewport.scheme}},
		})
		require.NoError(b.t, err)
		runAction(b, chromedp.EmulateViewport(viewport.width, 600))
		assert.Equal(b.t, viewport.background, evaluateScript[string](b, "getComputedStyle(document.body).backgroundColor"), name)
		assert.LessOrEqual(b.t, evaluateScript[int64](b, "document.documentElement.scrollWidth"), viewport.width, name)
		if *screenshotDir != "" {
			require.NoError(b.t, os.WriteFile(filepath.Join(*screenshotDir, name+".png"), runAction(b, chromedp.FullScreenshot(100)), 0o644))
		}
	}
	const unlabelled = "[...document.querySelectorAll('input:not([type=hidden]), select, textarea')].filter(e => !e.labels.length && !e.ariaLabel).length"
	assert.Zero(b.t, evaluateScript[int](b, unlabelled), page)
}

// populateFixture installs hooks for two agents, and adds secrets and log entries.
func (b *browserFixture) populateFixture() {
	b.writeProgram("gh", "")
	b.writeProgram("claude", "2.1.361 (Claude Code)")
	b.writeProgram("opencode", "1.19.6")
	result := b.Run("", "secretsctl", "install")
	require.Zero(b.t, result.Status, result.Stderr)

	broker := vault.New(b.Variables, b.Project)
	_, err := broker.Init(vault.KeyFile)
	require.NoError(b.t, err)
	for _, entry := range []vault.Entry{
		{Name: "GH_TOKEN", Description: "Pull requests and releases", Commands: []string{"gh pr *", "gh release *"}},
		{Name: "SENTRY_TOKEN", Description: "Reads error reports", Domains: []string{"sentry.io"}},
		{Name: "STRIPE_KEY", Description: "Live payments", Tier: vault.Guarded, Domains: []string{"api.stripe.com"}},
	} {
		require.NoError(b.t, broker.Add(entry, testValue))
	}
	b.Run(`{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"printenv"}}`, "secrets-guard", "--host", "claude")
	eventlog.Append(b.Variables, eventlog.Entry{Kind: eventlog.Masked, Host: "opencode", Tool: "bash", Count: 2})
	eventlog.Append(b.Variables, eventlog.Entry{Kind: eventlog.Used, Tool: "http_request", Secret: "SENTRY_TOKEN", Destination: "sentry.io"})
}

func TestPagesFitAllViewports(t *testing.T) {
	b := newBrowser(t)
	b.navigate(b.readLoginLink())
	b.checkLayout("empty")

	b.populateFixture()
	assert.Regexp(t, `(?s)Protection is on\n.*Claude Code.*STRIPE_KEY.*Used.*Masked.*Denied`, b.loadPage(chromedp.Reload()))
	b.checkLayout("overview")

	b.clickButton("Add secret")
	b.fillField("name", "my key")
	b.fillField("value", testValue)
	b.fillField("domains", "example.com/v1")
	b.clickButton("Save secret")
	b.checkLayout("errors")

	b.clickButton("Cancel")
	b.clickButton("Edit GH_TOKEN")
	b.fillField("value", testValue)
	b.checkLayout("edit")
	b.clickButton("Delete…")
	b.checkLayout("delete")

	b.clickButton("Keep it")
	b.clickButton("Import .env")
	b.checkLayout("upload")
	b.uploadDotenv("API_TOKEN=" + testValue + "\n" + strings.Repeat("LONG", 20) + "_PASSWORD=" + testValue)
	b.checkLayout("import")

	b.Write("~/.claude/settings.json", `{"disableAllHooks": true}`)
	b.writeProgram("gemini", "")
	assert.Regexp(t, `(?s)Protection needs a fix.*Broken.*missing[^:]*missing[^:]*Fix: run secretsctl install.*Not wired`, b.clickButton("Import"))
	b.checkLayout("broken")

	b.clickButton("Lock")
	b.checkLayout("locked")
}
