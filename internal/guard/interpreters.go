package guard

import (
	"slices"
	"strings"

	"secrets-guard/internal/guard/filterexpr"
	"secrets-guard/internal/guard/inlinecode"
	"secrets-guard/internal/guard/taint"
	"secrets-guard/internal/text/wordset"
	"secrets-guard/rules"
)

// runInterpreter evaluates a program in language if its code is part of the call.
func (sh *shell) runInterpreter(language *rules.Language, args []string) {
	if len(args) > 0 && language.Subcommands.Contains(args[0]) {
		args = slices.Concat([]string{"-e"}, slices.DeleteFunc(slices.Clone(args[1:]), func(arg string) bool { return strings.HasPrefix(arg, "--") }))
	}
	o, operands := flagSyntax{valueFlags: language.CodeFlags + " " + language.ValueFlags}.parseUntil(args, 0)
	sh.checkStrictMode(append(o.getValues(language.ValueFlags), operands...))
	code := strings.Join(o.getValues(language.CodeFlags), "\n")
	switch module := o.getValue("-m"); {
	case module != "":
		sh.execProgram(slices.Concat([]string{module}, operands))
		return
	case o.has(language.LineLoopFlags):
		sh.runLineLoop(o, code, operands)
		return
	case len(operands) > 0 && rules.FrameworkScripts.Contains(getProgramName(operands[0])):
		sh.execProgram(slices.Concat([]string{getProgramName(operands[0])}, operands[1:]))
		return
	case code == "" && (len(operands) == 0 || operands[0] == "-"):
		code, operands = sh.readStdin(), operands[min(1, len(operands)):]
	case code == "":
		code, operands = sh.getFileState(operands[0]).written.String(), operands[1:] // known only if this call wrote it
	}
	if code == "" {
		sh.runGenericProgram(rules.Roles{}, args)
		return
	}
	if result := sh.runCode(code, language, operands); o.has(language.PrintResultFlags) {
		sh.print(result)
	}
}

// runConsole evaluates the code given to a framework's REPL, and reports whether args match console.
func (sh *shell) runConsole(console *rules.Console, args []string) bool {
	if console == nil {
		return false
	}
	rest, matches := console.Command.Match(args)
	if !matches {
		return false
	}
	sh.checkStrictMode(args)
	o, language := parseOptions(rest, console.CodeFlags), rules.LookupLanguage(console.Language)
	if code := o.getValues(console.CodeFlags); len(code) > 0 {
		sh.runCode(strings.Join(code, "\n"), language, nil)
	} else if result := sh.runCode(strings.Join(append(o.operands, sh.readStdin()), "\n"), language, nil); console.PrintsResult {
		sh.print(result)
	}
	return true
}

func (sh *shell) runCode(code string, language *rules.Language, args []string) (result string) {
	sh.lowerCertainty(filesUnknown)
	sh.print(taint.Unknown)
	result, err := inlinecode.Run(code, language, args, inlineRuntime{sh.fork()})
	if err != nil {
		sh.denyOverLimit(inlinecode.MaxDepth, "levels of nesting")
	}
	return result
}

// runLineLoop models perl -pe and -ne, which are used like sed.
func (sh *shell) runLineLoop(o options, code string, files []string) {
	usesOnlyFirstGroup := strings.Contains(code, "$1") && !strings.Contains(code, "$2") && !strings.Contains(code, "$_")
	switch {
	case o.has("-i"):
		sh.editInPlace(files, code)
	case o.has("-p"):
		sh.runSedScript(sh.readFiles(files), code, filterexpr.SedOptions{Dialect: filterexpr.Perl})
	case o.getValue("-F") == "=" && wordset.Set(`print?$F[0] print?$F[0]?if* print?$F[0]?unless*`).Match(code):
		sh.print(sh.dropValues(sh.readFiles(files)))
	case usesOnlyFirstGroup && filterexpr.CapturesOnlyName(code):
		sh.print(sh.dropValues(sh.readFiles(files)))
	default:
		sh.print(sh.taints.Transform(sh.readFiles(files)))
	}
}
