package guard

import (
	"slices"
	"strings"

	"secrets-guard/internal/guard/filterexpr"
	"secrets-guard/internal/guard/taint"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/toolcall"
)

func (sh *shell) runAwk(args []string) {
	o := parseOptions(args, "-F -v -f -i -e --field-separator --assign --file --source")
	scripts, operands := o.splitScript("-e --source", "-f --file")
	program := strings.Join(scripts, "\n")
	if o.has("-i") {
		sh.editInPlace(operands, program)
		return
	}

	var assignments []string
	for _, f := range o.flags {
		switch f.name {
		case "-F", "--field-separator":
			assignments = append(assignments, "FS="+f.value)
		case "-v", "--assign":
			assignments = append(assignments, f.value)
		}
	}
	var files []string
	isRecognized := !o.has("-f --file")
	for _, operand := range operands {
		if name, _, found := strings.Cut(operand, "="); !found || !isIdentifier(name) {
			files = append(files, operand)
			continue
		}
		assignments = append(assignments, operand)
		// A separator that is set between files applies only to the later ones.
		isRecognized = isRecognized && (len(files) == 0 || !strings.HasPrefix(operand, "FS="))
	}
	sh.print(extractLiterals(strings.Join(assignments, " ") + program))

	text := sh.readFiles(files)
	mayReadOtherInput := strings.Contains(program, "ENVIRON") || strings.Contains(program, "getline") || strings.Contains(program, "system")
	if !taint.IsTainted(text) && !mayReadOtherInput {
		sh.print(text)
		return
	}
	if separator := o.getValue("-F --field-separator"); isRecognized && len(assignments) == len(o.getValues("-F --field-separator")) && !taint.HasMarker(program) {
		text, _ = sh.applySelection(text, files, selection{joinsFiles: true, selectLines: filterexpr.ParseAwkSelector(program, separator)})
	}
	result := filterexpr.AnalyzeAwk(program, assignments)
	if !isRecognized {
		result.Effect = filterexpr.RemovesLabels
	}
	sh.print(sh.applyFilter(text, result))
}

func (sh *shell) runSed(args []string) {
	// BSD's -i takes a suffix, which is usually empty.
	args = slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "" })
	o := parseOptions(args, "-e -f -l --expression --file --line-length")
	scripts, files := o.splitScript("-e --expression", "-f --file")
	script := strings.Join(scripts, "\n")
	if o.has("-i -I --in-place") {
		sh.editInPlace(files, script)
		return
	}

	sedOptions := filterexpr.SedOptions{Quiet: o.has("-n --quiet --silent"), NullData: o.has("-z --null-data")}
	if o.has("-E -r --regexp-extended") {
		sedOptions.Dialect = filterexpr.Extended
	}
	text := sh.readFiles(files)
	if o.has("-f --file --debug") {
		text = sh.taints.Transform(text)
	} else if taint.IsTainted(text) && !taint.HasMarker(script) {
		text, _ = sh.applySelection(text, files, selection{joinsFiles: true, selectLines: filterexpr.ParseSedSelector(script, sedOptions)})
	}
	sh.runSedScript(text, script, sedOptions)
}

// runSedScript prints the output of script for the input text.
func (sh *shell) runSedScript(text, script string, sedOptions filterexpr.SedOptions) {
	sh.print(sh.applyFilter(text, filterexpr.AnalyzeSed(script, sedOptions)) + extractLiterals(script))
}

// extractLiterals returns the parts of script that later checks need: taint, masks and settings that disable hooks.
func extractLiterals(script string) string {
	if hasLiteralMask(script) || strings.Contains(strings.ToLower(script), "hooks") && disablesHooks(script) {
		return script
	}
	return taint.Extract(script)
}

// editInPlace records that script rewrites files.
func (sh *shell) editInPlace(files []string, script string) {
	sh.lowerCertainty(filesEdited)
	for _, name := range files {
		sh.checkProtection(toolcall.Write{Path: sh.resolvePath(name), Old: script, New: extractLiterals(script)})
		sh.checkMaskWrite(toolcall.Write{Path: sh.resolvePath(name), New: findInsertedMasks(script), Whole: true})
		sh.getFileState(name).written.WriteString(taint.Extract(script))
	}
}

// findInsertedMasks returns script if it has a mask outside its search patterns, and otherwise "".
func findInsertedMasks(script string) string {
	masks := len(redact.FindMasks(script))
	for _, pattern := range filterexpr.FindSedPatterns(script) {
		masks -= len(redact.FindMasks(pattern))
	}
	if masks == 0 {
		return ""
	}
	return script
}
