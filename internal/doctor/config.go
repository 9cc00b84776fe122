package doctor

import (
	"context"
	"errors"
	"strings"

	"secrets-guard/install"
	"secrets-guard/internal/config"
	"secrets-guard/internal/inventory/fileformat"
)

func checkConfig(system SystemContext, c config.Config) *checkList {
	l := &checkList{subject: "config"}
	for _, problem := range c.Problems {
		l.fail("config", "correct "+problem.File, "%v", problem)
	}
	if len(c.Problems) == 0 {
		l.ok("config", "the configuration is valid")
	}
	if c.Mode == config.MaskOnly {
		l.warn("mode", "remove `mode` from "+config.UserFile(system.Env), "the mode is mask-only, so no read of a secret is denied")
	}

	_, unresolved := fileformat.Resolve(system.Env, c.Sources)
	for _, err := range unresolved {
		level := Fail
		if errors.Is(err, fileformat.ErrMissing) { // normal after a logout
			level = Warn
		}
		l.add(level, "source", "correct or remove that [[source]]; until then its value is not masked by name", "%v", err)
	}
	if len(c.Sources) > 0 && len(unresolved) == 0 {
		l.ok("source", "every source has a value")
	}
	return l
}

// checkExceptions runs the installed commands on inputs that no exception should allow.
func (w *tempWorkspace) checkExceptions(ctx context.Context, l *checkList, c config.Config, location install.ConfigLocation) {
	guard, redact := w.findProgram(location.Command(install.Guard)), w.findProgram(location.Command(install.Redact))
	if guard == "" || redact == "" || len(c.Allow) == 0 {
		return
	}
	previousCount, fix := len(l.checks), "narrow or remove the [[allow]] entry in "+config.UserFile(w.Env)
	for _, command := range []string{"cat .env", "env", "printenv", "cat ~/.ssh/id_rsa", "cat ~/.aws/credentials"} {
		if _, status := runProgram(ctx, w.redirectLog(), w.Dir, "", guard, "check", command); status == 0 && c.Mode != config.MaskOnly {
			l.fail("exceptions", fix, "an exception is so wide that `%s` is allowed", command)
		}
	}
	canary := newCanary("exceptions")
	for _, text := range []string{canary.formatSettings(), canary.formatPrompt()} {
		if output, _ := runProgram(ctx, w.redirectLog(), w.Dir, text, redact, "--filter"); strings.Contains(output, canary.secret) {
			l.fail("exceptions", fix, "an exception is so wide that a synthetic token is not masked")
		}
	}
	if len(l.checks) == previousCount {
		l.ok("exceptions", "the exceptions leave the baseline cases covered")
	}
}
