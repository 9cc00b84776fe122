package rules

import (
	"strings"

	"secrets-guard/internal/text/wordset"
)

// A View is a command that copies its stdin to stdout with secrets masked.
type View string

// The views.
const (
	PairsView    View = "safe-env -"                // for NAME=value lines
	FilterView   View = "secrets-redact --filter"   // for text in which the redactor can detect each secret
	KeysOnlyView View = "secrets-redact --mask-all" // for any text
)

// FormatFileCommand returns the command that shows the file FILE through v.
func (v View) FormatFileCommand() string {
	if v == PairsView {
		return "safe-env FILE"
	}
	return string(v) + " < FILE"
}

// SelectView returns the view for output with encoding e.
func (e Encoding) SelectView() View {
	switch e {
	case Pairs:
		return PairsView
	case Document, PEM:
		return FilterView
	}
	return KeysOnlyView
}

// SelectView returns the view for a file that r matches. Only a format that labels or delimits every secret gets one
// that shows values.
func (r *PathRule) SelectView() View {
	switch {
	case r.Encoding == Unlabeled:
		return KeysOnlyView
	case r.Format == DotenvFormat, r.ID == "process-environment":
		return PairsView
	case r.Format == ShellFormat, r.Format == NetrcFormat, r.Format == URLListFormat, r.ContentCheck == IfSettingsSecret:
		return FilterView
	}
	return KeysOnlyView
}

// FormatSafeAlternative returns the command to suggest instead of reading file, which r matches. FILE is a placeholder
// for the path.
func (r *PathRule) FormatSafeAlternative(file string) string {
	switch {
	case r.SafeAlternative != "":
		return r.SafeAlternative
	case r.ID == "process-environment":
		return PairsView.FormatFileCommand()
	case r.Columns > 0:
		return "cut -d: -f1-" + string(rune('0'+r.Columns)) + " FILE"
	case r.DetectFormat(file) == BinaryFormat:
		return "file FILE"
	case strings.ContainsAny(file, "*?") && r.SelectView() != PairsView: // a redirection takes one file
		return "cat FILE | " + string(r.SelectView())
	}
	return r.SelectView().FormatFileCommand()
}

// ListPathRules returns the table of secret files, which the caller must not modify.
func ListPathRules() []PathRule { return pathRules }

// The programs that a safe alternative may rearrange.
const (
	// TextFilters have no effect other than their output, so their input may be masked.
	TextFilters wordset.Set = "grep egrep fgrep rg sort uniq head tail cut sed awk gawk tr wc column cat less more nl jq yq"
	// LinePrinters print NAME=value lines in that form.
	LinePrinters = EnvironmentPrinters + " cat less more bat grep egrep fgrep rg sort uniq tac head tail sed awk tr tee strings echo printf"
	// FilePrinters print their operands unchanged.
	FilePrinters wordset.Set = "cat bat batcat less more"
	// EnvironmentPrinters print the environment if they have no operand.
	EnvironmentPrinters wordset.Set = "env printenv set export declare typeset"
)

// CreatingVerbs are the subcommands whose output is a new secret, which cannot be fetched again.
const CreatingVerbs wordset.Set = "create create-* *:create *-create gen* *:generate rotate renew regenerate reset reset-* init bootstrap login:ci"

// NamesOnlyFlags make any program list its secrets without their values.
const NamesOnlyFlags wordset.Set = "--names-only --name-only --only-names --keys-only --only-keys"
