package guard

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/guard/taint"
	"secrets-guard/internal/secretpath"
	"secrets-guard/internal/text/wordset"
	"secrets-guard/internal/toolcall"
	"secrets-guard/rules"
	"secrets-guard/shellparse"
)

// recordFileCommand records the files that program deletes, empties or names as its output.
func (sh *shell) recordFileCommand(program string, args []string) {
	switch program {
	case "rm", "unlink", "shred", "remove-item", "del", "erase", "ri":
		if o := sh.parseForDialect(args, ""); !o.has("-whatif --help") {
			for _, name := range o.operands {
				sh.removeFiles(name)
			}
		}
	case "truncate", "clear-content", "clc":
		if o := sh.parseForDialect(args, "-s -r --size --reference"); !wordset.Set("+* >* %*").Match(o.getValue("-s --size")) {
			for _, name := range o.operands {
				for _, file := range sh.expandPath(name) {
					sh.openOutput(file, false)
				}
			}
		}
	case "new-item", "ni":
		if o := sh.parseForDialect(args, ""); o.has("-force") && len(o.operands) > 0 {
			sh.write(sh.openOutput(o.operands[0], false), o.getValue("-value"))
		}
	case "test-path":
		for _, name := range sh.parseForDialect(args, "").operands {
			sh.probed[sh.resolvePath(name)] = true
		}
	case "unzip":
		sh.recordUnzip(args)
	case "sed", "gsed":
		sh.recordSedInPlace(args)
	}
	for _, writer := range rules.Writers {
		if writer.Command.MatchesCommand(program, args) {
			for _, name := range sh.parseForDialect(args, writer.Output).getValues(writer.Output) {
				if isAlsoInput := slices.Contains(args[slices.Index(args, name)+1:], name) && slices.Contains(args, name); !isAlsoInput {
					sh.discardContent(name, truncation)
				}
			}
		}
	}
}

// recordSedInPlace records a `sed -i` whose script keeps no value, such as s/=.*/=/.
func (sh *shell) recordSedInPlace(args []string) {
	isInPlaceFlag := wordset.Set("-i --in-place").Contains // with a suffix, the backup keeps the values
	if !slices.ContainsFunc(args, isInPlaceFlag) {
		return
	}
	args = slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "" || isInPlaceFlag(arg) })
	o := parseOptions(args, "-e -f --expression --file")
	scripts, files := o.splitScript("-e --expression", "-f --file")
	deletesAll := slices.ContainsFunc(scripts, wordset.Set("d 1,$d").Contains)
	for _, name := range files {
		if file := sh.resolvePath(name); sh.isRemote || sh.loadSecretFile(file) == nil {
			continue
		}
		if deletesAll || selectsFewLines("sed", args) || !taint.IsTainted(sh.captureOutput(func(child *shell) { child.runSed(args) })) {
			sh.discardContent(name, replacement)
		}
	}
}

// checkCopiedMasks denies replacing destination with a file on disk that an earlier call filled with masks.
func (sh *shell) checkCopiedMasks(source, destination string) {
	from, to := sh.resolvePath(source), sh.resolvePath(destination)
	replacesFile := !sh.isRemote && sh.absent[to] == 0 && filesystem.Exists(to)
	if !replacesFile || sh.getFileState(source).written.Len() > 0 {
		return
	}
	content, _ := filesystem.ReadLimited(from, maxReadBytes)
	if text := sanitizeInput(string(content)); hasLiteralMask(text) {
		sh.checkMaskWrite(toolcall.Write{Path: to, New: text, Whole: true})
	}
}

// expandPath returns the files that name matches on disk, or name itself if it is not a glob.
func (sh *shell) expandPath(name string) []string {
	file := sh.resolvePath(name)
	if !sh.isLocalPath(file) || !secretpath.IsGlob(name) || filesystem.Exists(file) {
		return []string{name}
	}
	matches := sh.expandGlob(file)
	sh.stepCount += len(matches)
	return matches
}

