// Package safeenv lists the variables of an environment or a dotenv file with their secrets masked.
package safeenv

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"secrets-guard/internal/inventory/dotenv"
	"secrets-guard/internal/process"
	"secrets-guard/internal/text/charset"
	"secrets-guard/internal/text/terminal"
)

// A Listing is the variables of the environment or of one file.
type Listing struct {
	Variables    []Variable // sorted by name; repeats keep their order
	InvalidLines []int      // the numbers of the lines that are not assignments
	// otherSecrets are the secrets that other loaders read, and those in comments and invalid lines.
	otherSecrets []dotenv.Entry
	text         string
}

// A Variable is one assignment. Print its value only through [Masker.FormatValue].
type Variable struct {
	Name, Value string
	isSecret    bool // in any loader's reading
}

// NewVariable classifies the variable name=value.
func NewVariable(name, value string) Variable {
	return Variable{Name: name, Value: value, isSecret: isSecret(name, value)}
}

func sortByName(variables []Variable) {
	slices.SortStableFunc(variables, func(a, b Variable) int { return cmp.Compare(a.Name, b.Name) })
}

// ListEnvironment returns the variables of env.
func ListEnvironment(env process.Env) Listing {
	variables := make([]Variable, 0, len(env))
	for name, value := range env.All() {
		variables = append(variables, NewVariable(name, value))
	}
	sortByName(variables)
	return Listing{Variables: variables}
}

// Parse returns the variables of a dotenv file, a shell profile, or the output of env, `env -0`,
// `export -p` or `declare -x`.
func Parse(data []byte) Listing {
	file := dotenv.Parse(data)
	if env, ok := parseEnviron(file.Text); ok {
		return ListEnvironment(env)
	}
	var l Listing
	if strings.Contains(file.Text, functionPrefix) || strings.Contains(file.Text, exportPrefix) {
		file, l.Variables = cutShellOutput(file.Text)
	}
	l.InvalidLines, l.text = file.InvalidLines, file.Text
	secretLines := map[int]bool{}
	for _, reading := range file.Readings() {
		if reading.End == 0 && isSecret(reading.Name, reading.Value) {
			l.otherSecrets, secretLines[reading.Line] = append(l.otherSecrets, reading), true
		}
	}
	for _, reading := range file.CommentReadings() {
		if isSecret(reading.Name, reading.Value) {
			l.otherSecrets = append(l.otherSecrets, reading)
		}
	}
	for _, entry := range file.Entries {
		// In a file of another kind, a bare secret may contain an "=".
		if isSecret(neutralName, entry.Name) {
			l.InvalidLines = append(l.InvalidLines, entry.Line)
			continue
		}
		v := NewVariable(entry.Name, entry.Value)
		for line := entry.Line; line <= entry.LastLine && !isReference(v.Value); line++ {
			v.isSecret = v.isSecret || secretLines[line]
		}
		l.Variables = append(l.Variables, v)
	}
	l.addLooseAssignments(file, secretLines)
	slices.Sort(l.InvalidLines)
	sortByName(l.Variables)
	return l
}

// addLooseAssignments moves to l.Variables the invalid lines that some loader reads, such as `NAME: value` and
// `2FA_SECRET=value`. The name must be in upper case, since other text has such lines too.
func (l *Listing) addLooseAssignments(file dotenv.File, secretLines map[int]bool) {
	if len(file.InvalidLines) == 0 {
		return
	}
	isAdded := map[int]bool{}
	for _, reading := range file.Readings() {
		_, isInvalid := slices.BinarySearch(file.InvalidLines, reading.Line)
		isName := (charset.Upper | charset.Digit | charset.Underscore).ContainsAll(reading.Name) && charset.Of(reading.Name)&charset.Upper != 0
		if isInvalid && isName && !isAdded[reading.Line] && !isSecret(neutralName, reading.Name) {
			isAdded[reading.Line] = true
			l.Variables = append(l.Variables, Variable{reading.Name, reading.Value, secretLines[reading.Line]})
		}
	}
	l.InvalidLines = slices.DeleteFunc(l.InvalidLines, func(line int) bool { return isAdded[line] })
}

// parseEnviron parses the format of /proc/PID/environ and `env -0`.
func parseEnviron(text string) (process.Env, bool) {
	if !strings.HasSuffix(strings.TrimSuffix(text, "\n"), "\x00") && (!strings.Contains(text, "\x00") || strings.Contains(text, "\n")) {
		return nil, false
	}
	env := strings.FieldsFunc(strings.TrimSuffix(text, "\x00\n"), func(r rune) bool { return r == 0 })
	return env, !slices.ContainsFunc(env, func(entry string) bool {
		name, _, ok := strings.Cut(entry, "=")
		return !ok || terminal.QuoteIfUnsafe(name) != name || isSecret(neutralName, name)
	})
}

const functionPrefix, exportPrefix = "BASH_FUNC_", "declare -x "

// cutShellOutput parses text without the exported functions that env prints, whose bodies contain
// assignments, and without the unset variables that `export -p` prints. It keeps the line numbers.
func cutShellOutput(text string) (file dotenv.File, functions []Variable) {
	var rest, body strings.Builder
	name := ""
	for line := range strings.Lines(text) {
		if left, right, _ := strings.Cut(line, "="); name == "" && strings.HasPrefix(left, functionPrefix) && strings.HasPrefix(right, "() {") {
			name, line = left, right
		}
		if name == "" && (!strings.HasPrefix(line, exportPrefix) || strings.Contains(line, "=")) {
			rest.WriteString(line)
			continue
		}
		rest.WriteByte('\n')
		if name == "" {
			continue
		}
		if body.WriteString(line); strings.TrimRight(line, "\r\n") == "}" {
			functions = append(functions, NewVariable(name, strings.TrimRight(body.String(), "\r\n")))
			name = ""
			body.Reset()
		}
	}
	if name != "" {
		functions = append(functions, NewVariable(name, body.String()))
	}
	return dotenv.Parse([]byte(rest.String())), functions
}

// FormatLineNumbers lists the first maxListed numbers of lines and counts the rest.
func FormatLineNumbers(lines []int) string {
	const maxListed = 5
	var numbers []string
	for _, line := range lines[:min(maxListed, len(lines))] {
		numbers = append(numbers, strconv.Itoa(line))
	}
	text := "line " + strings.Join(numbers, ", ")
	if len(lines) > maxListed {
		text += fmt.Sprintf(" and %d more", len(lines)-maxListed)
	}
	return text
}
