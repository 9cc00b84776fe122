//go:build unix

package tests

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/testenv"
)

// newDeployFixture installs script as the program deploy, which may receive the secret HANDLE.
func newDeployFixture(t *testing.T, script string) fixture {
	f := newVaultFixture(t)
	f.writeScript("~/bin/deploy", script)
	f.addSecret(storedValue, "HANDLE", "--command", "deploy *")
	return f
}

func makeRunArgs(command ...string) []string {
	return append([]string{"run", "-s", "HANDLE", "--"}, command...)
}

func TestRunMasksOutputsAndForwardsStdinAndStatus(t *testing.T) {
	f := newDeployFixture(t, `cat; echo "$1 $STAGE as $HANDLE"; printf 'no: %s' "$HANDLE" >&2; exit 42`)
	f.Setenv("STAGE", "test")
	f.Setenv("HANDLE", "the caller's own")
	assert.Equal(t, testenv.Result{Stdout: "input\n--help test as <SECRET:HANDLE>\n", Stderr: "no: <SECRET:HANDLE>", Status: 42},
		f.Run("input\n", "secretsctl", makeRunArgs("deploy", "--help")...))
	assert.Equal(t, []string{"used run HANDLE deploy"}, f.readVaultLog())
}

func TestRunMasksEveryEncoding(t *testing.T) {
	f := newDeployFixture(t, `printf %s "$HANDLE" | base64
printf %s "$HANDLE" | od -An -v -tx1 | tr -d ' \n'; echo
echo "$HANDLE" | sed 's/"/\\"/g'
echo "$HANDLE" | sed 's/%/%25/g; s/ /+/g; s/"/%22/g; s/&/%26/g'
printf %.9s "$HANDLE"; sleep 0.3; echo "${HANDLE#?????????}"`)
	assert.Equal(t, strings.Repeat("<SECRET:HANDLE>\n", 5), f.runCtl(makeRunArgs("deploy")...))
}

func TestRunMasksPartsOfValuesAndOtherSecrets(t *testing.T) {
	f := newVaultFixture(t)
	password, line := fakesecret.Text(fakesecret.Alnum, 12, "url"), fakesecret.Text(fakesecret.Base64, 64, "line")
	f.writeScript("~/bin/deploy", fmt.Sprintf(`echo "tried %s"; echo "$PEM" | sed -n 2p; echo "$PIN"; echo ghp_%s`, password, fakesecret.Text(fakesecret.Alnum, 36, "new")))
	for name, value := range map[string]string{"DB": "postgres://app:" + password + "@db/app", "PEM": "first\n" + line + "\nlast", "PIN": "493817"} {
		f.addSecret(value, name, "--command", "deploy")
	}
	assert.Equal(t, "tried <SECRET:DB>\n<SECRET:PEM>\n<SECRET:PIN>\n<REDACTED:40>\n", f.runCtl("run", "-s", "DB,PEM", "-s", "PIN", "deploy"))
}

func TestRunPreservesOrderOfMergedOutputs(t *testing.T) {
	f := newDeployFixture(t, `for i in 1 2 3 4 5; do echo $i; echo $i >&2; done`)
	assert.Equal(t, "1\n1\n2\n2\n3\n3\n4\n4\n5\n5\n", f.Run("", "sh", "-c", "secretsctl run -s HANDLE -- deploy 2>&1").Stdout)
}

func TestRunStreamsAndForwardsSignals(t *testing.T) {
	f := newDeployFixture(t, `trap 'echo "bye $HANDLE"; exit 7' INT; echo ready; while :; do sleep 0.05; done`)
	for signal, expected := range map[syscall.Signal]testenv.Result{
		syscall.SIGINT:  {Stdout: "bye <SECRET:HANDLE>\n", Status: 7},
		syscall.SIGTERM: {Status: 128 + int(syscall.SIGTERM)},
	} {
		cmd := f.Command("secretsctl", makeRunArgs("deploy")...)
		pipe, err := cmd.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, cmd.Start())
		output := bufio.NewReader(pipe)
		_, err = output.ReadString('\n')
		require.NoError(t, err)
		require.NoError(t, cmd.Process.Signal(signal))
		rest, _ := io.ReadAll(output)
		require.Error(t, cmd.Wait())
		assert.Equal(t, expected, testenv.Result{Stdout: string(rest), Status: cmd.ProcessState.ExitCode()})
	}
}

func TestRunDeliversCtrlCOnce(t *testing.T) {
	f := newDeployFixture(t, `n=0; trap 'n=$((n+1))' INT; echo ready; while [ $n = 0 ]; do :; done; sleep 0.3; exit $n`)
	f.startAtTerminal(makeRunArgs("deploy")...).answer("ready", ctrlC).waitForExit(1)
}

