package install

import (
	"errors"
	"fmt"
	"slices"

	"secrets-guard/internal/jsonedit"
)

// An Integration describes everything that one host needs. The manifest stores it, so that a later
// release can remove what this one installed.
type Integration struct {
	Keys    []Key    `json:"keys,omitempty"`
	Files   []File   `json:"files,omitempty"`
	Blocks  []Block  `json:"blocks,omitempty"`
	Hooks   []Hook   `json:"hooks,omitempty"`
	Servers []Server `json:"servers,omitempty"`
	// Next is what the user must still do.
	Next []string `json:"-"`
	// UnsupportedSyntax makes the host silently ignore a file of hooks.
	UnsupportedSyntax []jsonedit.SyntaxExtension `json:"-"`
}

// A resource is one managed item in one file. Its apply and remove methods are idempotent.
type resource interface {
	// String returns a name for messages.
	String() string
	path() string
	// id is equal for two resources if applying one updates the other.
	id() string
	// apply returns errUnmanagedEntry if an entry of the user's conflicts with the resource.
	apply(*pendingFile) error
	remove(*pendingFile) error
}

var errUnmanagedEntry = errors.New("it conflicts with content that secrets-guard did not write")

// listResources returns the resources in installation order: hooks follow their dependencies.
func (in Integration) listResources() []resource {
	return slices.Concat(toResources(in.Keys), toResources(in.Files), toResources(in.Blocks), toResources(in.Hooks), toResources(in.Servers))
}

func toResources[P resource](list []P) []resource {
	resources := make([]resource, len(list))
	for i, p := range list {
		resources[i] = p
	}
	return resources
}

func (in Integration) contains(p resource) bool {
	return slices.ContainsFunc(in.listResources(), func(q resource) bool {
		return q.id() == p.id() && resolveSymlinks(q.path()) == resolveSymlinks(p.path())
	})
}

func (in Integration) withoutRule() Integration {
	in.Files = slices.DeleteFunc(slices.Clone(in.Files), func(f File) bool { return f.Rule })
	in.Blocks = slices.DeleteFunc(slices.Clone(in.Blocks), func(b Block) bool { return b.Rule })
	return in
}

// Essentials returns the resources that a host needs to run the commands.
func (in Integration) Essentials() Integration {
	in.Keys = nil
	return in.withoutRule()
}

// A State is the result of comparing a resource with its file.
type State string

// The states of a resource.
const (
	UpToDate   State = "up to date"
	Outdated   State = "outdated" // managed, but different from the description
	Missing    State = "missing"
	Unmanaged  State = "unmanaged" // an entry of the user's conflicts with it
	Unreadable State = "unreadable"
)

// A Finding is the state of one resource.
type Finding struct {
	Path  string
	State State
}

// Check returns the state of each resource on disk.
func (in Integration) Check() (findings []Finding) {
	for _, p := range in.listResources() {
		findings = append(findings, Finding{p.path(), checkState(p)})
	}
	return findings
}

// ExplainIgnoredFiles returns a message for each file of hooks on disk that the host will not load.
func (in Integration) ExplainIgnoredFiles() []string {
	return in.explainIgnoredFiles(func(path string) string {
		file, _ := readPendingFile(path) // Check reports a file that cannot be read
		return file.text
	})
}

func (in Integration) explainIgnoredFiles(readText func(path string) string) (warnings []string) {
	for _, hook := range in.Hooks {
		doc, err := jsonedit.Parse(readText(hook.File))
		for _, extension := range in.UnsupportedSyntax {
			warning := fmt.Sprintf("the agent ignores all of %s while it has %s", hook.File, extension)
			if err == nil && doc.Uses(extension) && !slices.Contains(warnings, warning) {
				warnings = append(warnings, warning)
			}
		}
	}
	return warnings
}

// mayBeActive reports whether the host is configured to run any of the commands, or has unreadable
// settings.
func (in Integration) mayBeActive() bool {
	return slices.ContainsFunc(in.Essentials().Check(), func(f Finding) bool {
		if f.State == Unreadable {
			return len(in.Servers) == 0 // an agent still works if only its MCP server is missing
		}
		return f.State == UpToDate || f.State == Outdated
	})
}

// checkState simulates apply and remove, so that its result is consistent with them.
func checkState(p resource) State {
	file, err := readPendingFile(p.path())
	with, without := file, file
	if err == nil {
		err = errors.Join(p.apply(&with), p.remove(&without))
	}
	switch {
	case errors.Is(err, errUnmanagedEntry):
		return Unmanaged
	case err != nil:
		return Unreadable
	case with.text == file.text:
		return UpToDate
	case without.text != file.text:
		return Outdated
	}
	return Missing
}
