package guard

import (
	"slices"
	"strings"

	"secrets-guard/internal/guard/taint"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/text/charset"
	"secrets-guard/internal/text/wordset"
)

// A Verdict is the result of evaluating a call. The zero value allows the call.
type Verdict struct {
	Rule            string // a stable id, such as "dotenv"
	Reason          string // why the call is denied
	SafeAlternative string // a command that the guard allows and that cannot leak

	Program string // the program that would have read or printed the secret, if known
	File    string // the absolute path of the secret file that would have been printed, if any

	MaskTarget string // the absolute path of the file to which a mask would have been written, if any
}

// Denied reports whether the call must not run.
func (v Verdict) Denied() bool { return v.Rule != "" }

// IsApprovable reports whether the user can allow the denied call; see [Guard.EvaluateApproved].
func (v Verdict) IsApprovable() bool { return !unapprovableRules.Contains(v.Rule) }

const unapprovableRules wordset.Set = "self-protection mask-use mask-write limit"

// Message returns the explanation of a denial for the model or the user.
func (v Verdict) Message() string {
	message := "[secrets-guard] Blocked: " + v.Reason + " (rule: " + v.Rule + ")"
	if v.SafeAlternative == "" { // the next step is another edit, which Reason describes
		return message
	}
	return message + "\nInstead, run: " + v.SafeAlternative
}

// sanitize removes taint markers and secrets from v, whose text quotes paths from the command.
func (v Verdict) sanitize(redactor *redact.Redactor) Verdict {
	if taint.HasMarker(v.File) {
		v.File = ""
	}
	for _, text := range []*string{&v.Reason, &v.SafeAlternative} {
		*text = taint.ReplaceMarkers(*text, '*')
		if slices.ContainsFunc(strings.Fields(*text), func(word string) bool { return len(word) >= redact.MinTokenLength }) {
			*text = redactor.MaskString(*text)
		}
	}
	return v
}

// fillFileOperand replaces FILE in command with file as one word, leaving a leading ~/ and wildcards unquoted.
func fillFileOperand(command, file string) string {
	var word strings.Builder
	file = taint.ReplaceMarkers(file, '*')
	if strings.HasPrefix(file, "-") {
		word.WriteString("./")
	}
	for i, segment := range strings.Split(file, "*") {
		if i > 0 {
			word.WriteByte('*')
		} else if rest, inHome := strings.CutPrefix(segment, "~/"); inHome {
			word.WriteString("~/")
			segment = rest
		}
		if !(charset.Dotted | charset.Slash | charset.Colon).ContainsAll(strings.ReplaceAll(segment, "?", "")) {
			segment = quoteLiteral(segment)
		}
		word.WriteString(segment)
	}
	return strings.Replace(command, "FILE", word.String(), 1)
}

// quoteLiteral single-quotes text for a safe alternative, which may also run in PowerShell.
// syntax.Quote is unsuitable: PowerShell would expand its double-quoted form.
func quoteLiteral(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func isIdentifier(text string) bool { return text != "" && charset.Word.ContainsAll(text) }
