package vault

import (
	"cmp"
	"errors"
	"slices"

	"secrets-guard/internal/vault/internal/store"
)

// A Tier determines how a secret may be used.
type Tier string

const (
	Scoped  Tier = "scoped"  // sent to the listed hosts
	Basic   Tier = "basic"   // passed to the listed commands
	Guarded Tier = "guarded" // scoped, and the user approves each use
)

// The parts of a request, other than headers, in which a rule can allow a secret.
const (
	InURL  = "url"
	InBody = "body"
)

// Rules restrict the destinations of a secret.
type Rules struct {
	Tier     Tier     `json:"tier"`               // if empty, basic with commands and otherwise scoped
	Domains  []string `json:"domains,omitempty"`  // HOST, HOST:PORT or *.HOST
	AllowIn  []string `json:"allow_in,omitempty"` // [InURL], [InBody]
	Commands []string `json:"commands,omitempty"` // patterns such as "gh *"
}

// HasDestination reports whether r allows at least one host or command.
func (r Rules) HasDestination() bool { return len(r.Domains)+len(r.Commands) > 0 }

// normalize validates r and returns it in the canonical form that is stored.
func (r Rules) normalize() (Rules, error) {
	if r.Tier == "" && len(r.Commands) > 0 {
		r.Tier = Basic
	}
	r.Tier = cmp.Or(r.Tier, Scoped)
	switch {
	case r.Tier != Scoped && r.Tier != Basic && r.Tier != Guarded:
		return Rules{}, errors.New("the tier must be scoped, basic or guarded")
	case r.Tier == Basic && len(r.Commands) == 0:
		return Rules{}, errors.New("a basic secret needs the commands that may have it, such as --command 'gh *'")
	case r.Tier == Basic && len(r.Domains)+len(r.AllowIn) > 0:
		return Rules{}, errors.New("a basic secret takes no --domain or --allow-in: a command can send it anywhere")
	case r.Tier != Basic && len(r.Commands) > 0:
		return Rules{}, errors.New("only a basic secret is handed to commands; use --tier basic, or drop --command")
	case !isSubset(r.AllowIn, []string{InURL, InBody}):
		return Rules{}, errors.New("--allow-in takes url, body or both")
	}
	domains := make([]string, len(r.Domains))
	for i, text := range r.Domains {
		domain, err := parseDomain(text)
		if err != nil {
			return Rules{}, err
		}
		domains[i] = domain.String()
	}
	r.Domains, r.AllowIn, r.Commands = sortUnique(domains), sortUnique(r.AllowIn), sortUnique(r.Commands)
	return r, nil
}

// widensAccess reports whether next allows any use that old does not.
func widensAccess(old, next store.Secret) bool {
	isNewDomain := func(domain string) bool { return !matchesDomain(old.Domains, domain) }
	isNewCommand := func(c store.Command) bool {
		return !slices.ContainsFunc(old.Commands, func(o store.Command) bool { return subsumesCommand(o, c) })
	}
	addsDestination := slices.ContainsFunc(next.Domains, isNewDomain) || slices.ContainsFunc(next.Commands, isNewCommand)
	dropsApproval := Tier(old.Tier) == Guarded && Tier(next.Tier) != Guarded
	return addsDestination || dropsApproval || !isSubset(next.AllowIn, old.AllowIn)
}

func isSubset(items, superset []string) bool {
	return !slices.ContainsFunc(items, func(item string) bool { return !slices.Contains(superset, item) })
}

func sortUnique(items []string) []string { return slices.Compact(slices.Sorted(slices.Values(items))) }
