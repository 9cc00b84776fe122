//go:build browser

package browser

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// newBrowserWithVault navigates to the overview of an empty vault.
func newBrowserWithVault(t *testing.T) *browserFixture {
	b := newBrowser(t)
	b.navigate(b.readLoginLink())
	require.Contains(t, b.clickButton("Use a key file instead"), "The vault is empty")
	return b
}

func TestSecretLifecycleByKeyboard(t *testing.T) {
	b := newBrowserWithVault(t)
	// tabTo presses Tab until the control with this name, label or text has the focus.
	tabTo := func(name string) {
		t.Helper()
		for range 30 {
			if evaluateScript[string](b, "(e => e.ariaLabel || e.name || e.textContent)(document.activeElement)") == name {
				return
			}
			runAction(b, chromedp.KeyEvent(kb.Tab))
		}
		require.FailNow(t, "Tab does not reach "+name)
	}
	typeIn := func(name, keys string) { tabTo(name); runAction(b, chromedp.KeyEvent(keys)) }
	activateControl := func(name string) string { tabTo(name); return b.loadPage(chromedp.KeyEvent(kb.Enter)) }
	const markup = `<img src=x onerror="document.title=1">`

	activateControl("Add secret")
	typeIn("name", "STRIPE_KEY")
	typeIn("value", testValue+kb.Enter+"second line")
	typeIn("description", markup)
	typeIn("tier", kb.ArrowRight)
	typeIn("domains", "api.stripe.com/")
	page := activateControl("Save secret")
	assert.Regexp(t, `(?s)Saved STRIPE_KEY.*guarded.*api\.stripe\.com`, page)
	assert.Contains(t, page, markup)

	activateControl("Edit STRIPE_KEY")
	typeIn("allow_in", " ")
	assert.Contains(t, activateControl("Save secret"), "needs the secret's value again")
	typeIn("value", testValue+kb.Enter+"second line")
	assert.Contains(t, activateControl("Save secret"), "also in url")

	activateControl("Edit STRIPE_KEY")
	activateControl("Delete…")
	assert.Contains(t, activateControl("Delete secret"), "The vault is empty")
}

func TestBackNavigationClearsValue(t *testing.T) {
	b := newBrowserWithVault(t)
	b.clickButton("Add secret")
	b.fillField("name", "KEY")
	b.fillField("value", testValue)
	b.clickButton("Save secret")
	b.navigateBack("#value")
	assert.Empty(t, evaluateScript[string](b, "document.getElementById('value').value"))
}

func TestImportStoresSelectedSecrets(t *testing.T) {
	b := newBrowserWithVault(t)
	b.writeProgram("gh", "")
	b.clickButton("Import .env")
	assert.Contains(t, b.uploadDotenv(strings.Repeat("#", 30<<20)), "at most 4 MiB")
	b.clickButton("Back to the overview")
	b.clickButton("Import .env")
	b.uploadDotenv(fmt.Sprintf("PORT=3000\nAPI_TOKEN=%[1]s\nGH_TOKEN=%[1]s\nOLD_TOKEN=%[1]s\n", testValue))
	b.fillField("destination-API_TOKEN", "api.example.com")
	runAction(b, chromedp.SendKeys(chromedp.CSS("[name=tier-GH_TOKEN]"), "B"))
	b.fillField("destination-GH_TOKEN", "gh *")
	runAction(b, chromedp.Click(chromedp.CSS("[name=select-OLD_TOKEN]")))
	page := b.clickButton("Import")
	assert.Regexp(t, `(?s)Imported 2 of 2.*API_TOKEN scoped.*api\.example\.com.*GH_TOKEN basic.*gh \*`, page)
	assert.NotContains(t, page, "OLD_TOKEN")
}

func TestLoginLinkIsSingleUseAndNotInHistory(t *testing.T) {
	b := newBrowser(t)
	link := b.readLoginLink()
	assert.Contains(t, b.navigate(link), "Recent activity")
	assert.Empty(t, evaluateScript[string](b, "document.referrer + document.cookie"))
	for _, entry := range runAction(b, chromedp.NavigationEntries()).Entries {
		assert.NotContains(t, entry.URL, "/open/")
	}

	assert.Contains(t, b.clickButton("Lock"), "This page is locked")
	assert.Contains(t, b.navigateBack("kbd"), "This page is locked")
	assert.Contains(t, b.navigate(link), "This link is used up")
	fmt.Fprintln(b.serverStdin)
	assert.Contains(t, b.navigate(b.readLoginLink()), "Recent activity")
}

func TestOtherPortCannotUseSession(t *testing.T) {
	b := newBrowserWithVault(t)
	base, csrf := runAction(b, chromedp.Location()), evaluateScript[string](b, "document.forms[0].csrf.value")
	otherServer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Empty(t, r.Cookies())
		assert.NotContains(t, r.Referer(), base)
		fmt.Fprintf(w, `<!doctype html><form method="post" action="%slock"><input name="csrf" value="%s"><button>Send</button>`, base, csrf)
	}))
	defer otherServer.Close()

	b.loadPage(chromedp.Evaluate[chromedp.Void](fmt.Sprintf("location = %q", otherServer.URL)))
	assert.Contains(t, b.clickButton("Send"), "cross-origin")
	assert.Contains(t, b.navigate(base), "Recent activity")
}
