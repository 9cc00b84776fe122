// Package secretpath classifies paths as secret or not secret.
package secretpath

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"secrets-guard/internal/config"
	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/process"
	"secrets-guard/internal/session"
	"secrets-guard/rules"
)

// maxReadBytes is the number of bytes that a content check reads.
const maxReadBytes = 256 << 10

// A Policy classifies paths for one user. It ignores letter case and the direction of slashes.
type Policy struct {
	Home   string
	Config config.Config // for its secret_paths and its exceptions

	sessionDirectory string
	listRelocations  func() process.Env // the variables that relocate a file
	listAliases      func() []alias     // nil if no variable relocates a file
}

// New returns the Policy for the user whose environment is env.
func New(env process.Env, cfg config.Config) Policy {
	policy := Policy{Home: env.Home(), Config: cfg, sessionDirectory: session.GetDirectory(env)}
	policy.listRelocations = sync.OnceValue(func() process.Env { return selectRelocationVariables(env) })
	policy.listAliases = sync.OnceValue(func() []alias { return policy.resolveAliases(policy.listRelocations().Get) })
	return policy
}

// Classify returns the rule that makes the absolute path file secret, or nil. It checks both the path
// and its link target, and the content if the rule requires it.
func (p Policy) Classify(file string) *rules.PathRule {
	if rule := p.ClassifyFile(file); rule != nil {
		return rule
	}
	if !filesystem.Exists(file) { // one system call, whereas resolving takes one per directory
		return nil
	}
	if target, err := filepath.EvalSymlinks(file); err == nil && target != file {
		return p.ClassifyFile(target)
	}
	return nil
}

// ClassifyFile is [Policy.Classify] for a path that contains no symbolic link.
func (p Policy) ClassifyFile(file string) *rules.PathRule {
	rule := p.FindRule(file)
	if rule == nil {
		return nil
	}
	if info, err := os.Stat(file); err == nil && info.IsDir() { // a virtualenv called .env
		return nil
	}
	if rule.ContentCheck == rules.ByName {
		return rule
	}
	content, err := filesystem.ReadLimited(file, maxReadBytes)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return p.ClassifyName(file)
	case err != nil && rule.ContentCheck != rules.IfBareValue: // a large file is no bare value
		return rule
	default:
		return checkContent(rule, file, content)
	}
}

// ClassifyContent is [Policy.ClassifyFile] for a file that begins with prefix, such as one in git's
// index.
func (p Policy) ClassifyContent(file string, prefix []byte) *rules.PathRule {
	rule := p.FindRule(file)
	if rule == nil || rule.ContentCheck == rules.ByName {
		return rule
	}
	return checkContent(rule, file, prefix[:min(len(prefix), maxReadBytes)])
}

// ClassifyName classifies a file that cannot be read, such as one on another machine.
func (p Policy) ClassifyName(file string) *rules.PathRule {
	if rule := p.FindRule(file); rule != nil && !rule.ContentCheck.RequiresContent() {
		return rule
	}
	return nil
}

// FindRule returns the rule that matches the name of file, or nil. It does not apply the rule's content check.
func (p Policy) FindRule(file string) *rules.PathRule {
	switch {
	case p.Config.AllowsPath(file):
		return nil
	case p.Config.IsSecretPath(file):
		return &rules.ConfiguredPath
	case p.isInSessionDirectory(file):
		return &rules.SessionFile
	}
	// Of the rules for the path and for its default locations, the first that does not depend on content applies.
	rule := rules.MatchPath(p.canonicalize(file))
	for _, name := range p.listDefaultPaths(file) {
		other := rules.MatchPath(name)
		if isStricter := isByName(other) && !isByName(rule); rule == nil || isStricter {
			rule = other
		}
	}
	return rule
}

func isByName(rule *rules.PathRule) bool { return rule != nil && rule.ContentCheck == rules.ByName }

// IsInstalledFile reports whether file is part of the installed product.
func (p Policy) IsInstalledFile(file string) bool {
	return strings.Contains(file, "secrets-") && p.matchesAnyPath(file, rules.IsInstalledFile)
}

