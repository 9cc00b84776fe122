package pathindex

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/process"
	"secrets-guard/internal/secretpath"
)

// maxNamedPaths is the number of named paths that a project keeps. The oldest are dropped.
const maxNamedPaths = 128

// A Kind is the way in which a tool call uses a path.
type Kind int

// The kinds of named path.
const (
	Operand    Kind = iota // any file or directory
	Directory              // a command runs in it
	LoadedFile             // a command loads it as a dotenv file
)

// A NamedPath is an absolute path that a tool call names. It need not exist yet.
type NamedPath struct {
	Kind Kind
	Path string
}

// AddNamedPaths adds to the project's index those of paths that a walk could miss or find late. dir is
// the call's working directory. For most calls there are none, and it does not access the disk.
func AddNamedPaths(env process.Env, policy secretpath.Policy, dir string, paths []NamedPath) {
	var relevant []NamedPath
	for _, name := range paths {
		if name.Kind == Operand && slices.Contains(paths, NamedPath{Directory, name.Path}) { // the operand of cd
			continue
		}
		if name, ok := resolveNamedPath(policy, filepath.Clean(dir), name); ok && !slices.Contains(relevant, name) && isStorable(name.Path) {
			relevant = append(relevant, name)
		}
	}
	if len(relevant) == 0 {
		return
	}
	path := openCache(env, policy).getNamedPath()
	stored := readNamedPaths(path)
	// A path in the older half is appended again, so that one in use is never dropped.
	relevant = slices.DeleteFunc(relevant, func(name NamedPath) bool { return slices.Contains(stored[max(0, len(stored)-maxNamedPaths/2):], name) })
	if len(relevant) > 0 {
		appendNamedPaths(path, stored, relevant)
	}
}

// isStorable reports whether path exists or is plausible as a new file. Any other word may be a secret.
func isStorable(path string) bool {
	local := filepath.ToSlash(path[len(filepath.VolumeName(path)):])
	return filesystem.Exists(path) || !strings.ContainsAny(local, "=:@") && !slices.ContainsFunc(strings.Split(local, "/"), classify.IsUnlabelledSecret)
}

// resolveNamedPath returns name as the index stores it, and whether it adds anything.
func resolveNamedPath(policy secretpath.Policy, dir string, name NamedPath) (NamedPath, bool) {
	name.Path = filepath.Clean(name.Path)
	switch {
	case policy.Config.Root == "" || !filepath.IsAbs(name.Path) || name.Path == dir:
		return name, false
	case name.Kind == Directory:
		return name, true
	case name.Kind == LoadedFile && policy.FindRule(name.Path) == nil:
		return name, true
	case filepath.Dir(name.Path) == dir && !policy.IsSystemDirectory(dir): // which is always watched
		return name, false
	case policy.FindRule(name.Path) != nil:
		return NamedPath{Operand, name.Path}, true
	}
	if _, isInside := filesystem.RelativeWithin(policy.Config.Root, name.Path); isInside && !policy.IsSystemDirectory(policy.Config.Root) {
		return name, false
	}
	info, err := os.Stat(name.Path)
	return NamedPath{Directory, name.Path}, err == nil && info.IsDir()
}
