//go:build !unix

package transcript

import (
	"context"
	"io/fs"

	"secrets-guard/internal/process"
)

// isOwnedByUser returns true, because each user has a private temporary directory.
func isOwnedByUser(fs.FileInfo) bool { return true }

// listOpenFiles returns none, because Windows itself refuses to replace a file that is open.
func listOpenFiles(context.Context, process.Env) (map[string]bool, error) { return nil, nil }
