package fileformat

import (
	"bytes"

	"gopkg.in/ini.v1"
)

func parseINI(text []byte) (File, error) {
	var f flattener
	invalidLines := scanINI(text, "=:", func(section string) {
		f.position = keyPath{}
		f.enterMember(section)
	}, func(key, value string) {
		f.visitMember(key, func() { f.addLeaf(value) })
	})
	return File{Entries: f.entries, InvalidLines: invalidLines}, f.err
}

func parseNpmrc(text []byte) (file File) {
	file.InvalidLines = scanINI(text, "=", func(string) {}, file.addFlatEntry)
	return file
}

// scanINI parses each line separately, because the library rejects a file with an invalid line, and
// consumes the lines after an unclosed quote.
func scanINI(text []byte, delimiters string, onSection func(section string), onAssignment func(key, value string)) (invalidLines []int) {
	options := ini.LoadOptions{KeyValueDelimiters: delimiters, SpaceBeforeInlineComment: true, IgnoreContinuation: true}
	for i, line := range bytes.Split(text, []byte("\n")) {
		if line = bytes.TrimSpace(line); len(line) == 0 || line[0] == '#' || line[0] == ';' {
			continue
		}
		file, err := ini.LoadSources(options, line)
		if err != nil {
			invalidLines = append(invalidLines, i+1)
			continue
		}
		sections := file.Sections()
		section := sections[len(sections)-1]
		if keys := section.Keys(); len(keys) > 0 {
			onAssignment(keys[0].Name(), keys[0].Value())
		} else {
			onSection(section.Name())
		}
	}
	return invalidLines
}
