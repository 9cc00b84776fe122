// Package guard denies a tool call that would print or destroy a secret value.
//
// It evaluates a command by abstract interpretation and executes no part of it; it only asks git, tar and unzip which
// files a command would replace. Words, variables, pipes and files contain
// text in which the markers of package taint represent secret and unknown values. The call is denied when tainted text
// reaches the sink: the tool's own stdout or stderr.
//
// "Mask" always means the redactor's placeholder, such as <REDACTED:32>. Only package taint handles markers.
package guard

import (
	"path/filepath"
	"sync"

	"secrets-guard/internal/config"
	"secrets-guard/internal/inventory/pathindex"
	"secrets-guard/internal/process"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/secretpath"
	"secrets-guard/internal/toolcall"
	"secrets-guard/shellparse"
)

// A Guard evaluates the tool calls of one user.
type Guard struct {
	// MasksReads reports that the host replaces the result of a file tool with its masked form.
	MasksReads bool
	// IsAuthored reports whether the model wrote value, so that it can neither leak nor be lost.
	IsAuthored func(value string) bool

	env      process.Env
	config   config.Config
	paths    secretpath.Policy
	redactor *redact.Redactor // built-in rules only

	namedPaths []pathindex.NamedPath

	inventoryOnce     sync.Once
	inventoryRedactor *redact.Redactor
}

// New returns a Guard for an agent that has the given environment and configuration.
func New(env process.Env, cfg config.Config) *Guard {
	paths := secretpath.New(env, cfg)
	return &Guard{IsAuthored: func(string) bool { return false }, env: env, config: cfg, paths: paths, redactor: redact.New(redact.Options{})}
}

// Evaluate returns the verdict for call.
func (g *Guard) Evaluate(call toolcall.Call) Verdict {
	return g.evaluate(call, g.config.AllowsLine(call.Command))
}

// EvaluateApproved is [Guard.Evaluate] for a call that the user has allowed to print or overwrite secrets.
func (g *Guard) EvaluateApproved(call toolcall.Call) Verdict { return g.evaluate(call, true) }

func (g *Guard) evaluate(call toolcall.Call, isApproved bool) Verdict {
	return g.advise(call, g.runCall(call, isApproved)).sanitize(g.redactor)
}

// runCall returns the state of the shell after call.
func (g *Guard) runCall(call toolcall.Call, isApproved bool) *shell {
	sh := newShell(g, filepath.ToSlash(call.Dir))
	if call.PowerShell {
		sh.dialect = shellparse.PowerShell
	}
	sh.outputAllowed = g.config.Mode == config.MaskOnly || isApproved
	sh.runToolCall(call)
	if !isApproved {
		sh.checkOverwrites()
	}
	return sh
}
