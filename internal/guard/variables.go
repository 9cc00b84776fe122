package guard

import (
	"slices"
	"strconv"
	"strings"

	"secrets-guard/internal/config"
	"secrets-guard/internal/guard/taint"
	"secrets-guard/internal/process"
	"secrets-guard/internal/redact"
	"secrets-guard/rules"
	"secrets-guard/shellparse"
)

// lookupAssigned returns the value that the call has assigned to the variable name.
func (sh *shell) lookupAssigned(name string) (value string, ok bool) {
	for ; sh != nil; sh = sh.parent {
		if value, ok := sh.variables[name]; ok {
			return value, true
		}
	}
	return "", false
}

// getVariable resolves name by an assignment in the call, then by the hook's own environment, then by the name alone.
func (sh *shell) getVariable(name string) string {
	if name == "*" {
		name = "@"
	}
	if position, err := strconv.Atoi(name); err == nil && position > 0 {
		return sh.getArgument(position)
	}
	if value, ok := sh.lookupAssigned(name); ok {
		return value
	}
	switch name {
	case "HOME", "USERPROFILE":
		return sh.getHome()
	case "PWD":
		return sh.dir
	}
	if slices.ContainsFunc(sh.config.Sources, func(source config.Source) bool { return process.SameName(source.Env, name) }) {
		return sh.taintVariable(name)
	}
	inheritsEnv := !sh.isRemote && !sh.hasEmptyEnv
	mayBeStale := sh.hasSourcedSecrets && rules.IsSecretName(name)
	if value, ok := sh.env.Lookup(name); ok && inheritsEnv && !mayBeStale {
		return sh.classifyValue(name, value)
	}
	switch {
	case rules.IsSecretPathVariable(name):
		return taint.SecretPath
	case rules.CounterNames.Contains(name) && sh.countsFailures:
		return taint.Unknown
	case rules.IsSecretName(name):
		return sh.taintVariable(name)
	default:
		return sh.getDefaultPath(name)
	}
}

// classifyValue returns value, or a taint marker if it is secret as the variable name.
func (sh *shell) classifyValue(name, value string) string {
	if redact.IsSecretVariable(name, value) {
		source := sh.newVariableSource(name)
		source.IsLoginURL = source.IsLoginURL && isOnlyPasswordSecret(value)
		return sh.taints.Intern(source)
	}
	value = sanitizeInput(value)
	if value != "" && rules.IsSecretPathVariable(name) {
		sh.getFileState(value).original = sh.classifyFile(taint.SecretPath)
	}
	return value
}

func (sh *shell) taintVariable(name string) string {
	return sh.taints.Intern(sh.newVariableSource(name))
}

func (sh *shell) newVariableSource(name string) taint.Source {
	source := taint.Source{RuleID: "secret-variable", Description: "the value of " + name + ", a secret", SafeAlternative: "safe-env --names"}
	if isIdentifier(name) {
		source.SafeAlternative = `echo "${` + name + `:+set}"`
		if sh.dialect != shellparse.POSIX {
			source.SafeAlternative = "Test-Path Env:" + name
		}
	}
	source.IsLoginURL = rules.IsLoginURLName(name)
	return source
}

// getIndirectVariable evaluates ${!name} and `printenv "$name"`, where name may be partly unknown.
func (sh *shell) getIndirectVariable(name string) string {
	switch {
	case strings.Contains(name, taint.AnyName):
		return sh.taints.Transform(sh.dumpEnvironment())
	case taint.HasMarker(name):
		return sh.getVariable(taint.ReplaceMarkers(name, 'X'))
	default:
		return sh.getVariable(name)
	}
}

// dumpEnvironment returns the text of an environment dump.
func (sh *shell) dumpEnvironment() string {
	if sh.hasEmptyEnv {
		var dump strings.Builder
		for scope := sh; scope != nil && scope.hasEmptyEnv; scope = scope.parent {
			for name, value := range scope.variables {
				dump.WriteString(name + "=" + value + "\n")
			}
		}
		return dump.String()
	}
	source := taint.Source{
		RuleID: "environment", Description: "the whole environment, secrets included",
		SafeAlternative: "safe-env", Encoding: rules.Pairs, IsEnvironment: !sh.isRemote,
	}
	return sh.taints.Intern(source) + "\n"
}

func (sh *shell) setVariable(name, value string) {
	if _, noted := sh.shadowedTaint[name]; !noted && sh.shadowedTaint != nil {
		if old := taint.Extract(sh.getVariable(name)); old != "" {
			sh.shadowedTaint[name] = old
		}
	}
	if sh.variables == nil {
		sh.variables = map[string]string{}
	}
	sh.variables[name] = value
}

func (sh *shell) applyAssignment(assign shellparse.Assign) {
	var values []string
	for _, word := range assign.Values {
		values = append(values, sh.expandWord(word)...)
	}
	value := strings.Join(values, fieldSeparator)
	if assign.Concatenate {
		value = sh.getVariable(assign.Name) + value
	} else if assign.Append {
		value = sh.getVariable(assign.Name) + fieldSeparator + value
	}
	value = sh.consumeByteBudget(value)
	// In TOKEN=$(./login.sh) the program is unknown, but the variable's name identifies its output as secret.
	if value == taint.Unknown && isFetchedSecret(assign) {
		value = sh.taintVariable(assign.Name)
	}
	sh.printTrace(value)
	sh.checkMaskInAssignment(assign.Name, value)
	sh.setVariable(assign.Name, value)
}

func isFetchedSecret(assign shellparse.Assign) bool {
	if len(assign.Values) != 1 || len(assign.Values[0].Parts) != 1 {
		return false
	}
	_, isOutput := assign.Values[0].Parts[0].(shellparse.Substitution)
	return isOutput && rules.IsSecretName(assign.Name) && !rules.AmbiguousNames.Contains(assign.Name)
}

// setPairs applies the leading NAME=value arguments of args and returns their count.
func (sh *shell) setPairs(args []string) (count int) {
	for _, arg := range args {
		if name, value, ok := strings.Cut(arg, "="); ok && isIdentifier(name) {
			sh.checkMaskInAssignment(name, value)
			sh.setVariable(name, value)
		} else if ok && taint.HasMarker(name) || taint.IsTainted(arg) {
			sh.hasSourcedSecrets, sh.hasEmptyEnv = true, false // as in export $(cat .env)
		} else {
			break
		}
		count++
	}
	return count
}

func (sh *shell) setArguments(args []string) { sh.setVariable("@", strings.Join(args, fieldSeparator)) }

func (sh *shell) getArgument(position int) string {
	all, ok := sh.lookupAssigned("@")
	if !ok {
		return taint.Unknown
	}
	if args := strings.Split(all, fieldSeparator); position <= len(args) {
		return args[position-1]
	}
	return ""
}

// printTrace prints the secrets in texts if set -x is active.
func (sh *shell) printTrace(texts ...string) {
	if !sh.isTracing {
		return
	}
	sh.printError(sh.taints.UpdateSources(taint.Extract(texts...), func(source *taint.Source) {
		source.Description += ", because set -x shows every value"
		source.SafeAlternative, source.IsTraced = "set +x", true
	}))
}
