package guard

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/guard/filterexpr"
	"secrets-guard/internal/guard/taint"
	"secrets-guard/internal/redact"
	"secrets-guard/rules"
)

// applyFilter returns the output of a line filter with the given analysis for the input text.
func (sh *shell) applyFilter(text string, result filterexpr.Result) string {
	var extra strings.Builder
	for _, name := range result.Variables {
		extra.WriteString(sh.getIndirectVariable(strings.ReplaceAll(name, filterexpr.AnyKey, taint.AnyName)))
	}
	for _, name := range result.Files {
		extra.WriteString(sh.taints.Transform(sh.readFile(name)))
	}
	for _, command := range result.Commands {
		extra.WriteString(sh.taints.Transform(sh.captureOutput(func(child *shell) { child.runText(command) })))
	}
	return sh.applyEffect(text, result) + extra.String()
}

func (sh *shell) applyEffect(text string, result filterexpr.Result) string {
	switch result.Effect {
	case filterexpr.PrintsNoInput:
		return untaintedOutput
	case filterexpr.PrintsNamesOnly:
		return sh.dropValues(sh.checkValuesRemoved(text, result.RemovesValue))
	case filterexpr.PrintsSectionHeaders:
		return sh.selectMatchingLines(text, []string{`^\[`}, filterexpr.Basic)
	case filterexpr.PrintsFields:
		return sh.selectFields(text, result.Separator, result.Fields)
	case filterexpr.RemovesPassword:
		return sh.taints.RemovePasswords(text)
	case filterexpr.PreservesInput:
		return sh.taints.FilterLines(text)
	default:
		return sh.taints.Transform(text)
	}
}

// checkValuesRemoved returns text if removesValue is true of every secret line in it. Otherwise it returns the secrets
// whose values remain, in a form that no names-only filter removes.
func (sh *shell) checkValuesRemoved(text string, removesValue func(line string) bool) string {
	if removesValue == nil {
		return text
	}
	var remaining strings.Builder
	checked := map[string]bool{}
	for line := range strings.Lines(text) {
		index := taint.Index(line)
		if index < 0 || checked[line] {
			continue
		}
		checked[line] = true
		prefix := line[:index] // the name in `echo NAME=$VALUE`, or the location that grep -n adds
		remaining.WriteString(sh.taints.MapSources(taint.Extract(line), func(source taint.Source) string {
			sourceLines := []string{"value"}
			if !strings.Contains(prefix, "=") {
				sourceLines = sh.readSecretLines(source)
			}
			if !slices.ContainsFunc(sourceLines, func(sourceLine string) bool { return !sh.consumeStep() || !removesValue(prefix+sourceLine) }) {
				return ""
			}
			return sh.taintRemainingValue(source, "the filter does not remove the value from every line")
		}))
	}
	if remaining.Len() == 0 {
		return text
	}
	return remaining.String()
}

// readSecretLines returns the NAME=value lines with a secret value in the local environment or files of source.
func (sh *shell) readSecretLines(source taint.Source) (lines []string) {
	if source.IsEnvironment || strings.HasSuffix(source.File, "/environ") {
		for name, value := range sh.env.All() {
			if redact.IsSecretVariable(name, value) {
				lines = append(lines, name+"="+value)
			}
		}
		return lines
	}
	for _, file := range listSourceFiles(source) {
		content, err := filesystem.ReadLimited(file, maxReadBytes)
		if errors.Is(err, fs.ErrNotExist) || source.Encoding != rules.Pairs {
			continue
		}
		for line := range strings.Lines(string(content)) {
			label, value, found := strings.Cut(line, "=")
			name := strings.TrimSpace(strings.TrimPrefix(strings.TrimLeft(label, "# \t"), "export "))
			if found && redact.IsSecretVariable(name, strings.Trim(value, " \t\"'\r\n")) {
				lines = append(lines, strings.TrimSuffix(line, "\n"))
			}
		}
	}
	return lines
}
