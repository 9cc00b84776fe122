// Package toolcall is the host-independent form of an agent's tool call, which host adapters build for the guard.
package toolcall

// A Call is one tool invocation. Fields that do not apply are empty.
type Call struct {
	Name string // the host's name for the tool
	Dir  string // the base directory of relative paths

	Command    string // shell text to run
	PowerShell bool   // Command is PowerShell, not a POSIX shell

	Reads  []string  // files whose content the tool returns
	Lines  LineRange // the part of each of Reads that it returns
	Search *Search
	Writes []Write
	Patch  string // text in the apply_patch format, or a unified diff

	// Arguments is the JSON input of a tool that the adapter does not recognize, such as an MCP tool.
	Arguments string
}

// A LineRange is the lines from First to Last, which count from 1. A zero bound is open.
type LineRange struct{ First, Last int }

// A Search is a text search in files.
type Search struct {
	Paths     []string // files or directories; empty means Dir
	Glob      string   // limits the search to matching file names
	NamesOnly bool     // it returns file names or counts, and no lines
}

// A Write replaces a file's content, or a part of it.
type Write struct {
	Path     string
	Old, New string // for an edit, the text replaced and its replacement
	Whole    bool   // New becomes the whole file
}
