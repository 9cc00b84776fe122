package guard

import (
	"slices"
	"strings"

	"secrets-guard/internal/guard/taint"
	"secrets-guard/internal/text/wordset"
)

// gitSummaryFlags replace a diff with names or counts.
const gitSummaryFlags wordset.Set = "--stat --shortstat --numstat --name-only --name-status --summary --raw --quiet -s --no-patch --check"

// runGit models the subcommands that print files from history, apply patches or delete files.
func (sh *shell) runGit(args []string) {
	global, rest := flagSyntax{valueFlags: "-C -c --git-dir --work-tree"}.parseUntil(args, 0)
	if len(rest) == 0 {
		return
	}
	child := sh.fork()
	for _, dir := range global.getValues("-C") {
		child.dir = child.resolvePath(dir)
	}
	subcommand, args := rest[0], rest[1:]
	o := parseOptions(args, "-S -G -L -n --grep --author --format --since --until")
	showsPatch := o.has("-p -u --patch -L")
	child.recordGitDiscard(subcommand, args)
	switch subcommand {
	case "grep":
		sh.lowerCertainty(filesUnlisted)
		gitGrepSyntax := searchSyntax{valueFlags: grepSyntax.valueFlags, quietFlags: grepSyntax.quietFlags + " --name-only"}
		child.runGrep(gitGrepSyntax, slices.DeleteFunc(slices.Clone(args), isExclusion))
	case "ls-files":
		sh.lowerCertainty(filesUnlisted)
		child.runLister(args)
	case "clean":
		sh.print(taint.Unknown)
	case "apply":
		sh.checkPatch(child.readFiles(o.operands))
	case "show", "diff", "blame", "annotate":
		child.printGitContent(o, showsPatch || !o.has(gitSummaryFlags) || subcommand == "blame")
	case "log", "whatchanged", "stash", "diff-tree", "diff-index":
		child.printGitContent(o, showsPatch)
	case "cat-file":
		child.printGitContent(o, !o.has("-e -s -t"))
	default:
		sh.runGenericProgram(sh.lookupProgram("git").Roles, rest)
	}
}

func (sh *shell) printGitContent(o options, showsContent bool) {
	sh.print(taint.Unknown)
	if !showsContent {
		return
	}
	for _, operand := range append(o.operands, o.getValues("-L")...) {
		// REV:PATH, or a path. History may contain what the working copy no longer does.
		name := operand[strings.LastIndexByte(operand, ':')+1:]
		if !isExclusion(operand) && !taint.IsTainted(operand) {
			sh.print(taint.Extract(sh.readMatching(name, false)))
		}
	}
}

func isExclusion(pathspec string) bool { return wordset.Set(":!* :^* :(exclude*").Match(pathspec) }
