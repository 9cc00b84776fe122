package guard

import (
	"context"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/guard/taint"
	"secrets-guard/internal/inventory/pathindex"
	"secrets-guard/internal/scan/git"
	"secrets-guard/internal/text/wordset"
	"secrets-guard/rules"
)

// queryTimeout bounds all the read-only queries of git, tar and unzip for one evaluation.
const queryTimeout = 2 * time.Second

func (sh *shell) newQueryContext() (context.Context, context.CancelFunc) {
	if sh.queryDeadline.IsZero() {
		sh.queryDeadline = time.Now().Add(queryTimeout)
	}
	return context.WithDeadline(context.Background(), sh.queryDeadline)
}

// listIndexedFiles returns the files in the inventory's index that are dir or are below it. An empty dir matches all.
func (sh *shell) listIndexedFiles(dir string) (files []string) {
	if sh.index == nil {
		sh.index = pathindex.Load(sh.env, sh.paths, filepath.FromSlash(sh.startDir))
	}
	sh.stepCount += len(sh.index.Files) / 256
	for _, file := range sh.index.Files {
		if name := filepath.ToSlash(file.Path); dir == "" || isWithin(name, dir) {
			files = append(files, name)
		}
	}
	return files
}

func isWithin(file, dir string) bool {
	rest, ok := strings.CutPrefix(file, dir)
	return ok && (rest == "" || rest[0] == '/')
}

// formatPath returns file relative to the call's directory if it is inside, and otherwise unchanged.
func (sh *shell) formatPath(file string) string { return strings.TrimPrefix(file, sh.startDir+"/") }

// discardIndexedFile is discardContent for an absolute path that the command does not name.
func (sh *shell) discardIndexedFile(file string, kind changeKind) *fileChange {
	change := sh.discardContent(file, kind)
	if change != nil {
		change.name = sh.formatPath(file)
	}
	return change
}

// removeTree records the removal of the secret files below dir. It omits keys and certificates, which scripts generate.
func (sh *shell) removeTree(dir string) (changes []*fileChange) {
	if rules.IsDependencyDirectory(path.Base(dir)) {
		return nil
	}
	for _, file := range sh.listIndexedFiles(dir) {
		if rule := sh.paths.Classify(file); rule != nil && (file == dir || rule.Encoding != rules.PEM) {
			if change := sh.discardIndexedFile(file, removal); change != nil {
				changes = append(changes, change)
			}
		}
	}
	return changes
}

// readSurvivingCopies returns the texts that may still have the values of the removed file: its last
// commit, and the secret files that the call does not change.
func (sh *shell) readSurvivingCopies(file string) (texts []string) {
	for _, other := range sh.listIndexedFiles("") {
		if _, isChanged := sh.visited[other]; !isChanged && !filesystem.IsSameFile(other, file) && sh.consumeStep() {
			content, _ := filesystem.ReadLimited(other, maxReadBytes)
			texts = append(texts, string(content))
		}
	}
	if repository := git.FindEnclosing(sh.env, filepath.Dir(file)); repository != nil && !slices.ContainsFunc(sh.removedDirectories, func(dir string) bool {
		return isWithin(filepath.ToSlash(repository.Root)+"/.git", dir)
	}) {
		ctx, cancel := sh.newQueryContext()
		defer cancel()
		texts = append(texts, repository.ReadVersion(ctx, "HEAD", file))
	}
	return texts
}

// findRepository returns the repository in which git would run with args, or nil if that or an argument is unknown.
func (sh *shell) findRepository(args []string) *git.Repository {
	if !sh.isLocalPath(sh.dir) || slices.ContainsFunc(args, taint.HasMarker) {
		return nil
	}
	return git.FindEnclosing(sh.env, filepath.FromSlash(sh.dir))
}

