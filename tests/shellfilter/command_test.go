//go:build linux

package shellfilter

import (
	"os"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/testenv"
)

func TestRedactRunsCommand(t *testing.T) {
	t.Parallel()
	box := testenv.New(t).WithCommands()
	box.Write("app.txt", "token="+fakesecret.Text(fakesecret.Alnum, 36, "command")+"\n")
	const masked = "token=<REDACTED:36>\n"
	cases := []struct {
		name     string
		args     []string
		expected testenv.Result
	}{
		{"separate streams", []string{"--", "sh", "-c", "cat - app.txt; cat app.txt >&2; exit 3"},
			testenv.Result{Stdout: "input\n" + masked, Stderr: masked, Status: 3}},
		{"arguments", []string{"--", "printf", "[%s]", "--filter", "--", "", "a b"}, testenv.Result{Stdout: "[--filter][--][][a b]"}},
		{"not found", []string{"--", "no-such-command"}, testenv.Result{Stderr: "secrets-redact: command not found\n", Status: 127}},
		{"not executable", []string{"--", "./app.txt"}, testenv.Result{Stderr: "secrets-redact: cannot execute the command\n", Status: 126}},
		{"no command", []string{"--"},
			testenv.Result{Stderr: "secrets-redact: a command must follow --; see secrets-redact --help\n", Status: 1}},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) { assert.Equal(t, c.expected, box.Run("input\n", "secrets-redact", c.args...)) })
	}
}

// Otherwise "pgrep -f PATTERN" would always find a process, and "pkill -f PATTERN" would signal itself.
func TestFilterArgumentsOmitCommandLine(t *testing.T) {
	forEachShell(t, []string{"-c"}, func(t *testing.T, f fixture) {
		p := f.startShell(t, f.addFilter(t, "echo ready; sleep 20 # pattern"), false)
		defer p.killGroup()
		p.readUntil(t, "ready\n")
		arguments, err := os.ReadFile("/proc/" + strconv.Itoa(p.Process.Pid) + "/cmdline")
		require.NoError(t, err)
		assert.Contains(t, string(arguments), "secrets-redact")
		assert.NotContains(t, string(arguments), "pattern")
	})
}
