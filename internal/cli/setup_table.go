package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"secrets-guard/internal/config"
	"secrets-guard/internal/process"
	"secrets-guard/internal/text/terminal"
)

func (s *setupWizard) printChoices() {
	printLine(s.Process, "Secrets to mask")
	if len(s.choices) == 0 {
		printLine(s.Process, "  none found; patterns and labels are masked all the same")
		return
	}
	for i, row := range s.formatRows(s.choices) {
		checkbox := "[ ]"
		if s.choices[i].selected {
			checkbox = "[x]"
		}
		printLine(s.Process, "  %s %s", checkbox, row)
	}
}

// formatRows formats the name, location, length and note of each of choices in aligned columns.
func (s *setupWizard) formatRows(choices []choice) []string {
	const checkboxWidth, lengthAndNoteWidth = 8, 28
	columns, _ := getTerminalSize(s.Process)
	width := max(columns, 60) - checkboxWidth
	nameWidth := (width - lengthAndNoteWidth) * 5 / 9
	locationWidth := width - lengthAndNoteWidth - nameWidth

	var text strings.Builder
	table := newTable(&text)
	for _, c := range choices {
		location, length := "environment", "not set"
		if c.Path != "" {
			location = s.abbreviatePath(c.Path)
		}
		if c.Length > 0 {
			length = strconv.Itoa(c.Length) + " chars"
		}
		name := cmp.Or(c.Env, strings.ReplaceAll(strings.TrimLeft(c.Key, "/"), "~1", "/"), "(every value)")
		fmt.Fprintf(table, "%s\t%s\t%9s\t%s\n", truncateMiddle(name, nameWidth), truncateMiddle(location, locationWidth), length, s.formatNote(c))
	}
	table.Flush()
	var rows []string
	for row := range strings.Lines(text.String()) {
		rows = append(rows, ansi.Truncate(strings.TrimSpace(row), width, "…"))
	}
	return rows
}

func (s *setupWizard) formatNote(c choice) string {
	switch {
	case c.IsSaved:
		return "saved"
	case c.IsCommon && c.Length > 0:
		return "common value"
	case c.CollisionPath != "":
		return "also in " + terminal.Escape(s.abbreviatePath(c.CollisionPath))
	}
	return ""
}

func (s *setupWizard) abbreviatePath(path string) string { return abbreviatePath(s.Env, s.root, path) }

// abbreviatePath returns path relative to the project root, or else to the home directory.
func abbreviatePath(env process.Env, root, path string) string {
	if local, _ := config.ProjectRelativePath(root, path); filepath.IsLocal(local) {
		return local
	}
	return strings.TrimSpace(abbreviateHome(env, " "+path))
}

// truncateMiddle escapes text and shortens it to width. Both ends stay, as they distinguish keys and paths.
func truncateMiddle(text string, width int) string {
	runes := []rune(terminal.Escape(text))
	if len(runes) <= width {
		return string(runes)
	}
	head := width / 3
	return string(runes[:head]) + "…" + string(runes[len(runes)-(width-head-1):])
}
