package envfile

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"secrets-guard/internal/filesystem"
)

// The reasons why the lines of a variable are not removed.
var (
	errComment       = errors.New("its line has a comment, which would be lost; move the comment to a line of its own")
	errSharedLine    = errors.New("its line contains more than this assignment")
	errNested        = errors.New("it is part of a block, a condition or a longer statement")
	errSeveralValues = errors.New("the file gives it more than one value")
	errReferenced    = errors.New("another line refers to it")
	errLaterCommand  = errors.New("a later line runs a command or loads a file, which may read it")
	errExitStatus    = errors.New("without its line the script would end in a test, and could fail to load")
	errInvalidUTF16  = errors.New("the file is not valid UTF-16, and cannot be rewritten exactly")
)

// Remove returns the file without the lines that assign names. Every other byte is
// preserved, in the file's encoding. A name is retained, with the reason, if its lines
// contain anything but its exact value or if the rest of the file depends on them.
func (d *Document) Remove(names []string) (data []byte, retained map[string]error) {
	retained = map[string]error{}
	isLossless := bytes.Equal(d.data, filesystem.EncodeTextLike(d.data, strings.Join(d.lines, "")))
	nameByLine := map[int]string{}
	for _, name := range names {
		if !isLossless {
			retained[name] = errInvalidUTF16
		} else if err := d.checkRemoval(name); err != nil {
			retained[name] = err
		}
		for _, a := range d.assignments[name] {
			for lineNumber := a.first; lineNumber <= a.last && retained[name] == nil; lineNumber++ {
				nameByLine[lineNumber] = name
			}
		}
	}
	if !isLossless {
		return d.data, retained
	}
	if name := d.findStatusAssignment(nameByLine); name != "" {
		retained[name] = errExitStatus
	}
	var text strings.Builder
	for i, line := range d.lines {
		if name, selected := nameByLine[i+1]; !selected || retained[name] != nil {
			text.WriteString(line)
		}
	}
	return filesystem.EncodeTextLike(d.data, text.String()), retained
}

func (d *Document) checkRemoval(name string) error {
	assignments := d.assignments[name]
	if len(assignments) == 0 {
		return nil
	}
	if err := d.resolveVariable(name).Err; err != nil {
		return err
	}
	if hasSeveralValues(assignments) {
		return errSeveralValues
	}
	firstLines := map[int]bool{}
	for _, a := range assignments {
		firstLines[a.first] = true
		if a.removalErr != nil {
			return a.removalErr
		}
	}
	switch {
	case slices.ContainsFunc(d.writeLines[name], func(line int) bool { return !firstLines[line] }):
		return errSeveralValues
	case d.references[name]:
		return errReferenced
	case d.script.lastReaderLine > assignments[0].last:
		return errLaterCommand
	}
	return nil
}

// findStatusAssignment returns the name that the last statement assigns, if deleting the lines in
// nameByLine would make a statement such as `[ -f x ] && . x` determine the script's exit status.
func (d *Document) findStatusAssignment(nameByLine map[int]string) (name string) {
	for _, s := range slices.Backward(d.script.statements) {
		switch removed := nameByLine[s.first]; {
		case removed == "" && s.isTest:
			return name
		case removed == "":
			return ""
		case name == "":
			name = removed
		}
	}
	return ""
}
