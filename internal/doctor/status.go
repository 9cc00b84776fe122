package doctor

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"secrets-guard/internal/config"
	"secrets-guard/internal/eventlog"
	"secrets-guard/internal/inventory"
	"secrets-guard/internal/process"
)

// A Status summarizes the protection in one working directory.
type Status struct {
	Version string        `json:"version"`
	Project string        `json:"project,omitempty"`
	Agents  []AgentStatus `json:"agents"` // those that are detected or have an installation
	Config  ConfigStatus  `json:"config"`
	// Inventory lists the sources of known values: the environment, files and configured sources.
	Inventory []inventory.SourceCount `json:"inventory"`
	Log       string                  `json:"log,omitempty"` // the log directory; empty if logging is off
}

// A State summarizes the checks of one agent.
type State string

// The states of an agent.
const (
	On           State = "on"
	Broken       State = "broken"     // installed, but a check fails
	Unverified   State = "unverified" // installed, but this version is untested and has not passed the live check
	NotInstalled State = "not wired"
)

// An AgentStatus is the status of one agent.
type AgentStatus struct {
	Name     string   `json:"name"`
	Title    string   `json:"title"`
	State    State    `json:"state"`
	Scopes   []string `json:"scopes,omitempty"` // "user", "project" or both
	Problems []Check  `json:"problems,omitempty"`
}

// A ConfigStatus summarizes the effective configuration.
type ConfigStatus struct {
	Files      []string    `json:"files,omitempty"` // those that exist
	Mode       config.Mode `json:"mode"`
	Sources    int         `json:"sources"`
	Exceptions int         `json:"exceptions"`
	Problems   []Check     `json:"problems,omitempty"`
}

// ReadStatus returns the status. It runs only the --version of each agent with an installation, and
// writes only the inventory's index.
func ReadStatus(system SystemContext) Status {
	c := config.Load(system.Env, system.Dir)
	status := Status{Version: process.Version, Project: system.findProjectRoot(), Agents: []AgentStatus{}, Config: ConfigStatus{
		Mode: c.Mode, Sources: len(c.Sources), Exceptions: len(c.Allow), Problems: filterProblems(checkConfig(system, c).checks),
	}}
	for _, path := range []string{config.UserFile(system.Env), filepath.Join(c.Root, config.ProjectFileName)} {
		if _, err := os.Stat(path); err == nil {
			status.Config.Files = append(status.Config.Files, path)
		}
	}
	status.Inventory = inventory.CountValues(system.Env, c, system.Dir)
	if c.Log {
		status.Log = eventlog.Directory(system.Env)
	}
	agents := inspectAgents(system)
	checkVersions(context.Background(), system, filterInstalled(agents))
	for _, a := range agents {
		status.Agents = append(status.Agents, a.buildStatus())
	}
	return status
}

func (a *agent) buildStatus() AgentStatus {
	status := AgentStatus{Name: a.host.Name, Title: a.host.Title, State: On, Problems: filterProblems(a.checks)}
	for _, installation := range a.installations {
		status.Scopes = append(status.Scopes, getScopeName(installation.Location))
	}
	switch {
	case len(a.installations) == 0:
		status.State = NotInstalled
	case slices.ContainsFunc(a.checks, func(c Check) bool { return c.Level == Fail && c.ID != untestedID }):
		status.State = Broken
	case slices.ContainsFunc(a.checks, func(c Check) bool { return c.ID == untestedID }):
		status.State = Unverified
	}
	return status
}

func filterProblems(checks []Check) []Check {
	return slices.DeleteFunc(slices.Clone(checks), func(c Check) bool { return c.Level == OK })
}
