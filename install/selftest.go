package install

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"secrets-guard/internal/fakesecret"
)

// A SelfTestResult is the output of the installed commands in the self-test.
type SelfTestResult struct {
	Command string `json:"command"`
	Denial  string `json:"denial"`
	Masked  string `json:"masked"`
}

// RunSelfTest runs the commands in binDir on an environment dump and a synthetic password.
func RunSelfTest(ctx context.Context, binDir string) (SelfTestResult, error) {
	ctx, cancel := context.WithTimeout(ctx, hookTimeoutSeconds*time.Second)
	defer cancel()
	run := func(stdin, name string, args ...string) (output string, status int) {
		cmd := exec.CommandContext(ctx, Executable(binDir, name), args...)
		// No home directory and no project, so that the user's exceptions do not apply.
		cmd.Stdin, cmd.Env, cmd.Dir = strings.NewReader(stdin), []string{}, binDir
		out, _ := cmd.CombinedOutput()
		return strings.TrimSpace(string(out)), cmd.ProcessState.ExitCode()
	}
	newError := func(name, what string) error {
		return fmt.Errorf("%s did not %s; check that programs may run from that directory, or choose another with --bin-dir",
			Executable(binDir, name), what)
	}

	result := SelfTestResult{Command: "env | grep -i api"}
	var status int
	if result.Denial, status = run("", Guard, "check", result.Command); status != 2 {
		return SelfTestResult{}, newError(Guard, "deny an environment dump")
	}
	password := fakesecret.Text(fakesecret.Alnum, 26, "proof")
	result.Masked, status = run("deploy --password "+password+"\n", Redact, "--filter")
	if status != 0 || !strings.Contains(result.Masked, "<REDACTED:") || strings.Contains(result.Masked, password) {
		return SelfTestResult{}, newError(Redact, "mask a password")
	}
	return result, nil
}
