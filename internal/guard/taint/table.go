package taint

import (
	"slices"
	"strings"
	"unicode/utf8"

	"secrets-guard/internal/text/wordset"
	"secrets-guard/rules"
)

// A Source is the origin and current encoding of a tainted value, with the denial to issue if it reaches the sink.
type Source struct {
	RuleID          string
	Description     string // completes "this would print ..."
	Hint            string // sentences that follow Description, with a leading space
	SafeAlternative string

	// These determine how the denied command is rewritten.
	View      rules.View // masks the value; by default, that of Encoding
	SafeFlag  string     // makes the command that printed the value omit it
	IsCreated bool       // the command that printed the value created it, so the value must be saved
	IsTraced  bool       // set -x printed it

	Encoding      rules.Encoding
	SecretFields  wordset.Set // paths of the secrets in a document, if known
	PublicColumns int         // count of colon-separated columns before the secret
	IsLoginURL    bool        // a URL in which only the password is secret

	File          string // the local file that the value was read from, if any
	IsEnvironment bool   // a dump of the hook's own environment
	IsPartial     bool   // a selection of File's lines, which may omit values
	IsDiscarded   bool   // read after the call discarded File's content
	IsPublic      bool   // a selection of lines that contains no secret
	Redaction     Redaction
}

// A Redaction distinguishes a secret from redactor output, which the model may see but must not store.
type Redaction int

// Redaction levels, in increasing order of certainty that the text contains a mask.
const (
	Unredacted       Redaction = iota
	PossiblyRedacted           // the redactor's input is not known to contain a secret
	Redacted
)

// WithEncoding returns s with the given encoding and no information about its layout.
func (s Source) WithEncoding(encoding rules.Encoding) Source {
	s.Encoding, s.SecretFields, s.PublicColumns, s.IsLoginURL = encoding, "", 0, false
	return s
}

// A Table assigns markers to sources. The zero value is empty.
type Table struct {
	// Program is the program being evaluated, which is recorded with each new source.
	Program string

	programs []string // parallel to sources
	sources  []Source
	markers  map[Source]rune
}

// Intern returns the marker of source. Equal sources share one marker.
func (t *Table) Intern(source Source) string {
	marker, found := t.markers[source]
	if !found {
		if t.markers == nil {
			t.markers = map[Source]rune{}
		}
		marker = min(firstSourceMarker+rune(len(t.sources)), utf8.MaxRune)
		t.programs = append(t.programs, t.Program)
		t.sources, t.markers[source] = append(t.sources, source), marker
	}
	return string(marker)
}

// FindProgram returns the program that first produced the secret of source, which must be in t.
func (t *Table) FindProgram(source Source) string {
	return t.programs[slices.IndexFunc(t.sources, func(other Source) bool { return other.RuleID == source.RuleID && other.File == source.File })]
}

// isAssigned reports whether Intern has returned char. An escape such as $'\U00100010' can produce any marker.
func (t *Table) isAssigned(char rune) bool {
	return uint(char-firstSourceMarker) < uint(len(t.sources))
}

// Sources returns the interned sources in order of first use. The caller must not modify them.
func (t *Table) Sources() []Source { return t.sources }

// FindSecret returns the first unredacted source in text.
func (t *Table) FindSecret(text string) (source Source, found bool) {
	for _, marker := range Extract(text) {
		if t.isAssigned(marker) && t.sources[marker-firstSourceMarker].Redaction == Unredacted && !t.sources[marker-firstSourceMarker].IsPublic {
			return t.sources[marker-firstSourceMarker], true
		}
	}
	return Source{}, false
}

// ContainsSource reports whether a source in text satisfies matches.
func (t *Table) ContainsSource(text string, matches func(Source) bool) bool {
	return strings.ContainsFunc(Extract(text), func(marker rune) bool { return t.isAssigned(marker) && matches(t.sources[marker-firstSourceMarker]) })
}

// MapSources returns text with the marker of each source replaced by replace(source).
func (t *Table) MapSources(text string, replace func(Source) string) string {
	if !IsTainted(text) {
		return text
	}
	var mapped strings.Builder
	for _, char := range text {
		if t.isAssigned(char) {
			mapped.WriteString(replace(t.sources[char-firstSourceMarker]))
		} else {
			mapped.WriteRune(char)
		}
	}
	return mapped.String()
}

// UpdateSources returns text with each source replaced by a copy that update has modified.
func (t *Table) UpdateSources(text string, update func(*Source)) string {
	return t.MapSources(text, func(source Source) string {
		update(&source)
		return t.Intern(source)
	})
}

// Reencode returns only the sources of text, each with the given encoding.
func (t *Table) Reencode(text string, encoding rules.Encoding) string {
	return t.MapSources(Extract(text), func(source Source) string { return t.Intern(source.WithEncoding(encoding)) })
}

// Transform models a command that encodes or truncates text. It returns only the sources of text, as Unlabeled,
// because the redactor cannot detect a transformed value. Untainted text is returned unchanged.
func (t *Table) Transform(text string) string {
	if !IsTainted(text) {
		return text
	}
	return t.Reencode(text, rules.Unlabeled)
}

// FilterLines models a command that drops lines of text. A PEM block becomes Unlabeled, since it may lose its header.
func (t *Table) FilterLines(text string) string {
	return t.UpdateSources(text, func(source *Source) {
		if source.Encoding == rules.PEM {
			*source = source.WithEncoding(rules.Unlabeled)
		}
	})
}

// RemovePasswords models cutting the password from each login URL in text. Other sources become Unlabeled.
func (t *Table) RemovePasswords(text string) string {
	return t.MapSources(text, func(source Source) string {
		if source.IsLoginURL {
			return Unknown
		}
		return t.Intern(source.WithEncoding(rules.Unlabeled))
	})
}
