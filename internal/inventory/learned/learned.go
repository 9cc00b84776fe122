// Package learned adjusts the inventory to one agent session.
//
// A learned value was masked by its label or format, and is masked from then on without either.
// An authored value was written by the model, so it is no longer masked.
package learned

import (
	"encoding/base64"
	"slices"
	"strconv"
	"strings"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/mask"
	"secrets-guard/internal/process"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/session"
	"secrets-guard/internal/text/charset"
	"secrets-guard/internal/text/percent"
	"secrets-guard/internal/text/textmap"
	"secrets-guard/internal/text/utf16map"
)

// MaxValues is the number of learned values that a session keeps. The oldest are dropped first.
const MaxValues = 1000

var learnedList = session.List{Name: "learned", MaxLength: MaxValues}

// A Session has the learned and authored values of one agent session. Without a session ID it is empty
// and ignores writes. It is not safe for concurrent use.
type Session struct {
	key      *mask.Key
	authored map[string]bool // the hashes of authoredList; nil until first used
	store    *session.Store
	unsaved  []string

	// sandboxStore is in the temporary directory, which a sandboxed filter can write when it cannot
	// write XDG_RUNTIME_DIR. It is nil if store is already there.
	sandboxStore *session.Store
}

// Open returns the values of the session id. It does not access the disk.
func Open(env process.Env, id string) *Session {
	s := &Session{key: mask.OpenSessionKey(env, id), store: session.Open(env, id)}
	if id != "" && env.Get("XDG_RUNTIME_DIR") != "" {
		s.sandboxStore = session.Open(slices.Concat(process.Env{"XDG_RUNTIME_DIR="}, env), id)
	}
	return s
}

// Values returns the learned values, oldest first. The caller must not modify them.
func (s *Session) Values() []string {
	values := s.store.Values(learnedList)
	if more := s.sandboxStore.Values(learnedList); len(more) > 0 {
		return slices.Concat(values, more)
	}
	return values
}

// Extend returns a Redactor with the options of redactor that also masks the learned values, exempts the
// authored values, and collects the secrets that it masks for [Session.Save].
func (s *Session) Extend(redactor *redact.Redactor) *redact.Redactor {
	return redact.New(s.extendOptions(redactor.Options(), s.collect))
}

// ExtendStream is [Session.Extend] for a stream. It saves each secret before its mask is written.
func (s *Session) ExtendStream(redactor *redact.Redactor) *redact.Redactor {
	return redact.New(s.extendOptions(redactor.Options(), func(text string, spans []redact.Span) {
		s.collect(text, spans)
		s.Save()
	}))
}

func (s *Session) extendOptions(options redact.Options, onMask func(string, []redact.Span)) redact.Options {
	if s.store == nil {
		return options
	}
	options.OnMask = onMask
	values := s.Values()
	options.Values = slices.Grow(slices.Clip(options.Values), len(values))
	for _, value := range values {
		if options.Allow == nil || !options.Allow(value) {
			options.Values = append(options.Values, redact.Value{Value: value, IsLearned: true})
		}
	}
	if allow := options.Allow; len(s.store.Values(authoredList)) > 0 {
		// Writing a value to a secret file puts it in the inventory.
		options.Values = slices.DeleteFunc(slices.Clone(options.Values), func(v redact.Value) bool { return !v.IsLearned && s.IsAuthored(v.Value) })
		options.Allow = func(text string) bool { return s.IsAuthored(text) || allow != nil && allow(text) }
	}
	return options
}

// collect adds to s.unsaved the secrets among spans that a label or a format identified.
func (s *Session) collect(text string, spans []redact.Span) {
	for len(spans) > 0 {
		lineCount := 1
		for lineCount < len(spans) && spans[lineCount].Continues {
			lineCount++
		}
		if rule := spans[0].Rule; rule != redact.RuleKnown && rule != redact.RuleLearned && rule != "email-address" {
			s.unsaved = append(s.unsaved, joinLines(text, spans[:lineCount]))
		}
		spans = spans[lineCount:]
	}
}

// Save stores the distinctive secrets that have been masked since the last call.
func (s *Session) Save() {
	var values []string
	for _, secret := range s.unsaved[max(0, len(s.unsaved)-2*MaxValues):] { // a result may have each value twice
		values = append(values, slices.DeleteFunc(listDecodedForms(secret), isOrdinary)...)
	}
	if s.unsaved = nil; len(values) > 0 && !s.store.Add(learnedList, values...) {
		s.sandboxStore.Add(learnedList, values...)
	}
}

// Remove deletes everything that is stored for the session.
func (s *Session) Remove() {
	s.store.Remove()
	s.sandboxStore.Remove()
}

// joinLines returns the secret whose lines are spans, in UTF-8 and without control sequences.
func joinLines(text string, spans []redact.Span) string {
	lines := make([]string, len(spans))
	for i, span := range spans {
		line := text[max(0, span.Start):span.End] // a stream may have discarded the start
		if span.Encoding != 0 {
			line = string(utf16map.DecodeSpan(line, span.Encoding))
		}
		var stripped textmap.MappedText
		stripped.Strip(line)
		lines[i] = string(stripped.Text)
	}
	return strings.Join(lines, "\n")
}

// listDecodedForms returns secret and what it decodes to, as a URL's password, a quoted string,
// a Kubernetes secret or Basic credentials.
func listDecodedForms(secret string) []string {
	forms := []string{secret}
	if decoded, ok := percent.Decode(secret); ok && decoded != secret {
		forms = append(forms, decoded)
	}
	if decoded, err := strconv.Unquote(`"` + strings.ReplaceAll(secret, `\/`, "/") + `"`); err == nil && decoded != secret {
		forms = append(forms, decoded)
	}
	data, err := base64.StdEncoding.DecodeString(secret)
	if decoded := strings.TrimSpace(string(data)); err == nil && charset.Graphic.ContainsAll(decoded) {
		if _, password, found := strings.Cut(decoded, ":"); found && !strings.HasPrefix(password, "//") {
			decoded = password
		}
		forms = append(forms, decoded)
	}
	return forms
}

// isOrdinary reports whether value may occur in ordinary text. That includes an identifier, because a
// label can be wrong, and learning would then mask every use of the identifier.
func isOrdinary(value string) bool {
	isIdentifier := (charset.Letter | charset.Underscore | charset.Dot).ContainsAll(value) && !classify.IsRandom(value)
	return isIdentifier || !classify.IsDistinctive(value)
}
