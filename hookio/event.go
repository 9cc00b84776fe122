// Package hookio decodes each host's hook payload into an [Event], and encodes a [Verdict] as that
// host's reply. It contains formats and no policy.
package hookio

import (
	"secrets-guard/internal/eventlog"
	"secrets-guard/internal/toolcall"
)

// A Kind is the category of an event.
type Kind int

// The kinds of event.
const (
	Ignored    Kind = iota // the hooks have nothing to check
	ToolCall               // a tool is about to run
	Prompt                 // the user's input is about to be sent
	Output                 // other text is about to be sent: a result, an attachment, a notification
	SessionEnd             // the session has ended
)

// A Capability is the strongest action that a host allows on a prompt or an output.
type Capability int

// The capabilities, weakest first.
const (
	Warn    Capability = iota // add a notice; the content is still sent
	Block                     // stop the content, with a reason
	Replace                   // substitute other content
)

// An Event is a hook payload in host-independent form.
type Event struct {
	Kind Kind
	Dir  string // the agent's working directory
	// SessionID identifies the agent's session. A subagent has its parent's, if the host names the parent.
	// It is empty if the host sends none.
	SessionID string

	Call toolcall.Call // for a ToolCall
	// CanRestore reports that the host can run [Verdict.Restored] in place of Call, and never sends it to a model.
	CanRestore bool
	// MasksResult reports that the host lets secrets-redact replace the result of Call.
	MasksResult bool

	Content    Content    // for a Prompt or an Output, everything that would be sent to the model
	Capability Capability // for a Prompt or an Output
	// GetOrigin returns the call that produced an Output. It is nil if the host does not send the call.
	GetOrigin func() toolcall.Call
	// Filtered marks an Output that has passed through the file of [Verdict.Source].
	Filtered bool

	Typed    string   // for a Prompt, the part that the user wrote
	Mentions []string // for a Prompt, files that the host may attach
	// AttachedNames are the base names of files that a Prompt contains, where the host gives no path.
	AttachedNames []string

	name              string // the host's name for the event
	isTruncatedByHost bool   // the host truncates this output, but not a replacement for it
}

// A Verdict is a hook's decision. The zero Verdict changes nothing.
type Verdict struct {
	// Deny is the reason for stopping a call or a prompt, or for withholding an output.
	Deny string
	// Content replaces the event's content, and has the same shape.
	Content Content
	// Restored is the event's call with real values in place of masks. It requires [Event.CanRestore].
	// Only its Patch, and the Old and New of its Writes, may differ from the event's.
	Restored *toolcall.Call
	// Notice is one line for the user and the model.
	Notice string
	// Instruction follows Notice for the model only.
	Instruction string
	// Warnings are configuration problems, shown only to the user.
	Warnings []error
	// Source is a file for the shell to source before a call's command. Only Codex uses it: in other hosts a
	// rewritten command bypasses the user's permission rules.
	Source string

	// Rule and Count are only logged: the ID of the matching rule, and the number of secrets.
	Rule  string
	Count int
	// Denial is only logged, for a denied tool call.
	Denial eventlog.Denial
}
