// Package edit creates and modifies configuration files. An edit preserves
// comments, order, encoding and line endings.
package edit

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"secrets-guard/internal/config"
	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/process"
)

const preamble = `# secrets-guard. This file says where secrets live, and never contains one.
version = 1
`

// A File is a valid configuration file, with edits that [File.Save] will write.
type File struct {
	Path string
	config.Outline

	env          process.Env
	root         string
	shared       bool   // set for a project's file
	stored       []byte // the bytes on disk
	originalText string // the text before any edit
	text         string
}

// OpenUser reads the user's file, which need not exist. Relative paths in it resolve against root.
func OpenUser(env process.Env, root string) (*File, error) {
	path := config.UserFile(env)
	if path == "" {
		return nil, errors.New("there is no home directory to keep the configuration in; set HOME")
	}
	f := &File{Path: path, env: env, root: root}
	return f, f.open()
}

// OpenProject reads a project's file, which need not exist.
func OpenProject(env process.Env, root string) (*File, error) {
	f := &File{Path: filepath.Join(root, config.ProjectFileName), env: env, root: root, shared: true}
	// A cloned project must not be able to redirect the write.
	if _, err := os.Readlink(f.Path); err == nil {
		return nil, fmt.Errorf("%s is a link; replace it with a file", f.Path)
	}
	return f, f.open()
}

func (f *File) open() (err error) {
	if f.stored, err = f.read(); err != nil {
		return err
	}
	f.originalText = string(filesystem.DecodeText(f.stored))
	if err := f.setText(f.originalText); err != nil {
		return fmt.Errorf("%w; fix that first", err)
	}
	return nil
}

func (f *File) read() ([]byte, error) {
	data, err := filesystem.ReadLimited(f.Path, config.MaxFileKiB<<10)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// setText validates and stores text. Every edit goes through it, so the text is always valid.
func (f *File) setText(text string) error {
	outline, problems := config.Parse(f.env, f.root, f.Path, []byte(text))
	if len(problems) > 0 {
		return problems[0]
	}
	f.text, f.Outline = text, outline
	return nil
}

// Changed reports whether there are unsaved edits.
func (f *File) Changed() bool { return f.text != f.originalText }

// Save writes the edits atomically, if there are any. It creates a user's file with mode 0600.
func (f *File) Save() error {
	if !f.Changed() {
		return nil
	}
	data := filesystem.EncodeTextLike(f.stored, f.text)
	if len(data) > config.MaxFileKiB<<10 {
		return fmt.Errorf("%s would pass the limit of %d KiB; choose fewer entries", f.Path, config.MaxFileKiB)
	}
	if current, err := f.read(); err != nil || !bytes.Equal(current, f.stored) {
		return fmt.Errorf("%s was changed in the meantime; run this again", f.Path)
	}
	perm := fs.FileMode(0o600)
	if f.shared {
		perm = 0o644
	}
	if err := os.MkdirAll(filepath.Dir(f.Path), 0o700); err != nil {
		return err
	}
	if err := filesystem.WriteAtomic(f.Path, data, perm); err != nil {
		return err
	}
	f.stored, f.originalText = data, f.text
	return nil
}
