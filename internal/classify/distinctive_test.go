package classify

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"secrets-guard/internal/fakesecret"
)

func TestIsDistinctive(t *testing.T) {
	for expected, values := range map[bool]string{
		true: `{{hex:32}} | {{alnum:20}} | {{b64:43}}= | {{uuid}} | {{digits:20}} | sk_test_{{alnum:24}} | Tr0ub4dor&3 | Summer2024! |
			Lamp-Fjord-41 | otter-lantern-4821 | correct horse battery staple | p@ss/w0rd"x\y | pässwörd-{{alnum:12}} | k#9(Lq]2$vZ!`,
		false: `postgres | true | 5432 | 12345678 | changeme | change-me-in-production | minioadmin | password123 | supersecret |
			dev-secret-key | my_app_development | your-api-key-here | xxxxxxxxxxxxxxxxxxxx | /run/secrets/db_password | ./certs/dev.pem |
			https://api.example.com/v1 | db-7f3a9c2e.eu-west-1.rds.amazonaws.com:5432 | ann@example.com | 127.0.0.1 | ${DB_PASSWORD} |
			op://vault/item/field | 1.22.3-alpine | 0123456789abcdef | <SECRET:API_KEY> | postgres16 | test1234 | -----BEGIN CERTIFICATE-----`,
	} {
		for value := range strings.SplitSeq(values, "|") {
			value = strings.TrimSpace(value)
			t.Run(value, func(t *testing.T) { assert.Equal(t, expected, IsDistinctive(fakesecret.Expand(value, ""))) })
		}
	}
}

func TestGeneratedSecretsAreDistinctive(t *testing.T) {
	for _, alphabet := range []string{fakesecret.Hex, fakesecret.Alnum, fakesecret.Base64, fakesecret.Base64URL, fakesecret.Upper, fakesecret.Alnum + "!#$%&*()-_=+[]{}<>:?@^"} {
		for _, length := range []int{16, 24, 40} {
			missCount := 0
			for seed := range 1000 {
				if !IsDistinctive(fakesecret.Text(alphabet, length, strconv.Itoa(seed))) {
					missCount++
				}
			}
			assert.LessOrEqual(t, missCount, 10, "of 1,000 with %d of %s", length, alphabet)
		}
	}
}
