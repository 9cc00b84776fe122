package install

import (
	"encoding/json"
	"errors"
	"path/filepath"

	"secrets-guard/internal/jsonedit"
)

// serverName is the key of the MCP server in an agent's settings.
const serverName = "secrets-guard"

// A Server is the entry in an agent's list of MCP servers, in a JSON or TOML file. An entry named
// [serverName] is managed if it runs secretsctl. Only its program is updated, because users and agents
// add settings to it.
type Server struct {
	File  string `json:"file"`
	List  string `json:"list"` // the top-level key that contains the servers
	Entry Launch `json:"entry"`
	// the agent also stores credentials in File
	Private bool `json:"private,omitempty"`
}

// A Launch specifies how to start the server. Each agent reads a subset of the fields.
type Launch struct {
	Type    string   `json:"type,omitempty" toml:"-"`
	Command any      `json:"command" toml:"command"` // the program, or a list of it and its arguments
	Args    []string `json:"args,omitempty" toml:"args"`
	Tools   []string `json:"tools,omitempty" toml:"-"`
	EnvVars []string `json:"-" toml:"env_vars"`
}

func (l Launch) program() string {
	command := l.Command
	if list, ok := command.([]any); ok && len(list) > 0 {
		command = list[0]
	}
	program, _ := command.(string)
	return program
}

func (l Launch) isManaged() bool { return ProgramName(l.program()) == Ctl }

func (s Server) String() string { return "MCP server" }
func (s Server) path() string   { return s.File }
func (s Server) id() string     { return "server" }
func (s Server) isTOML() bool   { return filepath.Ext(s.File) == ".toml" }

// Snippet returns a settings file that contains only s.
func (s Server) Snippet() string {
	if s.isTOML() {
		return s.formatTable()
	}
	text, _ := json.MarshalIndent(map[string]map[string]Launch{s.List: {serverName: s.Entry}}, "", "  ") // plain data
	return string(text) + "\n"
}

func (s Server) apply(file *pendingFile) error {
	file.private = s.Private
	if s.isTOML() {
		return s.applyTable(file)
	}
	keyPath := jsonedit.Path{s.List, serverName}
	return file.editJSON(func(doc *jsonedit.Doc) error {
		var existing Launch
		switch {
		case !doc.Has(keyPath):
			if err := doc.Set(keyPath, s.Entry); !errors.Is(err, jsonedit.ErrUnexpectedType) {
				return err
			}
			return errUnmanagedEntry
		case !doc.Decode(keyPath, &existing) || !existing.isManaged():
			return errUnmanagedEntry
		case existing.program() == s.Entry.program():
			return nil
		}
		program := keyPath.Key("command")
		if _, isList := existing.Command.([]any); isList {
			program = program.Index(0)
		}
		return doc.Set(program, s.Entry.program())
	})
}

func (s Server) remove(file *pendingFile) error {
	if s.isTOML() {
		return s.removeTable(file)
	}
	keyPath := jsonedit.Path{s.List, serverName}
	return file.editJSON(func(doc *jsonedit.Doc) error {
		if existing := (Launch{}); !doc.Decode(keyPath, &existing) || !existing.isManaged() {
			return nil
		}
		return doc.Remove(keyPath)
	})
}
