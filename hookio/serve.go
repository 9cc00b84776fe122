package hookio

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"secrets-guard/internal/eventlog"
	"secrets-guard/internal/process"
	_ "secrets-guard/internal/process/stackgrow" // for a hook's start-up time
)

// decisionTimeout limits the time for a verdict, after which the hook denies. It is well below the
// hosts' timeouts, after which they continue unprotected.
const decisionTimeout = 15 * time.Second

// A Hook is a command that answers a host's events.
type Hook struct {
	Name string
	// DefaultEventKind is the kind of event that the hook handles, assumed for a payload that cannot be
	// identified.
	DefaultEventKind Kind
	// WarnOnly limits the Capability of every event to Warn.
	WarnOnly bool
	Decide   func(Event) Verdict
}

// Serve answers the event on stdin, and returns the exit status.
func (h Hook) Serve(p process.Process, host Host) (status int) {
	defer h.recoverPanic(p, host, &status)

	payload, limit, err := readPayload(p.Stdin)
	if err != nil {
		return h.reportUnchecked(p, host, causeBadEvent, err.Error())
	}
	event := host.decode(payload, p.Env)
	event.Dir = cmp.Or(event.Dir, payload.Get("cwd").Str, p.Dir)
	event.SessionID = payload.Get(host.sessionKey()).Str
	event.Call.Dir = resolveDirectory(event.Dir, event.Call.Dir)
	if limit != "" && event.Kind == Ignored {
		event.Kind, event.Capability = h.DefaultEventKind, Replace
	}
	if h.WarnOnly {
		event.Capability = Warn
	}

	answer := func(v Verdict) int { return h.sendVerdict(p, host, payload, event, v) }
	switch {
	case limit != "":
		return answer(newLimitVerdict(limit, "Work on a smaller part."))
	case event.Kind == Ignored:
		return answer(Verdict{})
	}
	// Decide runs on this goroutine, which avoids starting a second thread.
	timeoutStatus := make(chan int, 1)
	watchdog := time.AfterFunc(decisionTimeout, func() {
		status := answer(newLimitVerdict("time limit of "+decisionTimeout.String(),
			"Work on a smaller part. If it happens again, the user should look at the project's dotenv files and .secrets-guard.toml."))
		timeoutStatus <- status
		p.Exit(status)
	})
	verdict := h.decide(event)
	if !watchdog.Stop() {
		return <-timeoutStatus
	}
	return answer(verdict)
}

// decide calls h.Decide, and returns a denial if that panics.
func (h Hook) decide(event Event) (verdict Verdict) {
	defer func() {
		if recover() != nil {
			verdict = Verdict{Deny: "[secrets-guard] Blocked: " + h.Name + " failed on this output.", Rule: causeInternal}
		}
	}()
	return h.Decide(event)
}

// sendVerdict logs verdict, writes the reply and returns the exit status.
func (h Hook) sendVerdict(p process.Process, host Host, payload gjson.Result, event Event, verdict Verdict) (status int) {
	defer h.recoverPanic(p, host, &status)
	switch {
	case verdict.Rule == causeLimit:
		event.Content = ""
	case verdict.Rule == causeInternal && writesMask(event.Call): // unchecked, the mask could replace a value
	case verdict.Rule == causeInternal && h.DefaultEventKind != Output: // so that one bug cannot stop every call
		return h.reportUnchecked(p, host, causeInternal, "internal error")
	}
	if event.Kind == Output && event.Capability == Warn && verdict.Deny != "" {
		verdict = Verdict{Notice: verdict.Deny, Rule: verdict.Rule, Count: verdict.Count}
	}
	if verdict.Deny != "" || !event.CanRestore {
		verdict.Restored = nil
	}
	logVerdict(p.Env, host, payload, event, verdict)
	var r reply
	if verdict.isModifying() || verdict.Notice != "" || verdict.Source != "" || verdict.Restored != nil {
		r = host.encode(event, verdict)
	}
	return h.withWarnings(r, host, verdict.Warnings).send(p)
}

// recoverPanic reports a panic as a hook failure. Go would exit with 2, which hosts interpret as a
// denial.
func (h Hook) recoverPanic(p process.Process, host Host, status *int) {
	if recover() != nil { // not printed, as it may quote the payload
		*status = h.reportUnchecked(p, host, causeInternal, "internal error")
	}
}

// withWarnings adds warnings to r, hidden from the model. The guard reports them once per prompt, so it
// uses the host's user interface if r is empty. The result hook reports them with every result, so it
// uses stderr.
func (h Hook) withWarnings(r reply, host Host, warnings []error) reply {
	if len(warnings) == 0 || r.line != "" {
		return r
	}
	text := FormatWarnings(h.Name, warnings)
	if h.DefaultEventKind != Output && r.json == nil {
		return host.encodeWarning(text)
	}
	r.line = text
	return r
}

// FormatWarnings formats the first five warnings of command, one per line.
func FormatWarnings(command string, warnings []error) string {
	const maxWarnings = 5
	var lines []string
	for _, warning := range warnings[:min(len(warnings), maxWarnings)] {
		lines = append(lines, command+": warning: "+warning.Error())
	}
	if len(warnings) > maxWarnings {
		lines = append(lines, fmt.Sprintf("%s: %d more warnings; see secretsctl doctor", command, len(warnings)-maxWarnings))
	}
	return strings.Join(lines, "\n")
}

func newLimitVerdict(limit, advice string) Verdict {
	return Verdict{Deny: "[secrets-guard] Blocked: this is past the " + limit + ", so it cannot be checked. " + advice, Rule: causeLimit}
}

func (h Hook) reportUnchecked(p process.Process, host Host, cause, message string) int {
	eventlog.Append(p.Env, eventlog.Entry{Kind: eventlog.Error, Host: host.name(), Rule: cause})
	return reply{line: h.Name + ": " + message + "; nothing was checked", status: host.failureStatus()}.send(p)
}
