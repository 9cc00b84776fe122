package tests

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/testenv"
)

const knownUserFile = "~/.config/secrets-guard/config.toml"

func runFilter(env *testenv.Env, text string) string {
	return env.Run(text, "secrets-redact", "--filter").Stdout
}

// insertText replaces TEXT in payload with text as a JSON string.
func insertText(payload, text string) string {
	encoded, _ := json.Marshal(text)
	return strings.Replace(payload, "TEXT", string(encoded), 1)
}

const (
	knownResult = `{"hook_event_name":"PostToolUse","tool_response":{"stdout":TEXT}}`
	knownPrompt = `{"hook_event_name":"UserPromptSubmit","prompt":TEXT}`
)

func TestKnownValuesAreMaskedOnEveryHost(t *testing.T) {
	env := testenv.New(t).WithCommands()
	inEnv, inFile := fakesecret.Text(fakesecret.Hex, 32, "env"), fakesecret.Text(fakesecret.Alnum, 24, "file")
	env.Setenv("SHOP_TOKEN", inEnv)
	env.Write(".env", "DB_PASSWORD="+inFile+"\n")
	text := inEnv + " and " + base64.StdEncoding.EncodeToString([]byte(inFile))

	for host, payload := range map[string]string{
		"claude":   knownResult,
		"codex":    `{"hook_event_name":"PostToolUse","tool_response":TEXT}`,
		"gemini":   `{"hook_event_name":"AfterTool","tool_response":{"llmContent":TEXT}}`,
		"copilot":  `{"toolResult":{"textResultForLlm":TEXT}}`,
		"opencode": `{"hook":"tool.execute.after","output":{"output":TEXT}}`,
		"cursor":   `{"hook_event_name":"postToolUse","tool_name":"MCP:x","tool_output":{"text":TEXT}}`,
	} {
		t.Run(host, func(t *testing.T) {
			actual := env.Run(insertText(payload, text), "secrets-redact", "--host", host)
			assert.Contains(t, actual.Stdout, "<SECRET:SHOP_TOKEN> and <SECRET:DB_PASSWORD>")
		})
	}
	assert.Contains(t, env.Run(insertText(knownResult, text), "secrets-redact", "--warn-only").Stdout, "contains 2 secrets")
	assert.Equal(t, "<SECRET:SHOP_TOKEN> and <SECRET:DB_PASSWORD>", runFilter(env, text))
}

func TestFilterMasksKnownValuesFromRealEncoders(t *testing.T) {
	env := testenv.New(t).WithCommands()
	password := "p@ss/" + fakesecret.Text(fakesecret.Alnum, 40, "url")
	env.Write(".env.local", "DATABASE_URL=postgres://app:"+url.QueryEscape(password)+"@db/shop\n")
	actual := env.Run("", "bash", "-c", `{ echo "$0"; echo "$0" | base64; base64 < .env.local | tr -d '\n' | fold -w 40; } | secrets-redact --filter`, password)
	assert.Regexp(t, `^<SECRET:DATABASE_URL>\n<SECRET:DATABASE_URL>\n\w+\n?\w*<SECRET:DATABASE_URL>\n<SECRET:DATABASE_URL>`, actual.Stdout)
}

func TestFilterMasksRotatedValue(t *testing.T) {
	env := testenv.New(t).WithCommands()
	first, second := fakesecret.Text(fakesecret.Hex, 32, "first"), fakesecret.Text(fakesecret.Hex, 32, "second")
	env.Write(".env", "API_KEY="+first)
	assert.Equal(t, "<SECRET:API_KEY> "+second, runFilter(env, first+" "+second))
	env.Write(".env", "API_KEY="+second)
	assert.Equal(t, first+" <SECRET:API_KEY>", runFilter(env, first+" "+second))
}

func TestFilterMasksWordLikePasswordOnlyWithLabel(t *testing.T) {
	env := testenv.New(t).WithCommands()
	env.Write(".env", "POSTGRES_PASSWORD=pelicans\n")
	assert.Equal(t, "shipped pelicans\nPOSTGRES_PASSWORD=<REDACTED:8>\n", runFilter(env, "shipped pelicans\nPOSTGRES_PASSWORD=pelicans\n"))
}

