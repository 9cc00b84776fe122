package guard

import (
	"cmp"
	"slices"
	"strings"

	"secrets-guard/internal/guard/taint"
	"secrets-guard/rules"
	"secrets-guard/shellparse"
)

// An analysis is the state that all the shells of one call share.
type analysis struct {
	*Guard
	verdict       Verdict
	outputAllowed bool // the configuration lets this call print secrets

	countsFailures bool // the command expands a variable such as $fail

	taints    taint.Table
	files     map[string]*fileState
	programs  map[string]programInfo
	callStack []string // the shell functions being evaluated

	fileChanges
	fileCertainty fileCertainty
	leakTrace

	stepCount, depth, expandedBytes int
}

// deny records v unless the call is already denied. A denial ends the evaluation.
func (a *analysis) deny(v Verdict) {
	if !a.verdict.Denied() {
		v.Program = cmp.Or(v.Program, a.taints.Program)
		a.verdict = v
	}
}

// writeToSink denies the call if text, which the model would see, contains a secret.
func (a *analysis) writeToSink(text string) {
	if source, found := a.taints.FindSecret(text); found && !a.outputAllowed && !a.verdict.Denied() {
		a.leak = a.recordOutput(text)
		a.deny(Verdict{Rule: source.RuleID, Reason: "this would print " + source.Description + "." + source.Hint, SafeAlternative: source.SafeAlternative,
			Program: a.taints.FindProgram(source), File: source.File})
	}
}

// A shell is the abstract state of one shell process.
type shell struct {
	*analysis
	parent    *shell
	variables map[string]string
	functions map[string]shellparse.Function
	// shadowedTaint is the earlier taint of each variable set in the current branch, or nil outside a branch.
	shadowedTaint map[string]string

	streams        streams
	dialect        shellparse.Dialect
	dir            string
	iterationCount int // product of the lengths of the enclosing loops

	isRemote          bool // files and environment are not the hook's own
	hasEmptyEnv       bool // the environment contains only assigned variables: env -i
	isTracing         bool // set -x
	isInEval          bool // the text being run comes from eval or source
	hasSourcedSecrets bool // so the values in the hook's environment may be stale
}

func newShell(g *Guard, dir string) *shell {
	a := &analysis{Guard: g, files: map[string]*fileState{}, programs: map[string]programInfo{}}
	a.fileChanges = fileChanges{startDir: dir, visited: map[string]*fileChange{}, copies: map[string]string{}}
	a.absent, a.probed = map[string]int{}, map[string]bool{}
	a.outputs, a.taintedVariables = map[int]output{}, map[string]string{}
	terminal := &stream{write: a.writeToSink}
	return &shell{analysis: a, dir: dir, iterationCount: 1, streams: streams{newInputStream(""), terminal, terminal}}
}

// fork returns a child shell whose changes do not affect sh.
func (sh *shell) fork() *shell {
	child := *sh
	child.parent, child.variables, child.functions, child.shadowedTaint = sh, nil, nil, nil
	return &child
}

// captureOutput calls run with a child shell and returns the child's stdout.
func (sh *shell) captureOutput(run func(*shell)) string {
	var output strings.Builder
	child := sh.fork()
	child.streams[shellparse.Stdout] = &stream{write: func(text string) { output.WriteString(text) }}
	run(child)
	return output.String()
}

// runText parses text in the shell's dialect and runs it.
func (sh *shell) runText(text string) {
	if len(text) > maxCommandBytes {
		sh.denyOverLimit(maxCommandBytes, "bytes")
		return
	}
	tree, err := shellparse.Parse(sh.consumeByteBudget(escapeUnquotedMasks(text, sh.dialect)), sh.dialect)
	if err != nil {
		sh.denyOverLimit(shellparse.MaxDepth, "levels of nesting")
	}
	if sh.textDepth++; sh.textDepth == 1 {
		sh.countsFailures = slices.ContainsFunc([]string{"$fail", "${fail", "$FAIL", "${FAIL"}, func(name string) bool { return strings.Contains(text, name) })
		sh.isCompound = shellparse.IsCompound(tree) && strings.ContainsAny(strings.TrimSpace(text), ";&|\n")
	}
	sh.run(tree)
	sh.textDepth--
}

