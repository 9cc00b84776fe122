package vault

import (
	"errors"
	"slices"
	"strings"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/text/charset"
	"secrets-guard/internal/vault/internal/store"
)

// A Field identifies an input field of a secret.
type Field string

const (
	NameField        Field = "name"
	ValueField       Field = "value"
	DescriptionField Field = "description"
	DomainsField     Field = "domains"
	CommandsField    Field = "commands"
)

// ValidationErrors maps each invalid field to its error.
type ValidationErrors map[Field]error

// ContainsSecret reports whether field contains a secret, and so must not be displayed again.
func (errs ValidationErrors) ContainsSecret(field Field) bool {
	return errors.Is(errs[field], errSecretInMetadata)
}

// ValidateAdd returns the field errors for which [Broker.Add] would fail.
func (b *Broker) ValidateAdd(entry Entry, value string) ValidationErrors {
	secrets, _ := b.readSecrets() // Add reports an unreadable vault
	errs := b.validateFields(entry, nil)
	errs.rejectSecrets(entry, append(listValues(secrets), value))
	if _, exists := secrets[entry.Name]; exists {
		errs[NameField] = ErrExists
	}
	errs.set(ValueField, validateValue(value))
	return errs
}

// ValidateUpdate returns the field errors for which [Broker.Update] would fail.
func (b *Broker) ValidateUpdate(entry Entry, proof string) ValidationErrors {
	secrets, _ := b.readSecrets()
	stored := secrets[entry.Name]
	errs := b.validateFields(entry, stored.Commands)
	errs.rejectSecrets(omitUnchanged(entry, stored), append(listValues(secrets), proof))
	return errs
}

// ValidateImport returns the field errors of the rules for [Broker.Import], by secret name.
func (b *Broker) ValidateImport(file *Dotenv, selected map[string]Rules) map[string]ValidationErrors {
	secrets, _ := b.readSecrets()
	values := listValues(secrets)
	for _, variable := range file.secrets {
		values = append(values, variable.Value)
	}
	errsByName := map[string]ValidationErrors{}
	for name, rules := range selected {
		errs := b.validateFields(Entry{Name: placeholderName, Rules: rules}, nil)
		if errs.rejectSecrets(Entry{Rules: rules}, values); len(errs) > 0 {
			errsByName[name] = errs
		}
	}
	return errsByName
}

func (b *Broker) validateFields(entry Entry, pins []store.Command) ValidationErrors {
	errs := ValidationErrors{}
	errs.set(NameField, validateName(entry.Name))
	errs.set(DescriptionField, b.ValidateEntry(Entry{Name: placeholderName, Description: entry.Description}))
	errs.set(DomainsField, b.ValidateRules(Rules{Domains: entry.Domains}))
	_, err := b.buildMetadata(Entry{Name: placeholderName, Commands: entry.Commands}, pins)
	errs.set(CommandsField, err)
	if entry.Tier == Basic && len(entry.Commands) == 0 {
		errs[CommandsField] = errPattern
	}
	return errs
}

// rejectSecrets sets an error on each field of entry that contains one of values or any other secret.
func (errs ValidationErrors) rejectSecrets(entry Entry, values []string) {
	errs.rejectSecret(NameField, values, entry.Name)
	errs.rejectSecret(DescriptionField, values, entry.Description)
	errs.rejectSecret(DomainsField, values, entry.Domains...)
	errs.rejectSecret(CommandsField, values, entry.Commands...)
}

func (errs ValidationErrors) set(field Field, err error) {
	if err != nil {
		errs[field] = err
	}
}

// rejectSecret overrides any other error of field, whose message may quote it.
func (errs ValidationErrors) rejectSecret(field Field, values []string, lines ...string) {
	isMisplacedValue := errs[field] != nil && slices.ContainsFunc(lines, classify.IsUnlabelledSecret)
	if isMisplacedValue || containsValue(lines, values...) || containsSecret(strings.Join(lines, "\n")) {
		errs[field] = errSecretInMetadata
	}
}

func containsValue(lines []string, values ...string) bool {
	// A value that is entered in a list field is split at its spaces or commas.
	rejoined := strings.Join([]string{strings.Join(lines, "\n"), strings.Join(lines, " "), strings.Join(lines, ",")}, "\x00")
	return slices.ContainsFunc(values, func(value string) bool {
		return len(value) >= minValueBytes && strings.Contains(rejoined, value) && !isWordLike(value)
	})
}

// isWordLike reports whether value is a short word or name, such as postgres or my-app. Such a value
// occurs in hosts and descriptions by coincidence, and refusing them would reveal it.
func isWordLike(value string) bool {
	const maxLength = 15
	const nameCharset = charset.Lower | charset.Dash | charset.Dot
	isSingleCase := value[1:] == strings.ToLower(value[1:]) || value == strings.ToUpper(value)
	isShortName := len(value) <= maxLength && nameCharset.ContainsAll(strings.ReplaceAll(strings.ToLower(value), "_", "-"))
	return isShortName && isSingleCase && !classify.IsDistinctive(value)
}

func listValues(secrets store.Secrets) (values []string) {
	for _, secret := range secrets {
		values = append(values, secret.Value)
	}
	return values
}