// removeFiles records the removal of name. A directory is a credential store such as ~/.ssh, or is looked up in the index.
func (sh *shell) removeFiles(name string) {
	for _, file := range sh.expandPath(name) {
		sh.discardContent(file, removal)
		if dir := sh.resolvePath(file); sh.paths.IsSecretDirectory(dir) {
			for _, entry := range sh.listDirectory(dir) {
				sh.discardContent(path.Join(file, entry), removal)
			}
		} else if info, err := os.Lstat(dir); err == nil && info.IsDir() && sh.isLocalPath(dir) {
			if isWorktree := filesystem.IsFile(dir + "/.git"); isWorktree || isWithin(dir, filepath.ToSlash(sh.config.Root)) {
				sh.removedDirectories = append(sh.removedDirectories, dir)
				sh.removeTree(dir)
			}
		}
	}
}

// listDirectory returns the names in dir, or nil if it is not a local directory.
func (sh *shell) listDirectory(dir string) []string {
	const maxEntries = 2000
	if !sh.isDirectory(dir) { // opening a FIFO would block
		return nil
	}
	handle, err := os.Open(sh.resolvePath(dir))
	if err != nil {
		return nil
	}
	defer handle.Close()
	names, _ := handle.Readdirnames(maxEntries)
	sh.stepCount += len(names)
	return names
}

func (sh *shell) isDirectory(name string) bool {
	if sh.isRemote {
		return false
	}
	info, err := os.Stat(sh.resolvePath(name))
	return err == nil && info.IsDir()
}

// overwritesDestination reports whether a copying program with options o replaces an existing file and keeps no backup.
func (sh *shell) overwritesDestination(program string, o options) bool {
	switch {
	case o.has("--backup --no-clobber --ignore-existing --dry-run -whatif"), strings.HasPrefix(o.getValue("--update"), "none"):
		return false
	case sh.dialect == shellparse.PowerShell:
		return !isMove(program) || o.has("-force")
	case o.has("-b"):
		return false
	case program == "ln":
		return o.has("-f --force")
	case program == "cp" || program == "mv":
		isDeclined := o.has("-i --interactive") && !o.has("-f") && sh.peekStdin() == ""
		return !o.has("-n") && !isDeclined
	default:
		return program != "rsync" || !o.has("-n")
	}
}

func isMove(program string) bool { return wordset.Set("mv move move-item mi").Contains(program) }

// recordCopies records the files that program replaces when it copies or moves source to target.
func (sh *shell) recordCopies(program string, o options, source, target string) {
	kind := replacement
	if wordset.Set("cp copy copy-item cpi scp").Contains(program) && !o.has("--remove-destination") {
		kind = truncation
	}
	overwrites := sh.overwritesDestination(program, o)
	isRsyncDirectory := program == "rsync" && strings.HasSuffix(source, "/")
	copiesEntries := isRsyncDirectory || strings.HasSuffix(source, "/.") || o.has("-T")
	for _, from := range sh.expandPath(source) {
		to := target
		if !copiesEntries && (sh.isDirectory(target) || strings.HasSuffix(target, "/")) {
			to = path.Join(target, path.Base(filepath.ToSlash(from)))
		}
		if !overwrites && filesystem.Exists(sh.resolvePath(to)) {
			continue
		}
		sh.checkCopiedMasks(from, to)
		sh.recordCopy(from, to, kind)
		if isMove(program) && sh.resolvePath(from) != sh.resolvePath(to) {
			sh.discardContent(from, removal)
		} else if !isMove(program) && !o.has("--exclude") {
			for _, entry := range sh.listDirectory(from) {
				sh.recordCopy(path.Join(from, entry), path.Join(to, entry), kind)
			}
		}
	}
}

func (sh *shell) recordCopy(source, destination string, kind changeKind) {
	from, to := sh.resolvePath(source), sh.resolvePath(destination)
	if _, isDevice := sh.lookupDevice(destination); isDevice || from == to || sh.isRemote {
		return
	}
	original, isCopy := sh.copies[from]
	if _, isChanged := sh.visited[from]; !isCopy && !isChanged {
		original = from
	}
	sh.discardContent(destination, kind)
	if original != "" {
		sh.copies[to] = original
	}
}
