//go:build browser

package browser

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// storeSecret runs secretsctl vault add with value on stdin.
func (b *browserFixture) storeSecret(value string, args ...string) {
	b.t.Helper()
	result := b.Run(value, "secretsctl", append([]string{"vault", "add"}, args...)...)
	require.Zero(b.t, result.Status, result.Stderr)
}

func TestMistypedValueIsNotStored(t *testing.T) {
	b := newBrowserWithVault(t)
	b.storeSecret(testValue, "KEY", "--domain", "a.example")
	b.loadPage(chromedp.Reload())
	b.clickButton("Edit KEY")
	b.fillField("value", testValue+"x")
	assert.Contains(t, b.clickButton("Save secret"), "not the stored value")

	b.clickButton("Replace value…")
	b.fillField("value", testValue+"2")
	b.fillField("confirmation", testValue+"3")
	assert.Contains(t, b.clickButton("Replace value"), "two entries differ")
	b.checkLayout("replace")
	b.storeSecret(testValue, "KEY", "--update", "--domain", "b.example") // widening a rule verifies the stored value

	b.clickButton("Keep the stored value")
	b.clickButton("Edit KEY")
	b.clickButton("Replace value…")
	b.fillField("value", testValue+"2")
	b.fillField("confirmation", testValue+"2")
	assert.Regexp(t, `(?s)Replaced the value of KEY.*b\.example`, b.clickButton("Replace value"))
	b.storeSecret(testValue+"2", "KEY", "--update", "--domain", "c.example")
}

func TestStaleFormAndRefusedFieldPreserveRules(t *testing.T) {
	b := newBrowserWithVault(t)
	b.storeSecret("postgres", "DB_PASSWORD", "--domain", "postgres.example", "-d", "The postgres password for staging")
	b.storeSecret(testValue, "KEY", "--domain", "postgres.example")
	b.loadPage(chromedp.Reload())
	b.clickButton("Edit KEY")
	b.storeSecret(testValue, "KEY", "--update", "--domain", "postgres.example,new.example")
	b.fillField("description", "For postgres")
	assert.Regexp(t, `(?s)changed elsewhere.*For postgres`, b.clickButton("Save secret"))
	b.checkLayout("stale")

	b.fillField("description", "For postgres")
	b.fillField("domains", " "+testValue+" ")
	assert.Contains(t, b.clickButton("Save secret"), "must not contain a secret")
	assert.Regexp(t, `(?s)Saved KEY.*For postgres\s+new\.example\s+postgres\.example`, b.clickButton("Save secret"))
}
