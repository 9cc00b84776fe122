package rules

import (
	"slices"
	"strings"

	"secrets-guard/internal/text/wordset"
)

// A Pattern is a program and its subcommands, separated by spaces.
// Each word may have alternatives, as in "docker|podman exec", and wildcards.
type Pattern string

// Match finds the subcommands of p in args and returns the arguments that follow them.
// A word after a flag may be skipped as its value, as in `kubectl -n shop get secrets`.
func (p Pattern) Match(args []string) (rest []string, ok bool) {
	_, subcommands, _ := strings.Cut(string(p), " ")
	for subcommand := range strings.FieldsSeq(subcommands) {
		for afterFlag, found := false, false; !found; args = args[1:] {
			if len(args) == 0 {
				return nil, false
			}
			isFlag := strings.HasPrefix(args[0], "-")
			found = !isFlag && matchesAlternative(subcommand, strings.ToLower(args[0]))
			if !found && !isFlag && !afterFlag {
				return nil, false
			}
			afterFlag = isFlag && !strings.Contains(args[0], "=")
		}
	}
	return args, true
}

// MatchesProgram reports whether p matches the lower-case name program.
func (p Pattern) MatchesProgram(program string) bool {
	programs, _, _ := strings.Cut(string(p), " ")
	return strings.Contains(programs, program) && matchesAlternative(programs, program)
}

// MatchesCommand reports whether p matches both program and its args.
func (p Pattern) MatchesCommand(program string, args []string) bool {
	return p.MatchesProgram(program) && Patterns{p}.Match(args)
}

// Patterns is a list of alternative patterns.
type Patterns []Pattern

// Match reports whether args match any of ps.
func (ps Patterns) Match(args []string) bool {
	return slices.ContainsFunc(ps, func(p Pattern) bool {
		_, ok := p.Match(args)
		return ok
	})
}

func matchesAlternative(alternatives, word string) bool {
	for alternative := range strings.SplitSeq(alternatives, "|") {
		if wordset.MatchWildcard(alternative, word) {
			return true
		}
	}
	return false
}

// A Wrapper runs the command that its arguments end with.
type Wrapper struct {
	Command    Pattern
	ValueFlags wordset.Set // flags that take a value
	Switches   wordset.Set // if set, the only flags that take none
	Operands   int         // operands before the command, such as a host; or [UntilDashes]
	Dashes     wordset.Set // flags that end its own arguments, as "--" does
	Program    string      // the program that gets the arguments, if they do not name one
	Script     wordset.Set // flags whose value is shell text to run
	TakesInput wordset.Set // flags that make it consume stdin, such as a password
	Secrets    wordset.Set // flags that name the secret variables that the command gets
	Joins      bool        // the command's words are joined and given to a shell, as ssh does
	Remote     bool        // the command sees other files and another environment
}

// UntilDashes is the Operands of a wrapper whose command follows "--", if present.
const UntilDashes = -1

// A Reader prints the files that it is given, or else stdin.
type Reader struct {
	Command    Pattern
	ValueFlags wordset.Set
	Effect     Effect
	End        End         // the end of its input from which it counts the lines to print
	KeepsLines bool        // without flags, it prints each line unchanged
	Quiet      wordset.Set // flags that make it print no content
	Output     wordset.Set // flags whose value is a file to write instead
}

// An End is the start or the end of a text.
type End int

// The ends.
const (
	NoEnd End = iota
	Head
	Tail
)

// An Effect is what a reader does to the text.
type Effect int

const (
	PrintsAll    Effect = iota // prints the text unchanged
	SelectsLines               // prints some lines, or in another order
	Transforms                 // encodes, cuts or joins lines, so that the redactor would miss the values
)

// A Printer is a use of a program that prints credentials.
type Printer struct {
	Command  Pattern     // the subcommands alone
	With     wordset.Set // it prints only with one of these flags or operands
	Without  wordset.Set // it prints no value with one of these
	Encoding Encoding
	// SecretFields lists the paths of the secrets in the output, such as Config.Env. If empty, any field may be secret.
	SecretFields wordset.Set
	// ListField is the field that contains the objects, to which SecretFields refer, unless the command names just one.
	ListField string
	// PublicLines match, in lower case, the labels of the lines that contain no secret. If set, so does the first line.
	PublicLines wordset.Set
	// NamePrefix is the prefix of a names-only output, which a later command may receive.
	NamePrefix string
	// IsKeyed is true if the last operand names one setting, which is classified by that name.
	IsKeyed bool
	// Echoes is true if it prints only the secrets in its arguments or input files.
	Echoes bool
}

// A Tool is a program that can print credentials.
type Tool struct {
	Command  Pattern
	View     View        // masks its output; by default, that of each printer's Encoding
	SafeFlag string      // makes it omit the secrets
	Select   wordset.Set // flags whose value picks fields from the output
	Output   wordset.Set // flags whose value is a file to write instead
	Quiet    wordset.Set // flags or operands that make it print nothing
	Prints   []Printer
}

// Roles contains the rows of every table that match one program.
type Roles struct {
	Wrappers                    []Wrapper
	Reader                      *Reader
	Console                     *Console
	Tools                       []Tool
	Consumers, ArgumentPrinters Patterns
	MaskMentioners, InputStores Patterns
}

// LookupRoles returns the roles of the lower-case name program.
func LookupRoles(program string) Roles {
	selectPatterns := func(ps Patterns) Patterns { return selectRows(ps, program, func(p *Pattern) Pattern { return *p }) }
	roles := Roles{
		Wrappers:  selectRows(wrappers, program, func(w *Wrapper) Pattern { return w.Command }),
		Tools:     selectRows(Tools, program, func(t *Tool) Pattern { return t.Command }),
		Consumers: selectPatterns(consumers), ArgumentPrinters: selectPatterns(argumentPrinters),
		MaskMentioners: selectPatterns(maskMentioners), InputStores: selectPatterns(inputStores),
	}
	for _, reader := range selectRows(readers, program, func(r *Reader) Pattern { return r.Command }) {
		roles.Reader = &reader
	}
	for _, console := range selectRows(consoles, program, func(c *Console) Pattern { return c.Command }) {
		roles.Console = &console
	}
	return roles
}

// selectRows returns the rows whose pattern, which getPattern extracts, matches program.
func selectRows[Row any](rows []Row, program string, getPattern func(*Row) Pattern) (selected []Row) {
	for i := range rows {
		if getPattern(&rows[i]).MatchesProgram(program) {
			selected = append(selected, rows[i])
		}
	}
	return selected
}

// GetPattern returns the full pattern of p, one of t.Prints.
func (t Tool) GetPattern(p Printer) Pattern { return t.Command + " " + p.Command }
