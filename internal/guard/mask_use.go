package guard

import (
	"slices"
	"strings"

	"secrets-guard/internal/guard/taint"
	"secrets-guard/internal/redact"
	"secrets-guard/rules"
	"secrets-guard/shellparse"
)

// taintRedactedOutput returns a line of redactor output, which is tracked like a secret but allowed at the sink.
func (sh *shell) taintRedactedOutput(level taint.Redaction) string {
	return sh.taints.Intern(taint.Source{Redaction: level, Encoding: rules.Document}) + "\n"
}

// containsMask reports whether text has a literal mask, or redactor output at level or above.
func (sh *shell) containsMask(text string, level taint.Redaction) bool {
	return hasLiteralMask(text) || sh.taints.ContainsSource(text, func(source taint.Source) bool { return source.Redaction >= level })
}

func (sh *shell) denyMaskUse(recipient string) {
	sh.deny(Verdict{
		Rule: "mask-use",
		Reason: "this would give " + recipient + " a mask in place of a real value, and what it stores or sends would be wrong. " +
			`Refer to the value by its variable ("$NAME", after "set -a; . ./.env" if it is in that file) or its file, or leave that setting as it is.`,
		SafeAlternative: "safe-env --names",
	})
}

// checkMaskUse denies a mask in the arguments or input of program, unless program only searches for it or writes prose.
func (sh *shell) checkMaskUse(program string, info programInfo, args []string) {
	stdin := sh.peekStdin()
	if info.InputStores.Match(args) && sh.receivesMask(args, stdin) {
		sh.denyMaskUse(program)
	}
	isGivenMask := slices.ContainsFunc(args, hasLiteralMask) || hasLiteralMask(stdin)
	if !isGivenMask || info.MaskMentioners.Match(args) || info.Reader != nil {
		return
	}
	isWrapper := slices.ContainsFunc(info.Wrappers, func(wrapper rules.Wrapper) bool { return wrapper.Command.MatchesCommand(program, args) })
	switch language := rules.LookupLanguage(program); {
	case language != nil:
		sh.checkMaskInCode(program, language, args, stdin)
	case isWrapper: // runWrapped checks its own arguments
	case program == "curl" || program == "git" || info.handler == nil:
		if sh.checkMaskInArguments(program, args); hasLiteralMask(stdin) {
			sh.denyMaskUse(program)
		}
	}
}

// receivesMask reports whether a mask or redactor output is in stdin, in args, or in a file that the call wrote and args name.
func (sh *shell) receivesMask(args []string, stdin string) bool {
	return sh.containsMask(stdin, taint.PossiblyRedacted) || slices.ContainsFunc(args, func(arg string) bool {
		written := sh.files[sh.resolvePath(extractPath(arg))]
		return !isSQLQuery(arg) && sh.containsMask(arg, taint.PossiblyRedacted) || written != nil && sh.containsMask(written.written.String(), taint.PossiblyRedacted)
	})
}

// checkMaskInArguments denies a mask in args, except in a message or an SQL query.
func (sh *shell) checkMaskInArguments(program string, args []string) {
	for i, arg := range args {
		if !hasLiteralMask(arg) {
			continue
		}
		flagName, _, _ := strings.Cut(arg, "=")
		isMessage := rules.MessageFlags.Contains(flagName) || i > 0 && rules.MessageFlags.Contains(args[i-1])
		if !isMessage && !isSQLQuery(arg) {
			sh.denyMaskUse(program)
		}
	}
}

func isSQLQuery(text string) bool {
	keyword, _, _ := strings.Cut(strings.TrimSpace(text), " ")
	return strings.EqualFold(keyword, "select")
}

// checkMaskInAssignment denies a mask as the value of a credential's environment variable.
func (sh *shell) checkMaskInAssignment(name, value string) {
	if !hasLiteralMask(value) || name != strings.ToUpper(name) {
		return
	}
	if rules.IsSecretName(name) || rules.IsLoginURLName(name) {
		sh.denyMaskUse("the variable " + name)
	}
}

// checkMaskInEnvironment treats the values in `NAME=value program` as arguments of program.
func (sh *shell) checkMaskInEnvironment(assigns []shellparse.Assign, words []string) {
	for _, assign := range assigns {
		if value := sh.variables[assign.Name]; hasLiteralMask(value) && len(words) > 0 {
			program := getProgramName(words[0])
			sh.checkMaskUse(program, sh.lookupProgram(program), slices.Concat(words[1:], []string{value}))
		}
	}
}

// checkMaskInCode denies a mask in a script's arguments, or in inline code that connects with it.
// Masks that inline code writes to a file or passes to a command are checked there.
func (sh *shell) checkMaskInCode(program string, language *rules.Language, args []string, stdin string) {
	o, operands := flagSyntax{valueFlags: language.CodeFlags + " " + language.ValueFlags}.parseUntil(args, 0)
	code := strings.Join(o.getValues(language.CodeFlags), "\n")
	switch {
	case o.has("-m") || o.has(language.LineLoopFlags):
		return
	case code == "" && len(operands) > 0 && operands[0] != "-":
		sh.checkMaskInArguments(program, operands)
		return
	case code == "":
		code = stdin
	}
	for line := range strings.Lines(code) {
		if rules.ConnectingCode.Match(strings.ToLower(line)) && hasLiteralMask(line) {
			sh.denyMaskUse(program)
			return
		}
	}
	if rules.ConnectingCode.Match(strings.ToLower(code)) && sh.hasLabelledMask(code) {
		sh.denyMaskUse(program)
	}
}

// hasLabelledMask reports whether the first mask in text is where the redactor expects a credential.
func (sh *shell) hasLabelledMask(text string) bool {
	masks := redact.FindMasks(text)
	return len(masks) > 0 && sh.isLabelled(text, text[masks[0].Start:masks[0].End])
}
