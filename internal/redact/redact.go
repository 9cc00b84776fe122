// Package redact finds secrets in text and masks them. Every other byte is kept.
//
// A text passes through five stages:
//
//  1. Decode: convert UTF-16 and strip terminal control sequences, with a map of offsets (scan.go).
//  2. Prefilter: find the literals of all matchers and known values in one pass (index.go).
//  3. Match: confirm each hit as spans (packages format, privatekey, syntax and literal).
//  4. Merge: drop allowed spans, and join those that overlap (scan.go).
//  5. Render: replace each span of the original text with a mask (render.go).
//
// A [Writer] runs the same stages on a stream.
package redact

import (
	"iter"
	"sync"

	"secrets-guard/internal/mask"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/redact/literal"
	"secrets-guard/internal/text/zerocopy"
)

type (
	// A Span is the location of a secret in a text.
	Span = lex.Span
	// A Value is a secret that is known exactly.
	Value = literal.Value
)

const (
	// RuleKnown is the rule of the spans of [Options.Values].
	RuleKnown = lex.RuleKnown
	// RuleLearned replaces RuleKnown for a [Value] with IsLearned set.
	RuleLearned = lex.RuleLearned
	// MinValueLength is the length in bytes of the shortest [Value] that is masked.
	MinValueLength = literal.MinValueLength
	// MinTokenLength is a lower bound on the length of a secret that has no label.
	// A caller with only a shorter word to check can save the cost of starting a Redactor.
	MinTokenLength = 16
)

// Options adjust a Redactor. The zero value selects the built-in rules.
type Options struct {
	// Values are masked as <SECRET:NAME> wherever they occur, also escaped or
	// encoded, and so are fragments of their random parts, as <REDACTED:n>. Of two equal
	// values, the first determines the name.
	Values []Value
	// Allow, if set, reports whether text, which a rule matched, is exempt. It does not apply to Values.
	Allow func(text string) bool
	// MaskDefaults also masks well-known default passwords, and those that equal the name of their account.
	MaskDefaults bool
	// DropExempt, if set, deletes spans that a [Writer] is about to mask. text is valid only during the call.
	DropExempt func(text string, spans []Span) []Span
	// Emails also masks e-mail addresses.
	Emails bool
	// FindMore, if set, finds the values that only another process has. A [Writer] does not call it.
	FindMore func(text []byte) []Span
	// OnMask, if set, receives the spans that a [Writer] is about to mask, and those of [Redactor.ReportMasked].
	// text is valid only during the call.
	OnMask func(text string, spans []Span)
}

// A Redactor masks secrets. It is safe for concurrent use.
type Redactor struct {
	options Options
	known   *indexCache // nil without Options.Values
	key     *mask.Key   // nil for untagged masks
}

// cursorPool reuses cursors, as a JSON result may have many thousands of small texts.
var cursorPool sync.Pool

// New returns a Redactor. The rules are indexed on first use.
func New(options Options) *Redactor {
	r := &Redactor{options: options}
	if len(options.Values) > 0 {
		r.known = &indexCache{values: options.Values}
	}
	return r
}

// WithTags returns a copy of r whose masks have the tags of key.
func (r *Redactor) WithTags(key *mask.Key) *Redactor {
	tagged := *r
	tagged.key = key
	return &tagged
}

// Find returns the secrets in text, in order and without overlaps.
func (r *Redactor) Find(text []byte) []Span {
	c, _ := cursorPool.Get().(*lex.Cursor)
	if c == nil {
		c = new(lex.Cursor)
	}
	c.ScanText = r.scan
	r.scan(c, text, lex.WholeText(text))
	spans := c.Spans
	c.ScanText, c.Text, c.Spans, c.Decoder.Input = nil, "", nil, ""
	cursorPool.Put(c)
	if r.options.FindMore != nil {
		return lex.MergeSpans(append(spans, r.options.FindMore(text)...))
	}
	return spans
}

// FindKnown is [Redactor.Find] for [Options.Values] alone.
func (r *Redactor) FindKnown(text []byte) []Span {
	onlyKnown := Redactor{options: Options{Allow: func(string) bool { return true }}, known: r.known}
	return onlyKnown.Find(text)
}

// FindField is [Redactor.Find] for a value whose label is outside its text, such as a string in a JSON
// object and its key. label may be empty.
func (r *Redactor) FindField(label, value string) []Span {
	spans := r.Find(zerocopy.Bytes(value))
	if label == "" {
		return spans
	}
	return lex.MergeSpans(append(spans, r.dropAllowed(value, findInField(label, value))...))
}

// Mask replaces each secret with a mask and counts the secrets. If there are none, it returns text itself.
func (r *Redactor) Mask(text []byte) (masked []byte, count int) {
	return MaskSpansTagged(text, r.Find(text), r.key)
}

// MaskString is [Redactor.Mask] for a string.
func (r *Redactor) MaskString(text string) string {
	masked, _ := r.Mask(zerocopy.Bytes(text))
	return zerocopy.String(masked)
}

// MaskField is [Redactor.Mask] for the secrets that [Redactor.FindField] returns.
func (r *Redactor) MaskField(label string, value []byte) (masked []byte, count int) {
	return MaskSpansTagged(value, r.FindField(label, zerocopy.String(value)), r.key)
}

// Options returns the options of r.
func (r *Redactor) Options() Options { return r.options }

// ReportMasked passes the spans of text that the caller has decided to mask to [Options.OnMask].
func (r *Redactor) ReportMasked(text string, spans []Span) {
	if r.options.OnMask != nil && len(spans) > 0 {
		r.options.OnMask(text, spans)
	}
}

// Allows reports whether [Options.Allow] exempts text.
func (r *Redactor) Allows(text string) bool { return r.options.Allow != nil && r.options.Allow(text) }

// MergeSpans sorts spans and joins those that overlap, reusing the slice. Of two spans with the same
// start, the earlier in spans determines whether the mask is quoted.
func MergeSpans(spans []Span) []Span { return lex.MergeSpans(spans) }

// GroupSpans groups spans by secret. A multi-line secret has one span per line.
func GroupSpans(spans []Span) iter.Seq[[]Span] {
	return func(yield func([]Span) bool) {
		for start, end := 0, 0; start < len(spans); start = end {
			for end++; end < len(spans) && spans[end].Continues; {
				end++
			}
			if !yield(spans[start:end]) {
				return
			}
		}
	}
}
