package edit

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"secrets-guard/internal/config"
	"secrets-guard/internal/filesystem"
)

// AddSources appends the sources that the file does not contain.
func (f *File) AddSources(sources ...config.Source) error {
	var tables []string
	for _, s := range sources {
		if slices.ContainsFunc(f.Sources, func(other config.Source) bool { return isSameSource(s, other) }) {
			continue
		}
		if s.Format == config.FormatOf(s.Path) {
			s.Format = ""
		}
		tables = append(tables, "[[source]]\n"+formatSetting("env", s.Env)+formatSetting("file", f.formatPath(s.Path))+
			formatSetting("key", s.Key)+formatSetting("format", string(s.Format))+formatSetting("name", s.Name))
	}
	if len(tables) == 0 {
		return nil
	}
	return f.appendTable(strings.Join(tables, "\n"))
}

// AddAllow appends the exception a unless the file contains it.
func (f *File) AddAllow(a config.Allow) error {
	if slices.Contains(f.Allow, a) {
		return nil
	}
	return f.appendTable("[[allow]]\n" + formatSetting("project", f.formatPath(a.Project)) + formatSetting("path", f.formatPath(string(a.Path))) +
		formatSetting("command", a.Command) + formatSetting("pattern", a.Pattern))
}

// RemoveSource removes the table of s.
func (f *File) RemoveSource(s config.Source) error {
	return f.removeTable(func(t config.Table) bool { return isSameSource(s, t.Source) })
}

// RemoveAllow removes the table of a.
func (f *File) RemoveAllow(a config.Allow) error {
	return f.removeTable(func(t config.Table) bool { return t.Allow == a })
}

func isSameSource(a, b config.Source) bool {
	a.Position = b.Position
	return a == b
}

// formatPath returns path relative to the home directory or the project root, so that the file is
// portable.
func (f *File) formatPath(path string) string {
	base, prefix := f.env.Home(), "~/"
	if f.shared {
		base, prefix = f.root, ""
	}
	if local, ok := filesystem.RelativeWithin(base, path); ok && filepath.IsAbs(path) {
		path = prefix + local
	}
	return filepath.ToSlash(path)
}

// formatSetting returns the line that sets key, or "" if value is empty. TOML accepts all of JSON's
// escapes.
func formatSetting(key, value string) string {
	if value == "" {
		return ""
	}
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // any string can be encoded
	return key + " = " + quoted.String()
}

func (f *File) appendTable(table string) error {
	text := cmp.Or(f.text, preamble)
	if table = "\n" + table; !strings.HasSuffix(text, "\n") {
		table = "\n" + table
	}
	if strings.Contains(text, "\r\n") {
		table = strings.ReplaceAll(table, "\n", "\r\n")
	}
	if err := f.setText(text + table); err != nil {
		return fmt.Errorf("the new entry would be invalid (%w); nothing was changed", err)
	}
	return nil
}

// removeTable removes the first table that matches, and the blank line above it. Comment lines are kept.
func (f *File) removeTable(matches func(config.Table) bool) error {
	i := slices.IndexFunc(f.Tables, matches)
	if i < 0 {
		return fmt.Errorf("%s has that entry in an inline list; remove it in an editor", f.Path)
	}
	lines := slices.Collect(strings.Lines(f.text))
	start, end := f.Tables[i].Line-1, len(lines)
	if i+1 < len(f.Tables) {
		end = f.Tables[i+1].Line - 1
	}
	for isBlank(lines[end-1]) || isComment(lines[end-1]) {
		end-- // these lines belong to the next table
	}
	if start > 0 && isBlank(lines[start-1]) {
		start--
	}
	for n := start; n < end; n++ {
		if !isComment(lines[n]) {
			lines[n] = ""
		}
	}
	return f.setText(strings.Join(lines, ""))
}

func isBlank(line string) bool   { return strings.TrimSpace(line) == "" }
func isComment(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "#") }
