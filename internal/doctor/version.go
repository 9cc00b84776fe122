package doctor

import (
	"context"
	"regexp"
	"slices"
	"sync"

	"golang.org/x/mod/semver"

	"secrets-guard/install"
	"secrets-guard/internal/doctor/agentrunner"
)

// untestedID is the ID of the check that reports a host, or a major version of one, as untested.
const untestedID = "untested"

// A release is a version of a host that the host tests run. There is one per major version.
type release struct {
	version   string
	newRunner func() agentrunner.Agent
}

func compareVersions(a, b string) int { return semver.Compare("v"+a, "v"+b) }

func majorVersion(version string) string { return semver.Major("v" + version) }

// findNearestRelease returns the newest tested release whose major version is at most that of
// a.version, or else the oldest. The host must have a tested release.
func (a *agent) findNearestRelease() release {
	for _, r := range slices.Backward(a.profile.testedReleases) {
		if semver.Compare(majorVersion(r.version), majorVersion(a.version)) <= 0 {
			return r
		}
	}
	return a.profile.testedReleases[0]
}

func (a *agent) hasTestedMajorVersion() bool {
	return majorVersion(a.findNearestRelease().version) == majorVersion(a.version)
}

// findTestedProgram returns the path of the host's program, or "" if it is not on PATH or has no tested release.
func (a *agent) findTestedProgram() string {
	if len(a.profile.testedReleases) == 0 {
		return ""
	}
	return a.findProgram(a.host.Program)
}

// readVersion sets a.version from the program's --version, if it prints one.
func (a *agent) readVersion(ctx context.Context, workspace *tempWorkspace) {
	program := a.findTestedProgram()
	if program == "" {
		return
	}
	if r, err := workspace.newIsolatedConfig(a); err == nil { // some agents write to their directory at every start
		output, _ := runProgram(ctx, r.env, r.workDir, "", program, "--version")
		a.version = regexp.MustCompile(`\d+\.\d+\.\d+`).FindString(output)
	}
}

// checkVersion evaluates a.version. An untested major version fails unless livePassed,
// because a new major version may ignore the hooks without an error.
func (a *agent) checkVersion(livePassed bool) {
	if len(a.profile.testedReleases) == 0 {
		return
	}
	title, tested := a.host.Title, a.findNearestRelease().version
	liveFix := "run `secretsctl doctor --live --ide " + a.host.Name + "`"
	unmetIndex := slices.IndexFunc(a.profile.requirements, func(n versionRequirement) bool { return compareVersions(a.version, n.version) < 0 })
	switch {
	case a.findTestedProgram() == "":
		a.warn("version", "put it on PATH, so that its version can be checked",
			"%s is not on PATH, so its version is not known", a.host.Program)
	case a.version == "":
		a.fail(untestedID, "check that `"+a.host.Program+" --version` works",
			"%s printed no version, so it may be an untested one", a.findTestedProgram())
	case unmetIndex >= 0:
		required := a.profile.requirements[unmetIndex]
		a.fail("version", "update "+title+" to "+required.version+" or later", "%s %s is too old: %s", title, a.version, required.consequence)
	case !a.hasTestedMajorVersion() && livePassed:
		a.ok("version", "%s %s is an untested major version, and has passed the live check", title, a.version)
	case !a.hasTestedMajorVersion():
		a.fail(untestedID, liveFix, "%s %s is an untested major version and has not passed the live check, so it may ignore the hooks", title, a.version)
	case compareVersions(a.version, tested) < 0:
		a.warn("version", "update it, or "+liveFix,
			"%s %s is older than %s, the version that is tested, and may lack required hooks", title, a.version, tested)
	default:
		a.ok("version", "%s %s is recent enough", title, a.version)
	}
}

// checkVersions checks the version of each agent that is on PATH, in parallel.
func checkVersions(ctx context.Context, system SystemContext, agents []*agent) {
	agents = slices.DeleteFunc(slices.Clone(agents), func(a *agent) bool { return a.findTestedProgram() == "" })
	if len(agents) == 0 {
		return
	}
	workspace, err := newTempWorkspace(system)
	if err != nil {
		for _, a := range agents {
			a.fail(untestedID, "fix the error and retry", "cannot read the version of %s: %v", a.host.Title, err)
		}
		return
	}
	defer workspace.close()
	var group sync.WaitGroup
	for _, a := range agents {
		group.Go(func() {
			a.readVersion(ctx, workspace)
			a.checkVersion(a.hasLiveRecord())
		})
	}
	group.Wait()
}

// FindVersionProblems returns the failed version checks of the hosts with the given names,
// and a warning for each of them that has no tested release or prints no version.
func FindVersionProblems(ctx context.Context, system SystemContext, hostNames []string) (found []Check) {
	var agents []*agent
	for _, host := range install.Hosts() {
		if slices.Contains(hostNames, host.Name) {
			agents = append(agents, newAgent(system, host))
		}
	}
	checkVersions(ctx, system, agents)
	for _, a := range agents {
		if len(a.profile.testedReleases) == 0 {
			a.warn(untestedID, "ask it to run `cat .env` and confirm the denial", "no version of %s is tested", a.host.Title)
		}
		for _, check := range a.checks {
			if check.ID == untestedID && a.version == "" {
				check.Level = Warn
			}
			if check.Level == Fail || check.ID == untestedID {
				found = append(found, check)
			}
		}
	}
	return found
}
