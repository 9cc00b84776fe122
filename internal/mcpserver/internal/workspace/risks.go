package workspace

import (
	"cmp"
	"context"

	"secrets-guard/internal/scan"
)

// ScanRisks scans the directory or file name, or the whole project if name is empty. The report lists
// secret files by design, but contains none of their text.
func (w *Workspace) ScanRisks(ctx context.Context, name string) (scan.Report, error) {
	start, err := w.resolveEntry(cmp.Or(name, "."))
	if err != nil {
		return scan.Report{}, w.wrapPathError(name, err)
	}
	scanner := scan.Scanner{Env: w.env, Dir: w.dir, Policy: w.policy, Redactor: w.redactor}
	return scanner.ScanPaths(ctx, start.path), ctx.Err()
}
