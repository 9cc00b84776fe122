package hookio

import (
	"cmp"

	"github.com/tidwall/gjson"

	"secrets-guard/internal/eventlog"
	"secrets-guard/internal/process"
)

// The rule IDs under which a hook's own failures are logged.
const (
	causeBadEvent = "unreadable-event"
	causeLimit    = "past-limit"
	causeInternal = "internal-error"
)

// logVerdict appends v to the event log, unless it has no effect.
func logVerdict(env process.Env, host Host, payload gjson.Result, e Event, v Verdict) {
	entry := eventlog.Entry{Host: host.name(), Rule: v.Rule, Count: v.Count, Denial: v.Denial}
	switch {
	case v.Rule == causeLimit || v.Rule == causeInternal:
		entry.Kind = eventlog.Error
	case v.Deny != "":
		entry.Kind = eventlog.Denied
	case v.Content == "" && v.Notice != "":
		entry.Kind = eventlog.Warned
	case v.Content != "" || v.Count > 0:
		entry.Kind = eventlog.Masked
	default:
		return
	}
	if entry.Tool = "prompt"; e.Kind != Prompt {
		entry.Tool = cmp.Or(e.Call.Name, getFirstField(payload, "tool_name", "toolName", "input.tool", "origin.tool").Str)
	}
	eventlog.Append(env, entry)
}
