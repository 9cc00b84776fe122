package jsonedit

import (
	"strings"

	"github.com/tailscale/hujson"
)

// Remove deletes the value at path, if any, and the containers that become empty (see
// [Doc.OriginalEmptyText]). Adjacent comments are preserved. A document that was initially empty text
// becomes empty text again.
func (d *Doc) Remove(path Path) error {
	parent, name := path.split()
	items := listItems(d.findValue(parent))
	i := findLastIndex(items, name)
	if i < 0 {
		return nil
	}
	if err := d.setText(d.cutItem(items, i)); err != nil || len(items) > 1 {
		return err
	}
	return d.collapseContainer(parent)
}

// cutItem returns the text without items[i], its comma and the whitespace before it.
func (d *Doc) cutItem(items []item, i int) string {
	entry := items[i]
	before, after := d.text[:entry.first.StartOffset], d.text[entry.value.EndOffset:]
	hasComma := d.text[entry.commaOffset()] == ','
	if hasComma {
		after = string(entry.value.AfterExtra) + d.text[entry.commaOffset()+1:]
	}
	// Joining two lines must not move any text into a line comment.
	rest, _, _ := strings.Cut(after, "\n")
	if strings.Trim(rest, whitespace) == "" || !endsInLineComment(string(entry.first.BeforeExtra)) {
		before = strings.TrimRight(before, " \t")
		before = strings.TrimSuffix(strings.TrimSuffix(before, "\n"), "\r")
	}
	if !hasComma && i > 0 {
		comma := items[i-1].commaOffset()
		before = before[:comma] + before[comma+1:]
	}
	return before + after
}

// endsInLineComment reports whether the last line break of gap terminates a line comment.
func endsInLineComment(gap string) bool {
	_, err := hujson.Parse([]byte(strings.TrimSuffix(strings.TrimRight(gap, " \t"), "\n") + "0"))
	return err != nil
}

// collapseContainer restores or removes the container at path, whose last item has just been deleted.
func (d *Doc) collapseContainer(path Path) error {
	start, end := d.findExtent(path)
	current := stripWhitespace(d.text[start:end])
	original, wasEmpty := d.OriginalEmptyText[path.String()]
	delete(d.OriginalEmptyText, path.String())
	switch {
	case wasEmpty && (current == stripWhitespace(original) || current == stripWhitespace(original)+"{}"):
		return d.setText(d.text[:start] + original + d.text[end:])
	case wasEmpty || current != "{}" && current != "[]":
		return nil // it contains a comment
	case len(path) == 0:
		return d.setText("")
	}
	return d.Remove(path)
}

func stripWhitespace(text string) string { return strings.Join(strings.Fields(text), "") }
