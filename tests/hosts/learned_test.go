//go:build hosts && linux

package hosts

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/session"
)

func TestSessionLearnsSecretsAndKeepsAuthoredValues(t *testing.T) {
	forEachHost(t, func(t *testing.T, h host) {
		f := newFixture(t, h).install()
		secret, authored := fakesecret.Text(fakesecret.Alnum, 32, "learned"), fakesecret.Text(fakesecret.Alnum, 32, "authored")
		f.Write("labelled.txt", "token: "+secret+"\n")
		f.Write("bare.txt", "got "+secret+" back\n")
		result := f.runCalls(f.Shell("cat labelled.txt"), f.Shell("cat bare.txt; exit 3"),
			f.Shell("echo 'token: "+authored+"' > own.txt"), f.Shell("sed 's/$/ read back/' own.txt"))

		assert.False(t, result.ContainsText(secret))
		assert.True(t, result.ContainsText("token: "+authored+" read back"))
		if slices.Contains([]string{"claude", "gemini", "copilot"}, f.Host) {
			files, _ := filepath.Glob(filepath.Join(f.Variables.Get("XDG_RUNTIME_DIR"), "*", "*"+session.Extension))
			assert.Empty(t, files)
		}
	})
}
