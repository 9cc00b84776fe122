package envfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"secrets-guard/internal/inventory/dotenv"
	"secrets-guard/internal/text/wordset"
)

// The reasons why a file is not edited. None quotes the file or the value.
var (
	errOtherFormat  = errors.New("it is not a dotenv file or a POSIX shell script")
	errNotPortable  = errors.New("shells and dotenv libraries have no common way to quote this value (it has ${, a carriage return, a double or final backslash, or both ' and one of \" $ ` \\); edit the line in the syntax of the program that loads it")
	errNotUTF8      = errors.New("the file is not UTF-8, so the encoding of a non-ASCII value is unknown")
	errChangesOther = errors.New("the edit would change the meaning of other lines; look for an unclosed quote or a block with one statement")
)

const otherExtensions wordset.Set = ".json .jsonc .toml .yaml .yml .xml .tfvars .ps1 .fish .bat .cmd"

// An Editor changes the assignments of one variable, and preserves every other byte of the file.
type Editor struct {
	fileName, name string
	data           []byte
	file           dotenv.File
	document       *Document
	isScript       bool
	entries        []dotenv.Entry // those of name
}

// NewEditor returns an Editor for the variable name in data. It fails if data assigns name in a form
// that cannot be edited exactly.
func NewEditor(fileName string, data []byte, name string) (*Editor, error) {
	e := &Editor{fileName: fileName, name: name, data: data, file: dotenv.Parse(data), document: Load(fileName, data)}
	e.isScript = isShellScript(fileName, e.file.Text)
	hasSections := regexp.MustCompile(`(?m)^\[[\w .:-]+\]\s*$`).MatchString(e.file.Text)
	switch {
	case otherExtensions.Contains(strings.ToLower(filepath.Ext(fileName))), strings.Contains(e.file.Text, "\x00"),
		!e.isScript && (hasSections || len(e.file.Entries) == 0 && len(e.file.InvalidLines) > 0):
		return nil, errOtherFormat
	case !bytes.Equal(data, dotenv.EncodeLike(data, e.file.Text)):
		return nil, errInvalidUTF16
	}
	sourceByLine := map[int]string{}
	for _, entry := range e.file.Entries {
		if entry.Name == name {
			e.entries, sourceByLine[entry.Line] = append(e.entries, entry), e.file.Text[entry.Start:entry.End]
		}
	}
	for _, reading := range e.file.Readings() {
		source, isOwnLine := sourceByLine[reading.Line]
		if isShared := isOwnLine && reading.Name != name && strings.Contains(source, " "+reading.Name+"="); isShared || !isOwnLine && reading.Name == name {
			return nil, fmt.Errorf("line %d is not a single NAME=value assignment; edit that line instead", reading.Line)
		}
	}
	assignments := e.document.assignments[name]
	if e.isScript && hasSeveralValues(assignments) && slices.ContainsFunc(assignments, func(a assignment) bool { return errors.Is(a.removalErr, errNested) }) {
		return nil, ErrRuntime
	}
	for _, a := range assignments {
		if e.isScript && (errors.Is(a.removalErr, errSharedLine) || !slices.ContainsFunc(e.entries, func(entry dotenv.Entry) bool { return entry.Line == a.first && entry.LastLine == a.last })) {
			return nil, fmt.Errorf("line %d is not a single NAME=value assignment; edit that line instead", a.first)
		}
	}
	return e, nil
}

// Values returns the value of each assignment of the variable.
func (e *Editor) Values() (values []string) {
	for _, entry := range e.entries {
		values = append(values, entry.Value)
	}
	return values
}

