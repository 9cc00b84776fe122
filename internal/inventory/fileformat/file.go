package fileformat

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"secrets-guard/internal/config"
	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/inventory/dotenv"
)

const (
	maxFileMiB  = 1
	maxTotalMiB = 4
	// maxInvalidLines bounds the work on a malformed file, which is reparsed for each.
	maxInvalidLines = 8
)

// A File is the non-empty values in a file.
type File struct {
	Entries      []Entry // with any repeated keys that the format's parser keeps
	InvalidLines []int   // the lines that could not be parsed
}

// An Entry is one value.
type Entry struct {
	// Key selects it in a source: a JSON pointer in a nested format, else the key as written.
	Key string
	// Name is the innermost key, which is the value's label.
	Name  string
	Value string

	dottedKey string // the alternative syntax of a nested key
}

// addFlatEntry is for the formats that do not nest.
func (f *File) addFlatEntry(key, value string) {
	f.Entries = append(f.Entries, Entry{Key: key, Name: key, Value: value})
}

// Read returns all the keys and values in a file.
func Read(path string, format config.Format) (File, error) {
	return new(reader).read(path, format)
}

// A reader limits the total bytes read, so that a project's sources cannot stall a hook.
type reader struct{ totalBytes int }

func (r *reader) read(path string, format config.Format) (File, error) {
	if r.totalBytes > maxTotalMiB<<20 {
		return File{}, fmt.Errorf("%s is past the limit of %d MiB for all sources together", path, maxTotalMiB)
	}
	data, err := filesystem.ReadLimited(path, maxFileMiB<<20)
	r.totalBytes += len(data)
	if errors.Is(err, filesystem.ErrTooLarge) {
		return File{}, fmt.Errorf("%s is larger than the limit of %d MiB", path, maxFileMiB)
	} else if err != nil {
		return File{}, err
	}
	file, err := parse(data, format)
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", path, err)
	}
	file.Entries = slices.DeleteFunc(file.Entries, func(entry Entry) bool { return entry.Value == "" })
	return file, nil
}

func parse(data []byte, format config.Format) (file File, err error) {
	defer func() {
		if recover() != nil { // not printed, as it may quote the file
			err = fmt.Errorf("the %s parser failed", format)
		}
	}()
	text := bytes.ReplaceAll(filesystem.DecodeText(data), []byte("\r\n"), []byte("\n"))
	text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))

	switch format {
	case config.Dotenv:
		return parseDotenv(text), nil
	case config.Properties:
		return parseProperties(string(text)), nil
	case config.Npmrc:
		return parseNpmrc(text), nil
	case config.INI:
		return parseINI(text)
	case config.JSON:
		return parseSkippingInvalidLines(text, format, parseJSON)
	case config.TOML:
		return parseSkippingInvalidLines(text, format, parseTOML)
	case config.YAML:
		return parseSkippingInvalidLines(text, format, parseYAML)
	}
	return File{}, fmt.Errorf("unknown format %q", format)
}

func parseDotenv(text []byte) File {
	parsed := dotenv.Parse(text)
	file := File{InvalidLines: parsed.InvalidLines}
	for _, entry := range parsed.Entries {
		file.addFlatEntry(entry.Name, entry.Value)
	}
	return file
}

// A parseFunc adds the values in text to output. It returns the line of a syntax error, or 0. The
// library's error is discarded, because it quotes text.
type parseFunc func(text []byte, into *flattener) (badLine int)

// parseSkippingInvalidLines blanks each line at which parse fails, and retries.
func parseSkippingInvalidLines(text []byte, format config.Format, parse parseFunc) (File, error) {
	var invalidLines []int
	for len(invalidLines) <= maxInvalidLines {
		var f flattener
		line := parse(text, &f)
		if line == 0 {
			return File{Entries: f.entries, InvalidLines: invalidLines}, f.err
		}
		if invalidLines = append(invalidLines, line); !blankLine(text, line) {
			break
		}
	}
	return File{}, fmt.Errorf("line %d is not valid %s", invalidLines[0], format)
}

// findLineNumber returns the line of offset, which is clamped to text.
func findLineNumber(text []byte, offset int) int {
	return 1 + bytes.Count(text[:max(min(offset, len(text)-1), 0)], []byte("\n"))
}

// blankLine overwrites line number with spaces, and reports whether it was not already blank.
func blankLine(text []byte, number int) bool {
	for line := range bytes.Lines(text) {
		if number--; number == 0 {
			line = bytes.TrimSpace(line)
			return copy(line, strings.Repeat(" ", len(line))) > 0
		}
	}
	return false
}
