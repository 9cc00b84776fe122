package restore

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"secrets-guard/internal/guard"
	"secrets-guard/internal/mask"
	"secrets-guard/internal/toolcall"
)

// maxAdvisedMasks bounds the length of a denial that lists tagged masks.
const maxAdvisedMasks = 100

// AdviseTags returns denial with the tagged form of each untagged mask in the edits of call, as safe-env and the filter
// print them. It returns denial unchanged if a mask matches no single value of the file that it is written to.
func (r *Restorer) AdviseTags(call toolcall.Call, denial guard.Verdict) guard.Verdict {
	if denial.MaskTarget == "" || !r.key.IsUsable() {
		return denial
	}
	f := r.openFile(denial.MaskTarget)
	var oldText, newText strings.Builder
	for _, w := range call.Writes {
		if r.openFile(w.Path) == f {
			oldText.WriteString(w.Old + "\n")
			newText.WriteString(w.New + "\n")
		}
	}
	for _, section := range parsePatch(call.Patch) {
		if section.path == "" || r.openFile(section.path) != f {
			continue
		}
		for _, line := range section.lines {
			if added, ok := strings.CutPrefix(line, "+"); ok {
				newText.WriteString(added)
			} else {
				oldText.WriteString(strings.TrimPrefix(line, "-"))
			}
		}
	}
	quoted, isComplete := r.tagLines(f, oldText.String())
	written, isWrittenComplete := r.tagLines(f, newText.String())
	if len(quoted) == 0 { // otherwise a new line may have another label, and takes its mask from a quoted line
		quoted, isComplete = written, isWrittenComplete
	}
	if !isComplete || len(quoted) == 0 {
		return denial
	}
	for _, line := range written {
		if !slices.Contains(quoted, line) {
			quoted = append(quoted, line)
		}
	}
	denial.Reason = "a mask without a tag is not restored, so " + f.getName() + " is unchanged. Repeat the edit with these masks: " + strings.Join(quoted, " , ")
	denial.SafeAlternative = ""
	return denial
}

// tagLines returns each untagged mask of text in its tagged form, after the text that precedes it on its line.
// isComplete is false if it omits one.
func (r *Restorer) tagLines(f *file, text string) (lines []string, isComplete bool) {
	isComplete = true
	values := slices.Concat(slices.Collect(maps.Values(f.getIndex()))...)
	offset := 0
	for i, m := range mask.Find(text) {
		label := strings.TrimLeft(text[max(offset, strings.LastIndexByte(text[:m.Start], '\n')+1):m.Start], " \t")
		if offset = m.End; m.Tag != "" || strings.Contains(f.original, text[m.Start:m.End]) {
			continue
		}
		if i >= maxAdvisedMasks {
			return nil, false
		}
		secret, ok := selectValue(f.original, label, m, values)
		if isComplete = isComplete && ok; ok {
			lines = append(lines, label+mask.TaggedPlaceholder(secret, r.key))
		}
	}
	return lines, isComplete
}

// selectValue returns the only one of values that the untagged mask m can replace. If several can, it must follow
// label in content, perhaps after a quote, which safe-env omits.
func selectValue(content, label string, m mask.Mask, values []value) (secret string, ok bool) {
	var matches []string
	for _, v := range values {
		if m.Name != "" && m.Name == v.name || m.Name == "" && m.Length == utf8.RuneCountInString(v.text) {
			matches = append(matches, v.text)
		}
	}
	slices.Sort(matches)
	if matches = slices.Compact(matches); len(matches) > 1 {
		matches = slices.DeleteFunc(matches, func(text string) bool {
			return !slices.ContainsFunc([]string{"", `"`, "'"}, func(quote string) bool { return strings.Contains(content, label+quote+text) })
		})
	}
	if len(matches) != 1 {
		return "", false
	}
	return matches[0], true
}
