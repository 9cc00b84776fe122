package transcript

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"secrets-guard/internal/mask"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/text/charset"
	"secrets-guard/internal/text/wordset"
	"secrets-guard/rules"
)

// structureKeys match the fields with which an agent finds and links its records.
const structureKeys wordset.Set = "id uuid hash type role cwd *Id *ID *_id *Uuid *UUID"

// A finder contains the two detectors of a scan.
type finder struct {
	redactor *redact.Redactor
	// copies, if set, finds unlabelled occurrences of the values that redactor found in any file, as when
	// the model repeats a password.
	copies *redact.Redactor
	values map[string]string // by their names in copies
}

// A match aggregates the occurrences of one secret in one file.
type match struct {
	span        redact.Span // the first, for its rule and name; zero if only copies were seen
	value       string      // of a secret of one line
	label       string
	line, count int
	first, last time.Time
	signed      bool // an occurrence is in signed text
	maskable    bool // an occurrence is outside signed text
}

// maskString returns text with spans and the copies of other secrets masked, and records each secret.
func (r *reader) maskString(key, text string, spans []redact.Span) string {
	masked := r.replaceSpans(key, text, spans, false)
	if r.copies != nil {
		if copies := r.copies.FindField("", masked); len(copies) > 0 && !structureKeys.Match(key) {
			masked = r.replaceSpans(key, masked, copies, true)
		}
	}
	if r.isSigned(key) {
		return text
	}
	return masked
}

func (r *reader) replaceSpans(key, text string, spans []redact.Span, areCopies bool) string {
	if len(spans) == 0 {
		return text
	}
	var out strings.Builder
	offset, line := 0, r.line
	for lines := range redact.GroupSpans(spans) {
		m := match{span: lines[0], label: cmp.Or(findTrailingLabel(text[offset:lines[0].Start]), findTrailingLabel(key))}
		var value strings.Builder
		for _, span := range lines {
			if r.json == "" && r.format != database {
				line += strings.Count(text[offset:span.Start], "\n")
			}
			m.line = cmp.Or(m.line, line)
			value.WriteString(text[span.Start:span.End])
			out.WriteString(text[offset:span.Start] + r.formatPlaceholder(text[span.Start:span.End]))
			offset = span.End
		}
		if lines[0].Continues && !areCopies {
			continue // recorded with its first line, in an earlier string of the array
		}
		if areCopies {
			m.value, m.span = cmp.Or(r.values[m.span.Name], value.String()), redact.Span{}
		} else if len(lines) == 1 {
			m.value = value.String()
		}
		r.recordMatch(cmp.Or(m.value, value.String()), m, r.isSigned(key))
	}
	return out.String() + text[offset:]
}

func (r *reader) formatPlaceholder(secret string) string {
	mask := mask.Placeholder(secret)
	if r.indexed && len(mask) > len(secret) {
		return strings.Repeat("*", len(secret))
	}
	return mask
}

func (r *reader) recordMatch(value string, seen match, signed bool) {
	identity := value
	if seen.span.Name != "" { // every encoding of a known value has one identity
		identity = "\x00" + seen.span.Name + "\x00"
	}
	timestamp := r.getRecordTime()
	m := r.matches[identity]
	if m == nil {
		m, seen.first, seen.last = &seen, timestamp, timestamp
		r.matches[identity] = m
	}
	m.span, m.label = cmp.Or(m.span, seen.span), cmp.Or(m.label, seen.label)
	m.first, m.last = minTime(m.first, timestamp), maxTime(m.last, timestamp)
	m.count++
	m.signed, m.maskable = m.signed || signed, m.maskable || !signed
}

// findTrailingLabel returns the secret label that ends text, ignoring quotes, "=" and ":", or else "".
func findTrailingLabel(text string) string {
	const maxLength = 48
	text = strings.TrimRight(text, " \t=:\"'`\\")
	name := text[len(text)-(charset.Word|charset.Dash).SuffixLength(text):]
	// A word with digits in it may be a password itself.
	isPlainWord := name != "" && len(name) <= maxLength && !strings.ContainsAny(name, "0123456789")
	if !isPlainWord || rules.ClassifyLabel(name) == rules.None {
		return ""
	}
	return name
}

func minTime(times ...time.Time) time.Time { return slices.MinFunc(times, time.Time.Compare) }
func maxTime(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }
