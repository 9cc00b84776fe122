package restore

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/jsontree"
	"secrets-guard/internal/mask"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/scan/git"
	"secrets-guard/internal/session"
)

// Limits on the search of a project for a value that the session has not stored.
const (
	maxSearchedFileBytes = 512 << 10
	searchTimeout        = 3 * time.Second
)

// removedList has the values that an edit took out of a file, so that a later edit can put them in another.
// Each entry is the masked bytes, a line break and the unescaped value.
var removedList = session.List{Name: "removed", MaxLength: 100}

// A value is what one mask replaced.
type value struct {
	text      string // the masked bytes
	unescaped string // text without the escapes of the string literal that it was in
	name      string // in the inventory
	quoteSize int    // of the quotes that the masked view adds to a JSON number
}

// A valueIndex maps a tag to the values that have it.
type valueIndex map[string][]value

func (index valueIndex) add(key *mask.Key, v value) {
	if tag := key.Tag(v.text); v.text != "" && !slices.Contains(index[tag], v) {
		index[tag] = append(index[tag], v)
	}
}

// addLines adds each line of text, since a mask never contains a line break.
func (index valueIndex) addLines(key *mask.Key, name, text string) {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		index.add(key, value{text: line, unescaped: line, name: name})
	}
}

func (index valueIndex) addSpans(key *mask.Key, text string, spans []redact.Span) {
	for _, span := range spans {
		secret := text[span.Start:span.End]
		index.add(key, value{text: secret, unescaped: unescapeLiteral(text[:span.Start], secret), name: span.Name, quoteSize: int(span.QuoteSize)})
	}
}

// unescapeLiteral returns the value of secret if before opens a string literal, and otherwise secret.
func unescapeLiteral(before, secret string) string {
	if !strings.Contains(secret, `\`) || !strings.HasSuffix(before, `"`) && !strings.HasSuffix(before, `'`) {
		return secret
	}
	requoted := strings.NewReplacer(`\\`, `\\`, `\"`, `\"`, `\'`, `'`, `\/`, `/`, `\$`, `$`, `"`, `\"`).Replace(secret)
	if unescaped, err := strconv.Unquote(`"` + requoted + `"`); err == nil && (strings.HasSuffix(before, `"`) || strings.Contains(secret, `\'`)) {
		return unescaped
	}
	return secret
}

// lookup returns the value of m, and the number of different values that match it, up to 2. If checksName
// is false, a value under any name matches: its name can change while its file does not.
func (index valueIndex) lookup(m mask.Mask, checksName bool) (found value, count int) {
	for _, v := range index[m.Tag] {
		switch {
		case m.Name == "" && utf8.RuneCountInString(v.text) != m.Length, m.Name != "" && checksName && v.name != m.Name:
		case count == 0:
			found, count = v, 1
		case v.text != found.text:
			return value{}, 2
		default:
			found.quoteSize = max(found.quoteSize, v.quoteSize)
		}
	}
	return found, count
}

// indexText returns the values that are masked in any view of text: whole, as a tool result, or line by line.
func (r *Restorer) indexText(text string) valueIndex {
	index, redactor := valueIndex{}, r.learned.Extend(r.getInventory())
	document := jsontree.Parse(jsontree.Quote(text))
	document.FindSecrets(redactor)
	document.FindCopies()
	for scalar := range document.Scalars() {
		index.addSpans(r.key, scalar.Text, scalar.Spans)
	}
	index.addSpans(r.key, text, redactor.Find([]byte(text)))
	builtin := redact.New(redact.Options{})
	index.addSpans(r.key, text, builtin.Find([]byte(text)))
	for line := range strings.Lines(text) {
		index.addSpans(r.key, line, builtin.Find([]byte(line)))
	}
	return index
}

// indexKnownValues returns the values of the inventory and of the session.
func (r *Restorer) indexKnownValues() valueIndex {
	index := valueIndex{}
	for _, entry := range r.store.Values(removedList) {
		text, unescaped, _ := strings.Cut(entry, "\n")
		index.add(r.key, value{text: text, unescaped: unescaped})
	}
	for _, known := range r.getInventory().Options().Values {
		index.addLines(r.key, known.Name, known.Value)
	}
	for _, text := range r.learned.Values() {
		index.addLines(r.key, "", text)
	}
	return index
}

// indexProject returns the values in the files of the repository that git does not ignore.
func (r *Restorer) indexProject() valueIndex {
	index, repository := valueIndex{}, git.FindEnclosing(r.env, r.dir)
	if repository == nil {
		return index
	}
	ctx, cancel := context.WithTimeout(context.Background(), searchTimeout)
	defer cancel()
	names, _ := repository.ListUnignored(ctx)
	builtin := redact.New(redact.Options{})
	for _, name := range names {
		if ctx.Err() != nil {
			break
		}
		data, _ := filesystem.ReadLimited(filepath.Join(repository.Root, name), maxSearchedFileBytes)
		if data = filesystem.DecodeText(data); bytes.IndexByte(data, 0) < 0 {
			if spans := builtin.Find(data); len(spans) > 0 {
				index.addSpans(r.key, string(data), spans)
			}
		}
	}
	return index
}

// findAnywhere is [valueIndex.lookup] in the files of the call, the inventory and the session and, if
// searchesProject is true, the project.
func (r *Restorer) findAnywhere(m mask.Mask, searchesProject bool) (found value, count int) {
	for _, f := range r.files {
		if found, count = f.getIndex().lookup(m, false); count > 0 {
			return found, count
		}
	}
	found, count = r.getKnownIndex().lookup(m, true)
	mayBeEscaped := found.name == "" && found.text == found.unescaped && strings.Contains(found.text, `\`) // only its file shows that
	if searchesProject && (count == 0 || mayBeEscaped) {
		if inProject, projectCount := r.getProjectIndex().lookup(m, true); projectCount > 0 {
			return inProject, projectCount
		}
	}
	return found, count
}

// saveRemovedValues stores the values that the call takes out of a file.
func (r *Restorer) saveRemovedValues() {
	var entries []string
	for _, f := range r.files {
		if f.content == f.original {
			continue
		}
		for _, values := range f.getIndex() {
			for _, v := range values {
				if r.restored[v.text] != "" && !strings.Contains(f.content, v.text) {
					entries = append(entries, v.text+"\n"+v.unescaped)
				}
			}
		}
	}
	r.store.Add(removedList, entries...)
}
