package hookio

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"secrets-guard/internal/process"
)

// A reply is the output and exit status of a hook process.
type reply struct {
	json   object // for stdout
	line   string // for stderr
	status int
}

// The exit statuses, as Claude Code and most other hosts read them.
const (
	exitUnchecked = 1
	exitDenied    = 2
)

// formatReplacement returns v as a single text that replaces an output.
func (v Verdict) formatReplacement() fragments {
	if v.Deny != "" {
		return fragments{string(newTextContent(v.Deny))}
	}
	// The notice comes first because hosts truncate long text.
	return newTextContent(v.formatModelNotice() + "\n").concat(v.Content.asText())
}

func (v Verdict) formatModelNotice() string { return strings.TrimSpace(v.Notice + " " + v.Instruction) }

// isModifying reports whether v denies the event or replaces its content.
func (v Verdict) isModifying() bool { return v.Deny != "" || v.Content != "" }

// encodeShimReply returns the reply to a shim in plugins, with the content under key.
func encodeShimReply(v Verdict, key string) reply {
	if v.Deny != "" {
		return reply{json: object{"deny": v.Deny}}
	}
	out := object{"notice": v.Notice}
	if v.Content != "" {
		out[key] = v.Content
	}
	return reply{json: out}
}

// withNoticeIn appends v.Notice to the string at the first of paths that exists in v.Content, for a host
// that has no other channel to the model.
func (v Verdict) withNoticeIn(paths ...string) Verdict {
	content := string(v.Content)
	if text := getFirstField(gjson.Parse(content), paths...); text.Type == gjson.String {
		// sjson would decode the text again, and copy the content twice.
		extended := Content(text.Raw).concat(newTextContent("\n" + v.formatModelNotice()))
		v.Content = Content(content[:text.Index] + extended[0] + extended[1] + content[text.Index+len(text.Raw):])
	}
	return v
}

func (r reply) send(p process.Process) int {
	if r.line != "" {
		fmt.Fprintln(p.Stderr, r.line)
	}
	if r.json != nil && r.json.writeLine(p.Stdout) != nil {
		return exitUnchecked
	}
	return r.status
}

// withholdContent replaces each text in content with reason. It preserves the structure, because Claude
// Code sends the original if the replacement has another schema.
func withholdContent(content Content, reason string) Content {
	withheld, _ := content.Mask(func(label, text string) (string, int) {
		if text == "" || slices.Contains([]string{"", "type", "mode", "status"}, label) { // keys and enumerations
			return text, 0
		}
		return reason, 1
	})
	return cmp.Or(withheld, newTextContent(reason))
}

// encodeToolDenial returns the PreToolUse reply of Claude Code and Codex.
func encodeToolDenial(v Verdict) reply {
	if v.Deny == "" {
		return reply{}
	}
	return reply{json: object{"hookSpecificOutput": object{
		"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": v.Deny,
	}}}
}

// encodeNotice returns a reply that shows v.Notice to the user and the model in Claude Code, Codex and
// Gemini, and the hookSpecificOutput member of that reply.
func encodeNotice(event string, v Verdict) (out, specific object) {
	specific = object{"hookEventName": event, "additionalContext": v.formatModelNotice()}
	return object{"systemMessage": v.Notice, "hookSpecificOutput": specific}, specific
}
