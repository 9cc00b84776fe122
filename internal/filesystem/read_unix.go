//go:build unix

package filesystem

import (
	"errors"
	"io/fs"
	"slices"
	"syscall"
)

// readPrefix returns at most limit bytes of the regular file path, whose size was last seen to be size.
// It uses three system calls, where an os.File takes five and starts the poller: a hook reads dozens of files.
func readPrefix(path string, size int64, limit int) ([]byte, error) {
	const flags = syscall.O_RDONLY | syscall.O_NONBLOCK | syscall.O_CLOEXEC
	fd, err := syscall.Open(path, flags, 0)
	for errors.Is(err, syscall.EINTR) {
		fd, err = syscall.Open(path, flags, 0)
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	defer syscall.Close(fd)

	data := make([]byte, 0, min(size+1, int64(limit)))
	for len(data) < limit {
		data = slices.Grow(data, 1)
		n, err := syscall.Read(fd, data[len(data):min(cap(data), limit)])
		if errors.Is(err, syscall.EINTR) {
			continue
		} else if err != nil {
			return data, &fs.PathError{Op: "read", Path: path, Err: err}
		}
		if data = data[:len(data)+n]; n == 0 || int64(len(data)) == size {
			break
		}
	}
	return data, nil
}
