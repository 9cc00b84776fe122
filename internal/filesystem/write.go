package filesystem

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// WriteAtomic replaces the content of path, whose directory must exist. After a crash or a full disk,
// and for a concurrent reader, the file has either the old or the new content. An existing file keeps
// its mode and owner, and a symbolic link to it stays a link. A new file gets exactly perm.
func WriteAtomic(path string, data []byte, perm fs.FileMode) error {
	target, err := ResolveWriteTarget(path)
	if err != nil {
		return err
	}
	old, err := os.Stat(target)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return ReplaceAtomic(target, data, perm)
	case err != nil:
		return err
	case !old.Mode().IsRegular():
		return &fs.PathError{Op: "write", Path: path, Err: errors.New("not a regular file")}
	}
	return writeAndRename(target, data, old.Mode().Perm(), old)
}

// WriteAtomicIf is [WriteAtomic] for an existing file that another program may be writing. It calls
// check just before the rename, and leaves the file unchanged if check fails.
func WriteAtomicIf(path string, data []byte, check func() error) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	old, err := os.Stat(target)
	if err != nil {
		return err
	}
	stagedPath := filepath.Join(filepath.Dir(target), "."+filepath.Base(target)+".new")
	if err := writeAndRename(stagedPath, data, old.Mode().Perm(), old); err != nil {
		return err
	}
	if err = check(); err == nil {
		err = os.Rename(stagedPath, target)
	}
	if err != nil {
		_ = os.Remove(stagedPath)
		return err
	}
	syncDirectory(filepath.Dir(target))
	return nil
}

// ReplaceAtomic creates a file with mode perm at path. Unlike [WriteAtomic], it keeps no metadata and
// replaces a symbolic link itself.
func ReplaceAtomic(path string, data []byte, perm fs.FileMode) error {
	return writeAndRename(path, data, perm, nil)
}

// ResolveWriteTarget returns the file that [WriteAtomic] would write: the end of a chain of
// symbolic links, which need not exist.
func ResolveWriteTarget(path string) (string, error) {
	target, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return target, err
	}
	link, err := os.Readlink(path)
	if err != nil {
		return path, nil //nolint:nilerr // Not a link, so simply a new file.
	}
	if filepath.IsAbs(link) {
		return ResolveWriteTarget(link)
	}
	dir, err := filepath.EvalSymlinks(filepath.Dir(path))
	if err != nil {
		return "", err
	}
	// filepath.Join would cancel ".." against a directory that may be a symbolic link.
	return ResolveWriteTarget(dir + string(filepath.Separator) + link)
}

func writeAndRename(path string, data []byte, perm fs.FileMode, old fs.FileInfo) (err error) {
	dir := filepath.Dir(path)
	temp, err := os.CreateTemp(dir, "."+filepath.Base(path)+".*.tmp")
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			_ = os.Remove(temp.Name())
		}
	}()
	if old != nil {
		preserveOwner(temp, old)
	}
	_, err = temp.Write(data)
	if err := errors.Join(err, temp.Chmod(perm), temp.Sync(), temp.Close()); err != nil {
		return err
	}
	if err := os.Rename(temp.Name(), path); err != nil {
		return err
	}
	syncDirectory(dir)
	return nil
}

// syncDirectory makes a rename in dir durable. It ignores errors, because Windows and some network file
// systems do not support it.
func syncDirectory(dir string) {
	if file, err := os.Open(dir); err == nil {
		_ = file.Sync()
		_ = file.Close()
	}
}
