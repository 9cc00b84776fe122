package git

import "context"

// IsIgnored reports whether git ignores path and does not track it. It is false if git fails.
func (r *Repository) IsIgnored(ctx context.Context, path string) bool {
	_, err := r.runGit(ctx, "check-ignore", "--quiet", "--", path)
	return err == nil
}

// ListUnignored returns the slash-separated paths, relative to Root, that are tracked or not ignored.
func (r *Repository) ListUnignored(ctx context.Context) ([]string, error) {
	out, err := r.runGit(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	return splitNUL(out), err
}
