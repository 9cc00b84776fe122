// Package doctor checks whether secrets-guard is active, and reports how to fix each problem.
//
// [ReadStatus] reads files and the agents' versions, and [Diagnose] also runs the installed commands and
// the agents. Their results contain no value from any settings file.
package doctor

import (
	"fmt"
	"slices"

	"secrets-guard/install"
	"secrets-guard/internal/process"
)

// A SystemContext is the environment and working directory to check.
type SystemContext struct {
	Env process.Env
	Dir string
	// ExecutableDir contains the running secretsctl and the other commands of its release.
	ExecutableDir string
}

func (s SystemContext) findProjectRoot() string { return install.FindProjectRoot(s.Env, s.Dir) }

func (s SystemContext) target() install.Target {
	return install.Target{Env: s.Env, Project: s.findProjectRoot(), BinDir: s.ExecutableDir}
}

// A Level is the result of a check.
type Level string

// The levels.
const (
	OK   Level = "ok"
	Warn Level = "warn" // protection is reduced or cannot be confirmed
	Fail Level = "fail" // a secret can reach the model, or a part is broken
)

// A Check is one line of a report. Unless it is [OK], it has a fix.
type Check struct {
	Level   Level  `json:"level"`
	ID      string `json:"id"`      // stable, such as "trust"
	Subject string `json:"subject"` // a host's name, "commands" or "config"
	Message string `json:"message"`
	Fix     string `json:"fix,omitempty"`
}

// Failed reports whether any of checks has the level [Fail].
func Failed(checks []Check) bool {
	return slices.ContainsFunc(checks, func(c Check) bool { return c.Level == Fail })
}

// A checkList accumulates the checks of one subject.
type checkList struct {
	subject string
	checks  []Check
}

func (l *checkList) ok(id, format string, args ...any)        { l.add(OK, id, "", format, args...) }
func (l *checkList) warn(id, fix, format string, args ...any) { l.add(Warn, id, fix, format, args...) }
func (l *checkList) fail(id, fix, format string, args ...any) { l.add(Fail, id, fix, format, args...) }

func (l *checkList) add(level Level, id, fix, format string, args ...any) {
	check := Check{Level: level, ID: id, Subject: l.subject, Message: fmt.Sprintf(format, args...), Fix: fix}
	if !slices.Contains(l.checks, check) {
		l.checks = append(l.checks, check)
	}
}
