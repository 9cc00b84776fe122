package doctor

import (
	"context"
	"slices"
	"sync"

	"secrets-guard/internal/config"
)

// Options select the checks of [Diagnose].
type Options struct {
	Hosts []string // if empty, all that are detected or have an installation
	Live  bool     // also run each agent against the mock model
}

// Diagnose runs the checks of [ReadStatus], and then tests the installed commands with a synthetic
// secret. It writes no log entry, and no file except a live record.
func Diagnose(ctx context.Context, system SystemContext, o Options) ([]Check, error) {
	workspace, err := newTempWorkspace(system)
	if err != nil {
		return nil, err
	}
	defer workspace.close()

	agents := slices.DeleteFunc(inspectAgents(system), func(a *agent) bool {
		return len(o.Hosts) > 0 && !slices.Contains(o.Hosts, a.host.Name)
	})
	installed := filterInstalled(agents)
	var group sync.WaitGroup
	for _, a := range installed {
		group.Go(func() {
			a.runProbes(ctx, workspace)
			a.readVersion(ctx, workspace)
			if o.Live {
				a.runLive(ctx, workspace)
			}
			a.checkVersion(a.hasLiveRecord())
		})
	}
	commands := workspace.checkCommands(ctx, installed)
	c := config.Load(system.Env, system.Dir)
	settings := checkConfig(system, c)
	if len(installed) > 0 {
		workspace.checkExceptions(ctx, settings, c, installed[0].installations[0].Location)
	}
	group.Wait()

	checks := slices.Concat(commands.checks, settings.checks)
	for _, a := range agents {
		checks = append(checks, a.checks...)
	}
	return checks, ctx.Err()
}
