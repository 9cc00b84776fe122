// Package mcpserver serves the repository, policy and vault tools over MCP on stdio.
package mcpserver

import (
	"context"
	"errors"
	"io"
	"log"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"secrets-guard/internal/process"
)

const instructions = "These tools read the project without showing its secrets. Use them for files that may contain " +
	"credentials, such as configuration and logs, and when another tool is blocked. <REDACTED:n> and <SECRET:NAME> " +
	"are masks: the real value is still in the file, so edit around a mask that has no tag. " +
	"To use a secret from the user's vault without seeing it, start with list_secrets."

// Serve serves one client on the streams of p until it disconnects. A non-empty root overrides the client's roots.
func Serve(ctx context.Context, p process.Process, root string) error {
	s := &server{env: p.Env, dir: p.Dir, root: root, log: log.New(p.Stderr, "secretsctl: ", 0)}
	s.sdk = mcp.NewServer(
		&mcp.Implementation{Name: "secrets-guard", Version: process.Version},
		&mcp.ServerOptions{Instructions: instructions, Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}},
	)

	addRepositoryTools(s)
	addPolicyTools(s)
	addVaultTools(s)

	s.sdk.AddReceivingMiddleware(maskErrors)
	err := s.sdk.Run(ctx, &drainingTransport{in: p.Stdin, out: p.Stdout})
	if err != nil && !errors.Is(err, io.EOF) { // not wrapped, because it may quote the input
		return errors.New("the client disconnected or sent something other than MCP; see secretsctl connect --help")
	}
	return nil
}

type server struct {
	sdk       *mcp.Server
	env       process.Env
	dir, root string
	log       *log.Logger // agents record a server's stderr for the user
}
