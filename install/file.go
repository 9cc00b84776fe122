package install

import (
	"path/filepath"
	"strings"

	"secrets-guard/rules"
)

// managedMarker in the first line of a file identifies it as managed regardless of its content, so that
// any release can update it.
const managedMarker = "secretsctl writes this file"

// A File is an entirely managed file. A file at Path with other content is not modified unless it has
// the [managedMarker].
type File struct {
	Path    string `json:"path"`
	Content string `json:"content"`
	// the file is the optional rule text, which --no-rule omits
	Rule bool `json:"rule,omitempty"`
}

func (f File) String() string {
	if f.Rule {
		return "rule text"
	}
	return "whole file"
}

func (f File) path() string { return f.Path }
func (f File) id() string   { return f.Content }

// matches compares file with f.Content, ignoring the CRLF line endings of a Windows checkout.
func (f File) matches(file *pendingFile) bool {
	return strings.ReplaceAll(file.text, "\r\n", "\n") == strings.ReplaceAll(f.Content, "\r\n", "\n")
}

func (f File) isManaged(file *pendingFile) bool {
	firstLine, _, _ := strings.Cut(file.text, "\n")
	return f.matches(file) || strings.Contains(firstLine, managedMarker)
}

func (f File) apply(file *pendingFile) error {
	if file.exists && !f.isManaged(file) {
		return errUnmanagedEntry
	}
	if !f.matches(file) {
		file.write(f.Content)
	}
	return nil
}

func (f File) remove(file *pendingFile) error {
	if f.isManaged(file) {
		*file = pendingFile{}
	}
	return nil
}

// newSkillFile returns the rule text as a skill in dir.
func newSkillFile(dir string) File {
	return File{Path: filepath.Join(dir, "secrets-guard", "SKILL.md"), Content: rules.AgentSkill, Rule: true}
}
