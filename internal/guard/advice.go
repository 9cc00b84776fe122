package guard

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/guard/taint"
	"secrets-guard/internal/secretpath"
	"secrets-guard/internal/toolcall"
	"secrets-guard/rules"
	"secrets-guard/shellparse"
)

// Limits on the search for a rewritten command. Past them, the denial keeps its source's SafeAlternative.
const (
	maxRewriteBytes       = 4 << 10
	maxRewriteSteps       = 5_000 // of the denied call's evaluation
	maxRewriteEvaluations = 40
)

// A leakTrace locates a printed secret in the text of the call's command.
type leakTrace struct {
	isCompound    bool
	textDepth     int // the number of shell texts being run; offsets refer to the outermost
	commandOffset int // of the command being run
	tracingOffset int // of the command that enabled set -x

	outputs          map[int]output    // by command offset
	taintedVariables map[string]string // the values of the expanded variables that are tainted
	leak             *output           // what reached the sink
}

// An output is the first secret that a command printed.
type output struct {
	taint.Source
	offset        int
	isReformatted bool // its lines no longer have the form NAME=value
}

// recordOutput notes that the current command writes text, and returns the secret in it, or nil.
func (a *analysis) recordOutput(text string) *output {
	source, found := a.taints.FindSecret(text)
	if !found {
		return nil
	}
	index := taint.Index(text)
	keepsLines := rules.LinePrinters.Contains(a.taints.Program) || source.RuleID == credentialRule && source.View == rules.PairsView
	current := output{source, a.commandOffset, !keepsLines || index > 0 && text[index-1] == ':'}
	if _, recorded := a.outputs[a.commandOffset]; !recorded {
		a.outputs[a.commandOffset] = current
	}
	return &current
}

// flagReformatted returns text as the output of a command that adds a prefix to each line, which safe-env cannot parse.
func (a *analysis) flagReformatted(text string) string {
	return a.taints.UpdateSources(text, func(source *taint.Source) {
		if cmp.Or(source.View, source.Encoding.SelectView()) == rules.PairsView {
			source.View = rules.FilterView
		}
	})
}

// selectView returns the view that masks o and hides the least.
func (o output) selectView() rules.View {
	view := cmp.Or(o.View, o.Encoding.SelectView())
	switch {
	case o.Encoding == rules.Unlabeled:
		return rules.KeysOnlyView
	case view == rules.PairsView && (o.isReformatted || o.Encoding != rules.Pairs):
		return rules.FilterView
	}
	return view
}

// An adviser searches for the smallest rewrite of a denied command that the guard allows.
type adviser struct {
	guard           *Guard
	call            toolcall.Call
	evaluationCount int
}

// advise returns the verdict of sh, which has evaluated call, with the call's own command made safe where possible.
func (g *Guard) advise(call toolcall.Call, sh *shell) Verdict {
	verdict := sh.verdict
	if !verdict.Denied() || call.Command == "" {
		return verdict
	}
	verdict = g.adviseKeepingFiles(call, sh, verdict)
	if sh.isCompound {
		verdict.Reason += " No part of the command ran."
	}
	if len(call.Command) > maxRewriteBytes || sh.stepCount > maxRewriteSteps {
		return verdict
	}
	ad := adviser{guard: g, call: call}
	// A command that quotes a secret would be masked in the message, and then not run.
	if command := ad.rewrite(call.Command, sh); command != "" && g.redactor.MaskString(command) == command {
		verdict.SafeAlternative = strings.TrimSpace(command)
	}
	return verdict
}

// rewrite returns command, which sh has evaluated, with each leak removed, or "" if it finds no way.
func (ad *adviser) rewrite(command string, sh *shell) string {
	if !sh.verdict.Denied() {
		return command
	}
	if sh.leak == nil {
		return ""
	}
	for _, candidate := range sh.listRewrites(command) {
		if ad.evaluationCount++; ad.evaluationCount > maxRewriteEvaluations {
			break
		}
		ad.call.Command = candidate.command
		next := ad.guard.runCall(ad.call, false)
		if next.leak != nil && candidate.fixed.Contains(next.leak.offset) {
			continue
		}
		if rewritten := ad.rewrite(candidate.command, next); rewritten != "" {
			return rewritten
		}
	}
	return ""
}

// A candidate is a rewritten command. It has failed if a secret still leaks from the range fixed.
type candidate struct {
	command string
	fixed   shellparse.Range
}

