// Package restore traces the tagged masks in a tool call to their values.
//
// In an edit, a write or a patch it replaces each mask with its original bytes. It applies the call to a
// copy of each file first, and refuses it unless every restored value would still be masked afterwards.
// In a command it never inserts a value, only a reference to one.
package restore

import (
	"slices"
	"strings"
	"sync"

	"secrets-guard/internal/config"
	"secrets-guard/internal/guard"
	"secrets-guard/internal/inventory/learned"
	"secrets-guard/internal/mask"
	"secrets-guard/internal/process"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/secretpath"
	"secrets-guard/internal/session"
	"secrets-guard/internal/toolcall"
)

// A Refusal explains why a call cannot be restored. It contains no secret.
type Refusal struct{ Reason string }

func (r *Refusal) Error() string { return r.Reason }

// A Restorer resolves the masks of one tool call.
type Restorer struct {
	env     process.Env
	dir     string
	guard   *guard.Guard
	key     *mask.Key
	paths   secretpath.Policy
	store   *session.Store
	learned *learned.Session

	getKnownIndex   func() valueIndex
	getProjectIndex func() valueIndex

	files    []*file
	restored map[string]string // from each value that was inserted to its mask
}

// New returns a Restorer for a call in the directory dir of the session sessionID, which g evaluates.
func New(env process.Env, cfg config.Config, dir, sessionID string, g *guard.Guard) *Restorer {
	r := &Restorer{
		env: env, dir: dir, key: mask.OpenSessionKey(env, sessionID), paths: secretpath.New(env, cfg),
		store: session.Open(env, sessionID), learned: learned.Open(env, sessionID),
		guard: g, restored: map[string]string{},
	}
	r.getKnownIndex, r.getProjectIndex = sync.OnceValue(r.indexKnownValues), sync.OnceValue(r.indexProject)
	return r
}

func (r *Restorer) getInventory() *redact.Redactor { return r.guard.GetInventoryRedactor(r.dir) }

// IsRestorable reports whether an edit, a write or a patch in call has a tagged mask.
func IsRestorable(call toolcall.Call) bool {
	return hasTaggedMask(call.Patch) ||
		slices.ContainsFunc(call.Writes, func(w toolcall.Write) bool { return hasTaggedMask(w.Old) || hasTaggedMask(w.New) })
}

func hasTaggedMask(text string) bool {
	return slices.ContainsFunc(mask.Find(text), func(m mask.Mask) bool { return m.Tag != "" })
}

// Restore returns call with the original bytes in place of its masks, or nil if it has none to restore.
// A mask that it may not restore stays, for the guard to evaluate. The error is a [*Refusal].
func (r *Restorer) Restore(call toolcall.Call) (*toolcall.Call, error) {
	if !IsRestorable(call) || !r.key.IsUsable() {
		return nil, nil
	}
	sections := parsePatch(call.Patch)
	for _, section := range sections { // a value can move between the files of one call, in any order
		if section.path != "" {
			r.openFile(section.path)
		}
	}
	for _, w := range call.Writes {
		r.openFile(w.Path)
	}

	call.Writes = slices.Clone(call.Writes)
	for i := range call.Writes {
		if err := r.restoreWrite(&call.Writes[i]); err != nil {
			return nil, err
		}
	}
	var patch strings.Builder
	for _, section := range sections {
		if err := r.restoreSection(section); err != nil {
			return nil, err
		}
		patch.WriteString(strings.Join(section.lines, ""))
	}
	if call.Patch = patch.String(); len(r.restored) == 0 {
		return nil, nil
	}
	for _, f := range r.files {
		if err := r.checkStillMasked(f); err != nil {
			return nil, err
		}
	}
	r.saveRemovedValues()
	return &call, nil
}

// MaskRestored returns text, such as a verdict on the restored call, with each restored value masked again.
func (r *Restorer) MaskRestored(text string) string {
	var values []redact.Value
	for restored := range r.restored {
		values = append(values, redact.Value{Value: restored, IsLearned: true})
	}
	return redact.New(redact.Options{Values: values}).WithTags(r.key).MaskString(text)
}
