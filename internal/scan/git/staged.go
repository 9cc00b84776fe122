package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"

	"secrets-guard/internal/process"
)

// FindCommitTarget returns the repository that a commit in dir would modify. Unlike [FindEnclosing] it
// respects git's variables, because `git commit -a` gives its hooks a temporary index.
func FindCommitTarget(ctx context.Context, env process.Env, dir string) (*Repository, error) {
	current := &Repository{Root: dir, env: env}
	root, err := current.runGit(ctx, "rev-parse", "--show-toplevel")
	if err != nil && FindEnclosing(env, dir) == nil {
		return nil, fmt.Errorf("%s is not in a git repository, so nothing is staged", dir)
	}
	return &Repository{Root: current.resolvePath(root), env: env}, err
}

// A Change is a regular file that the next commit adds or modifies.
type Change struct {
	Path     string // from the root, with forward slashes
	Old, New string // blob ids; Old is empty for a new file
}

// ListStaged returns the changes in the index.
func (r *Repository) ListStaged(ctx context.Context) ([]Change, error) {
	out, err := r.runGit(ctx, "diff", "--cached", "--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules=all", "--diff-filter=AMT")
	if err != nil {
		return nil, err
	}
	return parseChanges(out)
}

func parseChanges(diff string) (changes []Change, err error) {
	for record := range slices.Chunk(splitNUL(diff), 2) {
		var oldMode, newMode string
		change := Change{Path: record[len(record)-1]}
		if _, err := fmt.Sscan(strings.TrimPrefix(record[0], ":"), &oldMode, &newMode, &change.Old, &change.New); err != nil {
			return nil, errors.New("cannot parse the output of git diff")
		}
		if !isRegular(oldMode) {
			change.Old = ""
		}
		if isRegular(newMode) {
			changes = append(changes, change)
		}
	}
	return changes, nil
}

func isRegular(mode string) bool { return strings.HasPrefix(mode, "100") }

// A BlobReader reads blobs sequentially, with no filter applied.
type BlobReader struct {
	cmd       *exec.Cmd
	requests  io.WriteCloser
	responses *bufio.Reader
}

// NewBlobReader starts a reader, which the caller must close.
func (r *Repository) NewBlobReader(ctx context.Context) (*BlobReader, error) {
	cmd := r.newCommand(ctx, "cat-file", "--batch")
	requests, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	responses, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &BlobReader{cmd, requests, bufio.NewReader(responses)}, cmd.Start()
}

// Read calls consume with the content of the blob id. consume need not read all of it.
func (b *BlobReader) Read(id string, consume func(io.Reader) error) error {
	fmt.Fprintln(b.requests, id) // a write error results in an invalid header
	header, _ := b.responses.ReadString('\n')
	content := &io.LimitedReader{R: b.responses}
	if _, err := fmt.Sscanf(header, id+" blob %d", &content.N); err != nil {
		return errors.New("git cannot read its content")
	}
	err := consume(content)
	_, discardErr := io.CopyN(io.Discard, b.responses, content.N+int64(len("\n")))
	return errors.Join(err, discardErr)
}

// Close waits for git to exit.
func (b *BlobReader) Close() error { return errors.Join(b.requests.Close(), b.cmd.Wait()) }
