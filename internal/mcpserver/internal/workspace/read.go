package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"
	"unicode/utf8"

	"secrets-guard/internal/filesystem"
)

// MaxFileMiB is the size of the largest file that is read or searched.
const MaxFileMiB = 32

var (
	errIsDirectory = errors.New("is a directory; list it with repo_list_files")
	errNotRegular  = errors.New("is not a regular file")
	errBinary      = errors.New("is not text")
	errTooLarge    = fmt.Errorf("is larger than the limit of %d MiB", MaxFileMiB)
	errHardLink    = errors.New("is a hard link, and another of its names is secret, left out or outside the project")
)

// Read returns the masked content of the text file name, which is absolute or relative to the root.
func (w *Workspace) Read(name string) (masked []byte, err error) {
	file, err := w.resolveEntry(name)
	if err == nil {
		masked, err = w.readMasked(file, new(buffers))
	}
	if err != nil {
		return nil, w.wrapPathError(name, err)
	}
	return masked, nil
}

func (w *Workspace) wrapPathError(name string, err error) error {
	const maxNameBytes = 500
	return fmt.Errorf("%q %w", Excerpt([]byte(w.redactor.MaskString(name)), 0, maxNameBytes), err)
}

// A buffers are reused across files. The result of readMasked is valid until their next use.
type buffers struct{ content, lower []byte }

func (w *Workspace) readMasked(entry fileEntry, b *buffers) ([]byte, error) {
	switch {
	case entry.info.IsDir():
		return nil, errIsDirectory
	case !entry.info.Mode().IsRegular():
		return nil, errNotRegular
	case entry.info.Size() > MaxFileMiB<<20:
		return nil, errTooLarge
	case w.hasHiddenLink(entry):
		return nil, errHardLink
	}
	// O_NONBLOCK prevents blocking on a FIFO that has just replaced the file.
	file, err := w.root.OpenFile(entry.path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, wrapReadError(err)
	}
	defer file.Close()
	if opened, err := file.Stat(); err != nil || !os.SameFile(entry.info, opened) {
		return nil, errors.New("has just been replaced; try again")
	}
	text, err := b.readText(file, int(entry.info.Size()))
	if err != nil {
		return nil, err
	}
	masked, _ := w.redactor.Mask(text)
	return masked, nil
}

// readText detects most binary files by their first bytes, without reading the rest.
func (b *buffers) readText(file io.Reader, size int) (text []byte, err error) {
	const sniffBytes = 64 << 10
	b.content = b.content[:0]
	for _, end := range slices.Compact([]int{min(size, sniffBytes), size}) {
		from := len(b.content)
		b.content = slices.Grow(b.content, end-from)[:end]
		if _, err := io.ReadFull(file, b.content[from:]); err != nil {
			return nil, wrapReadError(err)
		}
		if text = filesystem.DecodeText(b.content); bytes.IndexByte(text, 0) >= 0 {
			return nil, errBinary
		}
	}
	return text, nil
}

func wrapReadError(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot be read: %w", err)
}

// Excerpt returns a masked line as valid UTF-8. If line is longer than width, it keeps width bytes
// around offset and states how many it omitted.
func Excerpt(line []byte, offset, width int) string {
	start := max(0, min(offset-width/4, len(line)-width))
	end := min(start+width, len(line))
	for range utf8.UTFMax - 1 {
		if start > 0 && !utf8.RuneStart(line[start]) {
			start--
		}
		if end < len(line) && !utf8.RuneStart(line[end]) {
			end++
		}
	}
	formatOmission := func(byteCount int) string {
		if byteCount == 0 {
			return ""
		}
		return fmt.Sprintf("[%d bytes cut]", byteCount)
	}
	return formatOmission(start) + strings.ToValidUTF8(string(line[start:end]), "\uFFFD") + formatOmission(len(line)-end)
}
