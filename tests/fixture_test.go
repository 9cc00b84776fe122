package tests

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"secrets-guard/internal/testenv"
)

// A fixture is a test environment with the built commands on PATH and no agent.
type fixture struct {
	*testenv.Env
	t *testing.T
}

func newFixture(t *testing.T) fixture {
	t.Parallel()
	env := testenv.New(t)
	env.Setenv("PATH", testenv.BinDir(t)) // hides the agents that are installed on this system
	return fixture{env, t}
}

// runCtl runs secretsctl with args, requires status 0 and returns its stdout.
func (f fixture) runCtl(args ...string) string {
	f.t.Helper()
	return f.MustRun("secretsctl", args...)
}

// snapshotHome returns the mode and content hash of every path under the home directory.
func (f fixture) snapshotHome() map[string]string {
	f.t.Helper()
	tree := map[string]string{}
	require.NoError(f.t, filepath.Walk(f.Home, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		tree[path] = info.Mode().String()
		if info.Mode().IsRegular() {
			tree[path] += fmt.Sprintf(" %x", sha256.Sum256([]byte(f.Read(path))))
		}
		return nil
	}))
	return tree
}

func (f fixture) writeScript(path, body string) {
	f.t.Helper()
	require.NoError(f.t, os.RemoveAll(f.Path(path)))
	require.NoError(f.t, os.Chmod(f.Write(path, "#!/bin/sh\n"+body+"\n"), 0o755))
}

// withDirectory returns a copy of the fixture whose working directory is dir.
func (f fixture) withDirectory(dir string) fixture {
	env := *f.Env
	env.Project = filepath.Dir(f.Write(dir+"/notes.txt", ""))
	return fixture{&env, f.t}
}
