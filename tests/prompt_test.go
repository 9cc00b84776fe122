package tests

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"secrets-guard/internal/testenv"
)

// promptEvents are the event with which each host submits a PROMPT, and the reply field that it shows to the user.
var promptEvents = []hookCase{
	{host: "claude", event: `{"hook_event_name":"UserPromptSubmit","prompt":"PROMPT"}`, field: "reason"},
	{host: "claude", event: `{"hook_event_name":"session.append","door":"delivery","origin":{"kind":"composer"},"message":{"content":[{"text":"PROMPT"}]}}`, field: "notice"},
	{host: "codex", event: `{"hook_event_name":"UserPromptSubmit","prompt":"PROMPT"}`, field: "reason"},
	{host: "opencode", event: `{"hook":"chat.message","output":{"parts":[{"text":"PROMPT"}]}}`, field: "notice"},
	{host: "gemini", event: `{"hook_event_name":"BeforeAgent","prompt":"PROMPT"}`, field: "reason"},
	{host: "copilot", event: `{"prompt":"PROMPT","transformedPrompt":"<now/>\nPROMPT"}`, field: "modifiedTransformedPrompt"},
	{host: "cursor", event: `{"hook_event_name":"beforeSubmitPrompt","prompt":"PROMPT"}`, field: "user_message"},
}

func (c hookCase) send(env *testenv.Env, prompt string) testenv.Result {
	c.event = strings.ReplaceAll(c.event, "PROMPT", prompt)
	if strings.Contains(c.event, "session.append") {
		return c.run(env, "secrets-redact")
	}
	return c.run(env, "secrets-guard")
}

func TestPromptRulesOnEveryHost(t *testing.T) {
	env := testenv.New(t).WithCommands()
	for _, c := range promptEvents {
		for prompt, rule := range map[string]string{
			"try SECRETSECRET instead":             "random-string",
			"log in with my password, it's SECRET": "announced-secret",
			"clone https://ann:SECRET@host/repo":   "url-password",
		} {
			c.expected = "(rule " + rule + ")"
			c.check(t, c.send(env, prompt))
			assert.Zero(t, c.send(env, prompt+" secrets-guard:allow"), c.event)
		}
		assert.Zero(t, c.send(env, "my password is expired, and the request id is SECRET"), c.event)
	}
}

func TestPromptRefusalNamesKnownValue(t *testing.T) {
	env := testenv.New(t).WithCommands()
	env.Write("~/.config/secrets-guard/config.toml", "version = 1\n[[source]]\nenv = \"ACME_HANDLE\"\n")
	env.Setenv("ACME_HANDLE", hookSecret)
	for _, c := range promptEvents {
		c.expected = "the value of ACME_HANDLE (rule known-value)"
		c.check(t, c.send(env, "the request id is SECRET"))
		c.check(t, c.send(env, "my password is SECRET"))
		assert.Zero(t, c.send(env, "SECRET secrets-guard:allow"), c.event)
	}
}

func TestPromptRepliesFollowTheLocale(t *testing.T) {
	for locale, rotate := range map[string]string{"pt_BR.UTF-8": "rotação", "es_MX.UTF-8": "rotación", "de_DE.UTF-8": "rotate"} {
		env := testenv.New(t).WithCommands()
		env.Setenv("LC_ALL", locale)
		env.Write(".env", "A=b\n")
		for _, c := range promptEvents {
			c.expected = rotate
			c.check(t, c.send(env, "token=SECRET"))
			if c.host == "gemini" {
				c.check(t, c.send(env, "read @.env"))
			}
		}
	}
}

func TestPromptOverrideRequiresTypedText(t *testing.T) {
	env := testenv.New(t).WithCommands()
	const masked = "token=<REDACTED:24>"
	for _, c := range []hookCase{
		{"claude", `{"hook_event_name":"session.append","door":"prompt","origin":{"kind":"unclassified"},"message":{"content":[{"text":"<task-notification>PROMPT"}]}}`, "content.0.text", masked},
		{"claude", `{"hook_event_name":"session.append","door":"prompt","agentId":"a","origin":{"kind":"sdk"},"message":{"content":[{"text":"PROMPT"}]}}`, "content.0.text", masked},
		{"opencode", `{"hook":"chat.message","output":{"parts":[{"text":"look"},{"synthetic":true,"text":"PROMPT"}]}}`, "output.parts.1.text", masked},
		{"gemini", `{"hook_event_name":"BeforeAgent","prompt":"look\n--- Content from referenced files ---\nPROMPT"}`, "decision", "deny"},
		{"copilot", `{"prompt":"<system_notification>PROMPT","transformedPrompt":"<system_notification>PROMPT"}`, "modifiedTransformedPrompt", masked},
	} {
		c.check(t, c.send(env, " token=SECRET secrets-guard:allow"))
		assert.Zero(t, c.send(env, " vector SECRETSECRET "), "the stricter rules apply only to typed text: %s", c.event)
	}
}
