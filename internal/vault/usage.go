package vault

import (
	"errors"
	"strings"

	"secrets-guard/internal/eventlog"
	"secrets-guard/internal/vault/internal/store"
)

// A usageEvent is one attempt to use secrets, as the log records it.
type usageEvent struct {
	tool        string
	names       []string
	destination string // a host or a program; empty until it is parsed
}

// logUsage logs event as a use or, if err is not nil, as a refusal.
func (b *Broker) logUsage(event usageEvent, err error) {
	entry := eventlog.Entry{Kind: eventlog.Used, Tool: event.tool, Destination: event.destination}
	if err != nil {
		entry.Kind, entry.Rule = eventlog.Refused, "vault-error"
	}
	if refusal, ok := errors.AsType[refusalError](err); ok {
		entry.Rule = refusal.ruleID
	}
	if len(event.names) == 0 {
		eventlog.Append(b.env, entry)
	}
	for _, name := range event.names {
		if entry.Secret = name; validateName(name) != nil {
			entry.Secret = ""
		}
		eventlog.Append(b.env, entry)
	}
}

// loadSecrets returns the secrets in names. For a missing one, its error suggests the rules from suggestRules.
func (b *Broker) loadSecrets(names []string, suggestRules func(name string) Rules) ([]store.Secret, error) {
	const maxSecretCount = 32
	if len(names) > maxSecretCount {
		return nil, newRefusal("too-many-secrets", "one call uses at most %d secrets", maxSecretCount)
	}
	stored, err := b.readSecrets(names...)
	if err != nil {
		return nil, err
	}
	var found []store.Secret
	var missing, addCommands []string
	for _, name := range names {
		switch secret, err := findSecret(stored, name); {
		case errors.Is(err, ErrNotFound):
			missing, addCommands = append(missing, name), append(addCommands, formatAddCommand(name, suggestRules(name)))
		case err != nil:
			return nil, newRefusal("bad-name", "%v", err)
		default:
			found = append(found, secret)
		}
	}
	if missing != nil {
		return nil, newRefusal("missing-secret", "the vault does not have %s. %s%s", strings.Join(missing, " or "), askUserInstruction, strings.Join(addCommands, "\n  "))
	}
	return found, nil
}
