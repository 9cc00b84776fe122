// Package envfile determines the exact values that a dotenv file or a shell script assigns,
// and changes or deletes assignments without changing the rest.
package envfile

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"secrets-guard/internal/inventory/dotenv"
	"secrets-guard/internal/text/charset"
)

// The reasons why a variable has no exact value. None quotes the file.
var (
	ErrExpansion = errors.New("its value refers to a variable or a command; if it is literal text, put it in single quotes")
	ErrAmbiguous = errors.New("shells and dotenv libraries read its value differently; put the value in single quotes, with nothing after it")
	ErrEnclosed  = errors.New("some loaders read it as part of an earlier value; look above it for an unclosed quote, or a space after an = sign")
	ErrRuntime   = errors.New("its value depends on a condition, or on another statement that changes it")
	ErrSyntax    = errors.New("the script has a syntax error")
	ErrEncoding  = errors.New("it is not valid Unicode text, or contains a carriage return")
)

// A Variable is a name that a file assigns, with its final value.
type Variable struct {
	Name, Value string
	// Err is nil if the file's loaders read exactly Value. Otherwise Value is an
	// approximation, suitable only for classifying the variable.
	Err error
}

// A Document is a dotenv file or a shell script, as the programs that load it read it.
// Unlike [dotenv.Parse], which accepts anything, it reports each value on which they disagree.
type Document struct {
	Variables []Variable // in the order of their last assignments

	data        []byte
	lines       []string // decoded, with their original line endings
	script      script
	assignments map[string][]assignment
	// These two extend the maps of script with what dotenv libraries read.
	references map[string]bool
	writeLines map[string][]int
}

// An assignment is one occurrence of a variable.
type assignment struct {
	Variable
	lineRange
	// removalErr is nil if the lines contain nothing else and can be deleted.
	removalErr error
}

// A lineRange is inclusive, and counts from 1.
type lineRange struct{ first, last int }

// Load analyzes data without executing it. If fileName or a shebang identifies a shell
// script, such as .envrc, the shell is the only loader. Any other file may be loaded
// by a dotenv library or sourced by a shell, so their readings must agree.
func Load(fileName string, data []byte) *Document {
	file := dotenv.Parse(data)
	d := &Document{data: data, lines: splitLines(file.Text), assignments: map[string][]assignment{}}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "\uFFFD").Replace(strings.ToValidUTF8(file.Text, "\uFFFD"))
	d.script = parseScript(text, fileName)
	d.references, d.writeLines = d.script.references, d.script.writeLines

	var assignments []assignment
	if isScript := isShellScript(fileName, text); isScript && d.script.isValid {
		assignments = d.script.assignments
	} else {
		assignments = d.readEntries(file, text, isScript)
	}
	for _, a := range assignments {
		if strings.ContainsRune(a.Value, '\uFFFD') || slices.ContainsFunc(d.lines[a.first-1:a.last-1], endsInCR) {
			a.Err = ErrEncoding
		}
		d.assignments[a.Name] = append(d.assignments[a.Name], a)
	}
	seenCount := map[string]int{}
	for _, a := range assignments {
		if seenCount[a.Name]++; seenCount[a.Name] == len(d.assignments[a.Name]) {
			d.Variables = append(d.Variables, d.resolveVariable(a.Name))
		}
	}
	return d
}

func isShellScript(fileName, text string) bool {
	base := strings.ToLower(filepath.Base(fileName))
	return strings.HasPrefix(text, "#!") || strings.HasPrefix(base, ".envrc") || slices.Contains([]string{
		".envrc", ".sh", ".bash", ".bashrc", ".bash_profile", ".profile", ".zsh", ".zshrc", ".zshenv", ".zprofile",
	}, filepath.Ext(base))
}

// resolveVariable returns the value that name has once the whole file is loaded.
func (d *Document) resolveVariable(name string) Variable {
	assignments := d.assignments[name]
	last := assignments[len(assignments)-1]
	isLater := func(line int) bool { return line > last.last }
	isConditional := errors.Is(last.removalErr, errNested) && hasSeveralValues(assignments)
	if last.Err == nil && (isConditional || slices.ContainsFunc(d.writeLines[name], isLater)) {
		last.Err = ErrRuntime
	}
	return last.Variable
}

