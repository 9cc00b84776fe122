package vault

import (
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"secrets-guard/internal/vault/internal/store"
)

// A refusalError is a policy error. The log records its ruleID.
type refusalError struct{ ruleID, message string }

func (r refusalError) Error() string { return r.message }

func newRefusal(ruleID, format string, args ...any) error {
	return refusalError{ruleID, fmt.Sprintf(format, args...)}
}

const askUserInstruction = "Ask the user to run this in their own terminal, and never to paste the value into the chat:\n  "

// newRuleRefusal returns a refusal with the command that would widen the rules of secret to wider.
func newRuleRefusal(ruleID string, secret store.Secret, reason string, wider Rules) error {
	return newRefusal(ruleID, "%s %s. If it should, only the user can say so. %s%s --update", secret.Name, reason, askUserInstruction, formatAddCommand(secret.Name, wider))
}

// formatAddCommand returns the command line that stores the secret name with the rules r.
func formatAddCommand(name string, r Rules) string {
	words := []string{"secretsctl", "vault", "add", name}
	if r.Tier == Basic || r.Tier == Guarded {
		words = append(words, "--tier", string(r.Tier))
	}
	for _, domain := range r.Domains {
		words = append(words, "--domain", domain)
	}
	for _, command := range r.Commands {
		words = append(words, "--command", command)
	}
	if len(r.AllowIn) > 0 {
		words = append(words, "--allow-in", strings.Join(r.AllowIn, ","))
	}
	return quoteWords(words)
}

// quoteWords quotes words for a message. It returns "" if a word contains a NUL byte, which no command accepts.
func quoteWords(words []string) string {
	line, _ := shell.Join(words...)
	return line
}
