package hookio

import (
	"errors"
	"strings"

	"github.com/tidwall/gjson"

	"secrets-guard/internal/process"
)

// hosts has the protocol of each entry of [host.All].
var hosts = [...]Host{claude{}, codex{}, openCode{}, gemini{}, copilot{}, cursor{}}

// A Host is the hook protocol of one agent program.
type Host interface {
	name() string
	decode(payload gjson.Result, env process.Env) Event
	// sessionKey returns the member of a payload that identifies the session.
	sessionKey() string
	// encode is not called for a Verdict without effect, for which the reply is always empty.
	encode(Event, Verdict) reply
	// encodeWarning returns a reply that shows text to the user and not to the model.
	encodeWarning(text string) reply
	// failureStatus returns the exit status that reports a hook failure without denying the call.
	failureStatus() int
}

// defaultProtocol implements the methods of [Host] that most hosts have in common.
type defaultProtocol struct{}

func (defaultProtocol) encodeWarning(text string) reply {
	return reply{json: object{"systemMessage": text}}
}
func (defaultProtocol) failureStatus() int { return exitUnchecked }
func (defaultProtocol) sessionKey() string { return "session_id" }

// Lookup returns the host with the given name. The empty name selects the plain protocol:
// Claude Code's payloads, and denials by exit status.
func Lookup(name string) (Host, error) {
	if name == "" {
		return plain{}, nil
	}
	for _, protocol := range hosts {
		if protocol.name() == name {
			return protocol, nil
		}
	}
	return nil, errors.New("--host must be " + FormatNames())
}

// FormatNames returns the host names as a list for help and error messages.
func FormatNames() string {
	var names []string
	for _, protocol := range hosts {
		names = append(names, protocol.name())
	}
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " or " + names[last]
}
