package vault

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"secrets-guard/internal/process"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/vault/internal/store"
)

// A Job is a command, and the names of the secrets to pass to it as environment variables.
type Job struct {
	Tool    string // the caller, for the log
	Secrets []string
	Argv    []string
}

// A Child is the process for an authorized job.
type Child struct {
	// Notice, if not empty, lists the caller's variables that the child does not inherit.
	Notice string

	cmd      *exec.Cmd
	redactor *redact.Redactor
	outputs  []*redact.Writer
}

// PrepareChild authorizes job. The child inherits the broker's environment, except for pinned variables.
func (b *Broker) PrepareChild(ctx context.Context, job Job) (*Child, error) {
	return b.prepareWithEnv(ctx, job, b.env)
}

func (b *Broker) prepareWithEnv(ctx context.Context, job Job, inherited process.Env) (*Child, error) {
	event := usageEvent{tool: job.Tool, names: sortUnique(job.Secrets)}
	if len(event.names) == 0 || len(job.Argv) == 0 {
		err := newRefusal("bad-request", "name at least one secret, and a command; a command that needs no secret belongs in the shell")
		b.logUsage(event, err)
		return nil, err
	}
	event.destination = filepath.Base(job.Argv[0])
	var child *Child
	secrets, err := b.loadSecrets(event.names, func(string) Rules { return Rules{Tier: Basic, Commands: []string{suggestPattern(job.Argv)}} })
	if err == nil {
		child, err = b.newChild(ctx, secrets, job, inherited)
	}
	if b.logUsage(event, err); err != nil {
		return nil, b.maskError(err, secrets)
	}
	return child, nil
}

func (b *Broker) newChild(ctx context.Context, secrets []store.Secret, job Job, inherited process.Env) (*Child, error) {
	command, err := b.authorizeCommand(secrets, job.Argv)
	if err != nil {
		return nil, err
	}
	env, ignored, err := applyPinnedVariables(inherited, command.Env)
	if err != nil {
		return nil, err
	}
	if err := b.checkWithGuard(command, job.Argv[1:], job.Secrets, env); err != nil {
		return nil, err
	}
	// Run the pinned path, not the caller's link to it: some programs dispatch on argv[0].
	child := &Child{cmd: exec.CommandContext(ctx, command.Executable, job.Argv[1:]...), redactor: b.newRedactor(secrets)}
	child.cmd.Dir, child.cmd.Env = b.dir, slices.Clone(env)
	for _, secret := range secrets {
		child.cmd.Env = append(child.cmd.Env, secret.Name+"="+secret.Value) // the last duplicate takes precedence
	}
	if len(ignored) > 0 {
		child.Notice = "the command gets " + strings.Join(ignored, ", ") + " as when the secret's rule was saved, and not as set here"
	}
	return child, nil
}

// Start starts the child with both outputs masked. If stderr is nil, both go to stdout, in order.
func (c *Child) Start(stdin io.Reader, stdout, stderr io.Writer) error {
	newMaskingWriter := func(dst io.Writer) io.Writer {
		c.outputs = append(c.outputs, c.redactor.NewWriter(dst))
		return c.outputs[len(c.outputs)-1]
	}
	c.cmd.Stdin, c.cmd.Stdout = stdin, newMaskingWriter(stdout)
	if c.cmd.Stderr = c.cmd.Stdout; stderr != nil {
		c.cmd.Stderr = newMaskingWriter(stderr)
	}
	return c.cmd.Start()
}

// Signal sends a signal to a child that has started.
func (c *Child) Signal(signal os.Signal) error { return c.cmd.Process.Signal(signal) }

// Wait waits for the child and the end of its output, and returns the exit status in a shell's convention.
func (c *Child) Wait() (status int, err error) {
	const signalStatusBase = 128
	if err := c.cmd.Wait(); c.cmd.ProcessState == nil {
		return 0, err
	}
	for _, output := range c.outputs {
		err = errors.Join(err, output.Close())
	}
	if err != nil {
		return 0, fmt.Errorf("cannot pass on the command's output: %w", err)
	}
	if waitStatus, ok := c.cmd.ProcessState.Sys().(syscall.WaitStatus); ok && waitStatus.Signaled() {
		return signalStatusBase + int(waitStatus.Signal()), nil
	}
	return c.cmd.ProcessState.ExitCode(), nil
}

// A Result is the status and output of a command, masked and then truncated to maxExcerptBytes.
type Result struct {
	Status         int
	TimedOut       bool
	Stdout, Stderr string
}

// Capture runs job with no stdin and a minimal environment. It kills the job's descendants when the job
// exits or ctx is done.
func (b *Broker) Capture(ctx context.Context, job Job) (Result, error) {
	child, err := b.prepareWithEnv(ctx, job, selectMinimalVariables(b.env))
	if err != nil {
		return Result{}, err
	}
	killAll := isolateProcess(child.cmd)
	child.cmd.Cancel, child.cmd.WaitDelay = killAll, time.Second
	var stdout, stderr excerpt
	if err := child.Start(nil, &stdout, &stderr); err != nil {
		return Result{}, err
	}
	status, err := child.Wait()
	_ = killAll() // fails if no process remains
	return Result{Status: status, TimedOut: ctx.Err() != nil, Stdout: stdout.String(), Stderr: stderr.String()}, err
}
