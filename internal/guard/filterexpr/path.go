package filterexpr

import (
	"slices"
	"strings"

	"secrets-guard/internal/text/wordset"
	"secrets-guard/rules"
)

// A Path is a chain of keys into a document, such as Config.Env.
type Path []string

// Keys that do not name one field. No argument of a command can contain their first byte.
const (
	AnyKey        = "\x00*"  // any field or element
	AnyDescendant = "\x00**" // any number of keys, including none
	anyElement    = "\x00[]"
	firstElement  = "\x00[0]"
	laterElement  = "\x00[1:]"
)

// IsFieldName reports whether key names one field.
func IsFieldName(key string) bool { return !strings.HasPrefix(key, "\x00") }

func isElement(key string) bool { return strings.HasPrefix(key, "\x00[") }

// keysOverlap reports whether a and b can select the same child.
func keysOverlap(a, b string) bool {
	return a == b || a == AnyKey || b == AnyKey || a == anyElement && isElement(b) || b == anyElement && isElement(a)
}

func (p Path) extend(keys ...string) Path { return slices.Concat(p, keys) }

// trimWildcards returns p up to its last field name.
func (p Path) trimWildcards() Path {
	for len(p) > 0 && !IsFieldName(p[len(p)-1]) {
		p = p[:len(p)-1]
	}
	return p
}

// LastField returns the last field name in p, or "".
func (p Path) LastField() string {
	if p = p.trimWildcards(); len(p) > 0 {
		return p[len(p)-1]
	}
	return ""
}

// IsEnvironmentList reports whether p names a list of NAME=value strings or one of its elements.
func (p Path) IsEnvironmentList() bool { return p.LastField() == "Env" }

func (p Path) containsField(field string) bool {
	return slices.ContainsFunc(p, func(key string) bool { return strings.EqualFold(key[strings.LastIndexByte(key, '/')+1:], field) })
}

// overlaps reports whether the value at p can contain secretPath or be inside it. In secretPath, * is any field,
// and leading fields can be absent from the document, as "items" is for one Kubernetes object.
func (p Path) overlaps(secretPath Path) bool {
	named := p.trimWildcards()
	if len(named) == 0 || p.containsField(secretPath[len(secretPath)-1]) || secretPath.containsField(p.LastField()) {
		return true
	}
	if index := slices.Index(secretPath, "*"); index > 0 && len(named) > 1 && named[len(named)-2] == secretPath[index-1] {
		return true
	}
	// A wildcard can be the secret field itself, unless it is the first key or iterates over an ancestor of that field.
	for i := 1; i < len(named); i++ {
		if named[i] == AnyKey && named[i-1] == AnyKey && !rules.IsNonSecretField(p.LastField()) {
			return true
		}
	}
	return slices.ContainsFunc(p, func(key string) bool { return key == AnyKey || key == AnyDescendant }) && rules.IsSecretName(p.LastField())
}

// A Form is how an output relates to the value that it comes from. The zero value is the conservative one.
type Form int

// The forms.
const (
	Transformed Form = iota // computed from any part of the value
	Substring               // a decoded or trimmed part of a string, which fromjson can parse
	NamePrefix              // a string up to its first "="
	Intact
)

// An Output is a part of a source that a filter prints.
type Output struct {
	Source  string // InputSource, EnvironmentSource, or the name of a variable
	Path    Path
	Form    Form
	deleted []Path // relative to Path
	// container is where the value is inside the arrays and objects that the filter has constructed.
	container Path
	// isNotString is set where a test of the type has excluded strings.
	isNotString bool
}

// The sources that are not variables.
const (
	InputSource       = ""
	EnvironmentSource = "ENV"
)

// IsWholeDocument reports whether o is all of its source, with each value beside its name.
func (o Output) IsWholeDocument() bool { return len(o.Path) == 0 && o.Form == Intact }

// HasLabel reports whether o is printed under a field name that the filter gives it.
func (o Output) HasLabel() bool { return o.container.LastField() != "" }

// ContainsSecret reports whether o can contain a secret of a document. secretPaths lists the dotted paths
// of the secrets; one with a leading dot starts at the root. If it is empty,
// every field is secret unless its name is known not to be.
func (o Output) ContainsSecret(secretPaths wordset.Set) bool {
	if o.Form == NamePrefix && o.Path.IsEnvironmentList() {
		return false
	}
	if secretPaths == "" {
		return o.Path.LastField() == "" || !rules.IsNonSecretField(o.Path.LastField())
	}
	for dotted := range secretPaths.All() {
		dotted, isAbsolute := strings.CutPrefix(dotted, ".")
		secretPath := Path(strings.Split(dotted, "."))
		if o.Path.overlaps(secretPath) && !slices.ContainsFunc(o.deleted, func(deleted Path) bool { return o.Path.extend(deleted...).covers(secretPath, isAbsolute) }) {
			return true
		}
	}
	return false
}

// covers reports whether deleting p deletes all of secretPath, whose leading fields may be absent unless isAbsolute.
func (p Path) covers(secretPath Path, isAbsolute bool) bool {
	if p[len(p)-1] == AnyKey {
		p = p[:len(p)-1]
	}
	if len(p) == 0 || !IsFieldName(p[len(p)-1]) {
		return false
	}
	fields := slices.DeleteFunc(slices.Clone(p), func(key string) bool { return !IsFieldName(key) })
	expected := slices.DeleteFunc(slices.Clone(secretPath), func(key string) bool { return key == "*" })
	return len(fields) <= len(expected) && (!isAbsolute && slices.Equal(fields, expected[len(expected)-len(fields):]) || slices.Equal(fields, expected[:len(fields)]))
}
