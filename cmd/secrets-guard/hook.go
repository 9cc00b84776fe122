package main

import (
	"strings"

	"secrets-guard/hookio"
	"secrets-guard/internal/approval"
	"secrets-guard/internal/config"
	"secrets-guard/internal/eventlog"
	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/guard"
	"secrets-guard/internal/inventory/authored"
	"secrets-guard/internal/inventory/automatic"
	"secrets-guard/internal/inventory/learned"
	"secrets-guard/internal/mask"
	"secrets-guard/internal/process"
	"secrets-guard/internal/prompt"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/session"
	"secrets-guard/internal/toolcall"
)

// A hook evaluates tool calls and prompts.
type hook struct {
	env     process.Env
	program string // argv[0]
	source  string // the file that the shell loads before an allowed command
}

func (h hook) serve(p process.Process, host hookio.Host) int {
	return hookio.Hook{Name: "secrets-guard", DefaultEventKind: hookio.ToolCall, Decide: h.decide}.Serve(p, host)
}

func (h hook) decide(e hookio.Event) hookio.Verdict {
	switch {
	case e.Kind == hookio.ToolCall:
		return h.evaluateCall(e)
	case e.Kind == hookio.SessionEnd:
		learned.Open(h.env, e.SessionID).Remove()
		return hookio.Verdict{}
	case e.Kind != hookio.Prompt:
		return hookio.Verdict{}
	}
	var verdict hookio.Verdict
	if !prompt.HasOverride(e.Typed) {
		verdict = h.evaluatePrompt(e)
	}
	if verdict.Deny == "" && prompt.ContainsKeyword(e.Typed, approval.Keyword) {
		if err := approval.ApproveOnce(session.Open(h.env, e.SessionID)); err != nil {
			verdict.Warnings = append(verdict.Warnings, err)
		}
	}
	return verdict
}

func (h hook) evaluateCall(e hookio.Event) hookio.Verdict {
	call, cfg := e.Call, config.Load(h.env, e.Call.Dir)
	g := guard.New(h.env, cfg)
	defer g.IndexNamedPaths(e.Dir)
	verdict, restored := h.evaluateWithMasks(g, e, cfg)
	if verdict.Denied() {
		reason, _, _ := strings.Cut(verdict.Reason, ". ") // further sentences instruct the model
		return hookio.Verdict{
			Deny: verdict.Message() + formatPathHint(h.env, h.program, verdict.SafeAlternative), Rule: verdict.Rule,
			Denial: eventlog.Denial{
				Project: cfg.Root, Program: verdict.Program, File: verdict.File, Command: strings.TrimSpace(call.Command),
				Reason: strings.TrimSuffix(reason, "."), Approvable: verdict.IsApprovable(),
			},
		}
	}
	if e.SessionID != "" {
		learned.Open(h.env, e.SessionID).AddAuthored(authored.ListValues(e.Call), func() *redact.Redactor { return automatic.NewRedactor(h.env, cfg, e.Call.Dir).Redactor })
	}
	if h.source != "" && filesystem.IsFile(h.source) && !isCodexPatch(call.Command) {
		mask.OpenSessionKey(h.env, e.SessionID).IsUsable() // the filter cannot create the key in its sandbox
		return hookio.Verdict{Source: h.source, Restored: restored}
	}
	return hookio.Verdict{Restored: restored}
}

func (h hook) evaluatePrompt(e hookio.Event) hookio.Verdict {
	language := prompt.LanguageOf(h.env)
	for _, path := range e.Mentions {
		if h.attachesSecrets(e.Dir, path) {
			return hookio.Verdict{Deny: language.FormatMentionRefusal(path), Rule: "mentioned-file"}
		}
	}
	for _, name := range e.AttachedNames {
		if h.runGuard(toolcall.Call{Dir: e.Dir, Reads: []string{name}}).Denied() {
			return hookio.Verdict{Deny: language.FormatMentionRefusal(name), Rule: "mentioned-file"}
		}
	}
	redactor := automatic.NewRedactor(h.env, config.Load(h.env, e.Dir), e.Dir)
	sessionValues := learned.Open(h.env, e.SessionID)
	defer sessionValues.Save()
	redactor.Redactor = sessionValues.Extend(redactor.Redactor)
	if verdict := prompt.Evaluate(h.env, redactor.Redactor, e); verdict.Count > 0 {
		return verdict
	}
	return hookio.Verdict{Warnings: redactor.Warnings()}
}

// attachesSecrets reports whether the mention path names an existing file that the guard would not let a
// tool read.
func (h hook) attachesSecrets(dir, path string) bool {
	path = filesystem.ResolvePath(dir, h.env.ExpandHome(path))
	return filesystem.IsFile(path) && h.runGuard(toolcall.Call{Dir: dir, Reads: []string{path}}).Denied()
}

func (h hook) runGuard(call toolcall.Call) guard.Verdict {
	return guard.New(h.env, config.Load(h.env, call.Dir)).Evaluate(call)
}
