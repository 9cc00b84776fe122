package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
	"mvdan.cc/sh/v3/syntax"

	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/inventory/dotenv"
	"secrets-guard/internal/process"
	"secrets-guard/internal/safeenv"
	"secrets-guard/internal/vault/envfile"
)

type envEditor = *envfile.Editor

var errConcurrentEdit = errors.New("another program changed the file; nothing was written, so retry")

// An envEdit is a pending change to one variable of a dotenv file.
type envEdit struct {
	p                       process.Process
	path, displayPath, name string
	masker                  safeenv.Masker

	exists bool
	data   []byte
	editor envEditor
}

func beginEnvEdit(p process.Process, path, name string) (*envEdit, error) {
	e := &envEdit{p: p, path: filesystem.ResolvePath(p.Dir, path), name: name}
	e.masker, _ = safeenv.NewMasker(p, safeenv.ListEnvironment(p.Env))
	e.displayPath = e.masker.FormatPath(path)
	// The name is not printed, because it may be a value by mistake.
	if entries := dotenv.Parse([]byte(name + "=x")).Entries; len(entries) != 1 || entries[0].Name != name || e.masker.FormatPath(name) != name {
		return nil, errors.New("that is not a variable's name; use letters, digits and underscores, and start with a letter")
	}
	return e, e.wrapError(e.load())
}

func (e *envEdit) wrapError(err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot edit %s in %s: %w", e.name, e.displayPath, err)
}

func (e *envEdit) load() error {
	info, err := os.Stat(e.path)
	switch e.exists = err == nil; {
	case errors.Is(err, fs.ErrNotExist):
		e.data, err = nil, nil
	case err != nil:
	case info.Mode()&fs.ModeNamedPipe != 0:
		err = errors.New("it is a named pipe; ask the user to change the variable in the secret manager that provides it")
	case info.Mode().Perm()&0o200 == 0:
		err = errors.New("it is read-only")
	default:
		e.data, err = safeenv.ReadFile(e.path, nil)
	}
	if err == nil {
		e.editor, err = envfile.NewEditor(e.path, e.data, e.name)
	}
	return err
}

// formatCommand returns the subcommand for the user to run, in any directory.
func (e *envEdit) formatCommand(subcommand string) string {
	path, err := syntax.Quote(filepath.ToSlash(e.path), syntax.LangBash)
	if err != nil || e.masker.IsKnown(path) {
		path = "FILE"
	}
	return "secretsctl env " + subcommand + " " + path + " " + e.name
}

// apply writes the result of change. If that drops a secret, the user must confirm it at a terminal.
func (e *envEdit) apply(verb, userCommand string, change func(envEditor) ([]byte, error)) error {
	if _, err := change(e.editor); err != nil {
		return e.wrapError(err)
	}
	if e.masker.HasSecretToLose(e.path, e.data, e.name) {
		if !isInteractive(e.p) {
			return fmt.Errorf("%s in %s has a secret value, which only the user may %s; ask the user to run this in their own terminal: %s", e.name, e.displayPath, verb, userCommand)
		}
		if confirmed, err := confirm(e.p, fmt.Sprintf("%s has a secret value that cannot be restored. Really %s it?", e.name, verb)); !confirmed {
			return cmp.Or(err, errCancelled)
		}
	}
	return e.wrapError(e.write(change))
}

// write reads the file again under a lock, because agents run commands in parallel and a prompt takes time.
func (e *envEdit) write(change func(envEditor) ([]byte, error)) error {
	target, err := filesystem.ResolveWriteTarget(e.path)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	// The file itself is replaced, so its directory is locked. Where that is unsupported, the
	// comparison before the rename detects a concurrent edit.
	lock := flock.New(filepath.Dir(target), flock.SetFlag(os.O_RDONLY))
	_, _ = lock.TryLockContext(ctx, 5*time.Millisecond)
	defer lock.Close()

	approvedValues := e.editor.Values()
	if err := e.load(); err != nil {
		return err
	}
	if !slices.Equal(e.editor.Values(), approvedValues) {
		return errConcurrentEdit
	}
	data, err := change(e.editor)
	if err != nil {
		return err
	}
	if !e.exists {
		return filesystem.WriteAtomic(e.path, data, 0o600)
	}
	return filesystem.WriteAtomicIf(e.path, data, func() error {
		if current, err := os.ReadFile(e.path); err != nil || !bytes.Equal(current, e.data) {
			return cmp.Or(err, errConcurrentEdit)
		}
		return nil
	})
}
