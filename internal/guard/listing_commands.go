package guard

import (
	"path"
	"slices"
	"strings"

	"secrets-guard/internal/guard/taint"
	"secrets-guard/internal/text/wordset"
)

// runLister models ls and similar programs, whose output may be read next: `ls .env* | xargs cat`.
func (sh *shell) runLister(args []string) {
	o := sh.parseForDialect(args, "")
	names := slices.Concat(o.operands, o.getValues("-filter -include"))
	if o.has("-r -recurse -filter -include") {
		sh.lowerCertainty(filesUnlisted)
	}
	if len(names) == 0 {
		names = []string{taint.Unknown}
	}
	for _, name := range names {
		switch {
		case isEnvironmentDrive(name) && o.has("-name"):
			sh.print(taint.AnyName + "\n")
		case isEnvironmentDrive(name):
			sh.print(sh.readEnvironmentDrive(name) + "\n")
		default:
			sh.print(name + "\n")
		}
	}
}

func (sh *shell) printMappedOperands(args []string, transform func(string) string) {
	for _, operand := range parseOptions(args, "").operands {
		sh.print(transform(operand) + "\n")
	}
}

// runFind represents the files that find matches by the globs in args.
func (sh *shell) runFind(args []string) {
	args = slices.DeleteFunc(slices.Clone(args), wordset.Set("-H -L -P -E").Contains)
	start := slices.IndexFunc(args, wordset.Set("-* ( !").Match)
	if start < 0 {
		start = len(args)
	}
	globs, commands := parseFindExpression(args[start:])
	found := sh.joinSearchPaths(args[:start], globs)
	found = append(found, sh.findNestedSecretFiles(found, args[start:])...)
	if len(globs) > 0 && slices.Contains(args, "-delete") {
		for _, name := range found {
			sh.removeFiles(name)
		}
	}
	if len(commands) == 0 {
		sh.print(strings.Join(found, "\n") + "\n")
	}
	for _, command := range commands {
		sh.execForEach(command, "{}", found)
	}
}

// findNestedSecretFiles returns the indexed files in subdirectories that match patterns, which find reports for
// expression. Unless expression deletes, only the patterns of secret names count. It returns nil if expression has a
// test whose result is unknown.
func (sh *shell) findNestedSecretFiles(patterns, expression []string) (found []string) {
	if slices.ContainsFunc(expression, wordset.Set("-maxdepth -empty -size -newer* -?time -?min -regex -iregex -user -perm").Match) {
		return nil
	}
	isExcluded := func(name string) bool {
		for i := 1; i < len(expression); i++ {
			isNegated := i > 1 && wordset.Set("! -not").Contains(expression[i-2]) || i+1 < len(expression) && expression[i+1] == "-prune"
			if pattern := strings.TrimPrefix(expression[i], "./"); isNegated && wordset.Set("-path -name").Contains(expression[i-1]) &&
				wordset.Set(pattern+" "+pattern+"/* */"+pattern+" */"+pattern+"/*").Match(name) {
				return true
			}
		}
		return false
	}
	for _, pattern := range patterns {
		dir, glob := path.Split(sh.resolvePath(pattern))
		if !sh.isLocalPath(dir+glob) || !slices.Contains(expression, "-delete") && sh.paths.ClassifyGlob(dir+glob) == nil {
			continue
		}
		for _, file := range sh.listIndexedFiles(path.Clean(dir)) {
			name := path.Join(path.Dir(pattern), strings.TrimPrefix(file, dir))
			if matches, _ := path.Match(glob, path.Base(file)); matches && path.Dir(file) != path.Clean(dir) && !isExcluded(name) && len(found) < maxAdvisedFiles {
				found = append(found, name)
			}
		}
	}
	return found
}

// parseFindExpression returns the name patterns and the commands in the find expression args.
func parseFindExpression(args []string) (globs []string, commands [][]string) {
	for i := 0; i < len(args); i++ {
		switch {
		case wordset.Set("-exec -execdir -ok -okdir").Contains(args[i]):
			length := slices.IndexFunc(args[i+1:], wordset.Set("; +").Contains)
			if length < 0 {
				length = len(args) - i - 1
			}
			commands, i = append(commands, args[i+1:i+1+length]), i+length
		case wordset.Set("-name -iname -path -ipath -wholename").Contains(args[i]) && i+1 < len(args):
			negated := i > 0 && (args[i-1] == "!" || args[i-1] == "-not")
			if pruned := i+2 < len(args) && args[i+2] == "-prune"; !negated && !pruned {
				globs = append(globs, args[i+1])
			}
			i++
		}
	}
	return globs, commands
}

func (sh *shell) joinSearchPaths(dirs, globs []string) (found []string) {
	sh.lowerCertainty(filesUnlisted)
	if len(dirs) == 0 {
		dirs = []string{"."}
	}
	for _, dir := range dirs {
		for _, glob := range globs {
			found = append(found, path.Join(dir, glob))
		}
		if len(globs) == 0 && sh.paths.IsSecretDirectory(sh.resolvePath(dir)) {
			found = append(found, dir+"/*")
		} else if len(globs) == 0 {
			found = append(found, dir)
		}
	}
	return found
}

func (sh *shell) runFd(args []string) {
	var command []string
	if i := slices.IndexFunc(args, wordset.Set("-x -X --exec --exec-batch").Contains); i >= 0 {
		args, command = args[:i], args[i+1:]
	}
	o := parseOptions(args, "-e -t -d -E --extension --type --max-depth --exclude")
	patterns, dirs := o.splitScript("", "")
	var globs []string
	for _, pattern := range patterns {
		globs = append(globs, patternToFileName(pattern))
	}
	for _, extension := range o.getValues("-e --extension") {
		globs = append(globs, "*."+extension)
	}
	found := sh.joinSearchPaths(dirs, globs)
	switch {
	case len(command) == 0:
		sh.print(strings.Join(found, "\n") + "\n")
	case slices.Contains(command, "{}"):
		sh.execForEach(command, "{}", found)
	default:
		sh.fork().execProgram(slices.Concat(command, found))
	}
}

// patternToFileName converts a regular expression such as ^\.env$ to the name that it matches.
func patternToFileName(pattern string) string {
	return strings.ReplaceAll(strings.Trim(pattern, "^$"), `\`, "")
}
