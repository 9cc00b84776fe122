package safeenv

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"secrets-guard/internal/filesystem"
)

// MaxFileBytes is the size limit of one input.
const MaxFileBytes = 4 << 20

// A secret manager that mounts a FIFO has it open already, but may ask the user before it writes.
const fifoOpenTimeout, fifoReadTimeout = 2 * time.Second, 20 * time.Second

var (
	errTooLarge = fmt.Errorf("larger than the limit of %d MiB", MaxFileBytes>>20)
	errNoWriter = errors.New("a named pipe that no program writes to; ask the user to start or unlock the secret manager that provides it")
	errNoData   = fmt.Errorf("a named pipe that did not end within %v; ask the user to approve the request in their secret manager, and retry", fifoReadTimeout)
)

// ReadFile returns the content of a regular file or a FIFO, or of stdin if path is "-". The error does
// not contain path, which may be a secret by mistake.
func ReadFile(path string, stdin io.Reader) (data []byte, err error) {
	if path == "-" {
		data, err = readAll(stdin)
	} else if info, statErr := os.Stat(path); statErr == nil && info.Mode()&fs.ModeNamedPipe != 0 {
		data, err = readFIFO(path)
	} else {
		data, err = filesystem.ReadLimited(path, MaxFileBytes)
	}
	if errors.Is(err, filesystem.ErrTooLarge) {
		return nil, errTooLarge
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, pathErr.Err
	}
	return data, err
}

func readAll(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxFileBytes+1))
	if len(data) > MaxFileBytes {
		return nil, errTooLarge
	}
	return data, err
}

// readFIFO reads in a goroutine, because opening a FIFO has no deadline. After a timeout the goroutine
// stays blocked until the process exits.
func readFIFO(path string) ([]byte, error) {
	type result struct {
		data []byte
		err  error
	}
	opened, done := make(chan struct{}), make(chan result, 1)
	go func() {
		var data []byte
		file, err := os.Open(path)
		close(opened)
		if err == nil {
			data, err = readAll(file)
			_ = file.Close()
		}
		done <- result{data, err}
	}()
	select {
	case <-opened:
	case <-time.After(fifoOpenTimeout):
		return nil, errNoWriter
	}
	select {
	case r := <-done:
		return r.data, r.err
	case <-time.After(fifoReadTimeout):
		return nil, errNoData
	}
}
