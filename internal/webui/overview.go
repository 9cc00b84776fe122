package webui

import (
	"errors"
	"fmt"
	"net/http"
	"slices"

	"secrets-guard/internal/doctor"
	"secrets-guard/internal/eventlog"
	"secrets-guard/internal/vault"
)

const maxRecentEvents = 20

type overview struct {
	Notice *notice
	Status doctor.Status

	Secrets  []vault.Entry
	NoVault  bool
	VaultErr error

	Events     []eventlog.Entry // newest first
	EventCount int              // the total, including those not in Events
	LogErr     error
}

func (s *Server) showOverview(r sessionRequest) {
	o := overview{Notice: r.session.notice.Swap(nil), Status: doctor.ReadStatus(s.system)}

	_, err := s.broker.Locate()
	o.NoVault = errors.Is(err, vault.ErrNoVault)
	o.Secrets, o.VaultErr = s.broker.List()

	events, err := eventlog.Read(s.system.Env)
	slices.Reverse(events)
	o.Events, o.EventCount, o.LogErr = events[:min(len(events), maxRecentEvents)], len(events), err

	r.render(http.StatusOK, "overview", "Overview", o)
}

// A headline summarizes the status.
type headline struct {
	Level doctor.Level
	Text  string
}

func (o overview) Headline() headline {
	countByState := map[doctor.State]int{}
	for _, agent := range o.Status.Agents {
		countByState[agent.State]++
	}
	switch enabledCount, agentCount := countByState[doctor.On], len(o.Status.Agents); {
	case countByState[doctor.Broken] > 0 || doctor.Failed(o.Status.Config.Problems):
		return headline{doctor.Fail, "Protection needs a fix"}
	case enabledCount == 0:
		return headline{doctor.Warn, "No agent is protected yet"}
	case enabledCount < agentCount:
		return headline{doctor.Warn, fmt.Sprintf("Protection is on for %d of %d agents", enabledCount, agentCount)}
	}
	return headline{doctor.OK, "Protection is on"}
}

// A fixGroup is one fix, with the messages of all problems that it resolves.
type fixGroup struct {
	Level    doctor.Level
	Fix      string
	Messages []string
}

func groupByFix(problems []doctor.Check) (groups []fixGroup) {
	for _, problem := range problems {
		i := slices.IndexFunc(groups, func(group fixGroup) bool { return group.Fix == problem.Fix && group.Level == problem.Level })
		if i < 0 {
			i, groups = len(groups), append(groups, fixGroup{Level: problem.Level, Fix: problem.Fix})
		}
		groups[i].Messages = append(groups[i].Messages, problem.Message)
	}
	return groups
}

// AgentTitle returns the display name of a host in the log.
func (o overview) AgentTitle(host string) string {
	for _, agent := range o.Status.Agents {
		if agent.Name == host {
			return agent.Title
		}
	}
	return host
}

func (s *Server) handleCreateVault(r sessionRequest) {
	keyStore := vault.Keychain
	if r.PostFormValue("key") == "file" {
		keyStore = vault.KeyFile
	}
	switch location, err := s.broker.Init(keyStore); {
	case err != nil:
		r.renderError(http.StatusConflict, "No vault was created", err)
	case location.KeyFile != "":
		r.redirectWithNotice("Created the vault, with its key in a file.", location.KeyFile, vault.KeyFileNotice)
	default:
		r.redirectWithNotice("Created the vault, with its key in the system keychain.")
	}
}
