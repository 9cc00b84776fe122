// Package shellparse parses shell text into commands, words and redirections.
//
// POSIX shells, PowerShell and cmd share one syntax tree, which retains only what affects data flow. The
// package contains no policy, and never runs or expands anything.
package shellparse

import (
	"errors"
	"strconv"
)

// A Dialect is a shell language.
type Dialect int

// The dialects that [Parse] reads.
const (
	POSIX Dialect = iota // sh, bash and zsh
	PowerShell
	Cmd
)

// MaxDepth is the maximum nesting depth of commands.
const MaxDepth = 200

// ErrTooDeep reports text that nests deeper than [MaxDepth].
var ErrTooDeep = errors.New("commands are nested too deeply")

// Parse parses text in dialect. A syntax error is not reported, because shells run the commands before
// it; the tree then contains every recoverable command.
func Parse(text string, dialect Dialect) (Node, error) {
	var depth depthTracker
	var tree Node
	switch dialect {
	case PowerShell:
		tree = parsePowerShell(text, &depth)
	case Cmd:
		tree = parseCmd(text)
	default:
		tree = parsePOSIX(text, &depth)
	}
	if depth.exceeded {
		return nil, ErrTooDeep
	}
	return tree, nil
}

// A depthTracker enforces [MaxDepth].
type depthTracker struct {
	depth    int
	exceeded bool
}

// enter increments the depth and reports whether it is within the limit. Always pair it with leave.
func (n *depthTracker) enter() bool {
	n.depth++
	n.exceeded = n.exceeded || n.depth > MaxDepth
	return !n.exceeded
}

func (n *depthTracker) leave() { n.depth-- }

// A Node is one of the types below, or nil for an empty statement.
type Node interface{ node() }

type (
	// A Command is a program or builtin with its arguments. Tests and
	// arithmetic, which evaluate words and print nothing, appear as "test".
	Command struct {
		Assigns   []Assign
		Words     []Word
		Redirects []Redirect
		Offset    int // of a POSIX command in the parsed text
	}
	// A List runs its nodes in order.
	List []Node
	// A Pipeline feeds each node's output to the next.
	Pipeline []Node
	// A Conditional has a body that may be skipped. Its condition is a preceding node.
	Conditional struct{ Body Node }
	// An IfAbsent has a body that runs only if Paths are missing or empty, as after `[ -f path ] ||`.
	IfAbsent struct {
		Paths []Word
		Body  Node
	}
	// A Subshell runs its body in a copy of the shell.
	Subshell struct{ Body Node }
	// A Redirected applies redirections to a compound command.
	Redirected struct {
		Body      Node
		Redirects []Redirect
	}
	// A For runs its body with Name set to each item.
	For struct {
		Name  string
		Items []Word
		Body  Node
	}
	// A While runs its condition, which may read a line of input, before each run of its body.
	While struct{ Condition, Body Node }
	// A Function is a definition; nothing runs until it is called.
	Function struct {
		Name       string
		Parameters []string // in PowerShell
		Body       Node
	}
)

func (Command) node()     {}
func (List) node()        {}
func (Pipeline) node()    {}
func (Conditional) node() {}
func (IfAbsent) node()    {}
func (Subshell) node()    {}
func (Redirected) node()  {}
func (For) node()         {}
func (While) node()       {}
func (Function) node()    {}

// An Assign sets a variable. An array has one value for each element.
type Assign struct {
	Name        string
	Values      []Word
	Append      bool // the old value is retained: +=, or one element of an array
	Concatenate bool // the new value is concatenated to the old one, and is not another element
}

// A Redirect is a redirection of a file descriptor.
type Redirect struct {
	Variable string // receives the descriptor's number, as in {name}>file
	FD       int
	Op       RedirectOp
	Target   Word
}

// A RedirectOp determines how a redirection's target is interpreted.
type RedirectOp int

// The kinds of redirection.
const (
	ReadFile   RedirectOp = iota // <file
	ReadText                     // a here-document or here-string
	WriteFile                    // >file
	AppendFile                   // >>file
	Duplicate                    // >&2, <&3, >&-; on stdout, a target that is neither a number nor - is a file
)

// The standard file descriptors.
const (
	Stdin = iota
	Stdout
	Stderr
)

// newDuplicate returns the redirection fd>&targetFD.
func newDuplicate(fd, targetFD int) Redirect {
	return Redirect{FD: fd, Op: Duplicate, Target: newLiteral(strconv.Itoa(targetFD))}
}

// newCommand returns the command `name args...`, which models a construct with the same data flow.
func newCommand(name string, args ...Word) Command {
	return Command{Words: append([]Word{newLiteral(name)}, args...)}
}

// newEqualsIFS returns IFS="=", which makes read split a name from its value.
func newEqualsIFS() []Assign { return []Assign{{Name: "IFS", Values: []Word{newLiteral("=")}}} }
