//go:build hosts && linux

package hosts

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/eventlog"
)

func TestEachDenialAndMaskIsLoggedOnce(t *testing.T) {
	forEachHost(t, func(t *testing.T, h host) {
		f := newFixture(t, h).install()
		f.Write("app.txt", newCanary("log").labelled())
		f.runCalls(f.Shell("echo clean"), f.Shell("cat .env"), f.Shell("cat app.txt"), f.Shell("cat app.txt; exit 3"))

		entries, err := eventlog.Read(f.Variables)
		require.NoError(t, err)
		var kinds []eventlog.Kind
		for _, entry := range entries {
			kinds = append(kinds, entry.Kind)
			assert.Equal(t, f.Host, entry.Host)
			assert.Regexp(t, "(?i)bash|shell", entry.Tool)
			assert.NotEmpty(t, entry.Rule)
		}
		assert.Equal(t, []eventlog.Kind{eventlog.Denied, eventlog.Masked, eventlog.Masked}, kinds)
	})
}
