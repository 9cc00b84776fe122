package guard

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"secrets-guard/internal/inventory/dotenv"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
	"secrets-guard/shellparse"
)

// Limits on the length of the command that a denial advises.
const maxAdvisedEntries, maxAdvisedFiles = 12, 100

const lossPhrase = ", and its secret values would be lost. "

func (sh *shell) describeOverwrite(change *fileChange) Verdict {
	subject := change.name + ", " + change.rule.Description + lossPhrase
	verdict := Verdict{Rule: "secret-overwrite", SafeAlternative: sh.formatFileAlternative(change.name, change.rule)}
	switch {
	case change.removed:
		verdict.Reason = "this would delete " + subject + "If the file must go, ask the user to delete it."
	case change.rule.Format == rules.DotenvFormat || change.rule.Format == rules.ShellFormat:
		verdict.Reason = "this would replace " + subject + "Change one variable at a time with `secretsctl env set FILE NAME=VALUE`, where --generate in place of a value makes a random secret. To replace the whole file, ask the user."
		verdict.SafeAlternative = sh.adviseEnvSet(change)
	case change.rule.Encoding == rules.Pairs:
		verdict.Reason = "this would replace " + subject + "Edit only the lines that change, and append new ones with >>. To replace the whole file, ask the user."
		verdict.SafeAlternative = sh.adviseLineEdits(change)
	default:
		verdict.Reason = "this would replace " + subject + "Edit only the part that changes, write to a new path, or ask the user to replace the file."
	}
	return verdict
}

// A settingChange is a non-secret entry of a denied write that the file does not have yet.
type settingChange struct {
	name, value string
	prefix      string // the text before "=" in the file's line, or "" for a new variable
}

// listSettingChanges returns the part of the denied write that drops no value.
func (sh *shell) listSettingChanges(change *fileChange) (settings []settingChange) {
	old := dotenv.Parse(change.content)
	oldEntries := map[string]dotenv.Entry{}
	for _, entry := range old.Entries {
		oldEntries[entry.Name] = entry
	}
	source, isCopy := sh.copies[change.path]
	if isCopy && sh.loadSecretFile(source) != nil {
		return nil
	}
	for _, entry := range dotenv.Parse([]byte(sh.getNewContent(change))).Entries {
		isPlain := isIdentifier(entry.Name) && (charset.Dotted | charset.Slash | charset.Colon).ContainsAll(entry.Value)
		if !isPlain || redact.IsSecretVariable(entry.Name, entry.Value) || len(settings) == maxAdvisedEntries {
			continue
		}
		current, exists := oldEntries[entry.Name]
		prefix, _, _ := strings.Cut(old.Text[current.Start:current.End], "=")
		switch {
		case !exists:
			settings = append(settings, settingChange{entry.Name, entry.Value, ""})
		case isCopy, current.Value == entry.Value, current.LastLine > current.Line, redact.IsSecretVariable(current.Name, current.Value):
		case strings.TrimSpace(strings.TrimPrefix(prefix, "export ")) == entry.Name:
			settings = append(settings, settingChange{entry.Name, entry.Value, prefix})
		}
	}
	return settings
}

// adviseEnvSet returns a command that applies the settings of the denied write, or else shows the file.
func (sh *shell) adviseEnvSet(change *fileChange) string {
	var commands []string
	for _, setting := range sh.listSettingChanges(change) {
		commands = append(commands, fillFileOperand("secretsctl env set FILE ", change.name)+setting.name+"="+setting.value)
	}
	return cmp.Or(strings.Join(commands, "; "), fillFileOperand("safe-env FILE", change.name))
}

// adviseLineEdits is adviseEnvSet for NAME=value files of other formats, such as INI.
func (sh *shell) adviseLineEdits(change *fileChange) string {
	file := getEditPath(change.name, change.path)
	var commands, added []string
	for _, setting := range sh.listSettingChanges(change) {
		if setting.prefix == "" {
			added = append(added, "'"+setting.name+"="+setting.value+"'")
		} else {
			commands = append(commands, formatLineEdit(change.dialect, file, setting.prefix, setting.value))
		}
	}
	if len(added) > 0 {
		if !strings.HasSuffix(string(change.content), "\n") { // or the first line would extend the last value
			added = append([]string{"''"}, added...)
		}
		if change.dialect == shellparse.POSIX {
			commands = append(commands, `printf '%s\n' `+strings.Join(added, " ")+fillFileOperand(" >> FILE", file))
		} else {
			commands = append(commands, fillFileOperand("Add-Content FILE ", file)+strings.Join(added, ","))
		}
	}
	return cmp.Or(strings.Join(commands, "; "), formatLineEdit(change.dialect, file, "NAME", "new-value"))
}

// getEditPath returns name, or the target if file is a symbolic link, which sed -i would replace with a regular file.
func getEditPath(name, file string) string {
	if info, err := os.Lstat(file); err == nil && info.Mode()&os.ModeSymlink != 0 {
		if target, err := filepath.EvalSymlinks(file); err == nil {
			return filepath.ToSlash(target)
		}
	}
	return name
}

// formatLineEdit returns a command that sets one variable in file and leaves no backup.
// variable and value must contain no quote and no metacharacter other than "/" and ".".
func formatLineEdit(dialect shellparse.Dialect, file, variable, value string) string {
	if dialect != shellparse.POSIX {
		return fillFileOperand("(Get-Content FILE)", file) + " -replace '^" + variable + "=.*', '" + variable + "=" + value + "' | " + fillFileOperand("Set-Content FILE", file)
	}
	inPlace := "sed -i "
	if runtime.GOOS == "darwin" { // BSD sed requires the backup suffix
		inPlace = "sed -i '' "
	}
	return inPlace + "'s/^" + variable + "=.*/" + variable + "=" + strings.ReplaceAll(value, "/", `\/`) + "/' " + fillFileOperand("FILE", file)
}
