//go:build unix

package tests

import (
	"context"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const runTool, requestTool = "run_with_secrets", "http_request"

func makeDeployArguments(more ...string) toolArguments {
	return toolArguments{"secrets": []string{"HANDLE"}, "command": append([]string{"deploy"}, more...)}
}

func TestMCPListsSecretsWithoutValues(t *testing.T) {
	f := newVaultFixture(t)
	client := f.startMCP(mcpOptions{})
	assert.Contains(t, client.callOK("list_secrets", nil), "empty")
	f.addSecret(storedValue, "SHOP_TOKEN", "--domain", "shop.example", "-d", "The shop")
	assert.JSONEq(t, `{"name":"SHOP_TOKEN","description":"The shop","tier":"scoped","domains":["shop.example"]}`, client.callOK("list_secrets", nil))
}

func TestMCPRunUsesMinimalEnvironment(t *testing.T) {
	f := newDeployFixture(t, `cat; echo "$LANG|$STAGE|${PWD##*/}"; echo "$HANDLE" >&2; exit 3`)
	f.Setenv("STAGE", "the server's")
	f.Write("web/file", "")
	client, arguments := f.startMCP(mcpOptions{}), makeDeployArguments()
	arguments["dir"] = "web"
	assert.Equal(t, "Exit status 3.\n\nstdout:\nC.UTF-8||web\n\nstderr:\n<SECRET:HANDLE>\n", client.callOK(runTool, arguments))

	assert.Contains(t, client.callRefused(runTool, toolArguments{"secrets": []string{"GH_TOKEN"}, "command": []string{"gh", "pr", "list"}}),
		"\n  secretsctl vault add GH_TOKEN --tier basic --command 'gh pr *'")
	client.callRefused(runTool, toolArguments{"secrets": []string{"HANDLE"}, "command": []string{"env"}})
	client.callRefused(runTool, toolArguments{"secrets": []string{}, "command": []string{"deploy"}})
	assert.Equal(t, []string{
		"used run_with_secrets HANDLE deploy", "refused run_with_secrets missing-secret GH_TOKEN gh",
		"refused run_with_secrets command-not-allowed HANDLE env", "refused run_with_secrets bad-request",
	}, f.readVaultLog())
}

func TestMCPRunMasksBeforeTruncating(t *testing.T) {
	f := newDeployFixture(t, `printf "%$1s"; yes "$HANDLE" | head -n 50000; echo the end`)
	client := f.startMCP(mcpOptions{})
	for _, offset := range []int{16_370, 16_380} {
		text := client.callOK(runTool, makeDeployArguments(strconv.Itoa(offset)))
		assert.Less(t, len(text), 33_000)
		assert.Contains(t, text, "bytes are left out")
		assert.True(t, strings.HasSuffix(text, "<SECRET:HANDLE>\nthe end\n"))
		assert.NotRegexp(t, "ott|41%", text)
	}
}

func TestMCPRunKillsDescendantsOnTimeout(t *testing.T) {
	f := newDeployFixture(t, `echo started; (for _ in $(seq 600); do [ -e over ] && touch survived; sleep 0.05; done) & sleep 30`)
	arguments := makeDeployArguments()
	arguments["timeout_seconds"] = 1
	assert.Equal(t, "The command was stopped at its time limit.\n\nstdout:\nstarted\n", f.startMCP(mcpOptions{}).callOK(runTool, arguments))
	f.Write("over", "")
	time.Sleep(500 * time.Millisecond)
	assert.NoFileExists(t, f.Path("survived"))
}

// newGuardedFixture has a guarded secret, and a server that counts its requests.
func newGuardedFixture(t *testing.T) (f fixture, request toolArguments, requestCount *atomic.Int32) {
	f, requestCount = newVaultFixture(t), new(atomic.Int32)
	address := f.startShopServer(func(http.ResponseWriter, *http.Request) { requestCount.Add(1) }, "--tier", "guarded")
	return f, makeShopRequest(address + "/pay"), requestCount
}

func TestGuardedSecretRequiresApprovalPerUse(t *testing.T) {
	for _, protocol := range []string{"2025-06-18", "2025-11-25", "2026-07-28"} {
		t.Run(protocol, func(t *testing.T) {
			f, request, requestCount := newGuardedFixture(t)
			responses := make(chan *mcp.ElicitResult, 1)
			handleElicitation := func(_ context.Context, elicitation *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
				assert.Regexp(t, `^Send SHOP to 127.0.0.1:\d+, this once\?\n\nGET ".*/pay"\n"X-Key: {{secret:SHOP}}"$`, elicitation.Params.Message)
				return <-responses, nil
			}
			client := f.startMCP(mcpOptions{protocol: protocol, client: &mcp.ClientOptions{ElicitationHandler: handleElicitation}})

			responses <- &mcp.ElicitResult{Action: "accept", Content: toolArguments{"approve": true}}
			assert.Contains(t, client.callOK(requestTool, request), "HTTP 200 OK")
			for _, rejection := range []*mcp.ElicitResult{{Action: "decline"}, {Action: "cancel"}, {Action: "accept", Content: toolArguments{"approve": false}}} {
				responses <- rejection
				assert.Contains(t, client.callRefused(requestTool, request), "did not approve")
			}
			assert.Contains(t, f.startMCP(mcpOptions{protocol: protocol}).callRefused(requestTool, request), "cannot ask")
			assert.EqualValues(t, 1, requestCount.Load())
			assert.Len(t, f.readVaultLog(), 5)
		})
	}
}

func TestApprovalIsSingleUseAndBoundToRequest(t *testing.T) {
	f, request, requestCount := newGuardedFixture(t)
	client := f.startMCP(mcpOptions{client: &mcp.ClientOptions{
		Capabilities:   &mcp.ClientCapabilities{Elicitation: &mcp.ElicitationCapabilities{}},
		MultiRoundTrip: &mcp.MultiRoundTripOptions{Disabled: true},
	}})
	callWithApproval := func(arguments toolArguments, state string) *mcp.CallToolResult {
		result, err := client.CallTool(t.Context(), &mcp.CallToolParams{
			Name: requestTool, Arguments: arguments, RequestState: state,
			InputResponses: mcp.InputResponseMap{"approve": &mcp.ElicitResult{Action: "accept"}},
		})
		require.NoError(t, err)
		return result
	}
	prompt := callWithApproval(request, "")
	require.True(t, prompt.NeedsInput(), "nothing was asked yet")
	assert.True(t, callWithApproval(makeShopRequest(request["url"].(string)+"/more"), prompt.RequestState).NeedsInput())
	assert.False(t, callWithApproval(request, prompt.RequestState).NeedsInput())
	assert.True(t, callWithApproval(request, prompt.RequestState).NeedsInput())
	assert.EqualValues(t, 1, requestCount.Load())
}
