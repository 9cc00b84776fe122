// Package inlinecode tracks tainted values through a short program in Python, JavaScript, Ruby, Perl or
// PHP, and through simple ones in Lua, R, Julia and Elixir.
//
// It has no grammar for any of them. It tokenizes the code and interprets the shared constructs:
// assignments, loops, conditions, and chains of members and calls, whose semantics are tables in package
// rules. As in the guard, a value is a string in which taint markers represent secrets.
package inlinecode

import (
	"errors"
	"strings"

	"secrets-guard/internal/text/wordset"
	"secrets-guard/rules"
)

// A Runtime models the program's I/O and the operations on tainted text.
type Runtime interface {
	FileSystem
	Print(text string)
	Stdin() string
	ReadFile(path string) string
	WriteFile(path, text string)
	RunCommand(command string) (output string)
	Environment() string
	ReadSettings(name string, secretFields wordset.Set) string
	ConsumeStep() (withinLimit bool) // counts one step against the caller's limit

	Unknown() string                     // the placeholder for an unknown untainted value
	Keys() string                        // the placeholder for a tainted mapping's keys
	ExtractMarkers(text string) string   // only the taint markers of text
	SelectField(text, key string) string // one member of a mapping, which may be secret by its name alone
	DropValues(text string) string       // each line up to its "="
	MarkTransformed(text string) string  // text after truncation or encoding

	RemovePasswords(text string) string               // text without the password of each URL
	Replace(text, pattern, replacement string) string // text after a regular expression substitution
}

// MaxDepth is the maximum nesting depth of brackets and expressions.
const MaxDepth = 200

// ErrTooDeep reports code that nests deeper than [MaxDepth].
var ErrTooDeep = errors.New("code is nested too deeply")

// Run interprets code abstractly, and returns the value of its last statement.
func Run(code string, language *rules.Language, args []string, runtime Runtime) (result string, err error) {
	l := &lexer{text: strings.Replace(code, "<?php", "", 1), language: language}
	tokens := l.readTokens(0)
	ip := &interpreter{Runtime: runtime, language: language, args: strings.Join(args, "\n"), variables: map[string]value{}, functions: map[string]*function{}}
	_, last := ip.evaluateBlock(tokens)
	if l.tooDeep || ip.tooDeep {
		return "", ErrTooDeep
	}
	return last.text, nil
}

// A value is an abstract value. The items of a list are the lines of text.
type value struct {
	text string
	kind valueKind
}

type valueKind int

const (
	plainValue      valueKind = iota
	mappingValue              // iteration yields its keys
	entryList                 // iteration yields pairs of a key and a value
	splitAssignment           // a line split at "="
	nameMatch                 // a match whose first group is an assignment's name
	splitURL                  // a URL split at "@"
	writableFile              // a file open for writing; text is its path
	pathObject                // such as pathlib.Path
)

type interpreter struct {
	Runtime
	language     *rules.Language
	args         string
	variables    map[string]value
	functions    map[string]*function
	returnValues []value // of the current function

	importsSubprocess bool // so run and call are its functions, under any qualifier

	depth   int
	tooDeep bool
}

func (ip *interpreter) newUnknown() value { return value{text: ip.Unknown()} }

func (ip *interpreter) isTainted(v value) bool { return ip.ExtractMarkers(v.text) != "" }

// maxValueBytes is the length above which a joined value retains only its taint markers.
const maxValueBytes = 1 << 16

func (ip *interpreter) joinValues(values []value, separator string) value {
	if len(values) == 1 {
		return values[0]
	}
	var text strings.Builder
	for i, v := range values {
		if i > 0 {
			text.WriteString(separator)
		}
		if text.Len()+len(v.text) > maxValueBytes {
			v.text = ip.ExtractMarkers(v.text)
		}
		text.WriteString(v.text)
	}
	return value{text: text.String()}
}
