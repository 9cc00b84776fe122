package guard

import (
	"maps"
	"slices"
	"strings"

	"secrets-guard/internal/guard/taint"
	"secrets-guard/rules"
	"secrets-guard/shellparse"
)

func (sh *shell) runCommand(command shellparse.Command) {
	if sh.textDepth == 1 {
		defer func(outer int) { sh.commandOffset = outer }(sh.commandOffset)
		sh.commandOffset = command.Offset
	}
	words := sh.expandFields(command.Words)
	sh.printTrace(words...)
	if len(words) > 0 && len(command.Assigns) > 0 {
		defer sh.saveVariables(command.Assigns)()
	}
	for _, assign := range command.Assigns {
		sh.applyAssignment(assign)
	}
	sh.checkMaskInEnvironment(command.Assigns, words)
	if len(words) == 1 && words[0] == "exec" {
		sh.applyRedirects(command.Redirects)
		return
	}
	sh.runRedirected(command.Redirects, func() {
		if len(words) > 0 && !sh.callFunction(words) {
			sh.execProgram(words)
		}
	})
}

// saveVariables returns a function that undoes the assignments in `A=1 command`.
func (sh *shell) saveVariables(assigns []shellparse.Assign) (restore func()) {
	saved := map[string]string{}
	for _, assign := range assigns {
		if value, ok := sh.variables[assign.Name]; ok {
			saved[assign.Name] = value
		}
	}
	return func() {
		for _, assign := range assigns {
			delete(sh.variables, assign.Name)
		}
		maps.Copy(sh.variables, saved)
	}
}

func (sh *shell) callFunction(words []string) (isFunction bool) {
	name := words[0]
	if sh.dialect == shellparse.PowerShell {
		name = strings.ToLower(name)
	}
	for scope := sh; scope != nil; scope = scope.parent {
		function, defined := scope.functions[name]
		if !defined {
			continue
		}
		if !slices.Contains(sh.callStack, name) { // a recursive call adds nothing
			outer := sh.getVariable("@")
			sh.callStack = append(sh.callStack, name)
			sh.setArguments(words[1:])
			sh.bindParameters(function.Parameters, words[1:])
			sh.run(function.Body)
			sh.setVariable("@", outer)
			sh.callStack = sh.callStack[:len(sh.callStack)-1]
		}
		return true
	}
	return false
}

// execProgram runs the program or builtin words[0].
func (sh *shell) execProgram(words []string) {
	defer sh.leaveNode()
	if !sh.enterNode() || len(words) == 0 {
		return
	}
	if taint.IsTainted(words[0]) {
		sh.execTaintedWord(words[0])
		return
	}
	program, args := getProgramName(words[0]), words[1:]
	defer func(outer string) { sh.taints.Program = outer }(sh.taints.Program)
	sh.taints.Program = program
	sh.recordCommandPaths(words)
	sh.checkUserOnlyCommand(program, words)
	if len(sh.config.Allow) > 0 && sh.config.AllowsCommand(strings.Join(words, " ")) {
		sh.readStdin()
		sh.print(taint.Unknown)
		return
	}
	info := sh.lookupProgram(program)
	sh.checkMaskUse(program, info, args)
	sh.recordFileCommand(program, args)
	if selectsFewLines(program, args) {
		defer sh.flagOutputPartial()()
	}
	if info.ArgumentPrinters.Match(args) {
		sh.print(sh.taints.Transform(taint.Extract(args...)))
	}
	if sh.printCredentials(info.Tools, args) || sh.unwrapCommand(info.Wrappers, args) || sh.runConsole(info.Console, args) {
		return
	}
	switch {
	case info.handler != nil:
		info.handler(sh, args)
	case info.Reader != nil:
		sh.runReader(*info.Reader, args)
	case strings.Contains(words[0], "/") && sh.getFileState(words[0]).written.Len() > 0:
		sh.runExecutable(words[0], args)
	case !sh.printCredentials(rules.AnyTool, args):
		sh.checkStrictMode(args)
		sh.runGenericProgram(info.Roles, args)
	}
}

// getProgramName returns word in lower case without its directory, Windows extension and npx's @version.
func getProgramName(word string) string {
	word = strings.TrimSuffix(word, "/cli") // @vendor/cli
	name := strings.ToLower(word[strings.LastIndexAny(word, `/\`)+1:])
	name, _, _ = strings.Cut(strings.TrimPrefix(name, "@"), "@")
	return strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd")
}

// execTaintedWord handles a tainted command name. Under eval it is a file of assignments. Otherwise the shell prints it in
// a "command not found" error.
func (sh *shell) execTaintedWord(word string) {
	if sh.isInEval {
		sh.hasSourcedSecrets, sh.hasEmptyEnv = true, false
	} else {
		sh.printError(sh.taints.Transform(word))
	}
}

// runGenericProgram models a program that does not print args. Unless it is a known consumer, it may print its stdin.
func (sh *shell) runGenericProgram(roles rules.Roles, args []string) {
	sh.lowerCertainty(filesUnknown)
	if roles.Consumers.Match(args) || taint.IsTainted(sh.peekStdin()) && parseOptions(args, "").matchesAny(rules.InputFlags) || readsSecretFromStdin(args) {
		sh.print(taint.Unknown)
		return
	}
	sh.print(taint.Unknown + sh.taints.Transform(taint.Extract(sh.readStdin())))
}

// readsSecretFromStdin reports whether args give "-" as the value of a flag with a secret's name, as in --token -.
func readsSecretFromStdin(args []string) bool {
	for i, arg := range args {
		name, value, hasValue := strings.Cut(arg, "=")
		if !hasValue && i+1 < len(args) {
			value = args[i+1]
		}
		if value == "-" && strings.HasPrefix(name, "--") && rules.IsSecretName(strings.TrimSuffix(name[2:], "-file")) {
			return true
		}
	}
	return false
}
