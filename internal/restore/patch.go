package restore

import (
	"slices"
	"strings"
)

// A section is the part of a patch that concerns one file. The first has the lines before any file.
type section struct {
	path, movedTo string
	isNewFile     bool
	isUnified     bool
	lines         []string // with their line endings; the first names the file
}

// parsePatch splits text in the apply_patch format, or a unified diff, into sections.
func parsePatch(text string) (sections []*section) {
	isUnified := !strings.Contains(text, "*** Begin Patch")
	lines := slices.Collect(strings.Lines(text))
	for i, line := range lines {
		header, path, _ := strings.Cut(strings.TrimSpace(line), ": ")
		switch {
		case !isUnified && (header == "*** Add File" || header == "*** Update File" || header == "*** Delete File"):
			sections = append(sections, &section{path: path, isNewFile: header == "*** Add File"})
		case !isUnified && header == "*** Move to" && len(sections) > 0:
			sections[len(sections)-1].movedTo = path
		case isUnified && strings.HasPrefix(line, "--- ") && i+1 < len(lines) && strings.HasPrefix(lines[i+1], "+++ "):
			from, to := parseDiffPath(line, "a/"), parseDiffPath(lines[i+1], "b/")
			if from == "/dev/null" {
				sections = append(sections, &section{path: to, isNewFile: true, isUnified: true})
			} else if sections = append(sections, &section{path: from, isUnified: true}); to != from && to != "/dev/null" {
				sections[len(sections)-1].movedTo = to
			}
		case i == 0:
			sections = append(sections, &section{})
		}
		last := sections[len(sections)-1]
		last.lines = append(last.lines, line)
	}
	return sections
}

func parseDiffPath(line, prefix string) string {
	path, _, _ := strings.Cut(strings.TrimRight(line[len("+++ "):], "\r\n"), "\t")
	return strings.TrimPrefix(path, prefix)
}

// A hunkApplier applies the hunks of one section to the lines of a file, in order.
type hunkApplier struct {
	done, remaining    []string
	oldLines, newLines []string // of the current hunk
	isMismatched       bool
	isAtEnd            bool // after "*** End of File"
}

// seek moves past the lines before the first occurrence of lines, and reports whether there is one.
// Like the hosts, it ignores the white space around a line.
func (a *hunkApplier) seek(lines []string) bool {
	isSameLine := func(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }
	for i := 0; i+len(lines) <= len(a.remaining); i++ {
		if slices.EqualFunc(a.remaining[i:i+len(lines)], lines, isSameLine) {
			a.done, a.remaining = append(a.done, a.remaining[:i]...), a.remaining[i:]
			return true
		}
	}
	return false
}

// endHunk applies the current hunk. One that only adds lines appends them.
func (a *hunkApplier) endHunk() {
	if last := len(a.oldLines) - 1; last > 0 && a.oldLines[last] == "\n" && !a.seek(a.oldLines) { // a blank line between hunks
		a.oldLines = a.oldLines[:last]
	}
	switch {
	case len(a.oldLines) == 0:
		a.remaining = append(a.remaining, a.newLines...)
	case a.seek(a.oldLines):
		a.done, a.remaining = append(a.done, a.newLines...), a.remaining[len(a.oldLines):]
	default:
		a.isMismatched = true
	}
	a.oldLines, a.newLines = nil, nil
}

// endFile applies a hunk that must match the last lines. A host rejects any further hunk line.
func (a *hunkApplier) endFile() {
	skipCount := max(0, len(a.remaining)-len(a.oldLines))
	a.done, a.remaining = append(a.done, a.remaining[:skipCount]...), a.remaining[skipCount:]
	a.endHunk()
	a.isAtEnd = true
}

// restoreSection restores s.lines in place, and applies them to the copy of their file.
func (r *Restorer) restoreSection(s *section) error {
	if s.path == "" || !slices.ContainsFunc(s.lines, hasTaggedMask) {
		return nil
	}
	f := r.openFile(s.path)
	if s.movedTo != "" {
		return &Refusal{"masks are not restored in a file that the same patch moves. Change " + f.getName() + " in one patch, and move it in another."}
	}
	var applier hunkApplier
	if !s.isNewFile {
		applier.remaining = slices.Collect(strings.Lines(strings.TrimSuffix(f.content, "\n") + "\n"))
	}
	for i, line := range s.lines {
		operator, role := line[0], oldSide
		isHeader := i == 0 || s.isUnified && i == 1
		if operator == '@' {
			applier.endHunk()
		} else if strings.TrimSpace(line) == "*** End of File" {
			applier.endFile()
		}
		if isHeader || !strings.ContainsRune("+- @\r\n", rune(operator)) || operator == '@' && s.isUnified {
			continue
		}
		if operator == '+' {
			role = newSide
		}
		restored, err := r.restoreText(f, line[1:], role)
		if err != nil {
			return err
		}
		s.lines[i] = line[:1] + restored
		applier.isMismatched = applier.isMismatched || applier.isAtEnd && restored != line[1:]
		text := strings.TrimRight(restored, "\r\n") + "\n"
		switch operator {
		case '@': // "@@ line" names a line before the hunk
			if anchor := text[1:]; strings.TrimSpace(anchor) != "" && !applier.seek([]string{anchor}) {
				applier.isMismatched = true
			}
		case '+':
			applier.newLines = append(applier.newLines, text)
		case '-':
			applier.oldLines = append(applier.oldLines, text)
		default:
			applier.oldLines, applier.newLines = append(applier.oldLines, text), append(applier.newLines, text)
			if restored != line[1:] { // a change to its neighbours can unmask it
				if _, err := r.restoreText(f, line[1:], newSide); err != nil {
					return err
				}
			}
		}
	}
	if applier.endHunk(); applier.isMismatched { // the host would quote the restored lines in its error
		return &Refusal{"a hunk does not match " + f.getName() + ". Read the file again, and copy its lines exactly."}
	}
	f.content = strings.Join(applier.done, "") + strings.Join(applier.remaining, "")
	return nil
}
