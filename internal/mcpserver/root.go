//nolint:staticcheck // roots are deprecated, but some editors report their project in no other way
package mcpserver

import (
	"cmp"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"secrets-guard/internal/config"
	"secrets-guard/internal/mcpserver/internal/workspace"
)

const rootsInputID = "roots"

// resolveProjectDir returns, in order of precedence, --root, a root of the client, or the project that
// contains the working directory. If the client's roots are unknown, it returns an input request, and
// the client repeats the call with the response.
func (s *server) resolveProjectDir(request *mcp.CallToolRequest) (dir string, inputRequests mcp.InputRequestMap) {
	if s.root != "" {
		return s.root, nil
	}
	response, hasResponse := request.Params.InputResponses[rootsInputID]
	if client := request.ClientCapabilities(); !hasResponse && client != nil && client.RootsV2 != nil {
		return "", mcp.InputRequestMap{rootsInputID: &mcp.ListRootsParams{}}
	}
	if roots := listLocalRoots(response); len(roots) > 0 {
		return roots[max(0, slices.Index(roots, s.dir))], nil
	}
	// A home directory under version control is not a project.
	if root := config.ProjectRoot(s.dir); !workspace.IsTooBroad(s.env.Home(), root) {
		return root, nil
	}
	return s.dir, nil
}

// listLocalRoots returns the roots that are on this machine.
func listLocalRoots(response mcp.InputResponse) (dirs []string) {
	list, ok := response.(*mcp.ListRootsResult)
	if !ok {
		return nil
	}
	for _, root := range list.Roots {
		uri, err := url.Parse(root.URI)
		if err != nil || uri.Scheme != "file" || cmp.Or(uri.Host, "localhost") != "localhost" {
			continue
		}
		dir := uri.Path
		if drivePath := strings.TrimPrefix(dir, "/"); filepath.VolumeName(drivePath) != "" {
			dir = drivePath
		}
		dirs = append(dirs, filepath.Clean(dir))
	}
	return dirs
}
