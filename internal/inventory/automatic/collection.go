package automatic

import (
	"secrets-guard/internal/classify"
	"secrets-guard/internal/inventory/dotenv"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/secretpath"
	"secrets-guard/internal/text/percent"
)

// A secret is a value that can be masked wherever it occurs.
type secret struct {
	name, value string
	isPart      bool // it is only a part of the value of name, such as the password of a URL
}

type collection []secret

// addVariable adds the secrets that name=value contains, if any.
func (c *collection) addVariable(name, value string) {
	value = dotenv.Unquote(value)
	if !classify.Variable(name, value, classify.ContextInventory).Secret || secretpath.IsPublic([]byte(value)) {
		return
	}
	for _, found := range redact.FindVariableSecrets(name, value) {
		c.addSecret(name, found, found != value)
		if decoded, ok := percent.Decode(found); found != value && ok && decoded != found { // a URL's password
			c.addSecret(name, decoded, true)
		}
	}
}

// addSecret adds value, which is known to be secret, unless it could occur in ordinary text.
func (c *collection) addSecret(name, value string, isPart bool) {
	if classify.IsDistinctive(value) {
		*c = append(*c, secret{name, value, isPart})
	}
}
