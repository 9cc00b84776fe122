package hookio

import (
	"slices"

	"secrets-guard/internal/mask"
	"secrets-guard/internal/toolcall"
)

// editKeys names the members of the input of a host's editing tools.
type editKeys struct{ old, new, patch string }

// selectEditKeys returns keys, or for a tool that writes a whole file the key of its content.
func selectEditKeys(isWriteTool bool, keys editKeys) editKeys {
	if isWriteTool {
		return editKeys{new: "content"}
	}
	return keys
}

// encodeRestored returns the members of a tool's input that restored changes in original.
func (keys editKeys) encodeRestored(original, restored toolcall.Call) object {
	changed := object{}
	set := func(key, before, after string) {
		if after != before {
			changed[key] = after
		}
	}
	set(keys.patch, original.Patch, restored.Patch)
	for i, before := range original.Writes { // a call that can be restored has at most one
		set(keys.old, before.Old, restored.Writes[i].Old)
		set(keys.new, before.New, restored.Writes[i].New)
	}
	return changed
}

// writesMask reports whether call passes a mask to an editing tool.
func writesMask(call toolcall.Call) bool {
	return mask.ContainsMask(call.Patch) || slices.ContainsFunc(call.Writes, func(w toolcall.Write) bool {
		return mask.ContainsMask(w.Old) || mask.ContainsMask(w.New)
	})
}
