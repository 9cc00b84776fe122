package exemption

import (
	"fmt"
	"slices"
	"strings"

	"secrets-guard/internal/text/charset"
	"secrets-guard/internal/toolcall"
)

// MaxCommandBytes is the length of the prefix of a command in which paths are searched.
const MaxCommandBytes = 8 << 10

const maxPathLength = 512

// listCallPaths returns the words of call that may be files, and those that may be the directories to which
// they are relative. It need not parse a command, because a wrong candidate exempts nothing.
func listCallPaths(call toolcall.Call) (names, dirs []string) {
	names = slices.Clone(call.Reads)
	for _, write := range call.Writes {
		names = append(names, write.Path)
	}
	if call.Search != nil {
		names, dirs = append(names, call.Search.Paths...), slices.Clone(call.Search.Paths)
	}
	input := call.Command + call.Arguments
	input = input[:min(len(input), MaxCommandBytes)]
	splitAt := func(separators string) []string {
		return strings.FieldsFunc(input, func(char rune) bool { return strings.ContainsRune(separators, char) })
	}
	words := splitAt(" \t\r\n\"'`;&|<>(),=:")
	for i := 1; i < len(words); i++ {
		if previous := words[i-1]; previous == "cd" || previous == "pushd" || previous == "-C" || previous == "Set-Location" {
			dirs = append(dirs, words[i])
		}
	}
	return slices.Concat(names, words, splitAt(`"'`), strings.Fields(input)), dirs // the last two keep spaces and drive letters
}

// A pathScanner reads the lines of a text in order, and records the paths that they name.
type pathScanner struct {
	text      string
	lineEnd   int // the offset after line
	line      string
	heading   string // the last line that is only a path
	diffPath  string // the file of the last diff header
	isInHunk  bool   // line belongs to diffPath
	oldLength int    // the remaining lines of the hunk, on each side
	newLength int
}

// advanceTo reads up to the line that contains offset.
func (s *pathScanner) advanceTo(offset int) {
	for s.lineEnd <= offset {
		line, _, _ := strings.Cut(s.text[s.lineEnd:], "\n")
		s.lineEnd += len(line) + 1
		s.line = strings.TrimSuffix(line, "\r")
		if s.isInHunk = s.consumeHunkLine(); !s.isInHunk && len(s.line) <= maxPathLength {
			s.readHeader()
		}
	}
}

// consumeHunkLine reports whether the line is one of those that the last hunk header announced.
func (s *pathScanner) consumeHunkLine() bool {
	switch sign := s.line[:min(len(s.line), 1)]; {
	case sign == "-" && s.oldLength > 0:
		s.oldLength--
	case sign == "+" && s.newLength > 0:
		s.newLength--
	case (sign == " " || sign == "") && s.oldLength > 0 && s.newLength > 0:
		s.oldLength, s.newLength = s.oldLength-1, s.newLength-1
	case sign != `\`: // \ No newline at end of file
		s.oldLength, s.newLength = 0, 0
		return false
	}
	return s.diffPath != ""
}

func (s *pathScanner) readHeader() {
	marker, rest, _ := strings.Cut(s.line, " ")
	switch marker {
	case "---":
		s.diffPath = parseDiffPath(rest)
	case "+++":
		// The lines of a renamed file, or of two files, may come from either path.
		if path := parseDiffPath(rest); s.diffPath == "/dev/null" {
			s.diffPath = path
		} else if path != s.diffPath && path != "/dev/null" {
			s.diffPath = ""
		}
	case "@@":
		oldRange, newRange, _ := strings.Cut(rest, " ")
		newRange, _, _ = strings.Cut(newRange, " ")
		s.oldLength, s.newLength = parseRangeLength(oldRange), parseRangeLength(newRange)
	case "File:", "==>":
		s.heading = strings.TrimSuffix(rest, " <==")
	default:
		if name := strings.TrimSuffix(s.line, ":"); strings.ContainsAny(name, "./") && (charset.Token | charset.Backslash).ContainsAll(name) {
			s.heading = name
		}
	}
}

// parseDiffPath returns the path in a file header without git's prefix and diff's timestamp.
func parseDiffPath(header string) string {
	path, _, _ := strings.Cut(header, "\t")
	if len(path) > 2 && path[1] == '/' && strings.ContainsAny(path[:1], "abciow") {
		return path[2:]
	}
	return path
}

// parseRangeLength returns the number of lines in a hunk's range: -12,7 or +3.
func parseRangeLength(hunkRange string) int {
	start, length := 0, 1
	_, _ = fmt.Sscanf(hunkRange, "%d,%d", &start, &length) // the length is optional
	return length
}

// listNames returns the possible paths of the current line: the heading above it, and the prefix of a
// search hit in the forms path:, path-12- and revision:path:.
func (s *pathScanner) listNames() []string {
	prefix := s.line[:min(len(s.line), maxPathLength)]
	names := []string{s.heading}
	if fields := strings.SplitN(prefix, ":", 3); len(fields) == 3 {
		names = append(names, fields[0], fields[1], fields[0]+":"+fields[1]) // the last has a drive letter
	} else if len(fields) == 2 {
		names = append(names, fields[0])
	}
	for i := range len(prefix) {
		if prefix[i] == ' ' || prefix[i] == '=' {
			break
		}
		if prefix[i] == '-' && strings.Contains(prefix[:i], ".") {
			names = append(names, prefix[:i])
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return !strings.ContainsAny(name, `./\`) && name != "README" })
}
