package tests

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type toolArguments = map[string]any

// An mcpClient calls the built server through the Go SDK.
type mcpClient struct {
	*mcp.ClientSession
	t *testing.T
}

// mcpOptions configures a test client and its server. The zero value starts the server in the project.
type mcpOptions struct {
	dir      string
	flags    []string
	roots    []string
	protocol string
	client   *mcp.ClientOptions
}

func (f fixture) startMCP(options mcpOptions) mcpClient {
	f.t.Helper()
	server := f.Command("secretsctl", append([]string{"mcp"}, options.flags...)...)
	server.Dir = f.Path(options.dir)
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, options.client)
	for _, root := range options.roots {
		client.AddRoots(&mcp.Root{URI: root}) //nolint:staticcheck // deprecated, and in use
	}
	session, err := client.Connect(f.t.Context(), &mcp.CommandTransport{Command: server}, &mcp.ClientSessionOptions{ProtocolVersion: options.protocol})
	require.NoError(f.t, err)
	f.t.Cleanup(func() { _ = session.Close() })
	return mcpClient{session, f.t}
}

func (c mcpClient) call(tool string, arguments toolArguments) (text string, refused bool) {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(c.t.Context(), time.Minute)
	defer cancel()
	result, err := c.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments})
	require.NoError(c.t, err)
	require.Len(c.t, result.Content, 1)
	return result.Content[0].(*mcp.TextContent).Text, result.IsError
}

// callOK calls tool, and asserts that it succeeds.
func (c mcpClient) callOK(tool string, arguments toolArguments) string {
	c.t.Helper()
	text, refused := c.call(tool, arguments)
	assert.False(c.t, refused, "%s %v: %s", tool, arguments, text)
	return text
}

// callRefused calls tool, and asserts that it fails.
func (c mcpClient) callRefused(tool string, arguments toolArguments) string {
	c.t.Helper()
	text, refused := c.call(tool, arguments)
	assert.True(c.t, refused, "%s %v: %s", tool, arguments, text)
	return text
}

const (
	listTool    = "repo_list_files"
	readTool    = "repo_read_file_safe"
	searchTool  = "repo_search_safe"
	risksTool   = "repo_scan_risks"
	explainTool = "policy_explain"
)

func (c mcpClient) readFile(path string) string {
	c.t.Helper()
	return c.callOK(readTool, toolArguments{"path": path})
}

func (c mcpClient) listFiles() []string {
	c.t.Helper()
	return strings.Fields(c.callOK(listTool, nil))
}

func (c mcpClient) searchFiles(query string) string {
	c.t.Helper()
	return c.callOK(searchTool, toolArguments{"query": query})
}
