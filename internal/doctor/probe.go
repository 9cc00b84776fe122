package doctor

import (
	"context"
	"runtime"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"secrets-guard/install"
)

// A probe is an event for one hook, and the path of a field that the reply must have. In payload, CALL,
// OUTPUT and PROMPT are placeholders for input that must be denied or masked.
type probe struct{ event, payload, replyPath string }

// denialPath is the reply field in which Claude Code and Codex receive a denial.
const denialPath = "hookSpecificOutput.permissionDecisionReason"

func (p probe) formatPayload(c canary) string {
	quote := func(text string) string { return string(gjson.AppendJSONString(nil, text)) }
	return strings.NewReplacer(
		"EVENT", quote(p.event), "CALL", `{"command":"cat .env"}`, "OUTPUT", quote(c.formatSettings()), "PROMPT", quote(c.formatPrompt()),
	).Replace(`{"hook_event_name":EVENT,` + p.payload + "}")
}

// runProbes runs each installed command line as the host would.
func (a *agent) runProbes(ctx context.Context, workspace *tempWorkspace) {
	// Without the user's exceptions, which have a check of their own, and as if outside any agent.
	env := append(workspace.redirectLog(), "XDG_CONFIG_HOME="+workspace.tempDir, "SECRETS_GUARD_PLUGIN=")
	for _, installation := range a.installations {
		if a.findProgram(installation.Location.Command(install.Guard)) == "" || a.findProgram(installation.Location.Command(install.Redact)) == "" {
			continue // reported already
		}
		var passed, failed []string
		for _, p := range a.profile.probes {
			argv := a.findCommandLine(installation, p)
			if argv == nil {
				continue
			}
			c := newCanary(p.event)
			reply, status := runProgram(ctx, env, workspace.tempDir, p.formatPayload(c), argv...)
			hasExpectedField := gjson.Valid(reply) && gjson.Get(reply, p.replyPath).Exists()
			if status == 0 && hasExpectedField && !strings.Contains(reply, c.secret) {
				passed = append(passed, p.event)
			} else {
				failed = append(failed, p.event)
			}
		}
		if len(failed) > 0 {
			a.fail("probe", formatMissingCommandFix(installation.Location), "these %s hooks missed a synthetic secret: %s", getScopeName(installation.Location), strings.Join(failed, ", "))
		} else if len(passed) > 0 {
			a.ok("probe", "these %s hooks caught a synthetic secret: %s", getScopeName(installation.Location), strings.Join(passed, ", "))
		}
	}
}

// findCommandLine returns the arguments that the host runs for p.event. It returns nil for an unmanaged
// command, because a cloned project's settings may name any program.
func (a *agent) findCommandLine(installation install.Installation, p probe) []string {
	if len(installation.Integration.Hooks) == 0 { // a plugin makes the calls
		command := install.Guard
		if strings.Contains(p.payload, "OUTPUT") {
			command = install.Redact
		}
		return []string{a.findProgram(installation.Location.Command(command)), "--host", a.host.Name}
	}
	for _, hook := range installation.Integration.Hooks {
		if entry, found := readManagedEntry(hook); hook.Event == p.event && found && isSameCommand(entry.Handler, hook.Handler) {
			return a.buildArgv(entry.Handler)
		}
	}
	return nil
}

func (a *agent) buildArgv(h install.Handler) []string {
	switch {
	case h.Args != nil:
		return slices.Concat([]string{a.findProgram(h.Command + h.Exec)}, h.Args)
	case runtime.GOOS == "windows":
		return []string{"powershell", "-NoProfile", "-Command", h.Command}
	}
	return []string{"/bin/sh", "-c", h.Command}
}
