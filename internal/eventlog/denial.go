package eventlog

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

const maxTextBytes = 400

// A Denial describes a denied tool call. A field that may contain a secret is stored empty.
type Denial struct {
	Project string `json:"project,omitempty"` // the project root
	Program string `json:"program,omitempty"` // the program that would have read or printed the secret
	File    string `json:"file,omitempty"`    // the secret file that it would have printed
	Command string `json:"command,omitempty"` // the command line, if File is empty
	Reason  string `json:"reason,omitempty"`  // what the rule prevented, in one sentence
	// Approvable is set if the user can allow the call.
	Approvable bool `json:"approvable,omitempty"`
}

// AllowCommand returns the command line that allows the denied call, or "" if it cannot be allowed.
func (d Denial) AllowCommand() string {
	prefix := "cd " + quoteWord(d.Project) + " && secretsctl allow "
	switch {
	case !d.Approvable:
		return ""
	case d.Project != "" && d.File != "":
		return prefix + "--path " + quoteWord(d.RelativeFile())
	case d.Project != "" && d.Command != "":
		return prefix + "--command " + quoteWord(d.Command)
	}
	return "secretsctl allow --last"
}

// RelativeFile returns File relative to Project if it is inside it, and otherwise unchanged.
func (d Denial) RelativeFile() string {
	if local, ok := filesystem.RelativeWithin(d.Project, filepath.FromSlash(d.File)); ok && !strings.HasPrefix(local, "-") {
		return filepath.ToSlash(local)
	}
	return d.File
}

func quoteWord(word string) string {
	quoted, _ := syntax.Quote(word, syntax.LangPOSIX) // sanitize has removed what cannot be quoted
	return quoted
}

// sanitize clears each field that is unsafe to store or to print on a terminal.
func (d *Denial) sanitize(redactor *redact.Redactor) {
	// A command can contain a password with no label. Nearly all have a digit, and in an exception * is a wildcard.
	if d.File != "" || strings.ContainsAny(d.Command, "0123456789*") {
		d.Command = ""
	}
	for _, text := range []*string{&d.Project, &d.File, &d.Command, &d.Reason} {
		isPrintable := utf8.ValidString(*text) && !strings.ContainsFunc(*text, func(char rune) bool { return !unicode.IsPrint(char) })
		if len(*text) > maxTextBytes || !isPrintable || mayContainSecret(*text, text == &d.Command, redactor) {
			*text = ""
		}
	}
}

// mayContainSecret starts the redactor only for a command, a long word or an assignment, which keeps most denials fast.
func mayContainSecret(text string, isCommand bool, redactor *redact.Redactor) bool {
	longWords := slices.DeleteFunc(strings.FieldsFunc(text, func(char rune) bool { return !charset.Base64URL.Contains(byte(min(char, utf8.RuneSelf))) }),
		func(word string) bool { return len(word) < redact.MinTokenLength })
	if isCommand && slices.ContainsFunc(longWords, func(word string) bool { return classify.IsSecretValue(word, rules.None, classify.ContextPromptWord) }) {
		return true
	}
	return text != "" && (isCommand || len(longWords) > 0 || strings.ContainsAny(text, "=:")) && len(redactor.FindField("", text)) > 0
}
