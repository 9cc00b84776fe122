package doctor

import (
	"errors"
	"io/fs"
	"os/exec"
	"slices"
	"strings"

	"secrets-guard/install"
	"secrets-guard/internal/jsonedit"
)

// An agent is one host on this system and the results of its checks.
type agent struct {
	checkList
	SystemContext
	host          install.Host
	profile       profile
	installations []install.Installation
	version       string // of the host's program; empty if unknown
}

func newAgent(system SystemContext, host install.Host) *agent {
	return &agent{subject: host.Name, SystemContext: system, host: host, profile: lookupProfile(host.Name)}
}

// filterInstalled returns the agents that have an installation.
func filterInstalled(agents []*agent) []*agent {
	return slices.DeleteFunc(slices.Clone(agents), func(a *agent) bool { return len(a.installations) == 0 })
}

// inspectAgents runs the checks that only read files, for each host that is detected or has an
// installation.
func inspectAgents(system SystemContext) (agents []*agent) {
	for _, host := range install.Hosts() {
		a := newAgent(system, host)
		a.installations = host.FindInstallations(system.target())
		switch {
		case len(a.installations) > 0:
			a.inspect()
		case host.IsDetected(system.target()):
			a.warn("wiring", "run `secretsctl install --ide "+host.Name+"`", "%s is detected, and is not protected", host.Title)
		default:
			continue
		}
		agents = append(agents, a)
	}
	return agents
}

func (a *agent) inspect() {
	for _, installation := range a.installations {
		a.checkInstallation(installation)
		for _, name := range []string{install.Guard, install.Redact} {
			if a.findProgram(installation.Location.Command(name)) == "" {
				a.fail("binary", formatMissingCommandFix(installation.Location), "the hooks call %s, which is missing or cannot be run", installation.Location.Command(name))
			}
		}
	}
	if name := a.profile.disablingEnvVar; name != "" && slices.Contains([]string{"1", "true"}, strings.ToLower(a.Env.Get(name))) {
		a.fail("disabled", "unset "+name, "%s is set, so %s runs without secrets-guard", name, a.host.Title)
	}
	a.profile.checkSettings(a)
	a.checkConflictingHooks()
}

func formatMissingCommandFix(location install.ConfigLocation) string {
	if location.IsShared() {
		return "install secrets-guard again, and add its directory to PATH"
	}
	return "install secrets-guard again"
}

// findProgram returns the path of the executable program, or "".
func (s SystemContext) findProgram(program string) string {
	if !strings.ContainsAny(program, `/\`) {
		return install.LookPath(s.Env, program)
	}
	path, _ := exec.LookPath(program)
	return path
}

func getScopeName(location install.ConfigLocation) string {
	if location.IsShared() {
		return "project"
	}
	return "user"
}

func (a *agent) formatReinstallFix(location install.ConfigLocation) string {
	command := "secretsctl install --ide " + a.host.Name
	if location.IsShared() {
		command += " --scope project"
	}
	if location.BinDir != install.DefaultBinDir(a.Env) {
		command += " --bin-dir " + install.Quote(location.BinDir)
	}
	return "run `" + command + "`"
}

func (a *agent) checkInstallation(installation install.Installation) {
	previousCount, reinstall := len(a.checks), a.formatReinstallFix(installation.Location)
	for _, cause := range installation.Integration.ExplainIgnoredFiles() {
		a.fail("ignored", "make that file plain JSON", "%s", cause)
	}
	for _, hook := range installation.Integration.Hooks {
		a.checkHook(hook, reinstall)
	}
	for _, finding := range (install.Integration{Files: installation.Integration.Essentials().Files}).Check() {
		switch finding.State {
		case install.UpToDate:
		case install.Missing:
			a.fail("wiring", reinstall, "%s is missing", finding.Path)
		case install.Outdated:
			a.fail("wiring", reinstall, "%s has been changed, or is from another release", finding.Path)
		default:
			a.fail("wiring", "move it away, and "+reinstall, "%s cannot be read, or is not the file that this release writes", finding.Path)
		}
	}
	if len(a.checks) == previousCount {
		a.ok("wiring", "installed in %s", installation.Location.Directory)
	}
}

func (a *agent) checkHook(hook install.Hook, reinstall string) {
	doc, err := readSettings(hook.File)
	if errors.Is(err, fs.ErrNotExist) {
		a.fail("wiring", reinstall, "%s is missing", hook.File)
		return
	} else if err != nil {
		a.fail("wiring", "fix that file, and "+reinstall, "%s cannot be read: %v", hook.File, err)
		return
	}
	switch entries := hook.ListManagedEntries(doc); {
	case len(entries) == 0:
		a.fail("wiring", reinstall, "the %s is missing from %s", hook, hook.File)
	case entries[0].Matcher != hook.Matcher:
		a.fail("wiring", reinstall, "the %s in %s has a changed matcher, so it may miss tools", hook, hook.File)
	case !isSameCommand(entries[0].Handler, hook.Handler):
		a.fail("wiring", reinstall, "the %s in %s calls a copy of the command other than the installed one", hook, hook.File)
	case !isEqualIgnoringTimeout(doc, entries[0], hook):
		a.fail("wiring", reinstall, "the %s in %s has changed options, which may keep it from working", hook, hook.File)
	}
}

func isSameCommand(a, b install.Handler) bool {
	return a.Command == b.Command && a.Exec == b.Exec && slices.Equal(a.Args, b.Args)
}

// isEqualIgnoringTimeout compares entry with hook.Handler. It detects options such as "async" and "if",
// which prevent a hook from denying a call.
func isEqualIgnoringTimeout(doc *jsonedit.Doc, entry install.Entry, hook install.Hook) bool {
	expected := hook.Handler
	expected.Timeout, expected.TimeoutSec = entry.Handler.Timeout, entry.Handler.TimeoutSec
	return doc.Equal(entry.KeyPath, expected)
}

// listHooks lists the hooks of every installation.
func (a *agent) listHooks() (hooks []install.Hook) {
	for _, installation := range a.installations {
		hooks = append(hooks, installation.Integration.Hooks...)
	}
	return hooks
}
