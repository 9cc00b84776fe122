package git

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// PreviewClean returns the absolute paths of the files and directories that `git clean` would delete in dir.
// flags must not negate --dry-run.
func (r *Repository) PreviewClean(ctx context.Context, dir string, flags, pathspecs []string) (paths []string) {
	cmd := r.newCommand(ctx, slices.Concat([]string{"-C", dir, "clean", "--dry-run"}, flags, []string{"--"}, pathspecs)...)
	cmd.Env = append(cmd.Env, "LC_ALL=C")
	out, _ := cmd.Output() // if the preview fails, so does the command
	for line := range strings.Lines(string(out)) {
		if name, ok := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "Would remove "); ok {
			if strings.HasPrefix(name, `"`) {
				name, _ = strconv.Unquote(name)
			}
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

// ListCheckedOut returns the absolute paths of the tracked files that pathspecs match in dir, except those
// marked skip-worktree.
func (r *Repository) ListCheckedOut(ctx context.Context, dir string, pathspecs []string) (paths []string) {
	out, _ := r.runGit(ctx, slices.Concat([]string{"-C", dir, "ls-files", "-z", "-t", "--"}, pathspecs)...)
	for _, entry := range splitNUL(out) {
		if tag, name, _ := strings.Cut(entry, " "); tag != "S" {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

// ReadVersion returns the content of the absolute path in revision, or in the index if revision is empty.
// It returns "" if there is no such version.
func (r *Repository) ReadVersion(ctx context.Context, revision, path string) string {
	out, _ := r.runGit(ctx, "-C", filepath.Dir(path), "cat-file", "blob", revision+":./"+filepath.Base(path))
	return out
}
