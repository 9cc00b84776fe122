package automatic

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"secrets-guard/internal/config"
	"secrets-guard/internal/process"
	"secrets-guard/internal/redact"
)

// LocateFlag is the secrets-redact flag that selects the output of [WriteReply].
const LocateFlag = "locate"

var errNoReply = errors.New("secrets-redact did not answer, so configured sources were not checked; run secretsctl doctor")

// A Redactor is the whole inventory for secrets-guard. If sources are configured, a secrets-redact
// subprocess parses them and reports the offsets of their values in a text. No value passes between the two.
type Redactor struct {
	*redact.Redactor
	env            process.Env
	dir            string
	configWarnings []error

	mu             sync.Mutex
	sourceWarnings []error
	spanCache      map[string][]redact.Span
}

// NewRedactor returns the Redactor for the working directory dir, whose configuration is cfg.
func NewRedactor(env process.Env, cfg config.Config, dir string) *Redactor {
	r := &Redactor{env: env, dir: dir, configWarnings: cfg.Warnings(), spanCache: map[string][]redact.Span{}}
	options := LoadOptions(env, cfg, dir)
	if len(cfg.Sources) > 0 {
		options.FindMore = r.findConfigured
	}
	r.Redactor = redact.New(options)
	return r
}

// Warnings returns the configuration's warnings and, after the first search, those of its sources.
func (r *Redactor) Warnings() []error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Concat(r.configWarnings, r.sourceWarnings)
}

func (r *Redactor) findConfigured(text []byte) []redact.Span {
	r.mu.Lock()
	defer r.mu.Unlock()
	spans, isCached := r.spanCache[string(text)]
	if !isCached {
		var err error
		if spans, err = r.querySubprocess(text); err != nil {
			r.sourceWarnings = []error{errNoReply}
		}
		r.spanCache[string(text)] = spans
	}
	return spans
}

func (r *Redactor) querySubprocess(text []byte) (spans []redact.Span, err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(filepath.Join(filepath.Dir(self), "secrets-redact"), "--"+LocateFlag, r.dir) //nolint:gosec,noctx // a sibling binary; the host enforces the timeout
	cmd.Env, cmd.Stdin = r.env, bytes.NewReader(text)
	reply, err := cmd.Output()
	spans, r.sourceWarnings = parseReply(string(reply))
	return spans, err
}

// parseReply parses the output of [WriteReply].
func parseReply(reply string) (spans []redact.Span, warnings []error) {
	for line := range strings.Lines(reply) {
		var span redact.Span
		if warning, ok := strings.CutPrefix(line, warningPrefix); ok {
			warnings = append(warnings, errors.New(strings.TrimSpace(warning)))
		} else if n, _ := fmt.Sscan(line, &span.Start, &span.End, &span.Continues, &span.Name); n >= 3 {
			span.Rule = redact.RuleKnown
			spans = append(spans, span)
		}
	}
	return spans, warnings
}

const warningPrefix = "! "

// WriteReply writes spans and warnings to w, one per line.
func WriteReply(w io.Writer, spans []redact.Span, warnings []error) error {
	var out bytes.Buffer
	for _, span := range spans {
		fmt.Fprintln(&out, span.Start, span.End, span.Continues, span.Name)
	}
	for _, warning := range warnings {
		fmt.Fprintln(&out, warningPrefix+strings.ReplaceAll(warning.Error(), "\n", " "))
	}
	_, err := out.WriteTo(w)
	return err
}
