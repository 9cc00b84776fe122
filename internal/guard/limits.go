package guard

import "fmt"

// Limits on one call, far above real use. A call that exceeds one is denied without further evaluation.
const (
	maxCommandBytes  = 4 << 20
	maxNesting       = 200       // nested shells, functions and substitutions
	maxBraceWords    = 10_000    // words from one brace expansion
	maxSteps         = 500_000   // commands and expressions evaluated, counting each loop iteration
	maxExpandedBytes = 128 << 20 // text moved through words, pipes and files
)

const maxReadBytes = 1 << 20 // of any file that the guard inspects

// maxIterations is the number of nested loop iterations above which only items that can be secret are evaluated.
const maxIterations = 256

func (a *analysis) denyOverLimit(limit int, unit string) {
	a.deny(Verdict{
		Rule:            "limit",
		Reason:          fmt.Sprintf("this command is past the guard's limit of %d %s, so it was not checked. Split it up, or put it in a script.", limit, unit),
		SafeAlternative: "bash script.sh",
	})
}

// consumeByteBudget adds len(text) to a.expandedBytes and returns text, or over the limit denies and returns "".
func (a *analysis) consumeByteBudget(text string) string {
	if a.expandedBytes += len(text); a.expandedBytes > maxExpandedBytes {
		a.denyOverLimit(maxExpandedBytes, "bytes of expanded text")
		return ""
	}
	return text
}

// consumeStep counts one step and reports whether evaluation continues.
func (a *analysis) consumeStep() bool {
	if a.stepCount++; a.stepCount > maxSteps {
		a.denyOverLimit(maxSteps, "steps")
	}
	return !a.verdict.Denied()
}

// enterNode is consumeStep for a nested node. The caller must call leaveNode whatever the result.
func (a *analysis) enterNode() bool {
	a.depth++
	// One nesting level of the command is up to 5 levels of the tree.
	if a.depth > 5*maxNesting {
		a.denyOverLimit(maxNesting, "levels of nesting")
	}
	return a.consumeStep()
}

func (a *analysis) leaveNode() { a.depth-- }