// IsSecretDirectory reports whether a recursive read of dir reads secrets.
func (p Policy) IsSecretDirectory(dir string) bool {
	switch {
	case p.Config.AllowsPath(dir):
		return false
	case p.Config.IsSecretPath(dir), p.isInSessionDirectory(dir):
		return true
	case foldPath(dir) == foldPath(p.Config.Root): // DOCKER_CONFIG=$PWD must not prevent searching the project
		return rules.IsSecretDirectory(p.canonicalize(dir))
	default:
		return p.matchesAnyPath(dir, rules.IsSecretDirectory) || path.Base(foldPath(dir)) == "secrets" && p.containsBareValue(dir)
	}
}

// containsBareValue distinguishes a directory of secrets from a package of source code with the same name.
func (p Policy) containsBareValue(dir string) bool {
	return slices.ContainsFunc(ExpandGlob(path.Join(dir, "*")), func(file string) bool {
		rule := p.ClassifyFile(file)
		return rule != nil && rule.Encoding == rules.Unlabeled
	})
}

func (p Policy) isInSessionDirectory(file string) bool {
	if p.sessionDirectory == "" || !strings.Contains(file, "secrets-guard") {
		return false
	}
	_, isInside := cutDirectory(foldPath(file), foldPath(p.sessionDirectory))
	return isInside
}

// IsSystemDirectory reports whether dir is a home directory, contains one or belongs to the system, and so is no project.
func (p Policy) IsSystemDirectory(dir string) bool {
	_, containsHome := filesystem.RelativeWithin(dir, p.Home)
	name := p.canonicalize(strings.TrimPrefix(dir, filepath.VolumeName(dir)))
	return containsHome || name == "/" || rules.SystemDirectories.Match(name)
}

// FormatKey returns a text that differs between two policies that match different names.
func (p Policy) FormatKey() string {
	var key []string
	for _, glob := range p.Config.SecretPaths {
		key = append(key, "+"+string(glob))
	}
	for _, allow := range p.Config.Allow {
		key = append(key, "-"+string(allow.Path))
	}
	if p.listRelocations != nil {
		key = append(key, p.listRelocations()...)
	}
	return strings.Join(key, "\x00")
}

// IsPublic reports whether content, of a .pem or .key file, is empty, a certificate, a public key or a Keynote presentation.
func IsPublic(content []byte) bool {
	const zipSignature = "PK\x03\x04"
	content = bytes.TrimSpace(content)
	contains := func(text string) bool { return bytes.Contains(content, []byte(text)) }
	if len(content) == 0 || bytes.HasPrefix(content, []byte("ssh-")) || bytes.HasPrefix(content, []byte(zipSignature)) {
		return true
	}
	isCertificate := contains("-----BEGIN ") && !contains(" KEY-----")
	return isCertificate || contains("PUBLIC KEY") && !contains("PRIVATE KEY")
}

// canonicalize returns file in the form that the rules match, with "~" for any user's home directory.
func (p Policy) canonicalize(file string) string {
	file = foldPath(file)
	if home := foldPath(p.Home); len(home) > 1 && strings.HasPrefix(file+"/", home+"/") {
		return "~" + file[len(home):]
	}
	if strings.HasPrefix(file+"/", "/root/") {
		return "~" + file[len("/root"):]
	}
	for _, homeParent := range []string{"/home/", "/users/"} {
		// The prefix may be a drive: c:, /c or /mnt/c.
		if drive, rest, ok := strings.Cut(file, homeParent); ok && len(strings.TrimPrefix(drive, "/mnt")) <= 2 {
			_, rest, _ = strings.Cut(rest, "/")
			return path.Join("~", rest)
		}
	}
	return file
}

func foldPath(file string) string {
	file = path.Clean(strings.ToLower(strings.ReplaceAll(file, `\`, "/")))
	return strings.TrimSuffix(file, "::$data") // the default data stream on Windows
}