func replaceRange(text string, r shellparse.Range, replacement string) string {
	return text[:r.Start] + replacement + text[r.End:]
}

// listRewrites returns the candidates for removing sh.leak from command, best first.
func (sh *shell) listRewrites(command string) (candidates []candidate) {
	if sh.dialect != shellparse.POSIX {
		if sh.leak.RuleID != credentialRule || sh.leak.IsCreated {
			return nil
		}
		return []candidate{{strings.TrimSpace(command) + " | " + string(sh.leak.selectView()), shellparse.Range{End: 1}}}
	}
	if sh.leak.IsTraced {
		return disableTracing(command, sh.tracingOffset)
	}
	pipelines := shellparse.FindPipelines(command, sh.leak.offset)
	// In `env | while read line; do echo "$line"; done`, the outer pipeline has the source.
	slices.SortStableFunc(pipelines, func(a, b []shellparse.Stage) int { return min(len(b), 2) - min(len(a), 2) })
	for _, stages := range pipelines {
		if split := splitFilePrinter(command, stages); split != "" {
			candidates = append(candidates, candidate{command: split})
		}
		for _, rewritten := range sh.rewritePipeline(command, stages) {
			end := stages[len(stages)-1].End + len(rewritten) - len(command)
			candidates = append(candidates, candidate{rewritten, shellparse.Range{Start: stages[0].Start, End: end}})
		}
	}
	return candidates
}

// rewritePipeline masks the secret where it enters stages if only text filters follow, and otherwise after the last
// stage, so that a program that uses or stores the secret still gets it.
func (sh *shell) rewritePipeline(command string, stages []shellparse.Stage) (commands []string) {
	insert := func(offset int, text string) { commands = append(commands, command[:offset]+text+command[offset:]) }
	end := stages[len(stages)-1].End
	for i, stage := range stages {
		origin, found := sh.findOutput(stage)
		if !found || origin.IsCreated {
			continue
		}
		if !slices.ContainsFunc(stages[i+1:], func(later shellparse.Stage) bool { return !rules.TextFilters.Contains(getWord(command, later, 0)) }) {
			commands = append(commands, sh.rewriteStage(command, stage, origin, stage.End == end)...)
			if stage.End != end {
				insert(stage.End, " | "+string(origin.selectView()))
			}
		}
		break
	}
	save := ""
	if sh.leak.IsCreated {
		save = " | (umask 077; mkdir -p ~/.secrets; tee -a " + sh.findUnusedSecretFile("created") + ")"
	}
	for _, view := range slices.Compact([]rules.View{sh.leak.selectView(), rules.KeysOnlyView}) {
		insert(end, save+" | "+string(view))
		insert(end, " 2>&1"+save+" | "+string(view))
	}
	return commands
}

// findOutput returns the secret that the first command in stage to print one printed.
func (sh *shell) findOutput(stage shellparse.Stage) (first output, found bool) {
	for offset, o := range sh.outputs {
		if stage.Contains(offset) && (!found || offset < first.offset) {
			first, found = o, true
		}
	}
	return first, found
}

// findUnusedSecretFile returns a path for a new secret that is not among reserved, which the path policy then protects.
func (sh *shell) findUnusedSecretFile(prefix string, reserved ...string) string {
	for number := 1; ; number++ {
		if name := "~/.secrets/" + prefix + "-" + strconv.Itoa(number); !slices.Contains(reserved, name) && !filesystem.Exists(sh.resolvePath(name)) {
			return name
		}
	}
}

// getWord returns the source text of the word of stage at index, or "".
func getWord(command string, stage shellparse.Stage, index int) string {
	if index >= len(stage.Words) {
		return ""
	}
	return stage.Words[index].Slice(command)
}