// Set returns the file with value in each assignment of the variable, or in a new last line.
func (e *Editor) Set(value string) ([]byte, error) {
	quoted, isPortable := dotenv.Quote(value)
	switch {
	case !utf8.ValidString(e.file.Text) && len(value) != utf8.RuneCountInString(value):
		return nil, errNotUTF8
	case !isPortable && e.isScript && !strings.ContainsAny(value, "\r\x00"):
		quoted = "'" + strings.ReplaceAll(value, "'", `'\''`) + "'"
	case !isPortable:
		return nil, errNotPortable
	}
	text, lineEnding := e.file.Text, cmp.Or(regexp.MustCompile(`\r\n|\r|\n`).FindString(e.file.Text), "\n")
	quoted = strings.ReplaceAll(quoted, "\n", lineEnding)
	if e.entries == nil {
		if text != "" && !strings.ContainsAny(text[len(text)-1:], "\r\n") {
			text += lineEnding
		}
		return e.encodeVerified(text+e.getExportKeyword()+e.name+"="+quoted+lineEnding, []string{value})
	}
	for _, entry := range slices.Backward(e.entries) {
		start, end := e.findValue(entry)
		replacement := quoted
		switch isBare := quoted == value; {
		case entry.Value == value:
			continue
		case isBare && start < end && strings.ContainsAny(text[start:start+1], `"'`):
			replacement = text[start:start+1] + value + text[start:start+1]
		case value == "" && (text[start-1] != '=' || strings.HasPrefix(text[end:], " ")):
			replacement = `""` // after "NAME= ", Node.js takes the next line as the value
		}
		text = text[:start] + replacement + text[end:]
	}
	return e.encodeVerified(text, slices.Repeat([]string{value}, len(e.entries)))
}

// Unset returns the file without the assignments of the variable. An inline comment keeps its line.
func (e *Editor) Unset() ([]byte, error) {
	text := e.file.Text
	for _, entry := range slices.Backward(e.entries) {
		_, end := e.findValue(entry)
		if index := strings.IndexByte(text[end:entry.End], '#'); index >= 0 {
			entry.End = end + index
		}
		text = text[:entry.Start] + text[entry.End:]
	}
	return e.encodeVerified(text, nil)
}

// getExportKeyword returns "export " if the file is a script, or exports its last variable.
func (e *Editor) getExportKeyword() string {
	if count := len(e.file.Entries); e.isScript || count > 0 && strings.HasPrefix(e.file.Text[e.file.Entries[count-1].Start:], "export ") {
		return "export "
	}
	return ""
}

// findValue returns the offsets of the value of entry, with its quotes.
func (e *Editor) findValue(entry dotenv.Entry) (start, end int) {
	start = entry.Start + strings.IndexByte(e.file.Text[entry.Start:], '=') + 1
	raw := strings.TrimRight(e.file.Text[start:entry.End], " \t\r\n")
	comment := ""
	if index := slices.IndexFunc(e.file.Comments, func(c dotenv.Comment) bool { return c.Line == entry.LastLine }); index >= 0 {
		comment = e.file.Comments[index].Text
	}
	if comment != "" || !strings.HasSuffix(entry.Value, "#") {
		raw = strings.TrimRight(strings.TrimSuffix(strings.TrimRight(strings.TrimSuffix(raw, comment), " \t"), "#"), " \t")
	}
	if !strings.HasSuffix(entry.Value, ";") {
		raw = strings.TrimSuffix(raw, ";")
	}
	end = start + len(raw)
	return end - len(strings.TrimLeft(raw, " \t")), end
}

// encodeVerified returns text in the file's encoding, if the variable has expectedValues in it and no
// other variable has changed.
func (e *Editor) encodeVerified(text string, expectedValues []string) ([]byte, error) {
	data := dotenv.EncodeLike(e.data, text)
	split := func(entries []dotenv.Entry) (values, others []string) {
		for _, entry := range entries {
			if entry.Name == e.name {
				values = append(values, entry.Value)
			} else {
				others = append(others, entry.Name+"="+entry.Value)
			}
		}
		return values, others
	}
	_, expectedOthers := split(e.file.Entries)
	values, others := split(dotenv.Parse(data).Entries)
	isValid := slices.Equal(values, expectedValues) && slices.Equal(others, expectedOthers)
	if isValid && e.isScript && e.document.script.isValid {
		edited := Load(e.fileName, data)
		isValid = edited.script.isValid && len(edited.assignments[e.name]) == len(expectedValues)
	}
	if !isValid {
		return nil, errChangesOther
	}
	return data, nil
}
