package tests

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/jsontree"
	"secrets-guard/internal/testenv"
)

// A resultRoute is one way in which a JSON document reaches a host's result hook.
// In event, $JSON is the document and $TEXT is the document as a string.
type resultRoute struct{ name, host, event, replyPath string }

const mcpResult = `{"content":[{"type":"text","text":$TEXT}],"structuredContent":$JSON}`

var resultRoutes = []resultRoute{
	{"plain", "", `{"tool_response":$JSON}`, "hookSpecificOutput.updatedToolOutput"},
	{"claude MCP", "claude", `{"hook_event_name":"PostToolUse","tool_response":` + mcpResult + `}`, "hookSpecificOutput.updatedToolOutput"},
	{"claude shell", "claude", `{"hook_event_name":"PostToolUse","tool_response":{"stdout":$TEXT,"stderr":""}}`, "hookSpecificOutput.updatedToolOutput.stdout"},
	{"claude plugin", "claude", `{"hook_event_name":"session.append","message":{"content":[{"type":"tool_result","content":$TEXT}]}}`, "content.0.content"},
	{"codex MCP", "codex", `{"hook_event_name":"PostToolUse","tool_response":` + mcpResult + `}`, "reason"},
	{"codex structured", "codex", `{"hook_event_name":"PostToolUse","tool_response":{"content":[],"structuredContent":$JSON}}`, "reason"},
	{"codex shell", "codex", `{"hook_event_name":"PostToolUse","tool_response":$TEXT}`, "reason"},
	{"opencode", "opencode", `{"hook":"tool.execute.after","output":` + mcpResult + `}`, "output.structuredContent"},
	{"gemini", "gemini", `{"hook_event_name":"AfterTool","tool_response":{"llmContent":[{"text":$TEXT}]}}`, "reason"},
	{"copilot", "copilot", `{"toolResult":{"textResultForLlm":$TEXT}}`, "modifiedResult.textResultForLlm"},
	{"cursor", "cursor", `{"hook_event_name":"postToolUse","tool_name":"MCP:x","tool_output":$TEXT}`, "updated_mcp_tool_output"},
}

// check asserts that the reply to document is a valid replacement that contains none of secrets.
func (r resultRoute) check(t *testing.T, env *testenv.Env, document string, secrets []string) {
	t.Helper()
	event := strings.NewReplacer("$JSON", document, "$TEXT", jsontree.Quote(document)).Replace(r.event)
	result := env.Run(event, "secrets-redact", "--host", r.host)
	require.Zero(t, result.Status, result.Stderr)
	require.True(t, json.Valid([]byte(result.Stdout)), "%s: no valid reply to %s", r.name, document)
	replacement := gjson.Get(result.Stdout, r.replyPath).String()
	_, afterNotice, hasNotice := strings.Cut(replacement, "\n")
	if hasNotice && strings.HasPrefix(replacement, "[secrets-guard]") {
		replacement = afterNotice
	}
	assert.True(t, json.Valid([]byte(replacement)), "%s: invalid replacement %s", r.name, replacement)
	for _, secret := range secrets {
		assert.NotContains(t, result.Stdout, secret, r.name)
	}
}

// A documentGenerator builds JSON documents in which some of values are secret.
type documentGenerator struct {
	random *rand.Rand
	values []string
}

// In these templates, %s is a random string, %n a random number and %k a key that may be a label.
var valueTemplates = []string{
	`{"%k":"%s"}`, `{"%k":%n}`, `{"password":%n,"port":5432}`, `{"%k":["%s","%s"]}`, `{"%k":{"prod":"%s","test":"%s"}}`,
	`{"%k":{"value":"%s"}}`, `{"name":"%k","value":"%s"}`, `{"Value":"%s","Key":"%k"}`, `{"ParameterKey":"%k","ParameterValue":"%s"}`,
	`{"kty":"EC","crv":"P-256","x":"%s","d":"%s"}`, `{"kty":"oct","k":"%s"}`, `["--%k","%s"]`, `["%k","%s"]`,
	`{"apiVersion":"v1","data":{"a":"%s"},"kind":"Secret"}`, `{"apiVersion":"v1","kind":"Secret","stringData":{"a":"%s"}}`,
	`{"name":"session","value":"%s","domain":"example.com"}`, `{"headers":{"Authorization":"Bearer %s"}}`,
	`"%k=%s"`, `"é\n%k: \"%s\"\n"`, `"postgres://app:%s@db/shop"`, `"ghp_%sAb3d"`, `"%s"`, `%n`, `null`,
	`"` + strings.Repeat(`an ordinary \"line\" `, 20) + `"`,
}

