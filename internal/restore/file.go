package restore

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/inventory/dotenv"
	"secrets-guard/internal/mask"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/scan/git"
	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

const maxFileBytes = 4 << 20

// A file is the copy of a file to which a call is applied. Its text is UTF-8 with LF line endings, as hosts match it.
type file struct {
	path              string
	original, content string // before the call, and after its edits so far
	isUnreadable      bool
	rule              *rules.PathRule // that makes it a secret file once it has a secret, or nil
	inserted          []string        // the values that the call writes

	getIndex  func() valueIndex // of original
	isIgnored func() bool       // no repository would commit it
}

func (f *file) getName() string { return filepath.Base(f.path) }

func normalizeNewlines(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// openFile returns the copy of the file name, which is empty if the file does not exist.
func (r *Restorer) openFile(name string) *file {
	path := filesystem.ResolvePath(r.dir, r.env.ExpandHome(name))
	if index := slices.IndexFunc(r.files, func(f *file) bool { return f.path == path }); index >= 0 {
		return r.files[index]
	}
	data, err := filesystem.ReadLimited(path, maxFileBytes)
	text := normalizeNewlines(string(filesystem.DecodeText(data)))
	f := &file{path: path, original: text, content: text, isUnreadable: err != nil && !errors.Is(err, fs.ErrNotExist)}
	const sampleSecret = "\napi_key=q7Zk" + "2Xv9Lm4Rt8Wb3Nc6Yp1H\n"
	target, _ := filesystem.ResolveWriteTarget(path)
	f.rule = r.paths.ClassifyContent(target, []byte(sampleSecret))
	f.getIndex = sync.OnceValue(func() valueIndex { return r.indexText(text) })
	f.isIgnored = sync.OnceValue(func() bool {
		ctx, cancel := context.WithTimeout(context.Background(), searchTimeout)
		defer cancel()
		repository := git.FindEnclosing(r.env, filepath.Dir(target))
		return repository == nil || repository.IsIgnored(ctx, target)
	})
	r.files = append(r.files, f)
	return f
}

// A side is the role of a text in an edit.
type side int

const (
	oldSide side = iota // it must match the file
	newSide             // it is written to the file
)

// restoreText returns text with the masks replaced that f may receive.
func (r *Restorer) restoreText(f *file, text string, role side) (string, error) {
	var out strings.Builder
	offset := 0
	for _, m := range mask.Find(text) {
		if m.Tag == "" {
			continue
		}
		maskText := text[m.Start:m.End]
		v, isMoved, err := r.resolveMask(f, m, maskText, role)
		if err != nil {
			return "", err
		}
		if v.text == "" {
			continue
		}
		before, after := text[max(offset, strings.LastIndexByte(text[:m.Start], '\n')+1):m.Start], text[m.End:]
		replacement, quoteSize := v.text, 0
		if isMoved {
			lineStart := strings.LastIndexByte(text[:m.Start], '\n') + 1
			var ok bool
			if replacement, quoteSize, ok = quoteForFile(f, text[lineStart:m.Start], v.unescaped, after); !ok {
				return "", &Refusal{"the value of " + maskText + " has characters that cannot be written at that position of " + f.getName() + ". Make the mask the whole value of a setting."}
			}
		} else if isNumber, isString := classifyQuotedMask(f.original, before, v, after); isNumber && isString {
			return "", &Refusal{maskText + " is ambiguous in " + f.getName() + ": it is both a number and a string. Edit only lines that do not have it."}
		} else if isNumber {
			quoteSize = v.quoteSize
		}
		out.WriteString(text[offset : m.Start-quoteSize])
		out.WriteString(replacement)
		offset, r.restored[v.text] = m.End+quoteSize, maskText
		if role == newSide {
			written := strings.Trim(replacement, `"'`)
			f.inserted, r.restored[written] = append(f.inserted, written), maskText
		}
	}
	return out.String() + text[offset:], nil
}

// resolveMask returns the value of m, or the zero value if the mask stays. isMoved is true if f does not contain the value.
func (r *Restorer) resolveMask(f *file, m mask.Mask, maskText string, role side) (v value, isMoved bool, err error) {
	if f.isUnreadable {
		return value{}, false, &Refusal{"masks are restored only in a readable file of up to 4 MiB, which " + f.getName() + " is not. Edit only lines that have no mask."}
	}
	v, count := f.getIndex().lookup(m, false)
	isLiteral := strings.Contains(f.original, maskText)
	mayReceive := count == 0 && !isLiteral && f.rule != nil && f.isIgnored()
	if count == 0 {
		v, count = r.findAnywhere(m, mayReceive)
	}
	isInFile := count == 1 && strings.Contains(f.original, v.text)
	switch {
	case count > 1 || isInFile && isLiteral:
		return value{}, false, &Refusal{maskText + " is ambiguous in " + f.getName() + ". Edit only lines that do not have it."}
	case isLiteral:
		return value{}, false, nil
	case !utf8.ValidString(v.text):
		return value{}, false, &Refusal{"the value of " + maskText + " is not UTF-8, so the tool would corrupt it. Edit only lines that do not have it."}
	case isInFile:
		return v, false, nil
	case count == 1 && mayReceive:
		return v, true, nil
	case role == oldSide && strings.Contains(f.content, maskText): // an earlier edit of the call wrote it
		return value{}, false, nil
	case role == oldSide:
		return value{}, false, &Refusal{f.getName() + " does not contain the value of " + maskText + ". Read the file again, and copy its masks exactly."}
	case mayReceive:
		return value{}, false, &Refusal{"the value of " + maskText + " is not known, so it cannot be written to " + f.getName() + ". Read its source again, and copy the mask exactly."}
	case f.rule != nil && f.rule.ContentCheck == rules.ByName:
		return value{}, false, &Refusal{"git does not ignore " + f.getName() + ", so the value of " + maskText + " could be committed. Add the file to .gitignore, and repeat this edit."}
	}
	return value{}, false, nil
}

// classifyQuotedMask reports whether a mask in quotes, between before and after, matches the JSON number v
// in content, whose masked view adds those quotes, and whether it matches a string with the same digits.
func classifyQuotedMask(content, before string, v value, after string) (isNumber, isString bool) {
	quote := strings.Repeat(`\`, max(0, v.quoteSize-1)) + `"`
	label, isQuoted := strings.CutSuffix(strings.TrimLeft(before, " \t"), quote)
	if v.quoteSize == 0 || !isQuoted || !strings.HasPrefix(after, quote) {
		return false, false
	}
	isString = strings.Contains(content, label+quote+v.text+quote)
	return !isString || strings.Contains(content, label+v.text), isString
}

// checkStillMasked refuses a call after which a view of f would show a value that the call wrote.
func (r *Restorer) checkStillMasked(f *file) error {
	if len(f.inserted) == 0 || f.rule != nil && f.rule.Encoding == rules.Unlabeled { // such a file has no view
		return nil
	}
	redactor := r.getInventory()
	if f.rule != nil { // its own values are in the inventory only as long as it labels them
		redactor = redact.New(redact.Options{})
	}
	spans, oldSpans := r.findSecrets(f, redactor, f.content), r.findSecrets(f, redactor, f.original)
	// A line whose value these rules did not cover before the call, either, is not the call's doing.
	uncoveredLines := map[string]bool{}
	slices.Sort(f.inserted)
	for _, secret := range slices.Compact(f.inserted) {
		for _, line := range listUncoveredLines(f.original, oldSpans, secret) {
			uncoveredLines[line] = true
		}
		for _, line := range listUncoveredLines(f.content, spans, secret) {
			if !uncoveredLines[line] {
				return &Refusal{"the value of " + r.restored[secret] + " would no longer be masked in " + f.getName() + ". Keep it as the whole value of a setting whose name marks it as secret, such as API_KEY."}
			}
		}
	}
	return nil
}

// findSecrets returns the spans of text that redactor masks and, in a dotenv file, the secret assignments.
func (r *Restorer) findSecrets(f *file, redactor *redact.Redactor, text string) []redact.Span {
	spans := redactor.Find([]byte(text))
	if f.rule == nil || f.rule.DetectFormat(f.path) != rules.DotenvFormat {
		return spans
	}
	for _, entry := range dotenv.Parse([]byte(text)).Entries {
		if slices.Contains(redact.FindVariableSecrets(entry.Name, entry.Value), entry.Value) {
			assignment := text[entry.Start:min(entry.End, len(text))]
			spans = append(spans, redact.Span{Start: entry.Start + strings.IndexByte(assignment, '=') + 1, End: entry.End})
		}
	}
	return redact.MergeSpans(spans)
}

// listUncoveredLines returns the lines of text, without indentation, with an occurrence of secret that no span covers.
func listUncoveredLines(text string, spans []redact.Span, secret string) (lines []string) {
	for start := range findOccurrences(text, secret) {
		for len(spans) > 0 && spans[0].End < start+len(secret) {
			spans = spans[1:]
		}
		if len(spans) == 0 || spans[0].Start > start {
			from, to := findLineBounds(text, start, start+len(secret))
			lines = append(lines, strings.TrimSpace(text[from:to]))
		}
	}
	return lines
}

// findOccurrences yields the offset of each occurrence of part in text, without overlaps.
func findOccurrences(text, part string) func(yield func(int) bool) {
	return func(yield func(int) bool) {
		for offset := 0; part != ""; offset += len(part) {
			index := strings.Index(text[offset:], part)
			if offset += index; index < 0 || !yield(offset) {
				return
			}
		}
	}
}

// findLineBounds extends text[start:end] to whole lines, without the last line break. It reads at most maxLineBytes on each side.
func findLineBounds(text string, start, end int) (from, to int) {
	const maxLineBytes = 4 << 10
	from, to = max(0, start-maxLineBytes), min(len(text), end+maxLineBytes)
	from += strings.LastIndexByte(text[from:start], '\n') + 1
	if end > start && charset.Newline.Contains(text[end-1]) {
		return from, end
	}
	if index := strings.IndexByte(text[end:to], '\n'); index >= 0 {
		to = end + index
	}
	for to < len(text) && !utf8.RuneStart(text[to]) {
		to++
	}
	for from < start && !utf8.RuneStart(text[from]) {
		from++
	}
	return from, to
}