func newEnrolledEnv(t *testing.T) *testenv.Env {
	t.Helper()
	env := testenv.New(t).WithCommands()
	env.Setenv("HANDLE", "marmalade")
	env.Setenv("COPY", "quiet otter")
	env.Write("~/auth.yaml", "acme:\n  phrase: quiet otter\n")
	env.Write("settings", "PORT=3000\nMODE=production\nTEAM=blue-heron\n")
	env.Write(knownUserFile, `
		[[source]]
		env = "HANDLE"
		[[source]]
		file = "~/auth.yaml"
		key = "acme.phrase"
		name = "ACME"
		[[source]]
		file = "settings"`)
	return env
}

func TestEnrolledValuesAreKnownToEveryCommand(t *testing.T) {
	env := newEnrolledEnv(t)
	assert.Equal(t, "<SECRET:HANDLE>, <SECRET:ACME>, <SECRET:TEAM> in production on 3000",
		runFilter(env, "marmalade, quiet otter, blue-heron in production on 3000"))

	listing := env.Run("", "safe-env").Stdout
	assert.Contains(t, listing, "COPY=<REDACTED:11>\nHANDLE=<REDACTED:9>\n")

	denial := env.Run(insertText(knownPrompt, "log in with quiet otter"), "secrets-guard")
	assert.Equal(t, 2, denial.Status)
	assert.Contains(t, denial.Stderr, "ACME")
	assert.NotContains(t, denial.Stderr, "otter")
	assert.Equal(t, testenv.Result{}, env.Run(insertText(knownPrompt, "a loud otter"), "secrets-guard"))
}

func TestGuardDeniesMaskOverKnownValue(t *testing.T) {
	env := newEnrolledEnv(t)
	automatic := fakesecret.Text(fakesecret.Hex, 32, "write")
	env.Setenv("SHOP_TOKEN", automatic)
	write := insertText(`{"tool_input":{"file_path":TEXT,"content":"use <SECRET:X>\n"}}`, env.Path("notes.md"))
	for old, status := range map[string]int{automatic: 2, "quiet otter": 2, "nothing": 0} {
		env.Write("notes.md", "use "+old+"\n")
		assert.Equal(t, status, env.Run(write, "secrets-guard").Status, old)
	}
}

func TestFilterAppliesAllowPatternsAndEmailOption(t *testing.T) {
	env := testenv.New(t).WithCommands()
	test, live := "sk_test_"+fakesecret.Text(fakesecret.Alnum, 24, "test"), "sk_live_"+fakesecret.Text(fakesecret.Alnum, 24, "live")
	env.Setenv("STRIPE_KEY", test)
	text := test + " " + live + " ann@example.com"
	env.Write(".secrets-guard.toml", "[[allow]]\npattern = '^sk_'\n")
	assert.Equal(t, "<SECRET:STRIPE_KEY> <REDACTED:32> ann@example.com", runFilter(env, text), "a project only proposes")

	env.Write(knownUserFile, "mask_emails = true\n[[allow]]\npattern = '^sk_test_'\n")
	assert.Equal(t, test+" <REDACTED:32> <REDACTED:15>", runFilter(env, text))
	assert.Equal(t, testenv.Result{}, env.Run(insertText(knownPrompt, "try "+test), "secrets-guard"))
}

func TestWarningsGoOnlyToUser(t *testing.T) {
	env := newEnrolledEnv(t)
	secret := fakesecret.Text(fakesecret.Alnum, 24, "broken")
	env.Write("~/auth.yaml", "acme: *"+secret+"\n")
	env.Write(".secrets-guard.toml", "mode = "+secret)
	require.NoError(t, os.Remove(env.Path("settings")))

	clean := env.Run(insertText(knownResult, "fine"), "secrets-redact", "--host", "claude")
	assert.Empty(t, clean.Stdout)
	assert.Regexp(t, `(?s)\.secrets-guard\.toml:1.*auth\.yaml.*settings does not exist`, clean.Stderr)

	prompt := env.Run(insertText(knownPrompt, "hello"), "secrets-guard", "--host", "claude")
	assert.Regexp(t, `^\{"systemMessage":"[^"]*\.secrets-guard\.toml:1[^"]*auth\.yaml[^"]*"\}\n$`, prompt.Stdout)
	assert.NotContains(t, prompt.Stdout, "does not exist", "that is normal after a logout")
	assert.NotContains(t, clean.Stderr+prompt.Stdout, secret[:6])

	assert.Equal(t, testenv.Result{Stdout: "<SECRET:HANDLE>"}, env.Run("marmalade", "secrets-redact", "--filter", "--quiet"))
	assert.Equal(t, clean.Stderr, env.Run("", "secrets-redact", "--filter").Stderr)
}
