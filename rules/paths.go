package rules

import (
	"path"
	"strings"
	"sync"

	"secrets-guard/internal/text/wordset"
)

// An Encoding is how secrets are represented in a text, which determines how they can be masked.
type Encoding int

// The encodings.
const (
	Unlabeled Encoding = iota // the redactor cannot locate the value
	Pairs                     // NAME=value lines
	Document                  // JSON, YAML or the like, with each value beside its label
	PEM                       // a private key, detectable only together with its BEGIN line
)

// A ContentCheck is the condition under which a file with a matching name is secret.
type ContentCheck int

// The content checks. For a missing file, see [ContentCheck.RequiresContent].
const (
	ByName           ContentCheck = iota
	UnlessClean                   // unless it contains nothing that the redactor finds, and no random token
	UnlessPublic                  // unless it is a certificate or a public key
	IfSecretDetected              // only if the redactor finds something in it
	IfRandomSecret                // only if it contains a private key, a provider token or a labelled random value
	IfFilledIn                    // like IfRandomSecret, or if it is binary or contains an unlabelled random value
	IfSettingsSecret              // only if it contains a distinctive secret; env and header values need no label
	IfBareValue                   // only if it is a single value, or contains a private key or a random secret
)

// RequiresContent reports whether a file whose content is unavailable counts as not secret.
func (p ContentCheck) RequiresContent() bool { return p >= IfSecretDetected }

// A hostFileKind selects files from every [host.Spec].
type hostFileKind int

const (
	hostCredentials hostFileKind = iota + 1
	hostSettings
)

// A PathRule describes a kind of secret file.
type PathRule struct {
	ID          string
	Description string // completes "FILE is ..."
	// Patterns match the end of a lower-case path, with "~" for the home directory. A final ** segment
	// matches all descendants.
	Patterns wordset.Set
	// These are patterns too, for files with a default location: relative to
	// the home directory, to ~/.config and to ~/.local/share.
	InHome, InConfigHome, InDataHome wordset.Set
	hostFiles                        hostFileKind

	// Format applies unless the file's extension determines one; see [PathRule.DetectFormat].
	Format FileFormat
	// SecretKeys and PublicKeys are keys that the file's specification defines
	// as secret or public, regardless of their names and values.
	SecretKeys, PublicKeys wordset.Set
	// SecretTopLevelKeys lists the top-level keys that contain secrets. Only a content check sets it.
	SecretTopLevelKeys wordset.Set

	Except       wordset.Set // base names that the rule does not match
	Encoding     Encoding
	ContentCheck ContentCheck
	Columns      int // the number of colon-separated columns before the secret
	// SafeAlternative is a command to suggest instead of a masked view. FILE is a placeholder for the path.
	SafeAlternative string
}

type pathPattern struct {
	pattern string
	rule    *PathRule
}

var listPathPatterns = sync.OnceValue(func() []pathPattern {
	all := make([]pathPattern, 0, 512)
	for i := range pathRules {
		rule := &pathRules[i]
		for _, patterns := range [...]wordset.Set{rule.Patterns, rule.InHome, rule.InConfigHome, rule.InDataHome} {
			for pattern := range patterns.All() {
				all = append(all, pathPattern{pattern, rule})
			}
		}
		for _, pattern := range listHostPatterns(rule.hostFiles) {
			all = append(all, pathPattern{pattern, rule})
		}
	}
	return all
})

// MatchPath returns the first rule that matches name, a clean, lower-case, slash-separated path, or nil.
// The caller applies the rule's ContentCheck. A backup matches the rule of its original. The name of a
// template or a public file adds a content check, and never exempts the file.
func MatchPath(name string) *PathRule {
	directory, base := path.Split(name)
	rule := findPathRule(name)
	if rule == nil {
		if original := trimCopyMarkers(base); original != base && original != "" {
			rule = findPathRule(directory + original)
		}
	}
	if rule == nil {
		return nil
	}
	check := IfRandomSecret
	switch {
	case nonSecretFiles.Match(base):
	case !isTemplateName(base):
		return rule
	case rule.Encoding == Unlabeled && rule.Format != TextFormat || rule.Encoding == PEM:
		check = IfFilledIn
	}
	weakened := *rule
	weakened.ContentCheck, weakened.Description = check, rule.Description+", and contains a secret despite its name"
	return &weakened
}

func findPathRule(name string) *PathRule {
	base := path.Base(name)
	for _, p := range listPathPatterns() {
		if !wordset.Differs(p.pattern[len(p.pattern)-1], base[len(base)-1]) && matchPathSuffix(p.pattern, name) && !p.rule.Except.Match(base) {
			return p.rule
		}
	}
	return nil
}

func isTemplateName(base string) bool {
	return templateFiles.Match(base) && !exampleDomains.Match(base)
}

// trimCopyMarkers returns the name of the file that base is a backup or a template of.
func trimCopyMarkers(base string) string {
	base = strings.TrimSuffix(base, "~")
	if extension := path.Ext(base); copyExtensions.Contains(extension) {
		return strings.TrimSuffix(base, extension)
	}
	for word := range templateWords.All() {
		if i := strings.Index(base, word); i > 0 && strings.IndexByte(".-_", base[i-1]) >= 0 {
			return base[:i-1] + base[i+len(word):]
		}
	}
	return base
}

// IsSecretDirectory reports whether most files in the directory name are secret.
func IsSecretDirectory(name string) bool { return matchesEnd(secretDirectories, name) }

func matchesEnd(s wordset.Set, name string) bool {
	for pattern := range s.All() {
		if matchPathSuffix(pattern, name) {
			return true
		}
	}
	return false
}

// ListSampleNames returns one matching file name for each pattern, to test a glob against.
func ListSampleNames() (names []string) {
	for _, p := range listPathPatterns() {
		names = append(names, strings.ReplaceAll(path.Base(p.pattern), "*", "x"))
	}
	return names
}

func matchPathSuffix(pattern, name string) bool {
	if directory, isRecursive := strings.CutSuffix(pattern, "/**"); isRecursive {
		if literal, _, _ := strings.Cut(directory, "*"); !strings.Contains(name, literal) {
			return false
		}
		for i := strings.LastIndexByte(name, '/'); i > 0; i = strings.LastIndexByte(name[:i], '/') {
			if matchPathSuffix(directory, name[:i]) {
				return true
			}
		}
		return false
	}
	for name != "" && !wordset.Differs(pattern[len(pattern)-1], name[len(name)-1]) {
		i, j := strings.LastIndexByte(pattern, '/'), strings.LastIndexByte(name, '/')
		if matched := wordset.MatchWildcard(pattern[i+1:], name[j+1:]); !matched || i < 0 {
			return matched
		}
		pattern, name = pattern[:i], name[:max(j, 0)]
	}
	return false
}

// IsSecretPathVariable reports whether the variable name contains the path of a secret file.
func IsSecretPathVariable(name string) bool {
	name = strings.ToLower(name)
	for _, suffix := range []string{"_file", "_path"} {
		if stem, ok := strings.CutSuffix(name, suffix); ok && IsSecretName(stem) {
			return true
		}
	}
	return secretPathVariables.Match(name)
}
