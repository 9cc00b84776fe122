package guard

import (
	"os"
	"path"
	"strings"

	"secrets-guard/internal/guard/taint"
	"secrets-guard/internal/text/wordset"
	"secrets-guard/rules"
	"secrets-guard/shellparse"
)

// A handler models a builtin, cmdlet or program that a row in package rules cannot describe.
type handler func(sh *shell, args []string)

// programInfo is the cached result of looking up one program.
type programInfo struct {
	rules.Roles
	handler handler
}

// lookupProgram returns the roles and the handler, if any, of the lower-case name program.
func (sh *shell) lookupProgram(program string) programInfo {
	info, found := sh.programs[program]
	if !found {
		info = programInfo{rules.LookupRoles(program), lookupHandler(program)}
		sh.programs[program] = info
	}
	if sh.dialect == shellparse.PowerShell { // aliases that shadow POSIX programs
		switch program {
		case "get-content", "gc", "cat", "type":
			info.handler = (*shell).runGetContent
		case "sort":
			info.handler = lookupHandler("sort-object")
		}
	}
	return info
}

// lookupHandler returns the first handler that lists program, the handler of its language, or nil.
func lookupHandler(program string) handler {
	for _, row := range []struct {
		programs wordset.Set
		handler  handler
	}{
		// Builtins and their PowerShell equivalents.
		{"echo print yes write-output write", (*shell).runEcho},
		{"printf", (*shell).runPrintf},
		{"cd pushd chdir set-location sl push-location", (*shell).runCd},
		{"popd pop-location", func(sh *shell, _ []string) { sh.runCd([]string{"-"}) }},
		{"pwd", func(sh *shell, _ []string) { sh.print(sh.dir + "\n") }},
		{"set", (*shell).runSet},
		{"export declare typeset local readonly", func(sh *shell, args []string) { sh.runDeclare(program, args) }},
		{"unset", (*shell).runUnset},
		{"shift", (*shell).runShift},
		{"read", func(sh *shell, args []string) { sh.runRead(parseOptions(args, "-d -n -N -p -t -u -i")) }},
		{"mapfile readarray", func(sh *shell, args []string) { sh.runRead(parseOptions(args, "-d -n -O -s -u")) }},
		{"compgen", func(sh *shell, _ []string) { sh.print(taint.AnyName + "\n") }},
		{"history get-history", func(sh *shell, args []string) { sh.printHistory(!parseOptions(args, "").has("-c -d -a -n -r -w -s")) }},
		{"fc", func(sh *shell, args []string) { sh.printHistory(parseOptions(args, "").has("-l")) }},
		{"eval invoke-expression iex", func(sh *shell, args []string) { sh.evalText(strings.Join(args, " ")) }},
		{"source .", (*shell).runSource},
		{"trap", func(sh *shell, args []string) { sh.fork().evalText(strings.Join(args[:min(1, len(args))], "")) }},
		{"command exec", (*shell).runCommandBuiltin},

		// Cmdlets and Windows programs.
		{"write-host write-error write-warning write-verbose write-information", (*shell).runWriteHost},
		{"select-object select format-table ft format-list fl", (*shell).runSelectObject},
		{"select-string sls", (*shell).runSelectString},
		{"findstr", (*shell).runFindstr},
		{"set-content sc out-file export-csv", func(sh *shell, args []string) { sh.runSetContent(args, false) }},
		{"add-content ac", func(sh *shell, args []string) { sh.runSetContent(args, true) }},
		{"get-psreadlineoption", func(sh *shell, _ []string) { sh.print("~/ConsoleHost_history.txt") }}, // its HistorySavePath
		{"join-path", func(sh *shell, args []string) { sh.print(strings.Join(sh.parseForDialect(args, "").operands, "/")) }},
		{"sort-object where-object", func(sh *shell, _ []string) { sh.print(sh.taints.FilterLines(sh.readStdin())) }},
		{"pwsh powershell", (*shell).runPowerShell},
		{"cmd", (*shell).runCmd},

		// Other programs.
		{rules.Shells, (*shell).runNestedShell},
		{rules.Listers, (*shell).runLister},
		{rules.Counters, func(sh *shell, _ []string) { sh.print(untaintedOutput) }},
		{"env genv", (*shell).runEnv},
		{"printenv gprintenv", (*shell).runPrintenv},
		{"envsubst", func(sh *shell, _ []string) { sh.print(os.Expand(sh.readStdin(), sh.getVariable)) }},
		{"ps", (*shell).runPs},
		{"xargs", (*shell).runXargs},
		{"parallel", (*shell).runParallel},
		{"find", (*shell).runFind},
		{"fd fdfind", (*shell).runFd},
		{"basename", func(sh *shell, args []string) { sh.printMappedOperands(args, path.Base) }},
		{"dirname", func(sh *shell, args []string) { sh.printMappedOperands(args, path.Dir) }},
		{"rgrep", func(sh *shell, args []string) { sh.runGrep(grepSyntax, append([]string{"-r"}, args...)) }},
		{"pcregrep pcre2grep", func(sh *shell, args []string) { sh.runGrep(grepSyntax, append([]string{"-P"}, args...)) }},
		{"fgrep zfgrep", func(sh *shell, args []string) { sh.runGrep(grepSyntax, append([]string{"-F"}, args...)) }},
		{"egrep zegrep ugrep ug", func(sh *shell, args []string) { sh.runGrep(grepSyntax, append([]string{"-E"}, args...)) }},
		{"grep ggrep zgrep bzgrep xzgrep lzgrep zstdgrep", func(sh *shell, args []string) { sh.runGrep(grepSyntax, args) }},
		{"rg rga ripgrep ag ack ack-grep pt sift", func(sh *shell, args []string) { sh.runGrep(ripgrepSyntax, args) }},
		{"sed gsed", (*shell).runSed},
		{"awk gawk mawk nawk", (*shell).runAwk},
		{"cut gcut", (*shell).runCut},
		{"tr", (*shell).runTr},
		{"jq yq gojq jaq tomlq dasel", (*shell).runJq},
		{"tee sponge tee-object", func(sh *shell, args []string) { sh.runTee(program, args) }},
		{"cp mv ln install rsync scp copy-item move-item copy move cpi mi", func(sh *shell, args []string) { sh.runCopy(program, args) }},
		{"dd", (*shell).runDd},
		{"tar", (*shell).runTar},
		{"git", (*shell).runGit},
		{"curl", (*shell).runCurl},
		{"apply_patch applypatch patch", func(sh *shell, args []string) { sh.checkPatch(strings.Join(args, "\n") + "\n" + sh.readStdin()) }},
		{"secrets-redact", (*shell).runSecretsRedact},
		{"safe-env", (*shell).runSafeEnv},
	} {
		if row.programs.Contains(program) {
			return row.handler
		}
	}
	if language := rules.LookupLanguage(program); language != nil {
		return func(sh *shell, args []string) { sh.runInterpreter(language, args) }
	}
	return nil
}