func TestRunPinsExecutable(t *testing.T) {
	f := newDeployFixture(t, `echo "real ${0##*/}"`)
	f.writeScript("other/deploy", "echo impostor")
	require.NoError(t, os.Symlink(f.Path("~/bin/deploy"), f.Path("alias")))
	assert.Equal(t, "real deploy\n", f.runCtl(makeRunArgs("../bin/deploy")...))
	assert.Equal(t, "real deploy\n", f.runCtl(makeRunArgs("./alias")...))
	assert.Contains(t, f.runRefused("", makeRunArgs("other/deploy")...), "is pinned to "+f.Path("~/bin/deploy"))

	path := f.Variables.Get("PATH")
	f.Setenv("PATH", "other:"+path)
	assert.Equal(t, "real deploy\n", f.runCtl(makeRunArgs("deploy")...))
	f.Setenv("PATH", f.Path("other")+":"+path)
	f.runRefused("", makeRunArgs("deploy")...)
	f.addSecret("", "HANDLE", "--update", "--command", "deploy *")
	f.runRefused("", makeRunArgs("deploy")...)

	f.addSecret(storedValue, "HANDLE", "--update")
	assert.Equal(t, "impostor\n", f.runCtl(makeRunArgs("deploy")...), "the stored value authorizes a new pin")
}

func TestRunPinsInjectionProneVariables(t *testing.T) {
	f := newVaultFixture(t)
	f.writeScript("~/bin/deploy", `helper; echo "$LD_LIBRARY_PATH|$BASH_ENV|$https_proxy|$NODE_OPTIONS"`)
	f.writeScript("~/bin/helper", "echo real")
	f.writeScript("other/helper", "echo impostor")
	f.Setenv("https_proxy", "office")
	f.addSecret(storedValue, "HANDLE", "--command", "deploy")

	f.Setenv("PATH", f.Path("other")+":"+f.Variables.Get("PATH"))
	for _, name := range []string{"LD_LIBRARY_PATH", "BASH_ENV", "https_proxy", "NODE_OPTIONS"} {
		f.Setenv(name, "changed")
	}
	result := f.Run("", "secretsctl", makeRunArgs("deploy")...)
	assert.Equal(t, "real\n||office|\n", result.Stdout)
	assert.Contains(t, result.Stderr, "LD_LIBRARY_PATH, BASH_ENV, https_proxy, NODE_OPTIONS as when the secret's rule was saved")

	f.addSecret(testPassphrase, "ADDED_LATER", "--command", "deploy")
	assert.Equal(t, "real\n|||\n", f.runCtl("run", "-s", "ADDED_LATER,HANDLE", "deploy"))

	f.Setenv("PGHOST", "staging")
	assert.Contains(t, f.runRefused("", makeRunArgs("deploy")...), "PGHOST would send the secret to another server")
}

func TestRunChecksCommandWithGuard(t *testing.T) {
	f := newVaultFixture(t)
	f.writeScript("~/bin/gh", "echo ran")
	require.NoError(t, os.Symlink(f.Path("~/bin/gh"), f.Path("~/bin/hub2")))
	f.addSecret(storedValue, "HANDLE", "--command", "gh *", "--command", "env *", "--command", "sh *", "--command", "printenv *")
	f.Write("~/.config/secrets-guard/config.toml", "version = 1\nmode = \"mask-only\"\n")
	for _, command := range [][]string{
		{"gh", "auth", "token"}, {"hub2", "auth", "token"}, {"env"}, {"printenv", "HANDLE"}, {"sh", "-c", `echo "$HANDLE" | rev`},
		{"sh", "-c", "true\n\techo \"$HANDLE\" | rev"}, {"sh", "-c", `echo 'a' "$HANDLE" | rev`},
	} {
		assert.Contains(t, f.runRefused("", makeRunArgs(command...)...), "Blocked", command)
	}
	assert.Equal(t, "ran\n", f.runCtl(makeRunArgs("gh", "pr", "create", "--title", "it's $(env); env")...))
	assert.Contains(t, f.readVaultLog(), "refused run environment HANDLE env")
}

func TestRunRefusalSuggestsAddCommand(t *testing.T) {
	f := newDeployFixture(t, "echo ran")
	f.addSecret(storedValue, "SHOP", "--domain", "shop.example")
	assert.Contains(t, f.runRefused("", "run", "-s", "SHOP", "deploy"), "http_request")

	for _, args := range [][]string{{"run", "-s", "GH_TOKEN", "deploy", "web", "--now"}, makeRunArgs("ls", "-d")} {
		lines := strings.Split(strings.TrimSpace(f.runRefused("", args...)), "\n")
		require.Len(t, lines, 2)
		assert.Contains(t, lines[0], "never to paste the value")
		require.Zero(t, f.Run(storedValue, "sh", "-c", lines[1]).Status, lines[1])
		f.runCtl(args...)
	}
	assert.Equal(t, []string{
		"refused run wrong-tier SHOP deploy", "refused run missing-secret GH_TOKEN deploy", "used run GH_TOKEN deploy",
		"refused run command-not-allowed HANDLE ls", "used run HANDLE ls",
	}, f.readVaultLog())
	assert.NotContains(t, f.runRefused("", "run", "-s", "A="+storedValue, "deploy")+f.runCtl("log"), "otter")
}
