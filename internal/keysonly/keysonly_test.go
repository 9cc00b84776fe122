package keysonly_test

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/keysonly"
)

func TestMaskKeepsOnlyKeysAndStructure(t *testing.T) {
	random := fakesecret.Text(fakesecret.Alnum, 32, "key")
	masks := regexp.MustCompile(`<REDACTED:\d+>`)
	for name, row := range map[string][2]string{
		"JSON":            {`{"a": {"pin": 1234, "on": true, "list": ["x", ""]}, "` + random + `": null}`, `{"a": {"pin": "*", "on": true, "list": ["*", ""]}, "*": null}`},
		"JSON string":     {`"hunter2"`, `*`},
		"truncated JSON":  {"{\n  \"a\": \"x\",\n", "{\n  \"a\": \"*\",\n"},
		"YAML":            {"db:\n  smtp: hunter2 # old\n  hosts:\n  - one\n  - name: two\n    pin: 1\n", "db:\n  smtp: *\n  hosts:\n  - *\n  - name: *\n    pin: *\n"},
		"block scalar":    {"note: |\n  first: x\n\n  [second]\nnext: 1\n", "note: *\n  *\n\n  *\nnext: *\n"},
		"HCL":             {"region = \"eu\"\nkey = <<-EOT\nword = x\nEOT\ntags = {\n  a = 1\n}\n", "region = \"*\"\nkey = *\n*\n*\ntags = {\n  a = *\n}\n"},
		"INI":             {"[default]\r\n# hunter2\r\nsmtp = x\r\n", "[default]\r\n*\r\nsmtp = *\r\n"},
		"npmrc":           {"//npm.example.com/:_authToken=x\n", "//npm.example.com/:_authToken=*\n"},
		"multi-line":      {"A_KEY=\"one\ntwo: x\nthree\"\nPORT=1\n", "A_KEY=*\n*\n*\nPORT=*\n"},
		"table":           {"Key     Value\nsmtp    hunter2\n", "Key     *\nsmtp    *\n"},
		"PEM":             {"-----BEGIN DATA-----\nAbc/def\nxyz==\nQw9z=\n-----END DATA-----\n", "-----BEGIN DATA-----\n*\n*\n*\n-----END DATA-----\n"},
		"bare password":   {"summer=2024\n", "*\n"},
		"user:password":   {"admin:hunter2\nroot:x\n", "*\n*\n"},
		"random key":      {random + " = 1\nport = 2\n", "*\nport = *\n"},
		"command history": {"  12  git push\ncorrect horse\n", "  12  git *\n*\n"},
		"binary":          {"a: \x00b", "*\n"},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, row[1], masks.ReplaceAllString(keysonly.Mask(row[0], func(name string) bool { return name == "git" }), "*"))
		})
	}
}