// recordGitDiscard records the secret files whose uncommitted content the git subcommand discards.
func (sh *shell) recordGitDiscard(subcommand string, args []string) {
	o := parseOptions(args, "-s --source -b -B -c -C -m --message")
	switch subcommand {
	case "clean":
		sh.recordGitClean(args)
	case "stash":
		if len(o.operands) == 0 || !wordset.Set("list show").Contains(o.operands[0]) {
			sh.isStashed = len(o.operands) == 0 || wordset.Set("push save").Contains(o.operands[0])
		}
	case "rm":
		if o.has("-f --force") && !o.has("--cached -n --dry-run") { // otherwise git keeps a modified file
			sh.recordGitCheckout(o.operands, false)
		}
	case "worktree":
		if len(o.operands) == 2 && o.operands[0] == "remove" {
			sh.removeFiles(o.operands[1])
		}
	case "reset":
		if o.has("--hard") {
			sh.recordGitCheckout([]string{":/"}, false)
		}
	case "restore":
		if isStaged := o.has("-S --staged"); !isStaged || o.has("-W --worktree") {
			sh.recordGitCheckout(o.operands, !isStaged)
		}
	case "checkout", "switch":
		if o.has("-f --force --discard-changes") && !slices.Contains(args, "--") {
			sh.recordGitCheckout([]string{":/"}, false)
		} else if subcommand == "checkout" && !o.has("-b -B") {
			// A revision among the operands matches no file, and replaces the index's version too.
			sh.recordGitCheckout(o.operands, len(o.operands) == 1 || slices.Index(args, "--") == 0)
		}
	}
}

// recordGitCheckout records the tracked secret files that match pathspecs. Values that are committed, or staged
// if keepsIndex is true, are not lost.
func (sh *shell) recordGitCheckout(pathspecs []string, keepsIndex bool) {
	repository := sh.findRepository(pathspecs)
	if repository == nil || len(pathspecs) == 0 || sh.isStashed {
		return
	}
	candidates := sh.listIndexedFiles(filepath.ToSlash(repository.Root))
	if len(candidates) == 0 {
		return
	}
	ctx, cancel := sh.newQueryContext()
	defer cancel()
	for _, file := range repository.ListCheckedOut(ctx, sh.dir, pathspecs) {
		if !slices.Contains(candidates, filepath.ToSlash(file)) {
			continue
		}
		if change := sh.discardIndexedFile(filepath.ToSlash(file), replacement); change != nil {
			change.isIndirect, change.newText = true, repository.ReadVersion(ctx, "HEAD", file)
			if keepsIndex {
				change.newText += "\n" + repository.ReadVersion(ctx, "", file)
			}
		}
	}
}

// recordGitClean records the secret files that `git clean` deletes, with the flags that exclude each.
func (sh *shell) recordGitClean(args []string) {
	o, repository := parseOptions(args, "-e --exclude"), sh.findRepository(args)
	if repository == nil || o.has("-n --dry-run -i --interactive") {
		return
	}
	flags := slices.DeleteFunc([]string{"-d", "-x", "-X"}, func(flag string) bool { return !o.has(wordset.Set(flag)) })
	for _, pattern := range o.getValues("-e --exclude") {
		flags = append(flags, "--exclude="+pattern)
	}
	root := filepath.ToSlash(repository.Root)
	for _, entry := range sh.previewClean(repository, flags, o.operands) {
		for _, change := range sh.removeTree(filepath.ToSlash(entry)) {
			pattern := strings.TrimPrefix(change.path, root)
			change.commandOffset, change.exclusions = sh.commandOffset, []string{pattern}
			if o.has("-X") { // it deletes what is ignored, so the file and its directories must not be
				for change.exclusions = nil; pattern != "/" && pattern != "."; pattern = path.Dir(pattern) {
					change.exclusions = append(change.exclusions, "!"+pattern)
				}
			}
		}
	}
}

