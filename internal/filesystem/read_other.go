//go:build !unix

package filesystem

import (
	"bytes"
	"io"
	"os"
)

// readPrefix returns at most limit bytes of the regular file path, whose size was last seen to be size.
func readPrefix(path string, size int64, limit int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content := bytes.NewBuffer(make([]byte, 0, min(size, int64(limit))+bytes.MinRead))
	_, err = content.ReadFrom(io.LimitReader(file, int64(limit)))
	return content.Bytes(), err
}
