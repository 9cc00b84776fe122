package doctor

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"secrets-guard/install"
	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/process"
)

// checkCommands checks each copy of the commands that an agent may run.
func (w *tempWorkspace) checkCommands(ctx context.Context, installed []*agent) *checkList {
	l := &checkList{subject: "commands"}
	if len(installed) == 0 {
		l.fail("wiring", "run `secretsctl install`, with --ide NAME if it does not find your agent", "no agent has the hooks installed")
		return l
	}
	for _, name := range install.Commands() {
		paths := []string{w.findProgram(name)}
		if paths[0] == "" && (name == install.SafeEnv || name == install.Redact) {
			l.warn("path", "add "+installed[0].installations[0].Location.BinDir+" to PATH", "denials send the agent to commands that are not on PATH")
		}
		for _, a := range installed {
			for _, installation := range a.installations {
				paths = append(paths, w.findProgram(installation.Location.Command(name)))
			}
		}
		slices.Sort(paths)
		for _, path := range slices.Compact(paths) {
			if path != "" { // the agent's own checks report a hook's missing command
				w.checkCommand(ctx, l, name, path)
			}
		}
	}
	if len(l.checks) == 0 {
		l.ok("binary", "the commands that are installed run, and are version %s", process.Version)
	}
	return l
}

func (w *tempWorkspace) checkCommand(ctx context.Context, l *checkList, name, path string) {
	const fix = "install secrets-guard again, or remove that copy"
	output, status := runProgram(ctx, w.redirectLog(), w.tempDir, "", path, "--version")
	switch expectedPath := install.Executable(w.ExecutableDir, name); {
	case status != 0:
		l.fail("binary", fix, "%s does not run", path)
	case strings.TrimSpace(output) != name+" "+process.Version:
		l.fail("binary", fix, "%s is stale: it is not version %s, as this secretsctl is", path, process.Version)
	case haveDifferentContent(path, expectedPath):
		l.warn("binary", fix, "%s may be stale: it is another build than the one in %s", path, filepath.Dir(expectedPath))
	}
}

// haveDifferentContent reports whether the files a and b are both readable and differ.
func haveDifferentContent(a, b string) bool {
	if filesystem.IsSameFile(a, b) {
		return false
	}
	textA, errA := os.ReadFile(a)
	textB, errB := os.ReadFile(b)
	return errA == nil && errB == nil && !bytes.Equal(textA, textB)
}
