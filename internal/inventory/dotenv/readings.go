package dotenv

import (
	"slices"
	"strings"
)

const quotes = "\"'`"

// Readings returns each non-empty value that a dotenv library, Docker or a shell may read from data,
// including commented-out assignments, whose keys are often still valid. The entries of [Parse] come
// first. The others have no Start and End, and omit the quotes or the comment that some loaders keep
// around a value. It runs in linear time.
func Readings(data []byte) []Entry {
	file := Parse(data)
	return append(file.Readings(), file.CommentReadings()...)
}

// Readings is the part of [Readings] that is outside comments.
func (f File) Readings() []Entry { return collectReadings(f, false) }

// CommentReadings is the part of [Readings] that is inside comments.
func (f File) CommentReadings() []Entry {
	var text []byte
	line := 1
	for _, comment := range f.Comments {
		for ; line < comment.Line; line++ {
			text = append(text, '\n')
		}
		text = append(text, strings.TrimLeft(comment.Text, "# \t")...)
	}
	entries := collectReadings(Parse(text), true)
	for i := range entries {
		entries[i].Start, entries[i].End = 0, 0
	}
	return entries
}

// A collector accumulates the distinct readings of a file.
type collector struct {
	entries   []Entry
	isComment bool
	shell     shellReader

	statement Entry // its lines, and its reading by Parse if it has one
	seen      map[[2]string]bool
}

func collectReadings(file File, isComment bool) []Entry {
	c := collector{isComment: isComment, entries: slices.DeleteFunc(slices.Clone(file.Entries), func(e Entry) bool { return e.Value == "" })}
	pending, shellOffset := file.Entries, 0
	for p := (parser{File: file}); p.offset < len(p.Text); {
		start := p.offset
		source := p.readLine()
		c.statement, c.seen = Entry{Line: p.line, LastLine: p.line, End: p.offset}, nil
		if len(pending) > 0 && pending[0].Start == start {
			c.statement, pending = pending[0], pending[1:]
			if c.statement.LastLine > p.line {
				source = normalizeLineEndings(strings.TrimRight(p.Text[start:c.statement.End], "\r\n"))
			}
			if isUnambiguous(source, c.statement.Value) {
				continue
			}
		}
		if source = strings.TrimFunc(source, isSpace); source == "" || source[0] == '#' {
			continue
		}
		source = rewriteSpacedAssignment(source)
		c.addLibraryReadings(source)
		if start >= shellOffset {
			if shellOffset = c.statement.End; strings.HasSuffix(source, `\`) && c.statement.LastLine == p.line {
				source, shellOffset = p.peekContinuation(source)
			}
			c.shell.readAssignments(source, c.add)
		}
	}
	return c.entries
}

// isUnambiguous reports whether every loader reads value from the assignment source.
func isUnambiguous(source, value string) bool {
	_, raw, _ := strings.Cut(source, "=")
	if raw == value {
		return !strings.ContainsAny(value, quotes+"\\$# \t;&|<>()")
	}
	return len(raw) == len(value)+2 && raw[1:len(raw)-1] == value && raw[0] == raw[len(raw)-1] &&
		strings.IndexByte(quotes, raw[0]) >= 0 && !strings.ContainsAny(value, quotes+`\$`)
}

func normalizeLineEndings(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// peekContinuation returns line with the lines that trailing backslashes join to it, and the offset after them.
func (p *parser) peekContinuation(line string) (source string, end int) {
	before, lines := p.cursor, []string{line}
	for strings.HasSuffix(line, `\`) && p.offset < len(p.Text) {
		line = p.readLine()
		lines = append(lines, line)
	}
	end, p.cursor = p.offset, before
	return strings.Join(lines, "\n"), end
}

func (c *collector) add(name, value string) {
	// The first line of a PEM block is public.
	isPEMHeader := strings.HasPrefix(value, pemBegin) && !strings.ContainsAny(value, "\n\\") && strings.Count(value, "-----") == 2
	key := [2]string{name, value}
	if strings.Trim(value, "="+quotes) == "" || isPEMHeader || name == c.statement.Name && value == c.statement.Value || c.seen[key] {
		return
	}
	if c.seen == nil {
		c.seen = map[[2]string]bool{}
	}
	c.seen[key] = true
	c.entries = append(c.entries, Entry{Name: name, Value: value, Line: c.statement.Line, LastLine: c.statement.LastLine})
}

// rewriteSpacedAssignment converts fish's `set -gx NAME value`, csh's `setenv NAME value` and cmd's
// `setx NAME value` and `set "NAME=value"` to NAME=value. It returns any other line unchanged.
func rewriteSpacedAssignment(line string) string {
	command, rest, _ := strings.Cut(line, " ")
	if command != "set" && command != "setenv" && command != "setx" {
		return line
	}
	for rest = strings.TrimSpace(rest); strings.HasPrefix(rest, "-"); rest = strings.TrimSpace(rest) {
		_, rest, _ = strings.Cut(rest, " ")
	}
	if name, value, ok := strings.Cut(rest, " "); ok && isName(name) {
		return name + "=" + strings.TrimSpace(value)
	}
	return Unquote(rest)
}
