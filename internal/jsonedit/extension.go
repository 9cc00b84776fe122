package jsonedit

import (
	"strings"

	"github.com/tailscale/hujson"
)

// A SyntaxExtension is syntax that [Parse] accepts and a strict parser may reject.
type SyntaxExtension string

// The values complete the sentence "it has ...".
const (
	BOM           SyntaxExtension = "a byte order mark"
	Comments      SyntaxExtension = "comments or trailing commas"
	DuplicateKeys SyntaxExtension = "duplicate keys"
)

// Uses reports whether d contains extension.
func (d *Doc) Uses(extension SyntaxExtension) bool {
	switch extension {
	case BOM:
		return strings.HasPrefix(d.text, bom)
	case Comments:
		return !d.root.IsStandard()
	case DuplicateKeys:
		for value := range d.root.All() {
			if hasDuplicateKeys(value) {
				return true
			}
		}
	}
	return false
}

func hasDuplicateKeys(container *hujson.Value) bool {
	seen := map[string]bool{}
	for _, entry := range listItems(container) {
		if seen[entry.name] {
			return true
		}
		seen[entry.name] = true
	}
	return false
}
