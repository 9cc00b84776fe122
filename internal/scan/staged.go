package scan

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/scan/git"
	"secrets-guard/internal/scan/walk"
)

// ScanStaged scans the changes in git's index, limited to paths if there are any. It omits a value that
// the same file contains in the last commit.
func (s *Scanner) ScanStaged(ctx context.Context, paths ...string) Report {
	c := &collector{Scanner: s}
	c.addErrors(c.scanIndex(ctx, paths))
	return Merge(c.report)
}

func (c *collector) scanIndex(ctx context.Context, paths []string) error {
	repo, err := git.FindCommitTarget(ctx, c.Env, c.Dir)
	if err != nil {
		return err
	}
	changes, err := repo.ListStaged(ctx)
	if err != nil {
		return err
	}
	blobs, err := repo.NewBlobReader(ctx)
	if err != nil {
		return err
	}
	defer blobs.Close()
	for _, change := range changes {
		entry := walk.Entry{Path: filepath.Join(repo.Root, change.Path), Status: walk.Tracked}
		if len(paths) > 0 && !c.isWithinAny(paths, entry.Path) {
			continue
		}
		if err := c.scanChange(blobs, change, entry); err != nil {
			c.addErrors(fmt.Errorf("%s: %w", entry.Path, err))
		}
	}
	return nil
}

func (c *collector) scanChange(blobs *git.BlobReader, change git.Change, entry walk.Entry) error {
	committed := map[string]bool{}
	if change.Old != "" {
		// If the old blob is unavailable, as in a partial clone, every value is new.
		_ = blobs.Read(change.Old, func(content io.Reader) error {
			_, err := c.scanContent(entry, content, true, func(secret string) bool { committed[secret] = true; return false })
			return err
		})
	}
	return blobs.Read(change.New, func(content io.Reader) error {
		result, err := c.scanContent(entry, content, true, func(secret string) bool { return !committed[secret] })
		c.addResult(entry.Path, result)
		return err
	})
}

func (c *collector) isWithinAny(paths []string, file string) bool {
	return slices.ContainsFunc(paths, func(path string) bool {
		_, ok := filesystem.RelativeWithin(filesystem.ResolvePath(c.Dir, path), file)
		return ok
	})
}
