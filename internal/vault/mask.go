package vault

import (
	"errors"

	"secrets-guard/internal/config"
	"secrets-guard/internal/inventory"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/vault/internal/store"
)

// newRedactor returns a redactor for secrets, which take precedence over the inventory. A value that is
// sent escaped may be echoed with a second encoding, so the result of each of escapes is a value too.
func (b *Broker) newRedactor(secrets []store.Secret, escapes ...func(string) string) *redact.Redactor {
	var values []redact.Value
	for _, secret := range secrets {
		values = append(values, redact.Value{Name: secret.Name, Value: secret.Value})
		for _, escape := range escapes {
			values = append(values, redact.Value{Name: secret.Name, Value: escape(secret.Value)})
		}
		// A program may print only the password of a URL, or one field of a document.
		for _, part := range redact.FindVariableSecrets(secret.Name, secret.Value) {
			if len(part) >= minValueBytes {
				values = append(values, redact.Value{Name: secret.Name, Value: part})
			}
		}
	}
	options, _ := inventory.LoadOptions(b.env, config.Load(b.env, b.dir), b.dir) // secretsctl status reports the warnings
	options.Values = append(values, options.Values...)
	return redact.New(options)
}

// maskError masks secrets in err, which may quote the caller's input.
func (b *Broker) maskError(err error, secrets []store.Secret) error {
	return errors.New(b.newRedactor(secrets).MaskString(err.Error()))
}
