package main

import (
	"secrets-guard/hookio"
	"secrets-guard/internal/approval"
	"secrets-guard/internal/config"
	"secrets-guard/internal/guard"
	"secrets-guard/internal/inventory/learned"
	"secrets-guard/internal/restore"
	"secrets-guard/internal/session"
	"secrets-guard/internal/toolcall"
)

// evaluateWithMasks returns the verdict of g on the call of e. If masks were restored, the verdict
// is on restored, the call that will run.
func (h hook) evaluateWithMasks(g *guard.Guard, e hookio.Event, cfg config.Config) (verdict guard.Verdict, restored *toolcall.Call) {
	store := session.Open(h.env, e.SessionID)
	g.MasksReads = e.MasksResult && e.SessionID != ""
	g.IsAuthored = learned.Open(h.env, e.SessionID).IsAuthored
	if e.CanRestore && restore.IsRestorable(e.Call) {
		restorer := restore.New(h.env, cfg, e.Call.Dir, e.SessionID, g)
		restored, err := restorer.Restore(e.Call)
		if err != nil {
			return guard.Verdict{Rule: "mask-write", Reason: err.Error()}, nil
		}
		if restored != nil {
			verdict = approval.Evaluate(g, store, *restored)
			verdict.Reason, verdict.SafeAlternative = restorer.MaskRestored(verdict.Reason), restorer.MaskRestored(verdict.SafeAlternative)
			return verdict, restored
		}
	}
	if verdict = approval.Evaluate(g, store, e.Call); verdict.Rule == "mask-use" || verdict.Rule == "mask-write" {
		restorer := restore.New(h.env, cfg, e.Call.Dir, e.SessionID, g)
		if verdict = restorer.AdviseReference(e.Call, verdict); e.CanRestore {
			verdict = restorer.AdviseTags(e.Call, verdict)
		}
	}
	return verdict, nil
}
