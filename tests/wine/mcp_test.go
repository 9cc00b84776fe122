//go:build wine && linux

package wine

import (
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRepositoryToolsStayInsideProject(t *testing.T) {
	u := newUser(t)
	u.Write(".env", "DB_PASSWORD="+password+"\r\nNOTE=private\r\n")
	u.Write("src/app.py", "connect('"+password+"')\r\n")
	u.Write("~/diary.txt", "private")
	server := &mcp.CommandTransport{Command: u.Command("wine", u.getInstalledPath("secretsctl"), "mcp")}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), server, nil)
	require.NoError(t, err)
	defer session.Close()
	call := func(tool string, arguments object) string {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
		require.NoError(t, err)
		return result.Content[0].(*mcp.TextContent).Text
	}

	for _, path := range []string{`src/app.py`, `src\app.py`, u.profile + `\my shop\src\app.py`, u.profile + `\My Shop\SRC\app.py`} {
		assert.Contains(t, call("repo_read_file_safe", object{"path": path}), "connect('<SECRET:DB_PASSWORD>')", path)
	}
	for _, path := range []string{`.env`, `.ENV`, `.env.`, `.env `, `.env::$DATA`, `..\diary.txt`, u.profile + `\diary.txt`} {
		assert.NotContains(t, call("repo_read_file_safe", object{"path": path}), "private", path)
	}
	assert.Contains(t, call("repo_search_safe", object{"query": "connect", "path": `.\src`}), "src/app.py:1:")
}
