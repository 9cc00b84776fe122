package redact

import (
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"secrets-guard/internal/fakesecret"
)

func TestMaskReturnsCleanTextItself(t *testing.T) {
	text := []byte("nothing to see\n")
	output, count := New(Options{}).Mask(text)
	assert.Same(t, &text[0], &output[0])
	assert.Zero(t, count)
}

func TestMaskCountsMultilineKeyOnce(t *testing.T) {
	key := "-----BEGIN PRIVATE KEY-----\n{{b64:64}}\n{{b64:64:b}}\n-----END PRIVATE KEY-----\n"
	_, count := New(Options{}).Mask([]byte(fakesecret.Expand(key+"TOKEN=ghp_{{alnum:36}}\n"+key, "")))
	assert.Equal(t, 3, count)
}

func TestMaskKeepsControlSequences(t *testing.T) {
	assert.Equal(t, "\x1b[31m<REDACTED:40>\x1b[m ok", maskDefault(fakesecret.Expand("\x1b[31mghp_\x1b[m{{alnum:36}} ok", "")))
}

func TestMaskField(t *testing.T) {
	for _, c := range []struct{ label, value, expected string }{
		{"password", "hunter2", "<REDACTED:7>"},
		{"Authorization", "Bearer {{alnum:32}}", "Bearer <REDACTED:32>"},
		{"cookie", "theme=dark; sid={{alnum:32}}", "theme=dark; sid=<REDACTED:32>"},
		{"secret", "{{b64:40}}\n{{b64:20}}\n", "<REDACTED:40>\n<REDACTED:20>\n"},
		{"stdout", "token={{alnum:32}}", "token=<REDACTED:32>"},
		{"password", "${DB_PASSWORD}", "${DB_PASSWORD}"},
		{"password", "", ""},
		{"key", "name", "name"},
	} {
		t.Run(c.label+"="+c.value, func(t *testing.T) {
			output, _ := New(Options{}).MaskField(c.label, []byte(fakesecret.Expand(c.value, "")))
			assert.Equal(t, c.expected, string(output))
		})
	}
}

func TestIsSecretVariable(t *testing.T) {
	for expected, variables := range map[bool][]string{
		true: {
			"DB_PASSWORD=abc", "DB_PASSWORD=1234", "API_TOKEN=short", "ACME_HANDLE={{alnum:32}}", "X=ghp_{{alnum:36}}",
			"DATABASE_URL=postgres://app:pw12@db/shop", "STRIPE_KEY={{hex:32}}", "WIDGET={{hex:32}}", "STRIPE_KEY={{uuid}}",
			"SIGNER=-----BEGIN PRIVATE KEY-----\n{{b64:64}}\n-----END PRIVATE KEY-----", "DB_PASSWORD=/x9!k", "AWS_SECRET=/{{b64:39}}",
			"WEBHOOK_URL=https://chat.example.com/hooks/{{alnum:26}}",
		},
		false: {
			"PATH=/usr/bin:/nix/store/{{hex:32}}-go/bin", "LS_COLORS=rs=0:di=01;34:*.key=00;90", "MAX_TOKENS=4096",
			"GIT_COMMIT={{hex:40}}", "TERM_SESSION_ID=w0t0p0:{{uuid}}", "WT_SESSION={{uuid}}", "INVOCATION_ID={{hex:32}}",
			"DB_PASSWORD=", "DATABASE_URL=postgres://db/shop", "USE_TOKEN=true", "SSH_AUTH_SOCK=/tmp/ssh-{{alnum:12}}/agent.1",
			"GOOGLE_APPLICATION_CREDENTIALS=/etc/gcp/key.json", "ANTHROPIC_MODEL=large-model-4-5-20250929", "PWD=/home/dev",
			"STARSHIP_SESSION_KEY={{digits:16}}", "GPG_KEY={{hex:40}}",
		},
	} {
		for _, variable := range variables {
			t.Run(variable, func(t *testing.T) {
				name, value, _ := strings.Cut(fakesecret.Expand(variable, ""), "=")
				assert.Equal(t, expected, IsSecretVariable(name, value))
			})
		}
	}
}

func TestFindMasks(t *testing.T) {
	const text = "a <REDACTED:12> <REDACTED:n> <<SECRET:DB_URL> <SECRET:> <REDACTED:3"
	var found []string
	for _, span := range FindMasks(text) {
		found = append(found, text[span.Start:span.End])
	}
	assert.Equal(t, []string{"<REDACTED:12>", "<SECRET:DB_URL>"}, found)
}

func TestRedactorIsSafeForConcurrentUse(t *testing.T) {
	r, all := New(Options{}), loadExamples(t, "a")
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for _, e := range all {
				output, _ := r.Mask([]byte(e.text))
				assert.Equal(t, e.expected, string(output))
			}
		})
	}
	group.Wait()
}
