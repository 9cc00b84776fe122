package install

import (
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"syscall"

	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/jsonedit"
)

const maxFileSize = 64 << 20

// A pendingFile is the planned content of a file. Editing a copy does not change the original.
type pendingFile struct {
	text   string
	exists bool
	origin fileOrigin
	// a new file gets mode 0600
	private bool
}

// A fileOrigin is the state of a file before the first edit, which removal restores.
type fileOrigin struct {
	// the file is kept even if removal leaves it empty
	Existed bool `json:"existed,omitempty"`
	// see [jsonedit.Doc]
	OriginalEmptyText map[string]string `json:"hollows,omitempty"`
}

func readPendingFile(path string) (pendingFile, error) {
	data, err := filesystem.ReadLimited(path, maxFileSize)
	if errors.Is(err, fs.ErrNotExist) {
		return pendingFile{}, nil
	}
	if errors.Is(err, filesystem.ErrNotRegular) || errors.Is(err, syscall.ENOTDIR) {
		return pendingFile{}, errUnmanagedEntry
	}
	return pendingFile{text: string(data), exists: true}, err
}

// resolveSymlinks follows the symbolic links in path, which need not exist. Users link one agent's
// directories to another's, so two paths may name one file.
func resolveSymlinks(path string) string {
	dir := filepath.Dir(path)
	if dir == path {
		return path
	}
	path = filepath.Join(resolveSymlinks(dir), filepath.Base(path))
	if target, err := filesystem.ResolveWriteTarget(path); err == nil {
		return filepath.Clean(target)
	}
	return path
}

func (d *pendingFile) write(text string) {
	if text != d.text {
		d.text, d.exists = text, text != "" || d.origin.Existed
	}
}

func (d *pendingFile) editJSON(edit func(*jsonedit.Doc) error) error {
	doc, err := jsonedit.Parse(d.text)
	if err != nil {
		return err
	}
	maps.Copy(doc.OriginalEmptyText, d.origin.OriginalEmptyText)
	if err := edit(doc); err != nil {
		return err
	}
	d.origin.OriginalEmptyText = doc.OriginalEmptyText
	d.write(doc.String())
	return nil
}
