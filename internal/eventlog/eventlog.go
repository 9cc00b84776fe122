// Package eventlog records the actions of secrets-guard, without any content.
//
// The log is a directory of numbered JSON Lines files. A writer appends to the last file, or starts the
// next one when that is full. No file is renamed or locked, so concurrent writers neither lose entries
// nor block a hook.
package eventlog

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"secrets-guard/internal/config"
	"secrets-guard/internal/process"
	"secrets-guard/internal/redact"
)

// Version is the version of the line format. New fields and kinds do not change it.
const Version = 1

// A Kind is the type of a logged event.
type Kind string

// The kinds of entry.
const (
	Denied  Kind = "denied"  // a call or a prompt was stopped, or an output withheld
	Masked  Kind = "masked"  // secrets were replaced
	Warned  Kind = "warned"  // secrets were seen, and could not be replaced
	Error   Kind = "error"   // a hook could not do its job
	Used    Kind = "used"    // a vault secret was used
	Refused Kind = "refused" // the use of a vault secret was refused
)

// An Entry is one event. Outside Denial each text is a name: there is no field for a value or an error message.
type Entry struct {
	Time        time.Time `json:"time"` // set by [Append]
	Kind        Kind      `json:"kind"`
	Host        string    `json:"host,omitempty"`
	Tool        string    `json:"tool,omitempty"`
	Rule        string    `json:"rule,omitempty"`        // for an error or a refusal, its cause
	Count       int       `json:"count,omitempty"`       // of secrets
	Secret      string    `json:"secret,omitempty"`      // a vault secret's name
	Destination string    `json:"destination,omitempty"` // the network host or the program that it was for
	Denial
}

// A storedEntry is one line of a log file.
type storedEntry struct {
	Version int `json:"v"`
	Entry
}

// encode returns e as a [storedEntry]. It avoids the reflection of encoding/json, which costs a hook more than the
// verdict does. Every text must be printable: its Go string literal is then valid JSON.
func (e Entry) encode() []byte {
	text := fmt.Appendf(nil, `{"v":%d,"time":"%s"`, Version, e.Time.Format(time.RFC3339Nano))
	for _, field := range [][2]string{
		{"kind", string(e.Kind)}, {"host", e.Host}, {"tool", e.Tool}, {"rule", e.Rule}, {"secret", e.Secret}, {"destination", e.Destination},
		{"project", e.Project}, {"program", e.Program}, {"file", e.File}, {"command", e.Command}, {"reason", e.Reason},
	} {
		if field[1] != "" {
			text = fmt.Appendf(text, ",%q:%q", field[0], field[1])
		}
	}
	if e.Count != 0 {
		text = fmt.Appendf(text, `,"count":%d`, e.Count)
	}
	if e.Approvable {
		text = append(text, `,"approvable":true`...)
	}
	return append(text, '}')
}

// Directory returns the log directory, or "" if env has no home directory.
func Directory(env process.Env) string {
	if env.StateHome() == "" {
		return ""
	}
	return filepath.Join(env.StateHome(), "secrets-guard", "log")
}

// Enabled reports whether the user's configuration enables the log.
func Enabled(env process.Env) bool { return config.Load(env, "").Log }

const (
	maxNameLength = 128
	invalidName   = "?"
)

// sanitize replaces each field that is not a plain name, because the model chooses some of them. The
// result is safe to print on a terminal.
func (e Entry) sanitize(redactor *redact.Redactor) Entry {
	isInvalid := func(r rune) bool { return !config.IsNameRune(r) && !strings.ContainsRune(":+[]", r) }
	for _, name := range []*string{(*string)(&e.Kind), &e.Host, &e.Tool, &e.Rule, &e.Secret, &e.Destination, &e.Program} {
		mayBeSecret := len(*name) >= redact.MinTokenLength || strings.Contains(*name, ":")
		if len(*name) > maxNameLength || strings.ContainsFunc(*name, isInvalid) || mayBeSecret && len(redactor.Find([]byte(*name))) > 0 {
			*name = invalidName
		}
	}
	e.Denial.sanitize(redactor)
	return e
}