func hasSeveralValues(assignments []assignment) bool {
	return slices.ContainsFunc(assignments, func(a assignment) bool { return a.Variable != assignments[0].Variable })
}

// readEntries compares each entry with what Node.js and a shell read on the same lines.
func (d *Document) readEntries(file dotenv.File, text string, isInvalidScript bool) (assignments []assignment) {
	nodeValues, lines := dotenv.ParseLikeNode(text), splitLines(text)
	for lineNumber, node := range nodeValues {
		d.writeLines[node.Name] = append(d.writeLines[node.Name], lineNumber)
	}
	shellLastLines := map[int]int{} // by first line
	for _, a := range d.script.assignments {
		shellLastLines[a.first] = a.last
	}
	commentLines := map[int]bool{}
	for _, comment := range file.Comments {
		commentLines[comment.Line] = true
	}
	for _, lineNumber := range file.InvalidLines {
		d.addReferences(lines[lineNumber-1])
	}
	for _, entry := range file.Entries {
		a := assignment{Name: entry.Name, Value: entry.Value, lineRange: lineRange{entry.Line, entry.LastLine}}
		source := strings.Join(lines[a.first-1:a.last], "")
		d.addReferences(source)
		isTopLevel := d.script.isTopLevel(a.lineRange)
		switch node, found := nodeValues[a.first]; {
		case isInvalidScript:
			a.Err = ErrSyntax
		case !found, !isTopLevel && shellLastLines[a.first] == 0:
			a.Err = ErrEnclosed
		case node.LastLine != a.last, shellLastLines[a.first] > a.last:
			a.Err = ErrAmbiguous
		default:
			a.compareReadings(source, node.Value)
		}
		if !isTopLevel {
			a.removalErr = errNested
		} else if commentLines[a.last] {
			a.removalErr = errComment
		}
		assignments = append(assignments, a)
	}
	return assignments
}

// compareReadings sets a.Err unless the loaders that accept source, the lines of a, agree on its value.
func (a *assignment) compareReadings(source, nodeValue string) {
	left, right, _ := strings.Cut(source, "=")
	right = strings.TrimSpace(right)
	isSingleQuoted, isDoubleQuoted := strings.HasPrefix(right, "'"), strings.HasPrefix(right, `"`)
	shell, shellAssigns := parseAssignment(source, a.Name)
	// Keys are conventionally written on one line with \n, which only dotenv libraries decode.
	if isDoubleQuoted && strings.Contains(shell.Value, "-----BEGIN ") {
		shell.Value = strings.ReplaceAll(shell.Value, `\n`, "\n")
	}
	switch {
	case strings.Contains(nodeValue, "${"), // python-dotenv expands it even in single quotes
		errors.Is(shell.Err, ErrExpansion),
		!shellAssigns && !isSingleQuoted && strings.ContainsAny(nodeValue, "$`"),
		strings.Contains(left, "$") && !isSingleQuoted && !isDoubleQuoted: // a PowerShell command
		a.Err = ErrExpansion
	case shellAssigns && shell.Err == nil && shell.Value == nodeValue:
		a.Value, a.removalErr = nodeValue, shell.removalErr
	case shellAssigns, a.Value != nodeValue, strings.HasSuffix(nodeValue, `\`):
		a.Err = ErrAmbiguous
	}
}

// addReferences records the names in text that a loader may expand, as in $NAME, ${NAME} and $env:NAME.
func (d *Document) addReferences(text string) {
	if left, right, ok := strings.Cut(text, "="); ok && strings.HasPrefix(strings.TrimSpace(left), "$") {
		text = right // left is the target of a PowerShell assignment
	}
	for _, rest := range strings.Split(text, "$")[1:] {
		for _, prefix := range [...]string{"{", "env:", "Env:"} {
			rest = strings.TrimPrefix(rest, prefix)
		}
		d.references[rest[:charset.Word.PrefixLength(rest)]] = true
	}
}

// splitLines splits text as [dotenv.Parse] does, and keeps the line endings.
func splitLines(text string) (lines []string) {
	start := 0
	for i := range len(text) {
		if text[i] == '\n' || text[i] == '\r' && !strings.HasPrefix(text[i+1:], "\n") || i == len(text)-1 {
			lines, start = append(lines, text[start:i+1]), i+1
		}
	}
	return lines
}

func endsInCR(line string) bool { return strings.HasSuffix(line, "\r") }