// previewClean returns paths that include the secret files that `git clean` deletes. A complete preview visits
// every file of node_modules, so it asks about the secret files first, and that answer applies after a timeout.
func (sh *shell) previewClean(repository *git.Repository, flags, operands []string) []string {
	ctx, cancel := sh.newQueryContext()
	defer cancel()
	if len(operands) == 0 && !slices.Contains(flags, "-d") { // git enters no untracked directory
		return repository.PreviewClean(ctx, sh.dir, flags, nil)
	}
	scope := sh.dir
	if len(operands) > 0 {
		scope = filepath.ToSlash(repository.Root)
	}
	var pathspecs []string
	for _, file := range sh.listIndexedFiles(scope) {
		pathspecs = append(pathspecs, ":(literal,top)"+strings.TrimPrefix(file, filepath.ToSlash(repository.Root)+"/"))
	}
	if len(pathspecs) == 0 {
		return nil
	}
	entries := repository.PreviewClean(ctx, sh.dir, flags, pathspecs)
	if len(operands) == 0 || len(entries) == 0 {
		return entries
	}
	pathspecs = nil
	for _, operand := range operands {
		pathspecs = append(append(pathspecs, operand), sh.expandPath(operand)...)
	}
	if exact := repository.PreviewClean(ctx, sh.dir, flags, pathspecs); ctx.Err() == nil {
		return exact
	}
	return entries
}

// recordTarExtraction records the secret files that `tar -x` with the options o replaces.
func (sh *shell) recordTarExtraction(o options) {
	keepsFiles := o.has("-k --keep-old-files --skip-old-files --keep-newer-files --backup")
	if !o.has("-x --extract --get") || keepsFiles || o.has("--strip-components --transform -X -T") {
		return
	}
	archive := sh.resolvePath(o.getValue("-f --file"))
	list := []string{"-tf", archive}
	for _, pattern := range o.getValues("--exclude") {
		list = append(list, "--exclude="+pattern)
	}
	sh.recordExtraction("tar", archive, o.getValue("-C --directory"), slices.Concat(list, []string{"--"}, o.operands), []string{"-xOf", archive, "--"})
}

// recordUnzip records the secret files that `unzip -o` replaces.
func (sh *shell) recordUnzip(args []string) {
	o := parseOptions(args, "-d -P")
	if !o.has("-o") || o.has("-j -l -t -p -c -P") || len(o.operands) == 0 {
		return
	}
	archive, selection := sh.resolvePath(o.operands[0]), o.operands[1:]
	if o.has("-x") {
		selection = slices.DeleteFunc(slices.Clone(args[slices.Index(args, "-x")+1:]), func(arg string) bool { return strings.HasPrefix(arg, "-") })
		selection = slices.Insert(selection, 0, "-x")
	}
	sh.recordExtraction("unzip", archive, o.getValue("-d"), slices.Concat([]string{"-Z1", archive}, selection), []string{"-p", archive})
}

// recordExtraction records the secret files in destination that archive has too. With listArgs, program prints the
// names of the members. With printArgs and a name, it prints that member.
func (sh *shell) recordExtraction(program, archive, destination string, listArgs, printArgs []string) {
	dir := sh.resolvePath(path.Clean(destination))
	if !sh.isLocalPath(archive) || !sh.isLocalPath(dir) || !filesystem.IsFile(archive) {
		return
	}
	candidates := sh.listIndexedFiles(dir)
	if len(candidates) == 0 {
		return
	}
	ctx, cancel := sh.newQueryContext()
	defer cancel()
	query := func(args ...string) string {
		cmd := exec.CommandContext(ctx, program, args...)
		cmd.Env, cmd.WaitDelay = []string{"PATH=" + sh.env.Get("PATH"), "LC_ALL=C.UTF-8"}, time.Millisecond // no TAR_OPTIONS
		out, _ := cmd.Output()                                                                              // after a timeout, the first part
		return string(out)
	}
	for member := range strings.SplitSeq(query(listArgs...), "\n") {
		if file := path.Join(dir, member); slices.Contains(candidates, file) {
			if change := sh.discardIndexedFile(file, replacement); change != nil {
				change.isIndirect, change.newText = true, query(append(slices.Clip(printArgs), member)...)
			}
		}
	}
}
