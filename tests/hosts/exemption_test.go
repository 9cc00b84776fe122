//go:build hosts && linux

package hosts

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSamplePasswordReachesModel(t *testing.T) {
	forEachHost(t, func(t *testing.T, h host) {
		f := newFixture(t, h).install()
		readPath := f.Write("tests/read.py", "password = 'marmalade7'\n")
		f.Write("tests/printed.py", "password = 'heronmoss9'\n")
		f.Write("config/app.yml", "password: kelpwren41\n")
		require.Zero(t, f.Run("", "git", "add", "tests", "config").Status)

		record := f.runPrompt("Do the tasks.", toSteps(f.read(readPath), f.Shell("cat tests/printed.py config/app.yml")))

		lastRequest := getLongestRequest(record)
		assert.Contains(t, lastRequest, "marmalade7")
		assert.Contains(t, lastRequest, "heronmoss9")
		assert.False(t, record.ContainsText("kelpwren41"))
	})
}
