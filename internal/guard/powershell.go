package guard

import (
	"slices"
	"strings"

	"secrets-guard/internal/guard/taint"
	"secrets-guard/internal/secretpath"
	"secrets-guard/internal/text/wordset"
	"secrets-guard/rules"
	"secrets-guard/shellparse"
)

// cmdletValueFlags are the parameters whose value is not a path. A path is an operand with or without -Path.
const cmdletValueFlags wordset.Set = `-pattern -first -last -skip -head -tail -totalcount -encoding -erroraction -ea -filter -include -exclude
	-depth -context -value -foregroundcolor -width -delimiter -itemtype`

func lowerFlags(args []string) []string {
	lowered := slices.Clone(args)
	for i, arg := range lowered {
		if len(arg) > 3 && arg[0] == '-' {
			lowered[i] = strings.ToLower(arg)
		}
	}
	return lowered
}

// runWriteHost models the cmdlets that bypass the pipeline.
func (sh *shell) runWriteHost(args []string) {
	sh.writeToSink(strings.Join(args, " ") + sh.readStdin())
}

// bindParameters assigns args to the parameters of a PowerShell function, by name or else by position.
func (sh *shell) bindParameters(parameters, args []string) {
	if len(parameters) == 0 {
		return
	}
	o := parseOptions(lowerFlags(args), wordset.Set("-"+strings.Join(parameters, " -")))
	for _, parameter := range parameters {
		value := o.getValue(wordset.Set("-" + parameter))
		if value == "" && len(o.operands) > 0 {
			value, o.operands = o.operands[0], o.operands[1:]
		}
		sh.setVariable(parameter, value)
	}
}

// runGetContent reads the files in args, or else the files named on stdin.
func (sh *shell) runGetContent(args []string) {
	names := sh.parseForDialect(args, "").operands
	if len(names) == 0 {
		names = strings.Split(strings.TrimSpace(sh.readStdin()), "\n")
	}
	for _, name := range names {
		sh.print(sh.readFile(name))
	}
}

func isEnvironmentDrive(name string) bool {
	return len(name) >= 4 && strings.EqualFold(name[:4], "env:")
}

// readEnvironmentDrive reads Env:, Env:NAME or Env:PATTERN*.
func (sh *shell) readEnvironmentDrive(item string) string {
	name := strings.TrimLeft(item[len("env:"):], `\/`)
	stem := strings.TrimSuffix(name, "*")
	isPublicPrefix := isIdentifier(stem) && (rules.IsNonSecretField(stem) || strings.HasSuffix(stem, "_ENV"))
	if name != "" && !secretpath.IsGlob(name) || isPublicPrefix {
		return stem + "=" + sh.getIndirectVariable(stem)
	}
	return sh.dumpEnvironment()
}

func (sh *shell) runSelectObject(args []string) {
	text := sh.readStdin()
	properties := sh.parseForDialect(args, "").operands
	switch {
	case len(properties) == 0 || slices.Contains(properties, "*"):
		sh.print(sh.taints.FilterLines(text))
	case !slices.ContainsFunc(properties, func(property string) bool { return !isSummaryProperty(property) }):
		sh.print(taint.AnyName + "\n")
	default:
		sh.print(sh.applySelector(text, strings.Join(properties, ",")) + sh.taintSecretField(properties[0]))
	}
}

// isSummaryProperty reports whether property yields a name, a size or a boolean.
func isSummaryProperty(property string) bool {
	property = strings.ToLower(property[strings.LastIndexByte(property, '.')+1:])
	return property == "key" || property == "name" || rules.KeyListers.Contains(property) || rules.Reducers.Contains(property)
}

func (sh *shell) runSelectString(args []string) {
	var files []string
	args = lowerFlags(args)
	if i := slices.IndexFunc(args, wordset.Set("-path -literalpath").Contains); i >= 0 && i+1 < len(args) {
		files = []string{args[i+1]}
		args = slices.Delete(args, i, i+2)
	}
	o := parseOptions(args, cmdletValueFlags)
	_, operands := o.splitScript("-pattern", "")
	text := sh.readSearchInput(append(files, operands...), nil, false)
	if o.has("-quiet") {
		text = untaintedOutput
	}
	sh.print(sh.taints.FilterLines(text))
}

func (sh *shell) runFindstr(args []string) {
	flags := strings.ToLower(strings.Join(args, " ") + " ")
	operands := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return wordset.Set("/? /?:*").Match(arg) })
	if !strings.Contains(flags, "/c:") && len(operands) > 0 {
		operands = operands[1:]
	}
	text := sh.readSearchInput(operands, nil, false)
	if strings.Contains(flags, "/m ") || strings.Contains(flags, "/c ") {
		text = untaintedOutput
	}
	sh.print(sh.taints.FilterLines(text))
}

func (sh *shell) runSetContent(args []string, appends bool) {
	if o := sh.parseForDialect(args, ""); len(o.operands) > 0 {
		text := sh.readStdin() + strings.Join(append(o.getValues("-value"), o.operands[1:]...), "\n")
		sh.write(sh.openOutput(o.operands[0], appends || o.has("-append -noclobber")), text)
	}
}

func (sh *shell) runPowerShell(args []string) {
	child := sh.fork()
	child.dialect = shellparse.PowerShell
	for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' {
		name := strings.ToLower(args[0])
		args = args[1:]
		switch {
		case name == "-f" || name == "-file":
			child.execProgram(args)
			return
		case wordset.Set("-executionpolicy -ep -workingdirectory -wd -windowstyle -outputformat").Contains(name):
			args = args[min(1, len(args)):]
		}
	}
	if len(args) == 0 || args[0] == "-" {
		args = []string{sh.readStdin()}
	}
	child.runText(strings.Join(args, " "))
}

func (sh *shell) runCmd(args []string) {
	// Git Bash doubles the slash.
	if i := slices.IndexFunc(args, wordset.Set("/c /C /k /K //c //C").Contains); i >= 0 {
		child := sh.fork()
		child.dialect = shellparse.Cmd
		child.runText(strings.Join(args[i+1:], " "))
	}
}
