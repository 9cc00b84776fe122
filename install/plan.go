package install

import (
	"fmt"
	"slices"
	"strings"
)

// Options choose what to install or uninstall.
type Options struct {
	Target
	// Hosts are names. If it is empty, Install selects the detected hosts and Uninstall selects all.
	Hosts   []string
	Source  string // Install: the directory from which to copy the commands
	NoRule  bool   // Install: omit the rule text
	KeepBin bool   // Uninstall: keep the commands
}

// A Plan lists every change of a run. It is computed before the first write.
type Plan struct {
	Steps []*Step `json:"steps"`

	manifest     *manifest
	pendingFiles map[string]pendingFile // by resolved path, after the steps planned so far
	records      []record               // the installed integrations after the steps planned so far
}

// A Step is the part of a plan for one host, or for the commands. A step that cannot be planned has an
// Error and no changes, and does not affect the other hosts.
type Step struct {
	Name    string   `json:"name"` // a host's, or "commands"
	Title   string   `json:"title"`
	Changes []Change `json:"changes"`
	Notes   []string `json:"notes,omitempty"`
	Next    []string `json:"next,omitempty"` // what the user must still do
	Error   string   `json:"error,omitempty"`
	// Unprotected says why the host will not run the hooks, although they are written.
	Unprotected []string `json:"unprotected,omitempty"`
	// Unverified says why the installed version of the host may not run the hooks, and what to do.
	Unverified string `json:"unverified,omitempty"`

	isPrerequisite       bool                  // all later steps depend on it
	requiresEarlierSteps bool                  // it depends on all earlier steps
	commit               func(*manifest) error // records the step, once its changes are made
}

// An Action is what happens to a file.
type Action string

// The actions of a change.
const (
	Create Action = "create"
	Update Action = "update"
	Remove Action = "remove"
)

// A Change describes the change to one file. It exports no content, which may contain secrets.
type Change struct {
	Action Action `json:"action"`
	Path   string `json:"path"`
	// Resources the names of the changed resources
	Resources []string `json:"pieces,omitempty"`

	before, after pendingFile
	isProgram     bool
	needsBackup   bool
}

func newChange(path string, before, after pendingFile) (change Change, differs bool) {
	change = Change{Action: Update, Path: path, before: before, after: after}
	if !before.exists {
		change.Action = Create
	} else if !after.exists {
		change.Action = Remove
	}
	return change, before.text != after.text || before.exists != after.exists
}

// Install plans to copy the commands to o.BinDir and to add the hooks to each host.
func Install(o Options) (*Plan, error) {
	plan, hosts, err := newPlan(o, Hosts())
	if err != nil {
		return nil, err
	}
	commands, err := plan.copyCommands(o)
	if err != nil {
		return nil, err
	}
	plan.Steps = append(plan.Steps, commands)
	for _, agent := range hosts {
		if len(o.Hosts) == 0 && !agent.IsDetected(o.Target) {
			continue
		}
		location := agent.Locate(o.Target)
		integration := agent.describe(location)
		if o.NoRule {
			integration = integration.withoutRule()
		}
		plan.Steps = append(plan.Steps, plan.reconcile(agent, location, integration))
	}
	if len(plan.Steps) == 1 {
		commands.Next = append(commands.Next, "No agent found, so only the commands are installed. "+
			"Run this again once you have one, or name it with --ide.")
	}
	return plan, nil
}

// Uninstall plans to remove the hooks and MCP servers, and also the commands if no host still uses them.
func Uninstall(o Options) (*Plan, error) {
	plan, hosts, err := newPlan(o, listRemovableHosts())
	if err != nil {
		return nil, err
	}
	plan.planRemoval(hosts, o.Target)
	if !o.KeepBin {
		plan.Steps = append(plan.Steps, plan.removeCommands(o.Target))
	}
	return plan, nil
}

func (p *Plan) planRemoval(hosts []Host, t Target) {
	for _, agent := range hosts {
		location := agent.Locate(t)
		if previous := p.findInstalled(agent, location); len(previous.Integration.listResources()) > 0 {
			p.Steps = append(p.Steps, p.reconcile(agent, location, Integration{}))
		}
	}
}

// newPlan returns an empty plan and the subset of hosts that o.Hosts selects.
func newPlan(o Options, hosts []Host) (*Plan, []Host, error) {
	names := listBaseNames(hosts)
	for _, name := range o.Hosts {
		if !slices.Contains(names, name) {
			return nil, nil, fmt.Errorf("there is no agent %q; choose from %s", name, strings.Join(names, ", "))
		}
	}
	if len(o.Hosts) > 0 {
		hosts = slices.DeleteFunc(hosts, func(h Host) bool { return !slices.Contains(o.Hosts, h.baseName()) })
	}
	m, err := loadManifest(o.Env)
	if err != nil {
		return nil, nil, err
	}
	return &Plan{Steps: []*Step{}, manifest: m, pendingFiles: map[string]pendingFile{}, records: slices.Clone(m.Records)}, hosts, nil
}

// Failed reports whether any step has an error, or leaves its host unprotected or unverified.
func (p *Plan) Failed() bool {
	return slices.ContainsFunc(p.Steps, func(s *Step) bool { return s.Error != "" || len(s.Unprotected) > 0 || s.Unverified != "" })
}
