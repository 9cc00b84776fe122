package guard

import (
	"slices"
	"strings"

	"secrets-guard/internal/guard/taint"
	"secrets-guard/rules"
)

func (sh *shell) runEnv(args []string) {
	o, rest := flagSyntax{valueFlags: "-u -C -S --unset --chdir --split-string"}.parseUntil(args, 0)
	child := sh.fork()
	if len(rest) > 0 && rest[0] == "-" || o.has("-i --ignore-environment") {
		child.hasEmptyEnv, rest = true, slices.DeleteFunc(rest, func(arg string) bool { return arg == "-" })
	}
	child.runUnset(o.getValues("-u --unset"))
	if dir := o.getValue("-C --chdir"); dir != "" {
		child.dir = sh.resolvePath(dir)
	}
	rest = append(strings.Fields(o.getValue("-S --split-string")), rest...)
	if command := rest[child.setPairs(rest):]; len(command) > 0 {
		child.execProgram(command)
	} else if !o.has("--help --version") {
		child.printEnvironment(o)
	}
}

func (sh *shell) runPrintenv(args []string) {
	o := parseOptions(args, "")
	if len(o.operands) == 0 && !o.has("--help --version") {
		sh.printEnvironment(o)
	}
	for _, name := range o.operands {
		sh.print(sh.getIndirectVariable(name) + "\n")
	}
}

// runPs prints each process's environment if args have BSD's e, macOS's -E or an environ column.
func (sh *shell) runPs(args []string) {
	o := parseOptions(args, "-o -O -p -u -U -C -g -G -t --sort --format --pid --ppid --user")
	bsdOptions := slices.ContainsFunc(o.operands[:min(1, len(o.operands))], func(word string) bool {
		return strings.Contains(word, "e") && strings.Trim(word, "acefhjlmopruvwx") == ""
	})
	if bsdOptions || o.has("-E") || strings.Contains(o.getValue("-o -O --format"), "environ") {
		sh.print(sh.taints.Intern(taint.Source{
			RuleID: "process-environment", Description: "the environment of running processes",
			SafeAlternative: "ps -ef", Encoding: rules.Document,
		}))
	}
	sh.print(taint.Unknown)
}
