package cli

import (
	"errors"
	"fmt"
	"slices"

	"secrets-guard/install"
	"secrets-guard/internal/config"
	"secrets-guard/internal/config/edit"
	"secrets-guard/internal/inventory/automatic"
	"secrets-guard/internal/inventory/discover"
	"secrets-guard/internal/process"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/text/terminal"
)

type setupCmd struct {
	Yes bool     `short:"y" help:"Accept the suggestions without asking. Needs no terminal."`
	IDE []string `name:"ide" enum:"${hosts}" placeholder:"NAME" help:"Suggest this agent, found or not: ${hosts}. Repeatable (default: every agent found)."`
	targetFlags
	DryRun bool `help:"Show the changes without making them."`
}

// A setupWizard is the state of one run of setup. It writes nothing until every prompt is answered.
type setupWizard struct {
	process.Process
	root          string // empty outside a project, in which case project is nil
	user, project *edit.File
	choices       []choice
	agents        []string
}

type choice struct {
	discover.Candidate
	selected bool
}

func (c setupCmd) Run(p process.Process) error {
	if !c.Yes && !isInteractive(p) {
		return errors.New("setup asks questions, and there is no terminal; add --yes to accept its suggestions")
	}
	target, err := c.resolveTarget(p)
	if err != nil {
		return err
	}
	s := setupWizard{Process: p, root: findProjectRoot(p), agents: c.IDE}
	if err := s.discoverSources(); err != nil {
		return err
	}
	for _, host := range install.Hosts() {
		if len(c.IDE) == 0 && host.IsDetected(target) {
			s.agents = append(s.agents, host.Name)
		}
	}
	if c.Yes {
		s.printChoices()
	} else if err := s.runPrompts(); err != nil {
		return err
	}
	if err := s.saveFiles(c.DryRun); err != nil {
		return err
	}
	// The installer interprets an empty list as every detected agent.
	if len(s.agents) == 0 && slices.ContainsFunc(install.Hosts(), func(h install.Host) bool { return h.IsDetected(target) }) {
		printLine(p, "No agent chosen, so nothing was installed. When you are ready, run: secretsctl install")
		return nil
	}
	return installCmd{IDE: s.agents, targetFlags: c.targetFlags, DryRun: c.DryRun}.Run(p)
}

func (s *setupWizard) discoverSources() (err error) {
	if s.user, err = edit.OpenUser(s.Env, config.ProjectRoot(s.Dir)); err != nil {
		return err
	}
	saved := s.user.Sources
	if s.root != "" {
		// If the project file is invalid, its sources are saved in the user file.
		if project, err := edit.OpenProject(s.Env, s.root); err != nil {
			printError(s.Process, terminal.Escape("not using the project's file: "+err.Error()))
		} else {
			s.project, saved = project, slices.Concat(saved, project.Sources)
		}
	}
	printLine(s.Process, "Looking for secrets…")
	known := automatic.LoadOptions(s.Env, config.Load(s.Env, s.Dir), s.Dir)
	printLine(s.Process, "Known values: %d. They need no set-up, and `secretsctl status` lists their sources.", len(known.Values))
	candidates, warnings := discover.Search{Env: s.Env, Root: s.root, Saved: saved, Known: redact.New(known)}.Run()
	for _, warning := range warnings {
		printError(s.Process, terminal.Escape(warning.Error()))
	}
	for _, candidate := range candidates {
		s.choices = append(s.choices, choice{candidate, candidate.IsSuggested()})
	}
	return nil
}

// selectFile returns the configuration file for c. A source inside the project goes in the project file,
// so that other projects do not read it.
func (s *setupWizard) selectFile(c choice) *edit.File {
	_, inProject := config.ProjectRelativePath(s.root, c.Path)
	if s.project != nil && (c.Position.File == s.project.Path || !c.IsSaved && inProject) {
		return s.project
	}
	return s.user
}

func (s *setupWizard) saveFiles(dryRun bool) error {
	var changed []*edit.File
	var lines []string
	for _, file := range []*edit.File{s.user, s.project} {
		if file == nil {
			continue
		}
		added, removed, err := s.applyChoices(file)
		if err != nil {
			return err
		}
		if file.Changed() {
			changed = append(changed, file)
			lines = append(lines, fmt.Sprintf("  update %s: %d added, %d removed", file.Path, added, removed))
		}
	}
	printLine(s.Process, "Configuration")
	if len(changed) == 0 {
		printLine(s.Process, "  nothing to change")
	}
	for i, file := range changed {
		if !dryRun {
			if err := file.Save(); err != nil {
				return err
			}
		}
		printLine(s.Process, "%s", lines[i])
	}
	return nil
}

// applyChoices adds and removes the sources of file to match the choices that belong to it.
func (s *setupWizard) applyChoices(file *edit.File) (added, removed int, err error) {
	var sources []config.Source
	for _, c := range s.choices {
		switch {
		case c.selected == c.IsSaved || s.selectFile(c) != file:
		case c.selected:
			sources = append(sources, c.Source)
		default:
			if err := file.RemoveSource(c.Source); err != nil {
				return 0, 0, err
			}
			removed++
		}
	}
	return len(sources), removed, file.AddSources(sources...)
}