// rewriteStage returns the versions of command in which stage does not print origin.
func (sh *shell) rewriteStage(command string, stage shellparse.Stage, origin output, isLast bool) []string {
	if len(stage.Words) == 0 {
		return nil
	}
	program, lastWord := getWord(command, stage, 0), stage.Words[len(stage.Words)-1]
	words, operand := shellparse.Range{Start: stage.Words[0].Start, End: lastWord.End}, lastWord.Slice(command)
	hasOnlyFlags := !slices.ContainsFunc(stage.Words[1:], func(word shellparse.Range) bool { return command[word.Start] != '-' })
	readsOperand := origin.File != "" && !secretpath.IsGlob(operand)
	fileView := strings.Replace(origin.selectView().FormatFileCommand(), "FILE", operand, 1)
	var replacement string
	switch {
	case origin.SafeFlag != "":
		replacement = words.Slice(command) + " " + origin.SafeFlag
	case origin.IsEnvironment && rules.EnvironmentPrinters.Contains(program) && hasOnlyFlags:
		replacement = "safe-env"
	case rules.FilePrinters.Contains(program) && len(stage.Words) == 2 && origin.File != "":
		if replacement = origin.SafeAlternative; readsOperand && (!isLast || strings.ContainsAny(operand, "$`")) {
			replacement = fileView
		}
	case program == "grep" && len(stage.Words) > 2 && readsOperand && origin.selectView() == rules.PairsView && sh.resolvePath(operand) == origin.File && isStatusTested(command[stage.End:]):
		replacement = fileView + " | " + strings.TrimSpace(command[words.Start:lastWord.Start])
	case program == "echo" || program == "printf":
		return []string{sh.replaceParameters(command, stage)}
	case program == "printenv" && len(stage.Words) == 2 && isIdentifier(operand):
		replacement = origin.SafeAlternative
	default:
		return nil
	}
	return []string{replaceRange(command, words, replacement)}
}

// isStatusTested reports whether rest, the text after a command, depends on that command's exit status.
func isStatusTested(rest string) bool {
	rest = strings.TrimLeft(rest, " ;")
	return strings.HasPrefix(rest, "||") || strings.HasPrefix(rest, "&&") || strings.HasPrefix(rest, "then")
}

// replaceParameters makes stage print whether each secret variable is set, or for a login URL, its location.
func (sh *shell) replaceParameters(command string, stage shellparse.Stage) string {
	for _, parameter := range slices.Backward(stage.Parameters) {
		source, found := sh.taints.FindSecret(sh.taintedVariables[parameter.Name])
		if !found {
			continue
		}
		replacement := "${" + parameter.Name + ":+set}"
		if source.IsLoginURL {
			replacement = "${" + parameter.Name + "##*@}"
		}
		if slices.Contains(stage.Words, parameter.Range) {
			replacement = `"` + replacement + `"`
		}
		command = replaceRange(command, parameter.Range, replacement)
	}
	return command
}

// splitFilePrinter rewrites `cat A B` as one command for each file, since each may need another view. It returns "" if
// the first of stages is another command.
func splitFilePrinter(command string, stages []shellparse.Stage) string {
	stage := stages[0]
	if len(stage.Words) < 3 || !rules.FilePrinters.Contains(getWord(command, stage, 0)) || len(stages) > 1 {
		return ""
	}
	var commands []string
	for _, word := range stage.Words[1:] {
		if command[word.Start] == '-' {
			return ""
		}
		commands = append(commands, "cat "+word.Slice(command)+"; ")
	}
	return replaceRange(command, shellparse.Range{Start: stage.Words[0].Start, End: stage.Words[len(stage.Words)-1].End}, "{ "+strings.Join(commands, "")+"}")
}

// disableTracing removes the xtrace option from the command at offset.
func disableTracing(command string, offset int) []candidate {
	for _, stages := range shellparse.FindPipelines(command, offset) {
		for _, stage := range stages {
			for i, word := range stage.Words {
				switch option := word.Slice(command); {
				case !stage.Contains(offset) || option[0] != '-' || strings.HasPrefix(option, "--"):
				case option == "-x", option == "-o" && getWord(command, stage, i+1) == "xtrace":
					return []candidate{{command: replaceRange(command, word, "+"+option[1:])}}
				case strings.Contains(option, "x"):
					return []candidate{{command: replaceRange(command, word, strings.ReplaceAll(option, "x", ""))}}
				}
			}
		}
	}
	return nil
}

// formatFileAlternative returns the command to suggest instead of reading the file name, which rule matches.
func (sh *shell) formatFileAlternative(name string, rule *rules.PathRule) string {
	command := rule.FormatSafeAlternative(name)
	if view, isRedirected := strings.CutSuffix(command, " < FILE"); isRedirected && sh.dialect != shellparse.POSIX {
		command = "Get-Content FILE | " + view
	}
	return fillFileOperand(command, name)
}
