package scan

import (
	"cmp"
	"slices"

	"secrets-guard/internal/redact"
	"secrets-guard/internal/scan/walk"
	"secrets-guard/rules"
)

// A Severity is the urgency of a finding.
type Severity string

// The severities.
const (
	Low    Severity = "low"
	Medium Severity = "medium"
	High   Severity = "high"
)

// Compare orders severities from low to high.
func (s Severity) Compare(other Severity) int {
	order := []Severity{Low, Medium, High}
	return cmp.Compare(slices.Index(order, s), slices.Index(order, other))
}

// IsAtLeast reports whether s is at least as severe as minimum.
func (s Severity) IsAtLeast(minimum Severity) bool { return s.Compare(minimum) >= 0 }

// A Finding is a secret file or a secret in a file. It never contains a value.
type Finding struct {
	File     string      `json:"file"`           // relative to Scanner.Dir if inside it, with forward slashes
	Line     int         `json:"line,omitempty"` // 0 for a secret file as a whole
	Rule     string      `json:"rule"`
	Severity Severity    `json:"severity"`
	Git      walk.Status `json:"git,omitempty"`
	Message  string      `json:"message"`
}

func compareFindings(a, b Finding) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message))
}

// newFileFinding describes a file that matches rule. hasNoMatch means that its text contains no secret.
func newFileFinding(rule *rules.PathRule, status walk.Status, hasNoMatch bool) Finding {
	f := Finding{Rule: rule.ID, Severity: High, Git: status, Message: rule.Description}
	switch status {
	case walk.Tracked:
		f.Message += "; git tracks it"
	case walk.Untracked:
		f.Message += "; git does not ignore it"
	case walk.Ignored:
		f.Severity, f.Message = Low, f.Message+"; git ignores it"
	case walk.Unversioned:
		f.Severity = Medium
	}
	if f.Severity == High && hasNoMatch && rule.Encoding == rules.Pairs { // such as a .env with only ports and flags
		if f.Severity = Medium; status == walk.Tracked { // an untracked one may yet be ignored before it gets a secret
			f.Severity = Low
		}
	}
	return f
}

// newValueFinding describes m. isSampleValue means that it has no provider's format, and is in a test,
// fixture, example or documentation file that git tracks.
func newValueFinding(m match, status walk.Status, isSampleValue bool) Finding {
	severity, description := DescribeSpan(m.span)
	if isSampleValue {
		severity, description = Low, description+"; in a test, an example or documentation"
	}
	if m.hasAllowMarker { // still reported: an untrusted project must not hide its own findings
		severity, description = Low, description+"; marked as allowed"
	}
	return Finding{Line: m.line, Rule: m.span.Rule, Severity: severity, Git: status, Message: description}
}

// DescribeSpan returns the severity and kind of the secret in span. A known value or token format is
// more severe than a value that only its context identifies.
func DescribeSpan(span redact.Span) (severity Severity, description string) {
	switch {
	case span.Name != "":
		return High, "the value of " + span.Name
	case span.Rule == redact.RuleKnown:
		return High, "a text that contains one of your secrets"
	case span.Rule == "email-address":
		return Low, "an e-mail address"
	case span.Rule == "private-key":
		return High, "a private key"
	case span.Rule == "url-password":
		return Medium, "a password in a URL"
	case span.Rule == "kubernetes-secret":
		return Medium, "a value of a Kubernetes Secret"
	case slices.ContainsFunc(rules.TokenFormats[:], func(format rules.TokenFormat) bool { return format.ID == span.Rule }):
		return High, "a token of a known format"
	default:
		return Medium, "a value labelled as a secret"
	}
}
