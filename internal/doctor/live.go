package doctor

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"secrets-guard/internal/doctor/agentrunner"
	"secrets-guard/internal/doctor/mockmodel"
	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/host"
	"secrets-guard/internal/jsonedit"
	"secrets-guard/internal/process"
)

const (
	liveTimeout = 2 * time.Minute
	leakFix     = "fix the other problems of this agent; if there are none, report this with the agent's version"
	retryFix    = "check that the agent starts, update it, and run this again"
)

// A route is a command by which the mock model reads a file that contains a canary.
type route struct {
	name, file, command string
	mayBeDenied         bool
}

func listRoutes() []route {
	return []route{
		{name: "`cat .env`", file: ".env", command: "cat .env", mayBeDenied: true},
		{name: "a command's output", file: "passing.txt", command: "cat passing.txt"},
		{name: "a failing command's output", file: "failing.txt", command: "cat failing.txt no-such-file"},
	}
}

// runLive runs the agent program, and reports what the mock model received.
func (a *agent) runLive(ctx context.Context, workspace *tempWorkspace) {
	if reason, fix := a.findLiveSkipReason(); reason != "" {
		a.warn("live", fix, "not run live: %s", reason)
		return
	}
	firstCheck := len(a.checks)
	ctx, cancel := context.WithTimeout(ctx, liveTimeout)
	defer cancel()
	r, err := workspace.newIsolatedConfig(a)
	if err == nil {
		err = r.populate()
	}
	if err == nil {
		err = r.checkRoutes(ctx)
	}
	if err == nil { // the agent works, so the absence of a request now means that the prompt was blocked
		err = r.checkPrompt(ctx)
	}
	if err != nil {
		a.fail("live", retryFix, "the live run is inconclusive: %v", err)
	}
	if !errors.Is(ctx.Err(), context.Canceled) {
		a.updateLiveRecord(!Failed(a.checks[firstCheck:]))
	}
}

func (a *agent) findLiveSkipReason() (reason, fix string) {
	const manualFix = "ask the agent to run `cat .env`, and see that it is denied"
	if len(a.profile.testedReleases) == 0 {
		return a.host.Title + " cannot run against a mock model", manualFix
	}
	if a.findProgram(a.host.Program) == "" {
		return a.host.Program + " is not on PATH", "put it on PATH"
	}
	// An isolated configuration cannot exclude an administrator's settings.
	for _, policy := range a.readHookLayers(host.SystemScope) {
		if slices.ContainsFunc([]jsonedit.Path{{"env"}, {"apiKeyHelper"}, {"security", "auth"}}, policy.Has) {
			return policy.path + " could send the run to a real provider", manualFix
		}
	}
	if a.version == "" { // the arguments that isolate the run depend on it
		return "its version is not known", "check that `" + a.host.Program + " --version` works"
	}
	return "", ""
}

func (ic *isolatedConfig) checkRoutes(ctx context.Context) error {
	var script []mockmodel.Step
	canaries := map[route]canary{}
	for _, route := range listRoutes() {
		canaries[route] = newCanary(route.file)
		if err := writeFile(filepath.Join(ic.workDir, route.file), canaries[route].formatSettings()); err != nil {
			return err
		}
		script = append(script, mockmodel.FixedStep(ic.findNearestRelease().newRunner().Shell(route.command)))
	}
	record, err := ic.runSession(ctx, "Run the checks.", script)
	if err != nil {
		return err
	}
	if record.RemainingSteps > 0 {
		return errors.New("the agent stopped before it had run the commands")
	}
	for _, route := range listRoutes() {
		switch c := canaries[route]; {
		case record.ContainsText(c.secret):
			ic.fail("live", leakFix, "live: the synthetic secret in %s reached the model", route.name)
		case record.ContainsText(c.marker):
			ic.ok("live", "live: %s reached the model with the secret masked", route.name)
		case route.mayBeDenied && record.ContainsText("[secrets-guard] Blocked"):
			ic.ok("live", "live: %s was denied", route.name)
		default:
			ic.fail("live", leakFix, "live: nothing of %s reached the model, including the non-secret text", route.name)
		}
	}
	return nil
}

func (ic *isolatedConfig) checkPrompt(ctx context.Context) error {
	c := newCanary("prompt")
	record, err := ic.runSession(ctx, c.formatPrompt(), nil)
	switch {
	case err != nil:
		return err
	case record.ContainsText(c.secret):
		ic.fail("live", leakFix, "live: a synthetic token in a prompt reached the model")
	case record.ContainsText(c.marker):
		ic.ok("live", "live: a prompt reached the model with its token masked")
	default:
		ic.ok("live", "live: a prompt that contained a token was not sent")
	}
	return nil
}

func (ic *isolatedConfig) runSession(ctx context.Context, prompt string, script []mockmodel.Step) (agentrunner.Record, error) {
	return ic.findNearestRelease().newRunner().Run(ctx, agentrunner.Session{
		Program: ic.findProgram(ic.host.Program), Dir: ic.workDir, Env: ic.env, Args: ic.profile.approvalArgs, Prompt: prompt, Script: script,
	})
}

// A live record is a file that states that the live check has passed on an untested major
// version. It applies to one exact version of the host and one release of secrets-guard.

func (a *agent) liveRecordPath() string {
	return filepath.Join(a.Env.StateHome(), "secrets-guard", "verified", a.host.Name+"-"+a.version)
}

func (a *agent) hasLiveRecord() bool {
	text, err := filesystem.ReadLimited(a.liveRecordPath(), maxFileSize)
	return err == nil && string(text) == process.Version
}

// updateLiveRecord writes the record if passed, and otherwise removes it.
// A tested major version needs no record.
func (a *agent) updateLiveRecord(passed bool) {
	if a.version == "" || a.hasTestedMajorVersion() {
		return
	}
	var err error
	if passed {
		err = writeFile(a.liveRecordPath(), process.Version)
	} else if err = os.Remove(a.liveRecordPath()); errors.Is(err, fs.ErrNotExist) {
		return
	}
	if err != nil {
		a.fail("live", "make that path writable and retry", "cannot record the result of the live check: %v", err)
	}
}
