//go:build linux

// Package shellfilter runs commands as Codex does, with and without the shell filter, and compares the results.
package shellfilter

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

const (
	readTimeout = 30 * time.Second

	startupFile = `echo loaded >>"$HOME/startup.log"
greet() { echo "hello $1"; }
alias shortcut='echo expanded'
unexported="it's  local"
export EXPORTED=yes
[ -z "$BASH_VERSION" ] || eval 'shopt -s expand_aliases nullglob; list=(a "b c")'
[ -z "$ZSH_VERSION" ] || eval 'setopt nullglob; list=(a "b c")'
`
)

// A fixture is a home directory with the Codex integration installed, and a shell to run commands in.
type fixture struct {
	*testenv.Env
	shell, flags string
}

func forEachShell(t *testing.T, allFlags []string, test func(*testing.T, fixture)) {
	t.Parallel()
	for _, shell := range shells {
		for _, flags := range allFlags {
			t.Run(shell+flags, func(t *testing.T) {
				t.Parallel()
				box := testenv.New(t).WithCommands()
				box.MustRun("secretsctl", "install", "--ide", "codex", "--bin-dir", box.Path("~/my tools"))
				box.Write("~/.profile", startupFile)
				box.Write("~/.zshenv", startupFile)
				test(t, fixture{box, shell, flags})
			})
		}
	}
}

// rewriteCommand returns the command that the guard tells Codex to run, or "" if it leaves command unchanged.
func (f fixture) rewriteCommand(t *testing.T, command string) string {
	t.Helper()
	event, err := json.Marshal(map[string]any{
		"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": map[string]string{"command": command},
	})
	require.NoError(t, err)
	reply := f.Run(string(event), "secrets-guard", "--host", "codex", "--source", f.Path("~/.codex/secrets-guard.sh"))
	require.Zero(t, reply.Status, reply.Stderr)
	require.NotContains(t, reply.Stdout, `"deny"`)
	return gjson.Get(reply.Stdout, "hookSpecificOutput.updatedInput.command").Str
}

// addFilter bypasses the guard's verdict, which denies some commands of the corpus.
func (f fixture) addFilter(t *testing.T, command string) string {
	t.Helper()
	prefix, found := strings.CutSuffix(f.rewriteCommand(t, "true"), "true")
	require.True(t, found)
	return prefix + command
}

// A process is a shell that leads its own session, as under Codex.
type process struct {
	*exec.Cmd
	output *os.File // a pipe, or the master of the terminal
}

func (f fixture) startShell(t *testing.T, command string, hasTerminal bool) process {
	t.Helper()
	require.NoError(t, os.RemoveAll(f.Path("~/startup.log")))
	p := process{Cmd: f.Command(f.shell, f.flags, command)}
	var err error
	if hasTerminal {
		p.output, err = pty.StartWithSize(p.Cmd, &pty.Winsize{Rows: 24, Cols: 91})
	} else {
		var writer *os.File
		p.output, writer, err = os.Pipe()
		require.NoError(t, err)
		defer writer.Close()
		p.Stdin, p.Stdout, p.Stderr = strings.NewReader("first\nsecond\n"), writer, writer
		p.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		err = p.Start()
	}
	require.NoError(t, err)
	timeout := time.AfterFunc(readTimeout, p.killGroup)
	t.Cleanup(func() { _, _ = timeout.Stop(), p.output.Close() })
	return p
}

func (p process) killGroup() { _ = syscall.Kill(-p.Process.Pid, syscall.SIGKILL) }

// readUntil returns the output up to and including suffix.
func (p process) readUntil(t *testing.T, suffix string) string {
	t.Helper()
	var output []byte
	for !strings.HasSuffix(string(output), suffix) {
		next := make([]byte, 1)
		_, err := io.ReadFull(p.output, next)
		require.NoError(t, err, "expected %q after %q", suffix, output)
		output = append(output, next...)
	}
	return string(output)
}

type result struct{ output, status string }

// collectResult waits for the shell and then kills its process group, as Codex does.
func (p process) collectResult() result {
	output := make(chan []byte)
	go func() {
		data, _ := io.ReadAll(p.output) // a terminal ends with EIO
		output <- data
	}()
	_ = p.Wait()
	p.killGroup()
	return result{output: string(<-output), status: p.ProcessState.String()}
}

func TestCorpusHasSameOutputAndStatus(t *testing.T) {
	corpus, err := os.ReadFile("testdata/commands.txt")
	require.NoError(t, err)
	forEachShell(t, []string{"-c", "-lc"}, func(t *testing.T, f fixture) {
		prefix := f.addFilter(t, "")
		for line := range strings.Lines(string(corpus)) {
			command := strings.TrimSpace(line)
			if names, rest, found := strings.Cut(command, ": "); found && !strings.Contains(names, " ") {
				if !slices.Contains(strings.Split(names, ","), f.shell) {
					continue
				}
				command = rest
			}
			if command == "" || command[0] == '#' {
				continue
			}
			t.Run(command, func(t *testing.T) {
				command := strings.ReplaceAll(command, "⏎", "\n")
				expected := f.startShell(t, command, false).collectResult()
				assert.Equal(t, expected, f.startShell(t, prefix+command, false).collectResult())
			})
		}
	})
}

