package install

import (
	"encoding/json"
	"errors"
	"fmt"

	"secrets-guard/internal/jsonedit"
)

// A Key is a member of an object in a JSON file. It is added unless the user has set it, and removed
// only if the installer added it and its value is unchanged.
type Key struct {
	File    string        `json:"file"`
	KeyPath jsonedit.Path `json:"at"`
	Value   any           `json:"value"`
	// Header marks a key, such as a format version, that belongs in a new file.
	// It is added only to an empty object, and removed only as the last key.
	Header bool `json:"header,omitempty"`
	// Element marks a Value that is one element of the list at KeyPath.
	Element bool `json:"element,omitempty"`
}

func (k Key) String() string { return fmt.Sprintf("%q setting", k.KeyPath[len(k.KeyPath)-1]) }
func (k Key) path() string   { return k.File }

func (k Key) id() string {
	// The round trip makes a struct equal to its copy from the manifest.
	var value any
	text, _ := json.Marshal(k.Value)
	_ = json.Unmarshal(text, &value)
	return fmt.Sprintf("%q=%v", []string(k.KeyPath), value)
}

// countMembers returns the size of the object that contains k, including k.
func (k Key) countMembers(doc *jsonedit.Doc) int { return doc.Len(k.KeyPath[:len(k.KeyPath)-1]) }

// findValue returns the path at which doc contains k.Value, or nil.
func (k Key) findValue(doc *jsonedit.Doc) jsonedit.Path {
	candidates := []jsonedit.Path{k.KeyPath}
	if k.Element {
		candidates = listElementPaths(doc, k.KeyPath)
	}
	for _, path := range candidates {
		if doc.Equal(path, k.Value) {
			return path
		}
	}
	return nil
}

func (k Key) apply(file *pendingFile) error {
	return file.editJSON(func(doc *jsonedit.Doc) error {
		add := doc.Set
		switch {
		case k.findValue(doc) != nil || k.Header && k.countMembers(doc) > 0:
			return nil
		case k.Element:
			add = doc.Append
		case doc.Has(k.KeyPath):
			return errUnmanagedEntry
		}
		err := add(k.KeyPath, k.Value)
		if errors.Is(err, jsonedit.ErrUnexpectedType) {
			return errUnmanagedEntry
		}
		return err
	})
}

func (k Key) remove(file *pendingFile) error {
	return file.editJSON(func(doc *jsonedit.Doc) error {
		path := k.findValue(doc)
		if path == nil || k.Header && k.countMembers(doc) > 1 {
			return nil
		}
		return doc.Remove(path)
	})
}
