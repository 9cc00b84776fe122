package install

import (
	"errors"
	"reflect"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// A [Block] is unsuitable for a server in TOML: Codex inserts its tables before a final comment, so they
// would be between the markers and be removed. The lines of the server's table are edited instead, and
// the parser verifies that nothing else has changed.

var errNotTOML = errors.New("it is not valid TOML")

func (s Server) formatTable() string {
	body, _ := toml.Marshal(s.Entry) // plain data
	return "[" + s.List + "." + serverName + "]\n" + string(body)
}

// parseTOML returns the server's entry in text, or nil, and all other settings.
func (s Server) parseTOML(text string) (entry *Launch, others map[string]any, err error) {
	others = map[string]any{}
	if toml.Unmarshal([]byte(strings.TrimPrefix(text, "\uFEFF")), &others) != nil {
		return nil, nil, errNotTOML
	}
	servers, isTable := others[s.List].(map[string]any)
	if table, ok := servers[serverName].(map[string]any); ok {
		entry = &Launch{Command: table["command"]}
		delete(servers, serverName)
	}
	if isTable && len(servers) == 0 {
		delete(others, s.List)
	}
	return entry, others, nil
}

// writeTOML writes text to file if only the server's entry differs, and that entry runs program or, if
// program is empty, is absent.
func (s Server) writeTOML(file *pendingFile, text, program string) error {
	_, before, _ := s.parseTOML(file.text)
	entry, after, err := s.parseTOML(text)
	isExpectedEntry := entry == nil
	if program != "" {
		isExpectedEntry = entry != nil && entry.program() == program
	}
	if err != nil || !isExpectedEntry || !reflect.DeepEqual(before, after) {
		return errors.New("its " + s.List + " are not written as a table each")
	}
	file.write(text)
	return nil
}

func (s Server) applyTable(file *pendingFile) error {
	existing, _, err := s.parseTOML(file.text)
	newline, text := detectLineEnding(file.text), file.text
	switch {
	case err != nil:
		return err
	case existing == nil:
		if text != "" {
			text += newline
		}
		text += strings.ReplaceAll(s.formatTable(), "\n", newline)
	case !existing.isManaged():
		return errUnmanagedEntry
	case existing.program() != s.Entry.program():
		command, _ := toml.Marshal(map[string]string{"command": s.Entry.program()})
		text = s.editTables(text, func(line string) string {
			if key, _, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "command" {
				return strings.ReplaceAll(string(command), "\n", newline)
			}
			return line
		})
	}
	return s.writeTOML(file, text, s.Entry.program())
}

func (s Server) removeTable(file *pendingFile) error {
	existing, _, err := s.parseTOML(file.text)
	if existing == nil || !existing.isManaged() {
		return err
	}
	text := s.editTables(file.text, func(string) string { return "" })
	// If the table is still last, also remove the line ending that applyTable added.
	if newline := detectLineEnding(file.text); strings.HasPrefix(file.text, text) {
		text = strings.TrimSuffix(text, newline)
	}
	return s.writeTOML(file, text, "")
}

// editTables applies edit to each line of the server's table and its subtables, except comments and
// blank lines.
func (s Server) editTables(text string, edit func(line string) string) string {
	var edited strings.Builder
	normalizer := strings.NewReplacer(" ", "", "\t", "", `"`, "", "'", "", "]", ".")
	managed := false
	for line := range strings.Lines(text) {
		content := strings.Trim(line, "\uFEFF \t\r\n")
		if strings.HasPrefix(content, "[") {
			managed = strings.HasPrefix(normalizer.Replace(content), "["+s.List+"."+serverName+".")
		}
		if managed && content != "" && content[0] != '#' {
			line = edit(line)
		}
		edited.WriteString(line)
	}
	return edited.String()
}
