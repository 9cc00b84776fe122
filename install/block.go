package install

import (
	"errors"
	"path/filepath"
	"strings"
)

// A Block is a sequence of lines between two marker comments in a user's Markdown or TOML file.
type Block struct {
	File string `json:"file"`
	Text string `json:"text"` // whole lines
	Rule bool   `json:"rule,omitempty"`
}

func (b Block) String() string { return "secrets-guard block" }
func (b Block) path() string   { return b.File }
func (b Block) id() string     { return "block" }

func (b Block) formatMarker(edge string) string {
	if filepath.Ext(b.File) == ".md" {
		return "<!-- secrets-guard " + edge + " -->"
	}
	return "# secrets-guard " + edge
}

// cut returns the parts of text before and after the block.
func (b Block) cut(text string) (before, after string, found bool, err error) {
	before, rest, found := strings.Cut(text, b.formatMarker("begin"))
	inside, after, closed := strings.Cut(rest, b.formatMarker("end"))
	if found && (!closed || strings.Contains(inside, b.formatMarker("begin"))) {
		return "", "", false, errors.New("the secrets-guard block has no end marker")
	}
	return before, after, found, nil
}

// apply adds one line ending on each side of a new block, and remove deletes them.
func (b Block) apply(file *pendingFile) error {
	before, after, found, err := b.cut(file.text)
	if err != nil {
		return err
	}
	newline := detectLineEnding(file.text)
	if !found {
		after = newline
		if before != "" {
			before += newline
		}
	}
	block := b.formatMarker("begin") + "\n" + b.Text + b.formatMarker("end")
	file.write(before + strings.ReplaceAll(block, "\n", newline) + after)
	return nil
}

func (b Block) remove(file *pendingFile) error {
	before, after, found, err := b.cut(file.text)
	if !found {
		return err
	}
	newline := detectLineEnding(file.text)
	after = strings.TrimPrefix(after, newline)
	if after == "" || strings.HasSuffix(before, "\n"+newline) {
		before = strings.TrimSuffix(before, newline)
	}
	file.write(before + after)
	return nil
}

func detectLineEnding(text string) string {
	if strings.Contains(text, "\r\n") || strings.HasSuffix(text, "\r") { // an appended LF would form CRLF
		return "\r\n"
	}
	return "\n"
}
