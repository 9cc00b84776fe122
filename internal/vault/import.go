package vault

import (
	"fmt"

	"secrets-guard/internal/redact"
	"secrets-guard/internal/vault/envfile"
	"secrets-guard/internal/vault/internal/store"
)

const MaxDotenvBytes = 4 << 20

var errDotenvSize = fmt.Errorf("a dotenv file has at most %d MiB", MaxDotenvBytes>>20)

// An Outcome is the result of an import, a restore or a strip for one secret.
type Outcome struct {
	Name       string
	SkipReason string // empty on success
}

// A Dotenv is a dotenv file or a shell script to import.
type Dotenv struct {
	document *envfile.Document
	secrets  []envfile.Variable
	byName   map[string]envfile.Variable // an index of secrets
}

// ParseDotenv analyzes text. fileName distinguishes a shell script, such as .envrc, from a dotenv file.
func ParseDotenv(fileName string, text []byte) (*Dotenv, error) {
	if len(text) > MaxDotenvBytes {
		return nil, errDotenvSize
	}
	file := &Dotenv{document: envfile.Load(fileName, text), byName: map[string]envfile.Variable{}}
	for _, variable := range file.document.Variables {
		if redact.IsSecretVariable(variable.Name, variable.Value) && !containsSecret(variable.Name) {
			file.secrets = append(file.secrets, variable)
			file.byName[variable.Name] = variable
		}
	}
	return file, nil
}

// SecretNames returns the names whose values are secret, in order.
func (d *Dotenv) SecretNames() (names []string) {
	for _, variable := range d.secrets {
		names = append(names, variable.Name)
	}
	return names
}

// IsImportable reports whether name is a secret with an exact value. [Broker.Import] skips any other.
func (d *Dotenv) IsImportable(name string) bool {
	variable, found := d.byName[name]
	return found && variable.Err == nil
}

// Import stores the secrets of file that have an entry in selected. The caller need not know their
// values, so it replaces no value and no rule. It does add rules to a secret that has none.
func (b *Broker) Import(file *Dotenv, selected map[string]Rules) (outcomes []Outcome, err error) {
	for _, rules := range selected {
		if _, err := rules.normalize(); err != nil {
			return nil, err
		}
	}
	err = b.store.Update(func(secrets store.Secrets) error {
		for _, variable := range file.secrets {
			if rules, ok := selected[variable.Name]; ok {
				outcomes = append(outcomes, Outcome{variable.Name, b.importVariable(secrets, variable, rules)})
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return outcomes, nil
}

func (b *Broker) importVariable(secrets store.Secrets, variable envfile.Variable, rules Rules) (skipReason string) {
	old, exists := secrets[variable.Name]
	switch {
	case variable.Err != nil:
		return variable.Err.Error()
	case exists && (old.Value != variable.Value || newEntry(old).HasDestination()):
		return describeConflict(old, variable.Value)
	case Tier(old.Tier) == Guarded:
		rules.Tier = Guarded
	}
	secret, err := b.buildSecret(Entry{Name: variable.Name, Description: old.Description, Rules: rules}, variable.Value)
	if err != nil {
		return err.Error()
	}
	secrets[variable.Name] = secret
	return ""
}

func describeConflict(old store.Secret, value string) string {
	if old.Value != value {
		return "the vault has another value under this name"
	}
	return "it is in the vault already, and keeps its rules"
}
