package guard

import (
	"slices"
	"strings"

	"secrets-guard/internal/guard/taint"
	"secrets-guard/internal/text/wordset"
	"secrets-guard/rules"
	"secrets-guard/shellparse"
)

func (sh *shell) runReader(reader rules.Reader, args []string) {
	o := sh.parseForDialect(args, reader.ValueFlags+" "+reader.Output)
	// An operand may really be a flag's value, as in `fold -w 16`, so stdin is read too.
	text, lines := sh.readFiles(o.operands), lineSource(nil)
	switch {
	case reader.End != rules.NoEnd:
		text, lines = sh.applySelection(text, o.operands, parseEndSelection(o, reader.End))
	case !reader.KeepsLines || len(o.flags) > 0 || len(o.operands) > 1:
	case len(o.operands) == 1:
		lines = sh.openFileLines(o.operands[0])
	default:
		lines = sh.getStdinLines()
	}
	if reader.Effect == rules.PrintsAll && o.has("-n -b") {
		text = sh.flagReformatted(text)
	}
	if reader.KeepsLines && reader.Effect == rules.SelectsLines {
		lines = reorderLines(lines)
	}
	if stdin := taint.Extract(sh.readStdin()); stdin != "" {
		text, lines = text+stdin, nil
	}
	switch {
	case o.has(reader.Quiet):
		text = untaintedOutput
	case reader.Effect == rules.Transforms || reader.Effect == rules.SelectsLines && o.getValue("-c --bytes") != "":
		text = sh.taints.Transform(text)
	case reader.Effect == rules.SelectsLines:
		text = sh.taints.FilterLines(text)
	}
	if o.has(reader.Output) {
		sh.printTo(o.getValue(reader.Output), text)
	} else {
		sh.printLines(text, lines)
	}
}

// parseForDialect is parseOptions that in PowerShell also accepts cmdlet parameters, in any letter case.
func (sh *shell) parseForDialect(args []string, valueFlags wordset.Set) options {
	if sh.dialect == shellparse.PowerShell {
		return parseOptions(lowerFlags(args), valueFlags+" "+cmdletValueFlags)
	}
	return parseOptions(args, valueFlags)
}

func (sh *shell) runCut(args []string) {
	o := parseOptions(args, "-d -f -c -b --delimiter --fields --characters --bytes")
	text := sh.readFiles(o.operands)
	fields := o.getValue("-f --fields")
	if o.has("--complement") || strings.HasSuffix(fields, "-") {
		fields = ""
	}
	sh.print(sh.selectFieldList(text, o.getValue("-d --delimiter"), fields))
}

// runTr keeps labels beside their values only if it changes nothing but line terminators and quotes.
func (sh *shell) runTr(args []string) {
	o := parseOptions(args, "")
	keepsLabels := len(o.operands) > 0 && !o.has("-c -C") && !slices.ContainsFunc(o.operands, func(set string) bool {
		isNewlineOutput := (set == `\n` || set == "\n") && set != o.operands[0]
		return !wordset.Set(`\0 \000 \r " ' "' '" [] ,`).Contains(set) && set != " " && !isNewlineOutput
	})
	if keepsLabels {
		sh.print(sh.readStdin())
	} else {
		sh.print(sh.taints.Transform(sh.readStdin()))
	}
}

// runSecretsRedact models secrets-redact, which removes the taint of the secrets that it can detect.
func (sh *shell) runSecretsRedact(args []string) {
	switch dashes := slices.Index(args, "--"); {
	case dashes >= 0 && dashes+1 < len(args):
		var stderr strings.Builder
		stdout := sh.captureOutput(func(child *shell) {
			child.streams[shellparse.Stderr] = &stream{write: func(text string) { stderr.WriteString(text) }}
			child.execProgram(args[dashes+1:])
		})
		if taint.IsTainted(stdout) {
			sh.printRedacted(stdout)
		} else {
			sh.print(stdout) // such as the names of files that a later stage reads
		}
		child := sh.fork()
		child.streams[shellparse.Stdout] = sh.streams[shellparse.Stderr]
		if taint.IsTainted(stderr.String()) {
			child.printRedacted(stderr.String())
		}
	case slices.Contains(args, "--mask-all"):
		sh.readStdin()
		sh.print(sh.taintRedactedOutput(taint.Redacted))
	case slices.Contains(args, "--filter"):
		sh.printRedacted(sh.readStdin())
	default:
		sh.readStdin()
		sh.print(taint.Unknown)
	}
}

// printRedacted prints text as the redactor does, in which only the secrets without a label remain.
func (sh *shell) printRedacted(text string) {
	if !taint.IsTainted(text) {
		sh.print(sh.taintRedactedOutput(taint.PossiblyRedacted))
		return
	}
	sh.print(sh.taintRedactedOutput(taint.Redacted))
	for line := range strings.Lines(text) {
		sh.print(sh.taints.MapSources(taint.Extract(line), func(source taint.Source) string {
			if source.Encoding != rules.Unlabeled || sh.isLabelled(line, sh.taints.Intern(source)) {
				return ""
			}
			source.Description += ", with no label for the filter to know it by"
			return sh.taints.Intern(source)
		}))
	}
}

// isLabelled reports whether the redactor would mask a random value substituted for placeholder in line.
func (sh *shell) isLabelled(line, placeholder string) bool {
	const sampleValue = "q7Zk" + "2Xv9Lm4Rt8Wb3Nc6Yp1H"
	return !strings.Contains(sh.redactor.MaskString(taint.ReplaceMarkers(strings.ReplaceAll(line, placeholder, sampleValue), ' ')), sampleValue)
}

func (sh *shell) runSafeEnv(args []string) {
	switch {
	case slices.Contains(args, "--names"):
		sh.print(taint.AnyName + "\n")
	case slices.Contains(args, "-"):
		sh.printRedacted(sh.readStdin())
	default:
		sh.print(sh.taintRedactedOutput(taint.Redacted))
	}
}
