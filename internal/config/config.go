// Package config reads the user's and the project's configuration files.
//
// A cloned project is untrusted, so its file can only add protection. No error in either file lowers
// protection below the defaults.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"syscall"

	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/process"
)

const (
	// Version is the version of the file format that this release reads.
	Version = 1
	// ProjectFileName is the name of the file at a project's root.
	ProjectFileName = ".secrets-guard.toml"
	// MaxFileKiB is the size limit of a configuration file.
	MaxFileKiB = 256
)

// A Mode selects which calls the guard denies.
type Mode string

// The modes.
const (
	Guard    Mode = "guard"     // deny what would print a secret
	Strict   Mode = "strict"    // also deny using secret files
	MaskOnly Mode = "mask-only" // deny no read
)

// A Config is the user's file merged with the project's file, for one working directory.
type Config struct {
	Root string // the project root; empty if the working directory is unknown

	Mode        Mode
	MaskEmails  bool
	Log         bool
	SecretPaths []Glob
	Sources     []Source
	Allow       []Allow // the user's exceptions that apply to the working directory
	Proposed    []Allow // the project's exceptions, which have no effect

	// Problems are errors to show to the user. The other fields are valid despite them.
	Problems []Problem
}

// An Allow is an exception. Exactly one of Path, Command and Pattern is set.
type Allow struct {
	Project string // the absolute directory that the exception is limited to, if any
	Path    Glob
	Command string
	Pattern string // a valid regular expression
}

// A Position is a line of a configuration file. Line 0 denotes the whole file.
type Position struct {
	File string
	Line int
}

func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// A Problem is an error in a configuration file. It never quotes a value.
type Problem struct {
	Position
	Key     string // empty if the error is not about one key
	Message string
}

func (p Problem) Error() string {
	if p.Key == "" {
		return fmt.Sprintf("%s: %s", p.Position, p.Message)
	}
	return fmt.Sprintf("%s: %s: %s", p.Position, p.Key, p.Message)
}

// Warnings returns the problems as errors.
func (c Config) Warnings() (warnings []error) {
	for _, problem := range c.Problems {
		warnings = append(warnings, problem)
	}
	return warnings
}

// UserFile returns the path of the user's file, or "" if env has no home directory.
func UserFile(env process.Env) string {
	dir := env.ConfigHome()
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, "secrets-guard", "config.toml")
}

// ProjectRoot returns the git root that contains dir, or dir if there is none. It returns "" if dir is
// relative.
func ProjectRoot(dir string) string {
	if !filepath.IsAbs(dir) {
		return ""
	}
	dir = filepath.Clean(dir)
	for root := dir; ; root = filepath.Dir(root) {
		if filesystem.Exists(filepath.Join(root, ".git")) {
			return root
		}
		if root == filepath.Dir(root) {
			return dir
		}
	}
}

// Load reads the configuration for the absolute working directory dir. It reports errors in
// [Config.Problems] and never fails.
func Load(env process.Env, dir string) Config {
	root := ProjectRoot(dir)
	user := decoder{path: UserFile(env), home: env.Home(), Root: root, Mode: Guard, Log: true}
	if user.path != "" {
		user.load()
	}
	c := user.Config
	if user.invalid {
		// An invalid line may be the one that restricted an exception.
		c.dropExceptions(user.path)
	}
	c.Allow = slices.DeleteFunc(c.Allow, func(a Allow) bool { return a.Project != "" && !containsPath(a.Project, dir) })

	if root != "" {
		project := decoder{path: filepath.Join(root, ProjectFileName), untrusted: true, Root: root}
		project.load()
		c.addProject(&project)
	}
	return c
}

func (c *Config) dropExceptions(path string) {
	if c.Mode != MaskOnly && len(c.Allow) == 0 {
		return
	}
	if c.Allow = nil; c.Mode == MaskOnly {
		c.Mode = Guard
	}
	c.Problems = append(c.Problems, Problem{File: path, Message: "exceptions and mask-only mode are off until this file is fixed"})
}

func (c *Config) addProject(project *decoder) {
	c.Problems = append(c.Problems, project.Problems...)
	if project.invalid {
		c.Problems = append(c.Problems, Problem{File: project.path, Message: "skipped until it is fixed"})
		return
	}
	c.MaskEmails = c.MaskEmails || project.MaskEmails
	c.SecretPaths = append(c.SecretPaths, project.SecretPaths...)
	c.Sources = append(c.Sources, project.Sources...)
	c.Proposed = project.Allow
}

func (d *decoder) load() {
	data, err := filesystem.ReadLimited(d.path, MaxFileKiB<<10)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
	case errors.Is(err, filesystem.ErrTooLarge):
		d.fail(setting{}, fmt.Sprintf("larger than the limit of %d KiB", MaxFileKiB))
	case err != nil:
		d.fail(setting{}, fmt.Sprint("cannot be read: ", errors.Unwrap(err)))
	case d.untrusted && escapesRoot(d.Root, ProjectFileName):
		d.fail(setting{}, "links to a file outside the project")
	default:
		d.decode(filesystem.DecodeText(data))
	}
}
