package pathindex

import (
	"path/filepath"
	"slices"
	"strings"

	"secrets-guard/internal/config"
	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/secretpath"
)

// maxNamedDescendants is the number of directories that are listed below a named directory.
const maxNamedDescendants = 200

// listRoots returns the directories to search for the working directory dir, nearest first.
func listRoots(policy secretpath.Policy, dir string, named []NamedPath) (roots []root) {
	if policy.Config.Root == "" {
		return nil
	}
	add := func(path string, remaining *int) {
		if policy.IsSystemDirectory(path) {
			remaining = nil // it contains other projects, or none
		}
		roots = append(roots, root{path, remaining})
	}
	// Loaders such as direnv also search the ancestors of a directory.
	addWithAncestors := func(path string, remaining *int) {
		add(path, remaining)
		for parent := filepath.Dir(path); !policy.IsSystemDirectory(parent) && parent != path; path, parent = parent, filepath.Dir(parent) {
			add(parent, nil)
		}
	}
	project, projectRemaining := policy.Config.Root, new(maxDirectories)
	addWithAncestors(filepath.Clean(dir), projectRemaining)
	add(project, projectRemaining)
	for _, name := range slices.Backward(named) {
		if name.Kind == Directory {
			addWithAncestors(name.Path, new(maxNamedDescendants))
		}
	}
	if checkout := findMainCheckout(project); checkout != "" {
		add(checkout, projectRemaining)
	}
	// The project may be a submodule, or another nested repository.
	if outer := config.ProjectRoot(filepath.Dir(project)); !policy.IsSystemDirectory(outer) && filesystem.Exists(filepath.Join(outer, ".git")) {
		add(outer, projectRemaining)
	}
	return roots
}

// findMainCheckout returns the main working tree if project is a linked one, and otherwise "". A linked
// working tree lacks the ignored files, so its programs often load those of the main one.
func findMainCheckout(project string) string {
	const maxPathBytes = 4096
	link, _ := filesystem.ReadLimited(filepath.Join(project, ".git"), maxPathBytes)
	gitDir, ok := strings.CutPrefix(strings.TrimSpace(string(link)), "gitdir: ")
	if !ok {
		return ""
	}
	gitDir = filesystem.ResolvePath(project, gitDir)
	common, err := filesystem.ReadLimited(filepath.Join(gitDir, "commondir"), maxPathBytes)
	commonDir := filesystem.ResolvePath(gitDir, strings.TrimSpace(string(common)))
	if err != nil || !strings.HasPrefix(filepath.Base(commonDir), ".") { // .git, or .bare beside its working trees
		return ""
	}
	return filepath.Dir(commonDir)
}
