//go:build unix

package filesystem

import (
	"io/fs"
	"os"
	"syscall"
)

// preserveOwner gives file the owner of old, so that sudo does not leave a user's file owned by root. It
// ignores errors, because other users may not change ownership.
func preserveOwner(file *os.File, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(int(stat.Uid), int(stat.Gid))
	}
}
