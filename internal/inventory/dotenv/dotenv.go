// Package dotenv reads NAME=value files. [Parse] gives one exact reading: it expands no variable, and an
// invalid line does not affect other lines. [Readings] adds those of the programs that load such files.
package dotenv

import (
	"strings"
	"unicode"

	"secrets-guard/internal/filesystem"
)

// A File is a parsed dotenv file. Lines count from 1.
type File struct {
	// Text is the file in UTF-8, without its byte order mark.
	Text     string
	Entries  []Entry // in order, with any repeated names
	Comments []Comment
	// InvalidLines lists the lines that are not blank, a comment or part of an entry. They may contain part
	// of a secret.
	InvalidLines []int
}

// An Entry is one assignment.
type Entry struct {
	Name, Value    string
	Line, LastLine int
	// Start and End bound the entry's whole lines in [File.Text], with the line ending.
	Start, End int
}

// A Comment may contain a secret, such as a commented-out key.
type Comment struct {
	Line   int
	Text   string // without the "#" and the space around it
	Inline bool   // it follows a value
}

// Parse parses data in linear time. Lines end in LF, CRLF or CR; line breaks inside a value become LF.
func Parse(data []byte) File {
	p := parser{Text: string(filesystem.DecodeText(addByteOrderMark(data)))}
	for p.offset < len(p.Text) {
		p.parseStatement()
	}
	return p.File
}

// addByteOrderMark returns data with a byte order mark if it starts with two ASCII characters in UTF-16.
func addByteOrderMark(data []byte) []byte {
	switch {
	case len(data) < 4:
	case data[0] != 0 && data[1] == 0 && data[2] != 0 && data[3] == 0:
		return append([]byte("\xff\xfe"), data...)
	case data[0] == 0 && data[1] != 0 && data[2] == 0 && data[3] != 0:
		return append([]byte("\xfe\xff"), data...)
	}
	return data
}

// EncodeLike is the inverse of the decoding that produces [File.Text]: it returns text in the encoding of original.
func EncodeLike(original []byte, text string) []byte {
	marked := addByteOrderMark(original)
	return filesystem.EncodeTextLike(marked, text)[len(marked)-len(original):]
}

type parser struct {
	File
	cursor
}

// A cursor is the parser's position. Restoring it undoes lookahead.
type cursor struct {
	line   int // the number of the last line read
	offset int // of the first unread line
}

// readLine returns the next line without its ending.
func (p *parser) readLine() string {
	rest := p.Text[p.offset:]
	p.line++
	end := strings.IndexAny(rest, "\r\n")
	if end < 0 {
		p.offset = len(p.Text)
		return rest
	}
	p.offset += end + 1
	if strings.HasPrefix(rest[end:], "\r\n") {
		p.offset++
	}
	return rest[:end]
}

// parseStatement parses a blank line, a comment, an entry or an invalid line.
func (p *parser) parseStatement() {
	before := p.cursor
	line := strings.TrimLeftFunc(p.readLine(), isSpace)
	if line == "" {
		return
	}
	if text, ok := strings.CutPrefix(line, "#"); ok {
		p.Comments = append(p.Comments, Comment{Line: p.line, Text: strings.TrimSpace(text)})
		return
	}
	if name, rest, ok := cutName(line); ok && !endsEncodedText(p.Text[:before.offset], line) {
		if value, comment, ok := p.parseValue(rest); ok {
			p.Entries = append(p.Entries, Entry{
				Name: name, Value: value,
				Line: before.line + 1, LastLine: p.line,
				Start: before.offset, End: p.offset,
			})
			if comment = strings.TrimSpace(comment); comment != "" {
				p.Comments = append(p.Comments, Comment{Line: p.line, Text: comment, Inline: true})
			}
			return
		}
	}
	p.readPEMBlocks(line)
	for n := before.line; n < p.line; n++ {
		p.InvalidLines = append(p.InvalidLines, n+1)
	}
}

// cutName splits an assignment around its "=".
func cutName(line string) (name, rest string, ok bool) {
	name, rest, ok = strings.Cut(line, "=")
	name = trimKeywords(name)
	return name, rest, ok && isName(name) && !strings.Contains(rest, "\x00")
}

// trimKeywords returns the name in left, the text before "=", as in `export NAME` and `declare -rx NAME`.
func trimKeywords(left string) string {
	left = strings.TrimFunc(left, isSpace)
	if index := strings.IndexAny(left, " \t"); index > 0 {
		switch left[:index] {
		case "export", "declare", "typeset", "readonly":
			for left = strings.TrimSpace(left[index:]); strings.HasPrefix(left, "-"); left = strings.TrimSpace(left) {
				_, left, _ = strings.Cut(left, " ")
			}
		}
	}
	return strings.TrimPrefix(strings.TrimPrefix(left, "$env:"), "$Env:")
}

func isName(name string) bool {
	for i, r := range name {
		isValidInside := i > 0 && (strings.ContainsRune(".-", r) || unicode.IsDigit(r))
		if r != '_' && !unicode.IsLetter(r) && !isValidInside {
			return false
		}
	}
	return name != ""
}

// isSpace accepts the byte order mark too, which concatenated files have between lines.
func isSpace(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' }
