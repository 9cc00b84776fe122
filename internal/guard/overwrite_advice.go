package guard

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"secrets-guard/internal/toolcall"
	"secrets-guard/shellparse"
)

// adviseKeepingFiles returns verdict with a version of the command of call that loses no value of sh.lostChanges:
// one that excludes the files or, inside the project, one that copies them first.
func (g *Guard) adviseKeepingFiles(call toolcall.Call, sh *shell, verdict Verdict) Verdict {
	if sh.dialect != shellparse.POSIX || len(sh.lostChanges) == 0 || len(sh.lostChanges) > maxAdvisedFiles {
		return verdict
	}
	for _, candidate := range [...]struct{ command, explanation string }{
		{sh.excludeLostFiles(call.Command), "The command below excludes the secret files."},
		{sh.copyLostFiles(call.Command), "The command below saves a copy first; tell the user its path."},
	} {
		call.Command = candidate.command
		if call.Command != "" && g.redactor.MaskString(call.Command) == call.Command && !g.runCall(call, false).verdict.Denied() {
			reason, _, _ := strings.Cut(verdict.Reason, lossPhrase)
			verdict.Reason, verdict.SafeAlternative = reason+lossPhrase+candidate.explanation, call.Command
			break
		}
	}
	return verdict
}

// excludeLostFiles returns command with a flag of `git clean` for each lost file, or "" if it has no such subcommand.
func (sh *shell) excludeLostFiles(command string) string {
	var flags []string
	for _, change := range sh.lostChanges {
		for _, pattern := range change.exclusions {
			if flag := fillFileOperand(" -e FILE", pattern); !slices.Contains(flags, flag) {
				flags = append(flags, flag)
			}
		}
	}
	offset := sh.lostChanges[0].commandOffset
	for _, stage := range slices.Concat(shellparse.FindPipelines(command, offset)...) {
		for _, word := range stage.Words {
			if len(flags) > 0 && stage.Contains(offset) && word.Slice(command) == "clean" {
				return replaceRange(command, word, "clean"+strings.Join(flags, ""))
			}
		}
	}
	return ""
}

// copyLostFiles returns command after a private copy of each lost file. It returns "" if a file is outside the
// project, or is written directly, for which a narrow edit is the better advice.
func (sh *shell) copyLostFiles(command string) string {
	steps := []string{"(umask 077; mkdir -p ~/.secrets"}
	var used []string
	for _, change := range sh.lostChanges {
		isInProject := slices.ContainsFunc(append([]string{filepath.ToSlash(sh.config.Root)}, sh.removedDirectories...), func(dir string) bool {
			return isWithin(change.path, dir)
		})
		if !change.removed && !change.isIndirect || !isInProject {
			return ""
		}
		backup := sh.findUnusedSecretFile("backup-"+strings.TrimPrefix(path.Base(change.path), "."), used...)
		used = append(used, backup)
		steps = append(steps, fillFileOperand("cp FILE", sh.formatPath(change.path))+fillFileOperand(" FILE", backup))
	}
	if command = strings.TrimSpace(command); sh.isCompound {
		command = "{ " + command + "\n}"
	}
	return strings.Join(steps, " && ") + ") && " + command
}
