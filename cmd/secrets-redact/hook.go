package main

import (
	"cmp"
	"strconv"
	"strings"

	"secrets-guard/hookio"
	"secrets-guard/internal/config"
	"secrets-guard/internal/exemption"
	"secrets-guard/internal/inventory"
	"secrets-guard/internal/inventory/learned"
	"secrets-guard/internal/jsontree"
	"secrets-guard/internal/mask"
	"secrets-guard/internal/process"
	"secrets-guard/internal/prompt"
	"secrets-guard/internal/redact"
)

// A hook masks text before it is sent to the model.
type hook struct{ env process.Env }

// decide returns the strongest verdict that the host supports for the secrets in e.Content.
func (h hook) decide(e hookio.Event) hookio.Verdict {
	if e.Content == "" || prompt.HasOverride(e.Typed) {
		return hookio.Verdict{}
	}
	cfg := config.Load(h.env, e.Dir)
	redactor, warnings := inventory.NewRedactor(h.env, cfg, e.Dir)
	sessionValues := learned.Open(h.env, e.SessionID)
	defer sessionValues.Save()
	redactor = sessionValues.Extend(redactor)
	if e.Kind == hookio.Prompt && e.Capability == hookio.Replace {
		return prompt.Evaluate(h.env, redactor, e) // reaches Claude Code's plugin if the guard has not denied it
	}
	filter := &exemption.Filter{Env: h.env, Config: cfg, Redactor: redactor, Dir: e.Dir, SessionID: e.SessionID, GetCall: e.GetOrigin}
	masked, count, rule := maskResult(redactor, filter, e.Content, mask.OpenSessionKey(h.env, e.SessionID))
	v := hookio.Verdict{Rule: rule, Count: count, Warnings: warnings}
	switch {
	case count == 0 && e.Filtered: // the filter ran in a sandbox, where it could not write to the log
		v.Rule, v.Count = "shell-filter", len(redact.FindMasks(string(e.Content)))
	case count == 0:
	case e.Capability == hookio.Replace:
		v.Content, v.Notice = masked, "[secrets-guard] Masked "+formatSecretCount(count)+" in this output."
		v.Instruction = "The real text is unchanged. If an edit must quote a mask, copy it exactly."
	case e.Capability == hookio.Block:
		v.Deny = "[secrets-guard] Blocked: this file contains " + formatSecretCount(count) +
			". Read it masked: secrets-redact --filter < FILE"
	default:
		v.Notice = "[secrets-guard] This output contains " + formatSecretCount(count) + " and was not masked. Any that is real should be rotated."
		v.Instruction = "Do not repeat any."
	}
	return v
}

// maskResult returns content with its secrets masked, the number of distinct secrets, and the rule of the first.
func maskResult(redactor *redact.Redactor, filter *exemption.Filter, content hookio.Content, key *mask.Key) (masked hookio.Content, count int, firstRule string) {
	document := jsontree.Parse(string(content))
	document.FindSecrets(redactor)
	for scalar := range document.Scalars() {
		scalar.Spans = filter.DropExempt(scalar.Text, scalar.Spans)
	}
	count, firstRule = countSecrets(document)
	if count == 0 {
		return "", 0, ""
	}
	for scalar := range document.Scalars() {
		redactor.ReportMasked(scalar.Text, scalar.Spans)
	}
	document.FindCopies()
	renderMask := func(text string, span redact.Span) string { return redact.RenderSpan(span, text, key) }
	return hookio.Content(document.ReplaceSpans(renderMask)), count, firstRule
}

// countSecrets counts a secret once, however many copies of it document contains.
func countSecrets(document *jsontree.Document) (count int, firstRule string) {
	spanCount := 0
	for scalar := range document.Scalars() {
		spanCount += len(scalar.Spans)
	}
	distinct := make(map[string]bool, spanCount)
	var lines []string // of the current secret
	endSecret := func() {
		if len(lines) > 0 {
			distinct[strings.Join(lines, "\n")], lines = true, lines[:0]
		}
	}
	for scalar := range document.Scalars() {
		for _, span := range scalar.Spans {
			if !span.Continues {
				endSecret()
			}
			lines, firstRule = append(lines, scalar.Text[span.Start:span.End]), cmp.Or(firstRule, span.Rule)
		}
	}
	endSecret()
	return len(distinct), firstRule
}

func formatSecretCount(count int) string {
	if count == 1 {
		return "1 secret"
	}
	return strconv.Itoa(count) + " secrets"
}
