package safeenv

import (
	"slices"
	"strings"
	"sync"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/config"
	"secrets-guard/internal/inventory"
	"secrets-guard/internal/inventory/automatic"
	"secrets-guard/internal/inventory/dotenv"
	"secrets-guard/internal/mask"
	"secrets-guard/internal/process"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/text/charset"
	"secrets-guard/internal/text/terminal"
	"secrets-guard/rules"
)

// neutralName has no label strength, so only the value decides the classification.
const neutralName = "X"

func isSecret(name, value string) bool {
	// An exported function is shell code, which may contain anything.
	return strings.HasPrefix(name, functionPrefix) || redact.IsSecretVariable(name, dotenv.Unquote(value)) && !isReference(value)
}

// isReference reports whether value only names a variable, or an item in a secret manager.
func isReference(value string) bool {
	if name, ok := strings.CutPrefix(value, "${"); ok {
		name, ok = strings.CutSuffix(name, "}")
		return ok && charset.Word.ContainsAll(name) && !redact.IsGeneratedValue(name)
	}
	return rules.SecretReferences.Match(value) && !strings.ContainsAny(value, "\r\n") && !strings.Contains(value[1:], "@") &&
		!slices.ContainsFunc(strings.Fields(value)[1:], func(word string) bool { return strings.Contains(word, "=") }) &&
		!slices.ContainsFunc(strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune("/:?& ", r) }), containsToken)
}

// containsToken reports whether text has a secret that the redactor finds without a variable's name.
func containsToken(text string) bool { return len(redact.New(redact.Options{}).Find([]byte(text))) > 0 }

// A Masker also masks known values, and the copies of a secret in other variables.
type Masker struct {
	enrolled map[string]bool // includes those that are too short for the redactor
	redactor *redact.Redactor
	// getURLRedactor omits the values that are whole URLs, so that it finds the secrets inside one.
	getURLRedactor func() *redact.Redactor
}

// NewMasker returns the Masker for the variables of listings.
func NewMasker(p process.Process, listings ...Listing) (m Masker, warnings []error) {
	cfg := config.Load(p.Env, p.Dir)
	values, warnings := inventory.LoadConfigured(p.Env, cfg)
	m.enrolled = make(map[string]bool, len(values))
	for _, v := range values {
		m.enrolled[v.Value] = true
	}
	values = append(values, automatic.LoadOptions(p.Env, cfg, p.Dir).Values...)
	for _, l := range listings {
		for _, v := range l.Variables {
			if v.isSecret {
				values = appendSecrets(values, v.Name, dotenv.Unquote(v.Value))
			}
		}
		for _, entry := range l.otherSecrets {
			values = appendSecrets(values, entry.Name, entry.Value)
		}
	}
	m.redactor = redact.New(redact.Options{Values: values})
	m.getURLRedactor = sync.OnceValue(func() *redact.Redactor {
		isURL := func(v redact.Value) bool { return strings.Contains(v.Value, "://") }
		return redact.New(redact.Options{Values: slices.DeleteFunc(slices.Clone(values), isURL)})
	})
	return m, append(cfg.Warnings(), inventory.FilterPersistentWarnings(warnings)...)
}

// appendSecrets appends the secrets of name=value whose copies can be distinguished from ordinary settings.
func appendSecrets(values []redact.Value, name, value string) []redact.Value {
	for _, secret := range redact.FindVariableSecrets(name, value) {
		if classify.IsSecretValue(secret, rules.None, classify.ContextListing) {
			values = append(values, redact.Value{Name: name, Value: secret})
		}
	}
	return values
}

// IsMasked reports whether [Masker.FormatValue] hides any of the value of v.
func (m Masker) IsMasked(v Variable) bool {
	return v.Value != "" && (v.isSecret || m.enrolled[v.Value] || m.IsKnown(v.Value))
}

// IsKnown reports whether value is or contains a known value.
func (m Masker) IsKnown(value string) bool {
	return m.enrolled[value] || !isReference(value) && len(m.redactor.FindKnown([]byte(value))) > 0
}

// FormatValue returns the value of v as one line, without its secrets.
func (m Masker) FormatValue(v Variable) string {
	if !m.IsMasked(v) {
		return terminal.QuoteIfUnsafe(v.Value)
	}
	if masked, ok := m.maskURL(v); ok {
		return masked
	}
	return mask.Placeholder(v.Value)
}

// FormatPath masks path too, because `safe-env $TOKEN` is a common mistake.
func (m Masker) FormatPath(path string) string { return m.FormatValue(NewVariable(neutralName, path)) }
