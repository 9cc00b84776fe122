package restore

import (
	"strings"

	"secrets-guard/internal/redact"
	"secrets-guard/internal/toolcall"
)

// restoreWrite restores w in place, and applies it to the copy of its file.
func (r *Restorer) restoreWrite(w *toolcall.Write) (err error) {
	f := r.openFile(w.Path)
	if w.Whole {
		w.New, err = r.restoreText(f, w.New, newSide)
		f.content = normalizeNewlines(w.New)
		return err
	}
	old, err := r.restoreText(f, w.Old, oldSide)
	if err != nil {
		return err
	}
	target := normalizeNewlines(old)
	count := strings.Count(f.content, target)
	if count == 0 {
		// The host would quote the restored text in its error, or match it loosely.
		return &Refusal{"the text to replace is not in " + f.getName() + ". Read the file again, and copy the text exactly, with its indentation."}
	}
	if r.splitsValue(f, target) {
		return &Refusal{"the text to replace also matches a part of a masked value in " + f.getName() + ". Quote more of the line."}
	}
	// With whole lines, a moved value is quoted in its context, and a host that echoes the edit shows each value with its label.
	var prefix, suffix string
	if count == 1 && (old != w.Old || hasTaggedMask(w.New)) {
		start := strings.Index(f.content, target)
		from, to := findLineBounds(f.content, start, start+len(target))
		prefix, suffix = f.content[from:start], f.content[start+len(target):to]
	}
	replacement, err := r.restoreText(f, prefix+w.New+suffix, newSide)
	if err != nil {
		return err
	}
	if count > 1 && old != w.Old && r.showsRestoredValue(old) {
		return &Refusal{"the text to replace occurs more than once in " + f.getName() + ". Quote the name before the mask too."}
	}
	w.Old, w.New = prefix+old+suffix, replacement
	f.content = strings.ReplaceAll(f.content, prefix+target+suffix, normalizeNewlines(replacement))
	return nil
}

// splitsValue reports whether an occurrence of target in f starts or ends inside a masked value.
func (r *Restorer) splitsValue(f *file, target string) bool {
	spans := r.getInventory().Find([]byte(f.content))
	for start := range findOccurrences(f.content, target) {
		for _, offset := range [...]int{start, start + len(target)} {
			for len(spans) > 0 && spans[0].End <= offset {
				spans = spans[1:]
			}
			if len(spans) > 0 && spans[0].Start < offset {
				return true
			}
		}
	}
	return false
}

// showsRestoredValue reports whether a restored value would be visible in a tool result that quotes text.
func (r *Restorer) showsRestoredValue(text string) bool {
	masked, _ := redact.MaskSpans([]byte(text), r.learned.Extend(r.getInventory()).Find([]byte(text)))
	for restored := range r.restored {
		if strings.Contains(string(masked), restored) {
			return true
		}
	}
	return false
}
