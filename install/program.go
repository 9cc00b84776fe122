package install

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"secrets-guard/internal/filesystem"
)

// renamedSuffix Windows allows renaming a running program, but not replacing or removing it. Such a
// program is renamed with renamedSuffix, and a later run deletes it.
const renamedSuffix = ".old-"

func replaceProgram(path string, content []byte, perm os.FileMode) error {
	if runtime.GOOS != "windows" {
		return filesystem.ReplaceAtomic(path, content, perm)
	}
	// Written first, so that hooks lack the command only between two renames.
	newPath := path + ".new"
	if err := filesystem.ReplaceAtomic(newPath, content, perm); err != nil {
		return err
	}
	defer os.Remove(newPath)
	if os.Rename(newPath, path) == nil {
		return nil
	}
	renamedPath, err := renameRunningProgram(path)
	if err != nil {
		return err
	}
	if err = os.Rename(newPath, path); err != nil {
		_ = os.Rename(renamedPath, path)
	}
	return err
}

func removeProgram(path string) error {
	err := removeIfExists(path)
	if err != nil && runtime.GOOS == "windows" {
		_, err = renameRunningProgram(path)
	}
	return err
}

func renameRunningProgram(path string) (renamedPath string, err error) {
	renamedPath = path + renamedSuffix + rand.Text()[:6]
	return renamedPath, os.Rename(path, renamedPath)
}

// removeRenamedPrograms deletes the renamed programs in dir, and returns those that are still running.
func removeRenamedPrograms(dir string) (running []string) {
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		path := filepath.Join(dir, file.Name())
		if strings.Contains(file.Name(), ".exe"+renamedSuffix) && isManagedProgram(path) && os.Remove(path) != nil {
			running = append(running, path)
		}
	}
	return running
}
