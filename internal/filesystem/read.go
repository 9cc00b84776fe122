// Package filesystem has bounded reads, atomic writes, text decoding and path comparisons.
package filesystem

import (
	"errors"
	"io/fs"
	"os"
)

var (
	// ErrNotRegular reports a directory, a FIFO or a device.
	ErrNotRegular = errors.New("not a regular file")
	// ErrTooLarge reports a file that is longer than the limit.
	ErrTooLarge = errors.New("file too large")
)

// ReadLimited returns the content of a regular file, and never blocks on a FIFO. If the file is longer
// than limit, it returns the first limit bytes and [ErrTooLarge].
func ReadLimited(path string, limit int) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	return ReadStatted(path, info, limit)
}

// ReadStatted is [ReadLimited] for a caller that has the result of [os.Stat] already.
func ReadStatted(path string, info fs.FileInfo, limit int) ([]byte, error) {
	// Opening a FIFO would consume data that is meant for another reader.
	if !info.Mode().IsRegular() {
		return nil, &fs.PathError{Op: "read", Path: path, Err: ErrNotRegular}
	}
	data, err := readPrefix(path, info.Size(), limit+1)
	if len(data) > limit {
		return data[:limit], &fs.PathError{Op: "read", Path: path, Err: ErrTooLarge}
	}
	return data, err
}
