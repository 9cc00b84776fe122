package guard

import (
	"cmp"
	"slices"
	"strings"

	"secrets-guard/internal/guard/taint"
	"secrets-guard/rules"
	"secrets-guard/shellparse"
)

// unwrapCommand runs the command of the first of wrappers that matches args, and reports whether there was one.
func (sh *shell) unwrapCommand(wrappers []rules.Wrapper, args []string) bool {
	for _, wrapper := range wrappers {
		if rest, matches := wrapper.Command.Match(args); matches {
			return sh.runWrapped(wrapper, rest)
		}
	}
	return false
}

func (sh *shell) runWrapped(wrapper rules.Wrapper, args []string) (ran bool) {
	o, command := splitWrapped(wrapper, args)
	wrapperArgs, script := args[:len(args)-len(command)], o.getValue(wrapper.Script)
	sh.checkStrictMode(wrapperArgs)
	if script == "" {
		sh.checkMaskInArguments("this command", wrapperArgs)
	}
	if program := cmp.Or(o.getValue("--entrypoint"), wrapper.Program); program != "" {
		command = append([]string{program}, command...)
	}
	child := sh.fork()
	if wrapper.Remote {
		child.parent, child.dir, child.dialect = nil, "~/"+taint.Unknown, shellparse.POSIX
		child.isRemote, child.hasEmptyEnv, child.isTracing = true, false, false
	}
	for name := range strings.FieldsFuncSeq(strings.Join(o.getValues(wrapper.Secrets), ","), func(r rune) bool { return r == ',' }) {
		child.setVariable(name, child.taintVariable(name))
	}
	if o.has(wrapper.TakesInput) {
		child.streams[shellparse.Stdin] = newInputStream("")
	}
	switch {
	case script != "":
		child.runText(script)
	case len(command) == 0 && (wrapper.Joins || wrapper.Script != ""): // a login shell
		child.evalText(sh.readStdin())
	case len(command) == 0:
		return false
	case wrapper.Joins:
		child.runText(strings.Join(command, " "))
	case wrapper.Remote && len(o.operands) > 0 && child.printCredentials(rules.LookupRoles(guessImageProgram(o.operands[0])).Tools, command):
	default:
		child.execProgram(command[child.setPairs(command):])
	}
	return true
}

// guessImageProgram returns the likely entry point of an image such as amazon/aws-cli:2.
func guessImageProgram(image string) string {
	name, _, _ := strings.Cut(getProgramName(image), ":")
	return strings.TrimSuffix(name, "-cli")
}

// splitWrapped separates the arguments of wrapper from the command that it runs.
func splitWrapped(wrapper rules.Wrapper, args []string) (o options, command []string) {
	flags := flagSyntax{valueFlags: wrapper.ValueFlags + " " + wrapper.Script, switches: wrapper.Switches}
	if wrapper.Operands != rules.UntilDashes {
		return flags.parseUntil(args, wrapper.Operands)
	}
	if dashes := slices.IndexFunc(args, ("-- " + wrapper.Dashes).Contains); dashes >= 0 {
		return parseOptions(args[:dashes], flags.valueFlags), args[dashes+1:]
	}
	// Without "--", a remote wrapper's first operand is the target host or container.
	flags.valueFlags += " " + rules.ScopeFlags
	if o, command = flags.parseUntil(args, 0); wrapper.Remote {
		o, command = flags.parseUntil(args, 1)
	}
	if all := parseOptions(args, flags.valueFlags); all.has(wrapper.Script) {
		return all, nil
	}
	return o, command
}

func (sh *shell) runNestedShell(args []string) {
	child := sh.fork()
	child.dialect, child.isTracing, child.isInEval = shellparse.POSIX, false, false
	operands := child.applyShellOptions(args)
	o := parseOptions(args[:len(args)-len(operands)], "")
	switch {
	case o.has("-n --version --help"):
		sh.print(taint.Unknown)
	case o.has("-c --command") && len(operands) > 0:
		if len(operands) > 1 {
			child.setVariable("0", operands[1])
		}
		child.setArguments(operands[min(2, len(operands)):])
		child.runText(operands[0])
	case o.has("-s") || len(operands) == 0:
		child.setArguments(operands)
		child.evalText(sh.readStdin())
	default:
		sh.lowerCertainty(filesUnknown)
		sh.checkUninstaller(operands[0])
		if sh.getFileState(operands[0]).written.Len() == 0 {
			sh.checkMaskInArguments("this script", operands[1:])
		}
		child.setArguments(operands[1:])
		child.evalText(sh.readFile(operands[0])) // known only if this call wrote it
	}
}

// runExecutable runs a script that this call wrote, by its #! line.
func (sh *shell) runExecutable(name string, args []string) {
	interpreter := []string{"sh"}
	if line, ok := strings.CutPrefix(sh.getFileState(name).written.String(), "#!"); ok {
		line, _, _ = strings.Cut(line, "\n")
		interpreter = strings.Fields(line)
	}
	sh.execProgram(slices.Concat(interpreter, []string{name}, args))
}

func (sh *shell) runXargs(args []string) {
	o, command := flagSyntax{valueFlags: "-I -J -L -n -P -s -d -E -a --arg-file --delimiter --max-args --max-procs"}.parseUntil(args, 0)
	items := strings.Fields(sh.readFiles(o.getValues("-a --arg-file")))
	if len(command) == 0 {
		command = []string{"echo"}
	}
	if o.has("-t --verbose") {
		sh.printError(taint.Extract(items...))
	}
	placeholder := cmp.Or(o.getValue("-I -J"), "{}")
	if !slices.ContainsFunc(command, func(word string) bool { return strings.Contains(word, placeholder) }) {
		sh.fork().execProgram(slices.Concat(command, items))
		return
	}
	sh.execForEach(command, placeholder, items)
}

// runParallel is like runXargs, but the command is shell text and the items may follow ":::".
func (sh *shell) runParallel(args []string) {
	_, command := flagSyntax{valueFlags: "-j -n -N --jobs"}.parseUntil(args, 0)
	var items []string
	if i := slices.Index(command, ":::"); i >= 0 {
		command, items = command[:i], command[i+1:]
	} else {
		items = strings.Fields(sh.readStdin())
	}
	script := strings.Join(command, " ")
	if !strings.Contains(script, "{}") {
		script += " {}"
	}
	sh.execForEach([]string{"sh", "-c", script}, "{}", items)
}

// execForEach runs command once for each of items, which replaces placeholder.
func (sh *shell) execForEach(command []string, placeholder string, items []string) {
	if len(items) == 0 {
		items = []string{taint.Unknown}
	}
	sh.runLoop(items, func(item string) {
		words := make([]string, len(command))
		for i, word := range command {
			words[i] = sh.consumeByteBudget(strings.ReplaceAll(word, placeholder, item))
		}
		sh.fork().execProgram(words)
	})
}
