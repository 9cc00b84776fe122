package vault

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/text/charset"
	"secrets-guard/internal/vault/internal/store"
	"secrets-guard/rules"
)

const (
	minValueBytes       = 6 // a shorter value occurs in output by chance, and its masks would reveal it
	MaxValueBytes       = 64 << 10
	maxNameBytes        = 100
	maxDescriptionBytes = 500
)

// Add stores a new secret.
func (b *Broker) Add(entry Entry, value string) error {
	secret, err := b.buildSecret(entry, value)
	if err != nil {
		return err
	}
	return b.store.Update(func(secrets store.Secrets) error {
		if _, exists := secrets[entry.Name]; exists {
			return fmt.Errorf("%s: %w", entry.Name, ErrExists)
		}
		if containsValue(listMetadata(entry), listValues(secrets)...) {
			return errSecretInMetadata
		}
		secrets[entry.Name] = secret
		return nil
	})
}

// Update changes a secret's description and rules, and never its value.
//
// proof is empty or the stored value; anything else fails with [ErrWrongValue]. Widening a rule requires
// it ([ErrNeedsValue]). A proof also pins the commands again.
func (b *Broker) Update(entry Entry, proof string) error { return b.modifySecret(entry, proof, "") }

// Replace is [Broker.Update] with a new value and no proof. The old value is lost.
func (b *Broker) Replace(entry Entry, value string) error {
	if err := validateValue(value); err != nil {
		return err
	}
	return b.modifySecret(entry, "", value)
}

// modifySecret keeps the stored value if replacement is empty.
func (b *Broker) modifySecret(entry Entry, proof, replacement string) error {
	return b.store.Update(func(secrets store.Secrets) error {
		old, err := findSecret(secrets, entry.Name)
		switch {
		case err != nil:
			return err
		case entry.Revision != "" && entry.Revision != newEntry(old).Revision:
			return ErrStale
		case containsValue(listMetadata(omitUnchanged(entry, old)), listValues(secrets)...), containsValue(listMetadata(entry), replacement):
			return errSecretInMetadata
		case proof != "" && proof != old.Value:
			return ErrWrongValue
		}
		pins := old.Commands
		if proof != "" {
			pins = nil
		}
		next, err := b.buildMetadata(entry, pins)
		if err != nil {
			return err
		}
		if proof == "" && widensAccess(old, next) {
			return ErrNeedsValue
		}
		next.Value = cmp.Or(replacement, old.Value)
		secrets[entry.Name] = next
		return nil
	})
}

// omitUnchanged returns entry without the text that stored already publishes. That text
// must not block an edit, even if a secret that was added later has it as its value.
func omitUnchanged(entry Entry, stored store.Secret) Entry {
	old := newEntry(stored)
	omitItems := func(items, oldItems []string) []string {
		return slices.DeleteFunc(slices.Clone(items), func(item string) bool { return slices.Contains(oldItems, item) })
	}
	if entry.Name == old.Name {
		entry.Name = ""
	}
	if entry.Description == old.Description {
		entry.Description = ""
	}
	entry.Domains, entry.Commands = omitItems(entry.Domains, old.Domains), omitItems(entry.Commands, old.Commands)
	return entry
}

// ValidateEntry validates entry without storing it, so that callers can fail before they prompt.
func (b *Broker) ValidateEntry(entry Entry) error {
	_, err := b.buildMetadata(entry, nil)
	return err
}

// ValidateRules is [Broker.ValidateEntry] for rules alone.
func (b *Broker) ValidateRules(r Rules) error {
	return b.ValidateEntry(Entry{Name: placeholderName, Rules: r})
}

// placeholderName is a valid name, for validating the other fields in isolation.
const placeholderName = "NAME"

func (b *Broker) buildSecret(entry Entry, value string) (store.Secret, error) {
	if err := validateValue(value); err != nil {
		return store.Secret{}, err
	}
	if containsValue(listMetadata(entry), value) {
		return store.Secret{}, errSecretInMetadata
	}
	secret, err := b.buildMetadata(entry, nil)
	secret.Value = value
	return secret, err
}

var errSecretInMetadata = errors.New("agents can read a secret's name, description and rules, so these must not contain a secret")

func listMetadata(entry Entry) []string {
	return slices.Concat([]string{entry.Name, entry.Description}, entry.Domains, entry.Commands)
}

// buildMetadata validates entry and returns it as a secret without a value. It reuses matching pins.
func (b *Broker) buildMetadata(entry Entry, pins []store.Command) (store.Secret, error) {
	if err := validateName(entry.Name); err != nil {
		return store.Secret{}, err
	}
	if len(entry.Description) > maxDescriptionBytes || strings.ContainsFunc(entry.Description, unicode.IsControl) {
		return store.Secret{}, fmt.Errorf("a description is one line of at most %d bytes", maxDescriptionBytes)
	}
	if containsSecret(strings.Join(listMetadata(entry), "\n")) {
		return store.Secret{}, errSecretInMetadata
	}
	normalized, err := entry.normalize()
	if err != nil {
		return store.Secret{}, err
	}
	secret := store.Secret{
		Name: entry.Name, Description: entry.Description, Updated: time.Now().UTC(),
		Tier: string(normalized.Tier), Domains: normalized.Domains, AllowIn: normalized.AllowIn,
	}
	for _, text := range normalized.Commands {
		command, err := b.pinCommand(text, pins)
		if err != nil {
			return store.Secret{}, err
		}
		secret.Commands = append(secret.Commands, command)
	}
	return secret, nil
}

// validateName never quotes an invalid name, which may be a value passed as the wrong argument.
func validateName(name string) error {
	switch isIdentifier := name != "" && charset.Word.ContainsAll(name) && !charset.Digit.Contains(name[0]); {
	case !isIdentifier || len(name) > maxNameBytes:
		return fmt.Errorf("a secret's name is like a variable's, such as STRIPE_KEY: up to %d letters, digits and underscores", maxNameBytes)
	case containsSecret(name) || classify.IsUnlabelledSecret(name):
		return errors.New("this name looks like a value; give a name such as STRIPE_KEY, and the value when asked")
	case rules.HasInjectionRisk(name):
		return fmt.Errorf("%s changes how programs behave, so a secret cannot have that name", name)
	}
	return nil
}

func validateValue(value string) error {
	switch {
	case len(strings.TrimSpace(value)) < minValueBytes:
		return fmt.Errorf("a value needs at least %d characters, or it cannot be masked", minValueBytes)
	case len(value) > MaxValueBytes:
		return fmt.Errorf("a value has at most %d KiB", MaxValueBytes>>10)
	case !utf8.ValidString(value) || strings.Contains(value, "\x00"):
		return errors.New("a value must be text; store a binary one in base64")
	}
	return nil
}

func containsSecret(text string) bool {
	return len(redact.New(redact.Options{}).Find([]byte(text))) > 0
}