func (sh *shell) run(node shellparse.Node) {
	defer sh.leaveNode()
	if !sh.enterNode() {
		return
	}
	switch node := node.(type) {
	case shellparse.Command:
		sh.runCommand(node)
	case shellparse.List:
		for _, item := range node {
			sh.run(item)
		}
	case shellparse.Pipeline:
		sh.runPipeline(node)
	case shellparse.Conditional:
		sh.runBranch(node.Body)
	case shellparse.IfAbsent:
		sh.runIfAbsent(node)
	case shellparse.Subshell:
		sh.fork().run(node.Body)
	case shellparse.Redirected:
		sh.runRedirected(node.Redirects, func() { sh.run(node.Body) })
	case shellparse.For:
		sh.runLoop(sh.expandFields(node.Items), func(item string) {
			sh.setVariable(node.Name, item)
			sh.run(node.Body)
		})
	case shellparse.While:
		sh.runWhile(node)
	case shellparse.Function:
		if sh.functions == nil {
			sh.functions = map[string]shellparse.Function{}
		}
		sh.functions[node.Name] = node
	}
}

// runPipeline runs the last stage in this shell, as zsh and PowerShell do.
func (sh *shell) runPipeline(stages shellparse.Pipeline) {
	if len(stages) == 1 {
		sh.run(stages[0])
		return
	}
	stdin, firstSourceIndex := sh.streams[shellparse.Stdin], len(sh.taints.Sources())
	for _, stage := range stages[:len(stages)-1] {
		var pipe *stream
		text := sh.captureOutput(func(child *shell) {
			pipe = child.streams[shellparse.Stdout]
			child.run(stage)
		})
		if _, isSimple := stage.(shellparse.Command); !isSimple {
			pipe.lines = nil
		}
		sh.streams[shellparse.Stdin] = &stream{text: text, lines: pipe.lines, isConcurrent: true, firstSourceIndex: firstSourceIndex}
	}
	sh.run(stages[len(stages)-1])
	sh.streams[shellparse.Stdin] = stdin
}

// runBranch runs a conditional body. A variable that body overwrites keeps its taint, because body may be skipped.
func (sh *shell) runBranch(body shellparse.Node) {
	outer := sh.shadowedTaint
	sh.shadowedTaint = map[string]string{}
	sh.run(body)
	overwritten := sh.shadowedTaint
	sh.shadowedTaint = outer
	for name, old := range overwritten {
		if !taint.IsTainted(sh.variables[name]) {
			sh.setVariable(name, sh.variables[name]+old)
		}
	}
}

// runWhile runs loop once for each line of stdin, which its condition may read.
func (sh *shell) runWhile(loop shellparse.While) {
	stdin := sh.streams[shellparse.Stdin]
	sh.runLoop(strings.Split(strings.TrimSpace(stdin.drain()), "\n"), func(line string) {
		sh.streams[shellparse.Stdin] = newInputStream(line)
		sh.run(loop.Condition)
		if sh.streams[shellparse.Stdin].wasRead {
			sh.streams[shellparse.Stdin] = newInputStream("")
		}
		sh.run(loop.Body)
	})
	sh.streams[shellparse.Stdin] = stdin
}

// runLoop calls runBody for each of items, or above maxIterations for those that can be secret.
func (sh *shell) runLoop(items []string, runBody func(item string)) {
	if len(items)*sh.iterationCount > maxIterations {
		items = append(items[:1:1], slices.DeleteFunc(items[1:], sh.isInertWord)...)
	}
	outer := sh.iterationCount
	sh.iterationCount = min(outer*max(len(items), 1), maxIterations)
	for _, item := range items {
		if !sh.verdict.Denied() {
			runBody(item)
		}
	}
	sh.iterationCount = outer
}

// isInertWord reports whether word is a literal that names neither a secret variable nor a secret file.
func (sh *shell) isInertWord(word string) bool {
	return !taint.HasMarker(word) && !rules.IsSecretName(word) && sh.paths.ClassifyName(word) == nil
}
