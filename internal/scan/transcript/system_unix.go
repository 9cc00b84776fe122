//go:build unix

package transcript

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"

	"secrets-guard/internal/process"
)

// isOwnedByUser reports whether the current user owns the file that info describes.
func isOwnedByUser(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return !ok || int(stat.Uid) == os.Getuid()
}

// listOpenFiles returns the resolved paths that the current user's processes have open.
func listOpenFiles(ctx context.Context, env process.Env) (map[string]bool, error) {
	open := map[string]bool{}
	if runtime.GOOS == "linux" {
		descriptors, _ := filepath.Glob("/proc/[0-9]*/fd/*") // the pattern is valid
		for _, descriptor := range descriptors {
			if path, err := os.Readlink(descriptor); err == nil {
				open[path] = true
			}
		}
		return open, nil
	}
	lsof := exec.CommandContext(ctx, "lsof", "-nPw", "-Fn", "-u", strconv.Itoa(os.Getuid()))
	lsof.Env = env
	out, err := lsof.Output()
	if len(out) == 0 { // lsof exits with an error if it cannot inspect even one process
		return nil, fmt.Errorf("cannot determine which files are in use: %w", errors.Join(err, errors.New("lsof listed none")))
	}
	for line := range strings.SplitSeq(string(out), "\n") {
		open[strings.TrimPrefix(line, "n")] = true
	}
	return open, nil
}
