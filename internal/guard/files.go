package guard

import (
	"cmp"
	"path"
	"runtime"
	"strings"

	"secrets-guard/internal/config"
	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/guard/taint"
	"secrets-guard/internal/inventory/pathindex"
	"secrets-guard/internal/secretpath"
	"secrets-guard/internal/text/wordset"
	"secrets-guard/internal/toolcall"
	"secrets-guard/rules"
	"secrets-guard/shellparse"
)

// A fileState is what the call has read from one path or written to it.
type fileState struct {
	written    strings.Builder
	original   string       // taint marker of the content before the call, once classified
	matches    string       // the same for the matching files on disk, if the path is a glob
	isReplaced bool         // written is not an addition to the content on disk
	pipe       func(string) // receives the text written to >(command)
}

// resolvePath returns name as an absolute path, without accessing the file system.
func (sh *shell) resolvePath(name string) string {
	name = strings.ReplaceAll(strings.TrimSpace(name), `\`, "/")
	if sh.isOnWindows() {
		name = normalizeDrive(name)
	}
	if name == "~" || strings.HasPrefix(name, "~/") {
		name = sh.getHome() + name[1:]
	} else if strings.HasPrefix(name, "~") {
		name = "/home/" + name[1:]
	}
	if hasDrive := len(name) > 1 && name[1] == ':'; hasDrive || path.IsAbs(name) || strings.HasPrefix(name, "~") {
		return path.Clean(name)
	}
	return path.Join(sh.dir, name)
}

// isLocalPath reports whether file is fully known and on the machine that runs the hook.
func (sh *shell) isLocalPath(file string) bool { return !sh.isRemote && !taint.HasMarker(file) }

func (sh *shell) getHome() string {
	if sh.isRemote {
		return "~"
	}
	return cmp.Or(strings.ReplaceAll(sh.env.Home(), `\`, "/"), "~")
}

func (sh *shell) getFileState(name string) *fileState {
	key := sh.resolvePath(name)
	if sh.isRemote {
		key = "remote:" + key
	}
	if sh.files[key] == nil {
		sh.files[key] = &fileState{}
	}
	return sh.files[key]
}

func (sh *shell) isOnWindows() bool { return runtime.GOOS == "windows" && !sh.isRemote }

// normalizeDrive converts Git Bash's /c/dir and the long form //?/c:/dir to c:/dir.
func normalizeDrive(name string) string {
	name = strings.TrimPrefix(name, "//?/")
	if wordset.MatchWildcard("/?/*", name) && isIdentifier(name[1:2]) {
		return name[1:2] + ":" + name[2:]
	}
	return name
}

// expandGlob returns the files that match glob. In PowerShell and cmd on Windows, * also matches a leading dot.
func (sh *shell) expandGlob(glob string) []string {
	files := secretpath.ExpandGlob(glob)
	if dir, base := path.Split(glob); sh.isOnWindows() && sh.dialect != shellparse.POSIX && strings.HasPrefix(base, "*") {
		files = append(files, secretpath.ExpandGlob(dir+"."+base)...)
	}
	return files
}

// createFile opens name for writing.
func (sh *shell) createFile(name string, appends bool) *stream {
	if device, ok := sh.lookupDevice(name); ok {
		return device
	}
	f := sh.getFileState(name)
	if f.pipe != nil {
		return &stream{write: f.pipe}
	}
	if !appends {
		f.written.Reset()
		f.isReplaced = true
	}
	target := sh.resolvePath(name)
	sh.checkProtection(toolcall.Write{Path: target})
	return &stream{write: func(text string) {
		sh.checkWrite(toolcall.Write{Path: target, New: text, Whole: !appends})
		f.written.WriteString(text)
	}}
}

// readFile returns the text of the file name, or of the files that it matches as a glob.
func (sh *shell) readFile(name string) string { return sh.readMatching(name, true) }

// readMatching is readFile, but unless expand is true it omits the files on disk that a broad glob matches.
func (sh *shell) readMatching(name string, expand bool) string {
	if name == "-" {
		return sh.readStdin()
	}
	if device, ok := sh.lookupDevice(name); ok {
		return device.drain()
	}
	if isEnvironmentDrive(name) {
		return sh.readEnvironmentDrive(name)
	}
	// A program that cannot open a file prints its name.
	sh.printError(taint.Extract(name))

	f := sh.getFileState(name)
	if f.original == "" {
		f.original = sh.classifyFile(name)
	}
	text := f.written.String()
	if text == "" || taint.IsTainted(f.original) {
		text += f.original
	}
	if !secretpath.IsGlob(name) {
		return text
	}
	if expand || strings.HasPrefix(path.Base(name), ".") {
		if f.matches == "" {
			f.matches = sh.classifyMatches(sh.resolvePath(name))
		}
		text += f.matches
	}
	return text + sh.findWrittenTaint(sh.resolvePath(name))
}

// readFiles returns the text of the files in names, or of stdin if names is empty.
func (sh *shell) readFiles(names []string) string {
	if len(names) == 0 {
		return sh.readStdin()
	}
	var text strings.Builder
	for _, name := range names {
		text.WriteString(sh.consumeByteBudget(sh.readFile(name)))
	}
	return text.String()
}

// readTree is readFile for a program that recurses into directories.
func (sh *shell) readTree(name string) string {
	if dir := sh.resolvePath(name); sh.paths.IsSecretDirectory(dir) || sh.isVaultDirectory(dir) {
		return sh.taints.Intern(taint.Source{RuleID: "secret-folder", Description: "the secret files in " + name, SafeAlternative: fillFileOperand("find FILE -type f", name)})
	}
	return sh.readMatching(name, false)
}

// checkStrictMode denies, in strict mode only, a secret file named in args.
func (sh *shell) checkStrictMode(args []string) {
	if sh.config.Mode != config.Strict {
		return
	}
	for _, arg := range args {
		if !strings.ContainsAny(arg, " \n") {
			sh.classifyFile(extractPath(arg))
		}
	}
}

// extractPath returns the path in an argument such as --env-file=path or @path.
func extractPath(arg string) string { return arg[strings.LastIndexAny(arg, "=@")+1:] }

// checkWrite denies a write that would destroy a secret or lower protection.
func (sh *shell) checkWrite(w toolcall.Write) {
	sh.recordPath(pathindex.Operand, w.Path)
	sh.checkProtection(w)
	sh.checkMaskWrite(w)
}

// classifyFile returns the taint marker for the content of the file name.
func (sh *shell) classifyFile(name string) string {
	if strings.TrimSuffix(name, ".bak") == taint.SecretPath {
		return sh.taints.Intern(taint.Source{RuleID: "secret-file", Description: "a file that a variable names as holding credentials", SafeAlternative: "safe-env"})
	}
	sh.recordPath(pathindex.Operand, name)
	resolved, policy := sh.resolvePath(name), sh.paths.WithVariables(sh.getAssignedPath)
	switch {
	case secretpath.IsGlob(name) && (sh.isRemote || !filesystem.Exists(resolved)): // app/[id]/page.tsx is a file
		return sh.taintFile(name, policy.ClassifyGlob(resolved))
	case !sh.isLocalPath(resolved):
		return sh.taintFile(name, policy.ClassifyName(resolved))
	default:
		return sh.taintFile(name, policy.Classify(resolved))
	}
}

// getAssignedPath returns the absolute path that the command assigned to a variable, or "".
func (sh *shell) getAssignedPath(variable string) string {
	value, _ := sh.lookupAssigned(variable)
	if value == "" || taint.HasMarker(value) {
		return ""
	}
	return sh.resolvePath(value)
}

// getDefaultPath returns the default of a path variable such as CODEX_HOME, which the agent's shell may set although the
// hook's environment does not. For other variables it returns taint.Unknown.
func (sh *shell) getDefaultPath(variable string) string {
	for _, relocation := range rules.ListRelocations() {
		if relocation.EnvVar == variable && relocation.Subdirectory == "" {
			return path.Join(sh.getHome(), relocation.Default)
		}
	}
	return taint.Unknown
}

func (sh *shell) taintFile(name string, rule *rules.PathRule) string {
	if rule == nil {
		return taint.Unknown
	}
	source := taint.Source{
		RuleID: rule.ID, Description: name + ", " + rule.Description,
		Encoding: rule.Encoding, PublicColumns: rule.Columns, SecretFields: rule.SecretTopLevelKeys,
	}
	source.SafeAlternative, source.View = sh.formatFileAlternative(name, rule), rule.SelectView()
	if sh.config.Mode == config.Strict && !sh.outputAllowed {
		alternative := "ls -l FILE" // a redirection to another view is a use too
		if source.View == rules.PairsView {
			alternative = source.View.FormatFileCommand()
		}
		sh.deny(Verdict{Rule: "strict", Reason: "strict mode denies any use of " + source.Description + ".", SafeAlternative: fillFileOperand(alternative, name)})
	}
	if !sh.isRemote {
		source.File = sh.resolvePath(name)
	}
	return sh.taints.Intern(source)
}

// findWrittenTaint returns the taint that the call has written to the files that match glob.
func (sh *shell) findWrittenTaint(glob string) (tainted string) {
	if len(sh.taints.Sources()) == 0 {
		return ""
	}
	sh.stepCount += len(sh.files) / 8
	for name, f := range sh.files {
		if matched, _ := path.Match(glob, name); matched {
			tainted = taint.Extract(tainted, f.written.String())
		}
	}
	return tainted
}

// classifyMatches returns the taint marker of the first secret file on disk that matches glob.
func (sh *shell) classifyMatches(glob string) string {
	if !sh.isLocalPath(glob) {
		return taint.Unknown
	}
	for _, name := range sh.expandGlob(glob) {
		sh.stepCount++
		if rule := sh.paths.Classify(name); rule != nil {
			return sh.taintFile(name, rule)
		}
	}
	return taint.Unknown
}
