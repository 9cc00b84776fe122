package guard

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"secrets-guard/internal/config"
	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/mask"
	"secrets-guard/internal/toolcall"
	"secrets-guard/rules"
)

// checkMaskInTool denies a mask in the arguments of an MCP or web call that would use it as a value.
// call is the result of inferToolCall, whose commands and writes have their own checks.
func (sh *shell) checkMaskInTool(call toolcall.Call) {
	mayHaveMask := strings.Contains(call.Arguments, "REDACTED") || strings.Contains(call.Arguments, "SECRET")
	if !mayHaveMask || call.Command != "" || len(call.Writes) > 0 {
		return
	}
	visitStrings(gjson.Parse(call.Arguments), "", 0, func(key, value string) {
		if usesMask(key, strings.NewReplacer("%3C", "<", "%3A", ":", "%3E", ">").Replace(value)) {
			sh.deny(Verdict{
				Rule: "mask-use",
				Reason: "this would give " + call.Name + " a mask in place of a real value, and what it stores or sends would be wrong. " +
					`This tool cannot refer to a value: make the request with a shell command and "$NAME", or leave that argument out.`,
				SafeAlternative: "safe-env --names",
			})
		}
	})
}

// usesMask reports whether the tool argument key, with the text value, uses a mask and does not only mention it.
func usesMask(key, value string) bool {
	const minProseWords = 4
	if !hasLiteralMask(value) || isSQLQuery(value) {
		return false
	}
	words := strings.Fields(value)
	if slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, "http") && hasLiteralMask(word) }) && key == "prompt" {
		return !strings.Contains(value, "\n") // a web tool takes its URL from a short prompt
	}
	switch name := strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(key)); {
	case rules.ProseArguments.Contains(name):
		return false
	case rules.RequestArguments.Contains(name), rules.IsSecretName(key), gjson.Valid(value):
		return true
	case name == "query":
		return slices.Contains([]string{"insert", "update", "alter", "create", "mutation"}, strings.ToLower(words[0]))
	}
	return len(words) < minProseWords
}

// isMaskedRead reports whether a file tool may read name although it contains secrets: the host masks
// the result, only its content makes the file secret, and no line shows a secret, even without the others.
func (sh *shell) isMaskedRead(name string) bool {
	if !sh.MasksReads || sh.config.Mode == config.Strict {
		return false
	}
	file := sh.resolvePath(name)
	rule := sh.paths.Classify(file)
	if rule == nil || rule.Encoding != rules.Document || rule.ContentCheck != rules.IfSettingsSecret && rule.ContentCheck != rules.IfSecretDetected {
		return false
	}
	target, _ := filesystem.ResolveWriteTarget(file)
	content, err := filesystem.ReadLimited(file, maxReadBytes)
	if err != nil {
		return false
	}
	var masked []byte
	for line := range bytes.Lines(content) {
		maskedLine, _ := sh.GetInventoryRedactor(sh.dir).Mask(line)
		masked = append(masked, maskedLine...)
	}
	return sh.paths.ClassifyContent(file, masked) == nil && sh.paths.ClassifyContent(target, masked) == nil
}

// usesMaskInSource reports whether text, which is written to a source file whose content is content, has
// a new tagged mask outside a comment. An untagged one may be the program's own output format.
func usesMaskInSource(text, content string) bool {
	for line := range strings.Lines(text) {
		if trimmed := strings.TrimSpace(line); trimmed == "" || strings.IndexByte("#/*-", trimmed[0]) >= 0 {
			continue
		}
		if slices.ContainsFunc(mask.Find(line), func(m mask.Mask) bool { return m.Tag != "" && !strings.Contains(content, line[m.Start:m.End]) }) {
			return true
		}
	}
	return false
}
