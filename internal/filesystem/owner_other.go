//go:build !unix

package filesystem

import (
	"io/fs"
	"os"
)

// preserveOwner does nothing, because a file inherits its access rights from its directory.
func preserveOwner(*os.File, fs.FileInfo) {}
