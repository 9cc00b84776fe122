// Package exemption decides which label-only values need no mask because of the file that they come from.
//
// A file that the user has allowed exempts all of its label-only values. A test, fixture, example or
// documentation file that git tracks exempts those that are not random.
//
// A result may mix several files, so a path that the call or the text names is only a candidate: the file
// must have the same value under a label. Only a diff is trusted, because its lines may be in no file.
package exemption

import (
	"slices"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/config"
	"secrets-guard/internal/process"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/session"
	"secrets-guard/internal/toolcall"
)

// exemptFileList has the files that exempted a value. Claude Code's plugin and OpenCode send each result
// to the hook again, without its call.
var exemptFileList = session.List{Name: "exempt-files", MaxLength: 200}

// A Filter deletes the exempt spans of one tool result. It does no work until it receives a label-only
// span, and is not safe for concurrent use.
type Filter struct {
	Env       process.Env
	Config    config.Config
	Redactor  *redact.Redactor
	Dir       string // the agent's working directory
	SessionID string
	// GetCall returns the call that produced the result. It is nil if the host does not send the call.
	GetCall func() toolcall.Call

	files       *fileIndex
	namedFiles  []*file // that the call names, or else those of exemptFileList
	unsavedList []string
}

// DropExempt deletes the spans of text that need no mask. spans must be sorted and disjoint.
func (f *Filter) DropExempt(text string, spans []redact.Span) []redact.Span {
	if spans = redact.DropAccountNames(text, spans); len(spans) == 0 {
		return nil
	}
	scanner := pathScanner{text: text}
	kept := spans[:0]
	for lines := range redact.GroupSpans(spans) {
		if slices.ContainsFunc(lines, func(span redact.Span) bool { return !f.isExempt(&scanner, span) }) {
			kept = append(kept, lines...)
		}
	}
	if len(f.unsavedList) > 0 {
		f.files.store.Add(exemptFileList, f.unsavedList...)
		f.unsavedList = nil
	}
	return kept
}

func (f *Filter) isExempt(scanner *pathScanner, span redact.Span) bool {
	isLearned := span.Rule == redact.RuleLearned // as it is after the masked read that made the user allow the file
	if !redact.IsLabelOnly(span) && !isLearned || span.Start < 0 {
		return false
	}
	value := scanner.text[span.Start:span.End]
	needsAllowedPath := isLearned || classify.MayBeGenerated(value)
	if needsAllowedPath && !slices.ContainsFunc(f.Config.Allow, func(a config.Allow) bool { return a.Path != "" }) {
		return false
	}
	f.loadNamedFiles()
	exemptsValue := func(candidate *file) bool {
		return candidate.isAllowed || !needsAllowedPath && candidate.isTrackedSample()
	}
	exemptsCopy := func(candidate *file) bool {
		if !exemptsValue(candidate) || !candidate.getLabelledValues()[value] {
			return false
		}
		if !candidate.isSaved {
			candidate.isSaved, f.unsavedList = true, append(f.unsavedList, candidate.path)
		}
		return true
	}
	scanner.advanceTo(span.Start)
	var isExempt bool
	if scanner.isInHunk && !isLearned {
		isExempt = slices.ContainsFunc(f.files.resolve(scanner.diffPath), exemptsValue)
	} else {
		isExempt = slices.ContainsFunc(f.files.resolve(scanner.listNames()...), exemptsCopy) || slices.ContainsFunc(f.namedFiles, exemptsCopy)
	}
	return isExempt && !ContainsCertainSecret(f.Redactor, value)
}

// ContainsCertainSecret reports whether the labelled value contains a token, a key or a known value,
// whose span was merged into that of the label.
func ContainsCertainSecret(redactor *redact.Redactor, value string) bool {
	isCertain := func(span redact.Span) bool { return !redact.IsLabelOnly(span) }
	builtin := redact.New(redact.Options{Emails: redactor.Options().Emails}) // a learned value would hide the rule of a token
	return slices.ContainsFunc(builtin.FindField("", value), isCertain) ||
		slices.ContainsFunc(redactor.FindField("", value), func(span redact.Span) bool { return span.Rule == redact.RuleKnown })
}

func (f *Filter) loadNamedFiles() {
	if f.files != nil {
		return
	}
	f.files = newFileIndex(f.Env, f.Config, f.Dir, session.Open(f.Env, f.SessionID))
	if f.GetCall == nil {
		f.namedFiles = f.files.resolve(f.files.savedPaths...)
		return
	}
	call := f.GetCall()
	names, dirs := listCallPaths(call)
	f.files.addDirectories(append([]string{call.Dir}, dirs...))
	f.namedFiles = f.files.resolve(f.files.expandGlobs(names)...)
}