var keyNames = []string{"password", "DB_PASSWORD", "credentials", "secrets", "tokens", "api_key", "clientSecret", "auth", "region", "items"}

func (g *documentGenerator) generateValue(depth int) string {
	if depth == 0 {
		return g.expandTemplate(valueTemplates[g.random.IntN(len(valueTemplates))])
	}
	switch g.random.IntN(4) {
	case 0:
		return jsontree.Quote(g.generateValue(depth - 1))
	case 1:
		return "[" + g.generateValue(depth-1) + "," + g.generateValue(depth-1) + "]"
	}
	return g.generateObject(depth)
}

func (g *documentGenerator) generateObject(depth int) string {
	members := make([]string, 2+g.random.IntN(3))
	for i := range members {
		members[i] = fmt.Sprintf(`"field%d":%s`, i, g.generateValue(g.random.IntN(depth)))
	}
	return "{" + strings.Join(members, ",") + "}"
}

func (g *documentGenerator) expandTemplate(template string) string {
	parts := strings.Split(template, "%")
	for i, part := range parts[1:] {
		seed := fmt.Sprint(g.random.Uint64())
		value := keyNames[g.random.IntN(len(keyNames))]
		switch part[0] {
		case 's':
			value = fakesecret.Text(fakesecret.Alnum, 32, seed)
			g.values = append(g.values, value)
		case 'n':
			value = "4" + fakesecret.Text(fakesecret.Digits, 8, seed)
			g.values = append(g.values, value)
		}
		parts[i+1] = value + part[1:]
	}
	return strings.Join(parts, "")
}

func TestResultHookMasksWhatFilterMasks(t *testing.T) {
	t.Parallel()
	env := testenv.New(t).WithCommands()
	const documentCount = 60
	maskedCount := 0
	for seed := range uint64(documentCount) {
		generator := documentGenerator{random: rand.New(rand.NewPCG(seed, 0))}
		document := generator.generateObject(4)
		if seed%3 == 0 {
			var indented bytes.Buffer
			require.NoError(t, json.Indent(&indented, []byte(document), "", "  "))
			document = indented.String()
		}
		filtered := env.Run(document, "secrets-redact", "--filter")
		require.Zero(t, filtered.Status)
		var secrets []string
		for _, value := range generator.values {
			if !strings.Contains(filtered.Stdout, value) {
				secrets = append(secrets, value)
			}
		}
		if maskedCount += len(secrets); len(secrets) > 0 {
			t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
				for _, route := range resultRoutes {
					route.check(t, env, document, secrets)
				}
			})
		}
	}
	assert.Greater(t, maskedCount, 2*documentCount, "the filter masks too few values to test the property")
}

func TestResultHookMasksStructuredSecrets(t *testing.T) {
	t.Parallel()
	env := testenv.New(t).WithCommands()
	for name, c := range map[string]struct{ template, secret string }{
		"number":            {`{"password":%s}`, "48291377"},
		"group":             {`{"credentials":{"prod":"%s"}}`, hookSecret},
		"JWK":               {`{"kty":"EC","crv":"P-256","d":"%s"}`, fakesecret.Text(fakesecret.Alnum, 43, "jwk")},
		"Kubernetes Secret": {`{"apiVersion":"v1","data":{"a":"%s"},"kind":"Secret"}`, hookSecret},
		"unlabelled copy":   {`{"summary":"created %[1]s","api_key":"%[1]s"}`, hookSecret},
	} {
		t.Run(name, func(t *testing.T) {
			for _, route := range resultRoutes {
				route.check(t, env, fmt.Sprintf(c.template, c.secret), []string{c.secret})
			}
		})
	}
}
