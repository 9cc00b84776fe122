package jsonedit

import (
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
)

// Set replaces the value at path, or adds it as the last member of its object, which is created if missing.
func (d *Doc) Set(path Path, value any) error {
	parent, key := path.split()
	if old := d.findValue(path); old != nil {
		text, err := d.detectLayout(d.findValue(parent)).render(value)
		if err != nil {
			return err
		}
		return d.setText(d.text[:old.StartOffset] + text + d.text[old.EndOffset:])
	}
	if !d.Has(parent) {
		return d.Set(parent, map[string]any{key: value})
	}
	if d.findValue(parent).Value.Kind() != '{' {
		return fmt.Errorf("%w: %q is not an object", ErrUnexpectedType, parent)
	}
	return d.appendItem(parent, hujson.String(key), value)
}

// Append adds value as the last element of the array at path, which is created if missing.
func (d *Doc) Append(path Path, value any) error {
	if !d.Has(path) {
		return d.Set(path, []any{value})
	}
	if d.findValue(path).Value.Kind() != '[' {
		return fmt.Errorf("%w: %q is not an array", ErrUnexpectedType, path)
	}
	return d.appendItem(path, nil, value)
}

// appendItem adds value to the end of the container at path. key is nil for an array element.
func (d *Doc) appendItem(path Path, key []byte, value any) error {
	if d.Len(path) == 0 {
		if err := d.prepareEmptyContainer(path); err != nil {
			return err
		}
	}
	container := d.findValue(path)
	style := d.detectLayout(container)
	text, err := style.render(value)
	if err != nil {
		return err
	}
	if key != nil {
		text = string(key) + ":" + style.colonSpace + text
	}

	offset, endsLine := d.findInsertionOffset(container)
	before, after := d.text[:offset], d.text[offset:]
	items := listItems(container)
	if len(items) == 0 {
		if style.newline == "" {
			return d.setText(before + text + after)
		}
		if !endsLine {
			text += style.newline + d.findIndent(container.StartOffset)
		}
	} else if last := items[len(items)-1]; d.text[last.commaOffset()] == ',' {
		text += ","
	} else {
		before = before[:last.value.EndOffset] + "," + before[last.value.EndOffset:]
	}
	return d.setText(before + style.separator() + text + after)
}

// prepareEmptyContainer records the text of the empty container at path, and creates a missing root.
func (d *Doc) prepareEmptyContainer(path Path) error {
	start, end := d.findExtent(path)
	d.OriginalEmptyText[path.String()] = d.text[start:end]
	if !d.hasImplicitRoot {
		return nil
	}
	text := d.text
	if body := strings.TrimPrefix(text, bom); body != "" && !strings.HasSuffix(body, "\n") {
		text += d.detectNewline()
	}
	return d.setText(text + "{}" + d.detectNewline())
}

// findExtent returns the offsets of the value at path. The extent of the root is the whole text.
func (d *Doc) findExtent(path Path) (start, end int) {
	if len(path) == 0 {
		return 0, len(d.text)
	}
	value := d.findValue(path)
	return value.StartOffset, value.EndOffset
}

// findInsertionOffset returns the offset after the last item and comment of container, so that a comment
// remains next to its item.
func (d *Doc) findInsertionOffset(container *hujson.Value) (offset int, endsLine bool) {
	closing := container.EndOffset - 1
	offset = len(strings.TrimRight(d.text[:closing], whitespace))
	if i := strings.IndexAny(d.text[offset:closing], "\r\n"); i >= 0 {
		return offset + i, true
	}
	return offset, false
}
