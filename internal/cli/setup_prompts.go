package cli

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"charm.land/huh/v2"

	"secrets-guard/install"
	"secrets-guard/internal/config"
	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/inventory/discover"
)

func (s *setupWizard) runPrompts() error {
	if len(s.choices) > 0 {
		err := s.promptForSelection("Step 1 of 3: Which secrets should be masked wherever they appear?",
			"Only the location of each is saved, never its value.", s.choices)
		if err != nil {
			return err
		}
	}
	if err := s.promptForSources(); err != nil {
		return err
	}
	if err := s.promptForAgents(); err != nil {
		return err
	}
	s.printChoices()
	return nil
}

// promptForSelection lets the user change which of choices are selected.
func (s *setupWizard) promptForSelection(title, description string, choices []choice) error {
	var options []huh.Option[int]
	var selected []int
	for i, row := range s.formatRows(choices) {
		options = append(options, huh.NewOption(row, i))
		if choices[i].selected {
			selected = append(selected, i)
		}
	}
	err := runPrompt(s.Process, newMultiSelect(s.Process, title, description, options, &selected))
	for i := range choices {
		choices[i].selected = slices.Contains(selected, i)
	}
	return err
}

func (s *setupWizard) promptForSources() error {
	for {
		var answer string
		err := runPrompt(s.Process, huh.NewInput().Title("Step 2 of 3: Is anything missing?").
			Description("Type a variable's name or a file's path, never a value. Enter alone goes on.").
			Value(&answer).Validate(func(answer string) error {
			_, err := s.findCandidates(answer)
			return err
		}))
		if err != nil || strings.TrimSpace(answer) == "" {
			return err
		}
		if err := s.addSources(answer); err != nil {
			return err
		}
	}
}

// findCandidates returns the sources in the variable or file that answer names. Its errors do not
// contain answer, which may be a pasted secret.
func (s *setupWizard) findCandidates(answer string) ([]discover.Candidate, error) {
	if answer = strings.TrimSpace(answer); answer == "" {
		return nil, nil
	}
	path := resolvePath(s.Process, answer)
	if filesystem.IsFile(path) {
		keys, _ := discover.ListFileCandidates(path) // the valid lines are offered even if others are invalid
		if len(keys) == 0 {
			return nil, fmt.Errorf("no values can be read from that file as %s", config.FormatOf(path))
		}
		return keys, nil
	}
	// A name in upper snake case is accepted even if unset: it may be set only in the agent's environment.
	name := strings.TrimPrefix(answer, "$")
	if _, set := s.Env.Lookup(name); set || regexp.MustCompile(`^[A-Z][A-Z0-9]*(_[A-Z0-9]+)+$`).MatchString(name) {
		return []discover.Candidate{discover.NewVariableCandidate(s.Env, name)}, nil
	}
	return nil, errors.New("there is no such variable or file")
}

func (s *setupWizard) addSources(answer string) error {
	candidates, err := s.findCandidates(answer)
	if err != nil {
		return err
	}
	offered := make([]choice, len(candidates))
	for i, candidate := range candidates {
		offered[i] = choice{candidate, candidate.Env != ""}
	}
	if offered[0].Env == "" {
		if err := s.promptForSelection("Which keys contain secrets?", "Space chooses one.", offered); err != nil {
			return err
		}
	}
	for _, c := range offered {
		if c.selected {
			s.selectChoice(c)
		}
	}
	return nil
}

func (s *setupWizard) selectChoice(c choice) {
	i := slices.IndexFunc(s.choices, func(other choice) bool { return c.Env == other.Env && c.Path == other.Path && c.Key == other.Key })
	if i < 0 {
		s.choices = append(s.choices, c)
	} else {
		s.choices[i].selected = true
	}
	printLine(s.Process, "Added %s", s.formatRows([]choice{c})[0])
}

func (s *setupWizard) promptForAgents() error {
	var options []huh.Option[string]
	for _, host := range install.Hosts() {
		options = append(options, huh.NewOption(host.Title, host.Name))
	}
	return runPrompt(s.Process, newMultiSelect(s.Process, "Step 3 of 3: Which agents should be protected?",
		"Enter saves, installs and runs the self-check. Ctrl+C leaves all as it was.", options, &s.agents))
}
