// Package jsonedit edits a JSON settings file that a user maintains. It splices text, so all bytes
// outside an edit are preserved, and removing an added value restores the original.
package jsonedit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
)

const (
	bom        = "\ufeff"
	whitespace = " \t\r\n"
	maxDepth   = 1000
)

// ErrUnexpectedType reports that a value is not the object or array that an edit requires.
var ErrUnexpectedType = errors.New("unexpected type")

// A Path addresses a value by object keys and decimal array indexes. The last of duplicate keys takes
// precedence, as in JavaScript.
type Path []string

// Key returns the path of an object's member.
func (p Path) Key(name string) Path { return append(slices.Clip(p), name) }

// Index returns the path of an array's element.
func (p Path) Index(i int) Path { return p.Key(strconv.Itoa(i)) }

func (p Path) String() string { return strings.Join(p, ".") }

func (p Path) split() (parent Path, last string) { return p[:len(p)-1], p[len(p)-1] }

// A Doc is a JSON object, which may have comments, trailing commas and a BOM.
type Doc struct {
	// OriginalEmptyText maps the path of each container that was empty before an edit to its text. When
	// [Doc.Remove] empties a container, it restores that text, or else removes the container too. Persist it
	// between runs to undo edits exactly.
	OriginalEmptyText map[string]string

	text            string
	root            hujson.Value
	hasImplicitRoot bool // text has no value yet, and root is a synthetic empty object
}

// Parse parses text. Blank or comment-only text is an empty object. An error never quotes text.
func Parse(text string) (*Doc, error) {
	d := &Doc{OriginalEmptyText: map[string]string{}}
	return d, d.setText(text)
}

func (d *Doc) setText(text string) error {
	if exceedsMaxDepth(text) {
		return fmt.Errorf("nested more than %d levels deep", maxDepth)
	}
	// hujson rejects a BOM and an unterminated last comment. Replacing the BOM with spaces preserves offsets.
	source := text + "\n"
	if rest, ok := strings.CutPrefix(source, bom); ok {
		source = strings.Repeat(" ", len(bom)) + rest
	}
	root, err := hujson.Parse([]byte(source))
	hasImplicitRoot := err != nil
	if hasImplicitRoot {
		if root, _ = hujson.Parse([]byte(source + "{}")); root.StartOffset != len(source) {
			return newSyntaxError(err, text)
		}
	}
	if root.Value.Kind() != '{' {
		return errors.New("not a JSON object")
	}
	d.text, d.root, d.hasImplicitRoot = text, root, hasImplicitRoot
	return nil
}

// exceedsMaxDepth protects the parser's stack. It also counts brackets in strings, which is accurate
// enough for a limit far above real use.
func exceedsMaxDepth(text string) bool {
	depth := 0
	for i := 0; i < len(text) && depth <= maxDepth; i++ {
		switch text[i] {
		case '{', '[':
			depth++
		case '}', ']':
			depth = max(depth-1, 0)
		}
	}
	return depth > maxDepth
}

// newSyntaxError keeps the line number of err and drops the text that it quotes.
func newSyntaxError(err error, text string) error {
	var line int
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d", &line)
	return fmt.Errorf("not valid JSON at line %d", min(line, strings.Count(text, "\n")+1))
}

// String returns the document's text.
func (d *Doc) String() string { return d.text }

// Has reports whether there is a value at path.
func (d *Doc) Has(path Path) bool { return d.findValue(path) != nil }

// Len returns the number of members or elements at path.
func (d *Doc) Len(path Path) int { return len(listItems(d.findValue(path))) }

// Decode unmarshals the value at path into target, and reports whether it exists and has a compatible type.
func (d *Doc) Decode(path Path, target any) bool {
	found := d.findValue(path)
	if found == nil {
		return false
	}
	value := found.Clone()
	value.Minimize()
	return json.Unmarshal(value.Pack(), target) == nil
}

// Equal reports whether the value at path equals value as JSON, ignoring layout and key order.
func (d *Doc) Equal(path Path, value any) bool {
	var actual, expected any
	text, err := encodeJSON(value, "", "")
	return err == nil && json.Unmarshal([]byte(text), &expected) == nil &&
		d.Decode(path, &actual) && reflect.DeepEqual(actual, expected)
}

func encodeJSON(value any, prefix, indent string) (string, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(prefix, indent)
	err := encoder.Encode(value)
	return strings.TrimSuffix(text.String(), "\n"), err
}

// An item is a member of an object or an element of an array.
type item struct {
	name  string
	first *hujson.Value // a member's name, or the element itself
	value *hujson.Value
}

// commaOffset returns the offset of the item's comma, if it has one.
func (entry item) commaOffset() int { return entry.value.EndOffset + len(entry.value.AfterExtra) }

func listItems(container *hujson.Value) (items []item) {
	if container == nil {
		return nil
	}
	switch c := container.Value.(type) {
	case *hujson.Object:
		for i := range c.Members {
			member := &c.Members[i]
			name, _ := member.Name.Value.(hujson.Literal)
			items = append(items, item{name.String(), &member.Name, &member.Value})
		}
	case *hujson.Array:
		for i := range c.Elements {
			items = append(items, item{strconv.Itoa(i), &c.Elements[i], &c.Elements[i]})
		}
	}
	return items
}

func findLastIndex(items []item, name string) int {
	for i, entry := range slices.Backward(items) {
		if entry.name == name {
			return i
		}
	}
	return -1
}

func (d *Doc) findValue(path Path) *hujson.Value {
	value := &d.root
	for _, name := range path {
		items := listItems(value)
		i := findLastIndex(items, name)
		if i < 0 {
			return nil
		}
		value = items[i].value
	}
	return value
}
