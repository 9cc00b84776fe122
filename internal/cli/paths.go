package cli

import (
	"errors"
	"os"
	"path/filepath"

	"secrets-guard/internal/config"
	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/process"
)

// resolvePath makes path absolute. It expands "~/", which a shell does not expand in --flag=~/path.
func resolvePath(p process.Process, path string) string {
	return filesystem.ResolvePath(p.Dir, p.Env.ExpandHome(path))
}

var (
	errNoProject = errors.New("this directory is not a project; run this inside one")
	errNoHome    = errors.New("there is no home directory; set HOME and run this again")
)

// findProjectRoot returns the project root of p.Dir, or "" if that root contains the home directory.
func findProjectRoot(p process.Process) string {
	root := config.ProjectRoot(p.Dir)
	if _, containsHome := filesystem.RelativeWithin(root, p.Env.Home()); containsHome {
		return ""
	}
	return root
}

// findExecutableDir returns the directory of this executable, which also contains the other commands.
func findExecutableDir() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	self, err = filepath.EvalSymlinks(self)
	return filepath.Dir(self), err
}
