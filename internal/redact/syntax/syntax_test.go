package syntax_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/redact"
)

func TestUncommonSyntaxesAreMasked(t *testing.T) {
	password := fakesecret.Text(fakesecret.Alnum, 12, "syntax") + "a7Q"
	for name, template := range map[string]string{
		"CDATA":          "<password><![CDATA[VALUE]]></password>\n",
		"multipart form": "Content-Disposition: form-data; name=\"password\"\r\n\r\nVALUE\r\n",
		"block in pair":  "- name: DB_PASSWORD\n  value: |\n    VALUE\n",
		"triple quotes":  "password = \"\"\"\nVALUE\"\"\"\nport = 1\n",
		"SecureString":   "ConvertTo-SecureString -String 'VALUE' -AsPlainText\n",
		"spaced login":   "Credentials: admin / VALUE\n",
		"Redis AUTH":     "AUTH VALUE\n",
		"quoted cell":    "user,password\nann,\"VALUE\"\n",
	} {
		t.Run(name, func(t *testing.T) {
			masked, _ := redact.New(redact.Options{}).Mask([]byte(strings.ReplaceAll(template, "VALUE", password)))
			assert.Equal(t, strings.ReplaceAll(template, "VALUE", "<REDACTED:15>"), string(masked))
		})
	}
}
