package guard

import (
	"strconv"
	"strings"

	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/guard/taint"
	"secrets-guard/internal/inventory/dotenv"
	"secrets-guard/internal/text/wordset"
	"secrets-guard/rules"
	"secrets-guard/shellparse"
)

func (sh *shell) runCommandBuiltin(args []string) {
	if o, command := (flagSyntax{valueFlags: "-a"}).parseUntil(args, 0); o.has("-v -V") {
		sh.print(taint.Unknown)
	} else {
		sh.execProgram(command)
	}
}

func (sh *shell) runEcho(args []string) {
	for len(args) > 0 && wordset.Set("-n -e -E -ne -en -r").Contains(args[0]) {
		args = args[1:]
	}
	if len(args) == 0 && sh.dialect == shellparse.PowerShell {
		sh.print(sh.readStdin())
	}
	sh.print(strings.ReplaceAll(strings.Join(args, " "), `\n`, "\n") + "\n")
}

func (sh *shell) runPrintf(args []string) {
	o, args := flagSyntax{valueFlags: "-v"}.parseUntil(args, 0)
	if len(args) == 0 {
		return
	}
	text := sh.formatPrintf(shellparse.Unescape(args[0]), args[1:])
	if name := o.getValue("-v"); name != "" {
		sh.setVariable(name, text)
	} else {
		sh.print(text)
	}
}

// formatPrintf substitutes args for the directives of format, which is reused while arguments remain.
func (sh *shell) formatPrintf(format string, args []string) string {
	var text strings.Builder
	segments := strings.Split(strings.ReplaceAll(format, "%%", ""), "%")
	for repeats := true; repeats; repeats = len(args) > 0 && len(segments) > 1 && !sh.verdict.Denied() {
		text.WriteString(sh.consumeByteBudget(segments[0]))
		for _, segment := range segments[1:] {
			if len(args) > 0 {
				text.WriteString(args[0])
				args = args[1:]
			}
			directive := strings.TrimLeft(segment, "-+#.*0123456789")
			text.WriteString(sh.consumeByteBudget(directive[min(1, len(directive)):]))
		}
	}
	return text.String() + taint.Extract(format)
}

func (sh *shell) runCd(args []string) {
	target := "~"
	if operands := parseOptions(args, "").operands; len(operands) > 0 {
		target = operands[0]
	}
	if target == "-" {
		target = sh.getVariable("OLDPWD")
	}
	sh.setVariable("OLDPWD", sh.dir)
	sh.dir = sh.resolvePath(target)
}

func (sh *shell) runSet(args []string) {
	if len(args) == 0 {
		sh.printEnvironment(options{})
	}
	if rest := sh.applyShellOptions(args); len(rest) > 0 {
		sh.setArguments(rest)
	}
}

// applyShellOptions applies the options that set and a shell's command line share, and returns the other arguments.
func (sh *shell) applyShellOptions(args []string) (rest []string) {
	for len(args) > 0 && len(args[0]) > 1 && strings.ContainsAny(args[0][:1], "-+") {
		option := args[0]
		args = args[1:]
		if option == "--" {
			break
		}
		traces := option[1] != '-' && strings.Contains(option, "x")
		if option[1] != '-' && strings.ContainsAny(option, "oO") && len(args) > 0 {
			traces, args = traces || args[0] == "xtrace", args[1:]
		}
		if traces {
			sh.isTracing, sh.tracingOffset = option[0] == '-', sh.commandOffset
		}
	}
	return args
}

func (sh *shell) runDeclare(builtin string, args []string) {
	o := parseOptions(args, "")
	switch {
	case o.has("-f -F"): // functions
	case len(o.operands) == 0 && builtin != "local" && builtin != "readonly":
		sh.print(sh.dumpEnvironment())
	case o.has("-p"):
		for _, name := range o.operands {
			sh.print("declare -x " + name + `="` + sh.getIndirectVariable(name) + "\"\n")
		}
	default:
		for _, operand := range o.operands {
			if sh.setPairs([]string{operand}) == 0 && builtin == "local" {
				sh.setVariable(operand, "")
			}
		}
	}
}

func (sh *shell) runUnset(args []string) {
	for _, name := range parseOptions(args, "").operands {
		sh.setVariable(name, "")
	}
}

func (sh *shell) runShift([]string) {
	if all, ok := sh.lookupAssigned("@"); ok {
		_, rest, _ := strings.Cut(all, fieldSeparator)
		sh.setVariable("@", rest)
	}
}

// runRead assigns all input to every variable, since any may get any part, except in `IFS== read name value`.
func (sh *shell) runRead(o options) {
	fd, _ := strconv.Atoi(o.getValue("-u"))
	line := taint.Unknown
	if from := sh.getStream(fd); from != nil && from.text != "" {
		line, from.wasRead = strings.TrimSpace(from.text), true
	}
	names := o.operands
	if len(names) == 0 {
		names = []string{"REPLY", "MAPFILE"}
	} else if len(names) > 1 {
		if ifs, _ := sh.lookupAssigned("IFS"); strings.Contains(ifs, "=") {
			sh.setVariable(names[0], sh.dropValues(line))
			names = names[1:]
		}
		line = sh.taints.Transform(line)
	}
	for _, name := range names {
		sh.setVariable(name, line)
	}
}

func (sh *shell) printHistory(isListing bool) {
	if isListing {
		sh.print(sh.taints.Intern(taint.Source{
			RuleID: "shell-history", Description: "the shell's history, where typed secrets stay",
			SafeAlternative: "history | " + string(rules.KeysOnlyView),
		}))
	}
}

func (sh *shell) evalText(text string) {
	outer := sh.isInEval
	sh.isInEval = true
	sh.runText(text)
	sh.isInEval = outer
}

// runSource evaluates the known content of the file args[0]. For a dotenv file it classifies each variable.
func (sh *shell) runSource(args []string) {
	if len(args) == 0 {
		return
	}
	text := sh.readFile(args[0])
	sh.evalText(text)
	if source, found := sh.taints.FindSecret(text); found && source.File != "" {
		content, _ := filesystem.ReadLimited(source.File, maxReadBytes)
		for _, entry := range dotenv.Parse(content).Entries {
			if value := sh.classifyValue(entry.Name, entry.Value); taint.IsTainted(value) || !strings.ContainsAny(entry.Value, "$`") {
				sh.setVariable(entry.Name, value)
			}
		}
	}
}
