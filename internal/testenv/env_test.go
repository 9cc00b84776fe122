//go:build unix

package testenv

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCommandIsKilledAtCleanup(t *testing.T) {
	var cmd *exec.Cmd
	var env *Env
	t.Run("leaves it", func(t *testing.T) {
		env = New(t)
		cmd = env.Command("sh", "-c", `while :; do : >"$HOME/$((n += 1))"; done`)
		require.NoError(t, cmd.Start())
	})
	assert.NotNil(t, cmd.ProcessState)
	assert.NoDirExists(t, env.Home)
}
