package cli

import (
	"context"
	"strings"

	"secrets-guard/internal/mcpserver"
	"secrets-guard/internal/process"
)

type mcpCmd struct {
	Root string `placeholder:"DIR" help:"The project to serve (default: the one that the client names, or else the one that contains the working directory)."`
}

func (c mcpCmd) Run(p process.Process) error {
	root := ""
	// An editor without a workspace does not expand ${workspaceFolder}.
	if c.Root != "" && !strings.HasPrefix(c.Root, "${") {
		root = resolvePath(p, c.Root)
	}
	return mcpserver.Serve(context.Background(), p, root)
}
