package install

import (
	"slices"
	"strings"

	"secrets-guard/internal/jsonedit"
)

// hookTimeoutSeconds is far more than a hook needs, because hosts continue unprotected after a timeout.
const hookTimeoutSeconds = 30

// A Hook is a handler in the list at hooks.<Event> of a JSON file.
//
// A handler is managed if it runs the same command with the same arguments, from any directory. One that
// only mentions the command belongs to the user.
type Hook struct {
	File    string  `json:"file"`
	Event   string  `json:"event"`
	Matcher string  `json:"matcher,omitempty"`
	Bare    bool    `json:"bare,omitempty"` // Handler is not in a {matcher, hooks} group
	Handler Handler `json:"handler"`
}

// A Handler is a hook's entry. Each host reads some of these fields.
type Handler struct {
	Type       string   `json:"type,omitempty"`
	Command    string   `json:"command,omitempty"` // a shell line, or with Args a program
	Bash       string   `json:"bash,omitempty"`    // Copilot's other name for a shell line
	Exec       string   `json:"exec,omitempty"`
	Args       []string `json:"args,omitempty"`
	Timeout    int      `json:"timeout,omitempty"`
	TimeoutSec int      `json:"timeoutSec,omitempty"`
	OnFailure  string   `json:"onFailure,omitempty"`
}

type hookGroup struct {
	Matcher string    `json:"matcher,omitempty"`
	Hooks   []Handler `json:"hooks"`
}

// identity returns the command line of h without the program's directory.
func (h Handler) identity() string {
	words := append([]string{h.Command + h.Exec}, h.Args...)
	if h.Args == nil {
		if words = splitCommandLine(words[0]); len(words) == 0 {
			return h.Command + h.Exec
		}
	}
	words[0] = ProgramName(words[0])
	return strings.Join(words, "\x00")
}

func (h Hook) String() string { return h.Event + " hook" }
func (h Hook) path() string   { return h.File }
func (h Hook) id() string     { return h.Event + "\x00" + h.Handler.identity() }

func (h Hook) listPath() jsonedit.Path { return jsonedit.Path{"hooks", h.Event} }

// apply updates an existing handler at its index, because Codex keys its trust in every hook, including
// the user's, by index.
func (h Hook) apply(file *pendingFile) error {
	return file.editJSON(func(doc *jsonedit.Doc) error {
		if found := h.ListManagedEntries(doc); len(found) == 1 && (h.Bare || found[0].Matcher == h.Matcher) {
			if doc.Equal(found[0].KeyPath, h.Handler) {
				return nil
			}
			return doc.Set(found[0].KeyPath, h.Handler)
		}
		if err := h.removeHandlers(doc); err != nil {
			return err
		}
		if h.Bare {
			return doc.Append(h.listPath(), h.Handler)
		}
		return doc.Append(h.listPath(), hookGroup{h.Matcher, []Handler{h.Handler}})
	})
}

func (h Hook) remove(file *pendingFile) error { return file.editJSON(h.removeHandlers) }

func (h Hook) removeHandlers(doc *jsonedit.Doc) error {
	for _, entry := range slices.Backward(h.ListManagedEntries(doc)) {
		keyPath := entry.KeyPath
		if !h.Bare && doc.Len(getGroupPath(keyPath).Key("hooks")) == 1 {
			keyPath = getGroupPath(keyPath)
		}
		if err := doc.Remove(keyPath); err != nil {
			return err
		}
	}
	return nil
}

func (h Hook) listHandlers(doc *jsonedit.Doc) (paths []jsonedit.Path) {
	if h.Bare {
		return listElementPaths(doc, h.listPath())
	}
	for _, group := range listElementPaths(doc, h.listPath()) {
		paths = append(paths, listElementPaths(doc, group.Key("hooks"))...)
	}
	return paths
}

func getGroupPath(handler jsonedit.Path) jsonedit.Path { return handler[:len(handler)-2] }

func listElementPaths(doc *jsonedit.Doc, list jsonedit.Path) (paths []jsonedit.Path) {
	for i := range doc.Len(list) {
		paths = append(paths, list.Index(i))
	}
	return paths
}

// An Entry is a handler in a settings file.
type Entry struct {
	KeyPath   jsonedit.Path
	Matcher   string
	Handler   Handler
	isManaged bool
}

// ListEntries returns every handler of doc for h.Event.
func (h Hook) ListEntries(doc *jsonedit.Doc) (entries []Entry) {
	for _, keyPath := range h.listHandlers(doc) {
		entry := Entry{KeyPath: keyPath}
		entry.isManaged = doc.Decode(keyPath, &entry.Handler) && entry.Handler.identity() == h.Handler.identity()
		if !h.Bare {
			keyPath = getGroupPath(keyPath)
		}
		doc.Decode(keyPath.Key("matcher"), &entry.Matcher)
		entries = append(entries, entry)
	}
	return entries
}

// ListManagedEntries returns the entries of doc that have the identity of h.Handler.
func (h Hook) ListManagedEntries(doc *jsonedit.Doc) []Entry {
	return slices.DeleteFunc(h.ListEntries(doc), func(entry Entry) bool { return !entry.isManaged })
}
