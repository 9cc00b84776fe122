package jsonedit

import (
	"strings"

	"github.com/tailscale/hujson"
)

// A layout is the whitespace style of the items of one container.
type layout struct {
	newline    string // empty if the items share a line
	indent     string // before an item
	indentUnit string // one level of indentation
	colonSpace string // after a colon
}

// detectLayout returns the layout of the items of container or, if it is empty, of the root.
func (d *Doc) detectLayout(container *hujson.Value) layout {
	style := layout{newline: d.detectNewline(), indentUnit: "  ", colonSpace: " "}
	if rootItems := listItems(&d.root); len(rootItems) > 0 {
		if indent := d.findIndent(rootItems[0].first.StartOffset); indent != "" {
			style.indentUnit = indent
		}
		if len(rootItems[0].value.BeforeExtra) == 0 {
			style.colonSpace = ""
		}
	}
	style.indent = d.findIndent(container.StartOffset) + style.indentUnit

	reference := &d.root
	if items := listItems(container); len(items) > 0 {
		reference = container
		style.indent = d.findIndent(items[len(items)-1].first.StartOffset)
	}
	if len(listItems(reference)) > 0 && !strings.Contains(d.text[reference.StartOffset:reference.EndOffset], "\n") {
		return layout{colonSpace: style.colonSpace}
	}
	return style
}

func (l layout) separator() string {
	if l.newline == "" {
		return l.colonSpace
	}
	return l.newline + l.indent
}

func (l layout) render(value any) (string, error) {
	text, err := encodeJSON(value, l.indent, l.indentUnit)
	return strings.ReplaceAll(text, "\n", l.newline), err
}

func (d *Doc) detectNewline() string {
	if strings.Contains(d.text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// findIndent returns the indentation of the line that contains offset.
func (d *Doc) findIndent(offset int) string {
	line := d.text[strings.LastIndexByte(d.text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}
