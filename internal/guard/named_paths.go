package guard

import (
	"path/filepath"
	"slices"
	"strings"

	"secrets-guard/internal/inventory/pathindex"
)

// maxNamedPaths is the number of distinct paths that are recorded for one call.
const maxNamedPaths = 64

// IndexNamedPaths adds to the inventory's index the paths that the evaluated calls name, and the directories
// that they enter. dir is the working directory of the agent.
func (g *Guard) IndexNamedPaths(dir string) {
	pathindex.AddNamedPaths(g.env, g.paths, dir, g.namedPaths)
}

// recordCommandPaths records the directory in which words run, and the paths among them.
func (sh *shell) recordCommandPaths(words []string) {
	if len(sh.namedPaths) == maxNamedPaths {
		return
	}
	sh.recordPath(pathindex.Directory, sh.dir)
	for kind, name := range pathindex.ListArgumentPaths(words) {
		if kind != pathindex.Operand || strings.ContainsAny(name, `/\.`) {
			sh.recordPath(kind, name)
		}
	}
}

func (sh *shell) recordPath(kind pathindex.Kind, name string) {
	if len(sh.namedPaths) == maxNamedPaths || !sh.isLocalPath(name) || !sh.isLocalPath(sh.dir) {
		return
	}
	named := pathindex.NamedPath{Kind: kind, Path: filepath.FromSlash(sh.resolvePath(name))}
	if !slices.Contains(sh.namedPaths, named) {
		sh.namedPaths = append(sh.namedPaths, named)
	}
}