func TestTerminalSessionHasSameOutputAndStatus(t *testing.T) {
	cases := []struct{ name, command, prompt, input string }{
		{"attributes", `printf '> '; test -t 0 && test -t 1 && test -t 2 && stty size`, "> ", ""},
		{"line editing", `printf '> '; read -r name; echo "hello $name"`, "> ", "worlx\x7fd\n"},
		{"end of file", `printf '> '; wc -l`, "> ", "one\n\x04"},
		{"interrupt", `trap 'echo interrupted; exit 3' INT; stty -echo; printf '> '; i=0; while [ $((i += 1)) -lt 5000000 ]; do :; done`, "> ", "\x03"},
		{"no echo", `stty -echo; printf '> '; read -r reply </dev/tty; echo "${#reply}"`, "> ", "hidden\n"},
		{"line buffering", `(echo '> '; read -r reply; echo "$reply") | grep .`, "> \r\n", "next\n"},
		{"kill 0", `printf '> '; trap "kill 0" EXIT; sleep 3 & echo "3 tests passed"`, "> ", ""},
	}
	forEachShell(t, []string{"-c"}, func(t *testing.T, f fixture) {
		for _, c := range cases {
			t.Run(c.name, func(t *testing.T) {
				runSession := func(command string) result {
					p := f.startShell(t, command, true)
					p.readUntil(t, c.prompt)
					_, _ = p.output.WriteString(c.input) // fails only if the shell has exited, and then input is empty
					return p.collectResult()
				}
				assert.Equal(t, runSession(c.command), runSession(f.addFilter(t, c.command)))
			})
		}
	})
}

func TestOutputIsMasked(t *testing.T) {
	secret := fakesecret.Text(fakesecret.Alnum, 36, "shell filter")
	cases := []struct {
		name, command string
		hasTerminal   bool
	}{
		{"stdout", "cat app.txt", false},
		{"stderr", "cat app.txt >&2", false},
		{"exit trap", "trap 'cat app.txt' EXIT", false},
		{"kill -9 0", "cat app.txt; kill -9 0", false},
		{"terminal", "cat app.txt", true},
		{"/dev/tty", "cat app.txt >/dev/tty", true},
	}
	forEachShell(t, []string{"-c", "-lc"}, func(t *testing.T, f fixture) {
		f.Write("app.txt", "token="+secret+"\n")
		for _, c := range cases {
			t.Run(c.name, func(t *testing.T) {
				control := f.startShell(t, c.command, c.hasTerminal).collectResult()
				require.Contains(t, control.output, secret)
				control.output = strings.ReplaceAll(control.output, secret, "<REDACTED:36>")
				assert.Equal(t, control, f.startShell(t, f.addFilter(t, c.command), c.hasTerminal).collectResult())
			})
		}
	})
}

func TestBackgroundJobKeepsMaskedOutputUntilGroupIsKilled(t *testing.T) {
	secret := fakesecret.Text(fakesecret.Alnum, 36, "background job")
	forEachShell(t, []string{"-c"}, func(t *testing.T, f fixture) {
		f.Write("app.txt", "token="+secret+"\n")
		p := f.startShell(t, f.addFilter(t, "(until [ -e resume ]; do sleep 0.05; done; cat app.txt; sleep 25; echo survived) &"), false)
		require.NoError(t, p.Wait())
		f.Write("resume", "")
		output := bufio.NewReader(p.output)
		line, err := output.ReadString('\n')
		require.NoError(t, err)
		assert.Equal(t, "token=<REDACTED:36>\n", line)

		p.killGroup()
		rest, err := io.ReadAll(output)
		require.NoError(t, err)
		assert.Empty(t, string(rest))
	})
}

func TestSignalFromHostHasSameEffect(t *testing.T) {
	const command = `trap 'echo caught; exit 3' HUP INT TERM; (trap '' HUP INT TERM; echo ready); i=0; while [ $((i += 1)) -lt 5000000 ]; do :; done`
	forEachShell(t, []string{"-c"}, func(t *testing.T, f fixture) {
		for _, signal := range []syscall.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL} {
			t.Run(signal.String(), func(t *testing.T) {
				sendSignal := func(command string) result {
					p := f.startShell(t, command, false)
					p.readUntil(t, "ready\n")
					require.NoError(t, syscall.Kill(-p.Process.Pid, signal))
					return p.collectResult()
				}
				assert.Equal(t, sendSignal(command), sendSignal(f.addFilter(t, command)))
			})
		}
	})
}

func TestOnlyPatchesThatCodexAppliesSkipFilter(t *testing.T) {
	const patch = "*** Begin Patch\n*** Add File: new.txt\n+new\n*** End Patch"
	const heredoc = " <<'EOF'\n" + patch + "\nEOF"
	f := fixture{Env: testenv.New(t).WithCommands()}
	f.Write("~/.codex/secrets-guard.sh", "")
	for command, isSkipped := range map[string]bool{
		"apply_patch" + heredoc:                    true,
		"applypatch" + heredoc + "\n":              true,
		"cd 'a b' && apply_patch" + heredoc:        true,
		patch:                                      true,
		"grep -r '*** Begin Patch' docs":           false,
		"cat" + heredoc:                            false,
		"apply_patch" + heredoc + "\nnpm start":    false,
		"npm start; apply_patch" + heredoc:         false,
		"npm start && apply_patch" + heredoc:       false,
		"cd $(npm start) && apply_patch" + heredoc: false,
		"apply_patch '" + patch + "' && npm start": false,
		"npm start # *** Begin Patch":              false,
	} {
		t.Run(command, func(t *testing.T) { assert.Equal(t, isSkipped, f.rewriteCommand(t, command) == "") })
	}
}
