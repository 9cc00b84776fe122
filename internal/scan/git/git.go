// Package git queries a repository that may be untrusted. It runs no program that the repository's
// configuration names, and fetches nothing.
package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/process"
)

// A Repository is a working tree: a clone, a submodule or a linked worktree.
type Repository struct {
	Root string
	env  process.Env
}

// Open returns the repository whose root is dir, or nil. It ignores the variables with which git points
// a hook at the calling repository.
func Open(env process.Env, dir string) *Repository {
	link, err := os.Stat(filepath.Join(dir, ".git"))
	if err == nil && !link.Mode().IsRegular() {
		_, err = os.Stat(filepath.Join(dir, ".git", "HEAD"))
	}
	if err != nil {
		return nil
	}
	return &Repository{Root: dir, env: slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"}, name)
	})}
}

// FindEnclosing returns the repository that contains the absolute path dir, or nil.
func FindEnclosing(env process.Env, dir string) *Repository {
	for ; ; dir = filepath.Dir(dir) {
		if repo := Open(env, dir); repo != nil || dir == filepath.Dir(dir) {
			return repo
		}
	}
}

// ListTracked returns the sorted, slash-separated paths in the index, relative to Root.
func (r *Repository) ListTracked(ctx context.Context) ([]string, error) {
	out, err := r.runGit(ctx, "ls-files", "-z")
	return splitNUL(out), err
}

// ListExcludeFiles returns the possible ignore files outside the working tree, lowest precedence first.
func (r *Repository) ListExcludeFiles(ctx context.Context) ([]string, error) {
	defaultPath := filepath.Join(r.env.ConfigHome(), "git", "ignore")
	global, err := r.runGit(ctx, "config", "--type=path", "--default="+defaultPath, "core.excludesFile")
	if err != nil {
		return nil, err
	}
	local, err := r.runGit(ctx, "rev-parse", "--git-path", "info/exclude")
	return []string{r.resolvePath(global), r.resolvePath(local)}, err
}

func (r *Repository) resolvePath(line string) string {
	return filesystem.ResolvePath(r.Root, filepath.FromSlash(strings.TrimSuffix(line, "\n")))
}

func (r *Repository) newCommand(ctx context.Context, args ...string) *exec.Cmd {
	disableHooks := []string{"-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.DevNull}
	cmd := exec.CommandContext(ctx, "git", append(disableHooks, args...)...)
	// A partial clone would fetch a missing object with a program that its configuration names.
	cmd.Dir, cmd.Env = r.Root, slices.Concat(r.env, []string{"GIT_ALLOW_PROTOCOL=", "GIT_OPTIONAL_LOCKS=0"})
	return cmd
}

func (r *Repository) runGit(ctx context.Context, args ...string) (string, error) {
	out, err := r.newCommand(ctx, args...).Output()
	if _, isExitError := errors.AsType[*exec.ExitError](err); isExitError {
		// git's stderr is omitted because it may quote the configuration.
		return "", fmt.Errorf("%s: git %s failed; run `git status` there to see why", r.Root, args[0])
	}
	return string(out), err
}

func splitNUL(out string) []string {
	fields := strings.Split(out, "\x00")
	return fields[:len(fields)-1]
}
