package guard

import (
	"path"
	"path/filepath"
	"strings"

	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/guard/taint"
	"secrets-guard/internal/inventory/automatic"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/toolcall"
	"secrets-guard/rules"
	"secrets-guard/shellparse"
)

// hasLiteralMask reports whether text contains a mask as the redactor prints it, such as <REDACTED:32>.
func hasLiteralMask(text string) bool { return len(redact.FindMasks(text)) > 0 }

// checkMaskWrite denies w if it replaces a real value, which the model cannot restore, with a mask.
func (sh *shell) checkMaskWrite(w toolcall.Write) {
	isMasked := sh.taints.ContainsSource(w.New, func(source taint.Source) bool { return source.Redaction == taint.Redacted })
	// Output that may have no mask matters only if it replaces a file that the call has read.
	isWrittenBack := w.Whole && sh.containsMask(w.New, taint.PossiblyRedacted) && sh.getFileState(w.Path).original != ""
	writesMask := isMasked || isWrittenBack || hasLiteralMask(w.New)
	if !writesMask && !hasLiteralMask(w.Old) {
		return
	}
	var content []byte
	if !sh.isRemote {
		content, _ = filesystem.ReadLimited(w.Path, maxCommandBytes)
	}
	if w.Whole {
		w.Old = string(content)
	}
	redactor := sh.GetInventoryRedactor(sh.dir)
	// In a host that matches edits loosely, a mask that is absent from the file can match the real value.
	targetsSecret := !w.Whole && hasNewMask(w.Old, string(content)) && len(redactor.Find(content)) > 0
	replacesSecret := writesMask && dropsSecret(redactor, w.Old, w.New)
	configuresMask := (isMasked || hasNewMask(w.New, string(content))) && sh.isConfiguration(w.Path)
	syntax := rules.LookupFileSyntax(strings.ToLower(path.Base(w.Path)))
	codesMask := syntax.IsSource && !sh.isDocumentation(w.Path) && usesMaskInSource(w.New, string(content))
	if targetsSecret || replacesSecret || configuresMask || codesMask {
		sh.deny(sh.describeMaskWrite(w.Path, syntax, targetsSecret || replacesSecret))
	}
}

// describeMaskWrite returns the denial of a mask in file. If replacesValue is false, the mask is a new value there.
func (sh *shell) describeMaskWrite(file string, syntax rules.FileSyntax, replacesValue bool) Verdict {
	verdict := Verdict{
		Rule: "mask-write", MaskTarget: file,
		Reason:          "this would write a mask into " + path.Base(file) + " where a real value belongs, and the value would be lost. ",
		SafeAlternative: formatLineEdit(sh.dialect, getEditPath(file, file), "NAME", "new-value"),
	}
	if syntax.Assignment != "" && sh.dialect == shellparse.POSIX {
		oldValue := ".*"
		if strings.HasPrefix(syntax.Value, `"`) {
			oldValue = `"[^"]*"`
		}
		script := `s/\(` + syntax.Assignment + `\)` + oldValue + `/\1` + syntax.Value + "/"
		verdict.SafeAlternative = strings.Replace(verdict.SafeAlternative, "s/^NAME=.*/NAME=new-value/", script, 1)
	}
	if rule := sh.paths.ClassifyName(file); rule != nil && rule.DetectFormat(file) == rules.DotenvFormat {
		verdict.SafeAlternative = fillFileOperand("secretsctl env set FILE NAME=new-value", file)
	}
	switch {
	case replacesValue || sh.paths.ClassifyName(file) != nil:
		verdict.Reason += "Make a narrow edit that leaves the masked lines alone."
	case syntax.Reference != "":
		verdict.Reason += "Refer to the value as " + syntax.Reference + ", and keep it in a file that git ignores, such as .env."
	default:
		verdict.Reason += "Have the program read the value from its environment, and keep it in a file that git ignores, such as .env."
	}
	return verdict
}

// GetInventoryRedactor returns the redactor that produced the masks. Few calls need it, so it is built on first use.
func (g *Guard) GetInventoryRedactor(dir string) *redact.Redactor {
	g.inventoryOnce.Do(func() { g.inventoryRedactor = automatic.NewRedactor(g.env, g.config, filepath.FromSlash(dir)).Redactor })
	return g.inventoryRedactor
}

// hasNewMask reports whether text has a mask that content does not.
func hasNewMask(text, content string) bool {
	checked := map[string]bool{}
	for _, span := range redact.FindMasks(text) {
		mask := text[span.Start:span.End]
		if !checked[mask] && !strings.Contains(content, mask) {
			return true
		}
		checked[mask] = true
	}
	return false
}

// dropsSecret reports whether old has a secret that replacement lacks.
func dropsSecret(redactor *redact.Redactor, old, replacement string) bool {
	kept := map[string]bool{}
	for _, span := range redactor.Find([]byte(replacement)) {
		kept[replacement[span.Start:span.End]] = true
	}
	for _, span := range redactor.Find([]byte(old)) {
		if !kept[old[span.Start:span.End]] {
			return true
		}
	}
	return false
}

// isConfiguration reports whether a program would read a mask in file as a value.
func (sh *shell) isConfiguration(file string) bool {
	name := strings.ToLower(file)
	return !sh.isDocumentation(file) && (sh.paths.ClassifyName(name) != nil || rules.ConfigurationFiles.Match(path.Base(name)))
}

// isDocumentation reports whether file is a note, a document or a test, which may mention a mask.
func (sh *shell) isDocumentation(file string) bool {
	name := strings.ToLower(file)
	// Only the project-relative part of the path indicates the file's purpose.
	relative := "/" + strings.TrimPrefix(name, strings.ToLower(sh.dir)+"/")
	if strings.HasPrefix(relative, "//") {
		relative = "/" + path.Base(name)
	}
	return rules.DocumentationPaths.Match(relative)
}
