package doctor

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"secrets-guard/install"
	"secrets-guard/internal/filesystem"
)

// checkConflictingHooks reports other hooks on tool results, without running them. Hosts pass the
// unmasked result to each hook, so one that replaces it can undo the masking.
func (a *agent) checkConflictingHooks() {
	hooks := slices.DeleteFunc(a.listHooks(), func(h install.Hook) bool { return h.Event != a.profile.resultEvent })
	if len(hooks) == 0 {
		return
	}
	for _, file := range a.readAllHookLayers() {
		for _, entry := range hooks[0].ListEntries(file.Doc) {
			words := a.splitHandler(entry.Handler)
			switch {
			case slices.ContainsFunc(words, func(word string) bool { return install.ProgramName(word) == install.Redact }):
			case a.rewritesResult(words):
				a.fail("rival", "remove it, or have it pass its text through `secrets-redact --filter`",
					"the hook at %s in %s rewrites tool output, and can put back what was masked", entry.KeyPath, file.path)
			case a.matchesOutputTool(entry.Matcher):
				a.warn("rival", "make sure that it does not replace the output; `secretsctl doctor --live` tries the user's hooks",
					"the hook at %s in %s also gets raw tool output", entry.KeyPath, file.path)
			}
		}
	}
}

// splitHandler returns the command line of h, followed by its words.
func (a *agent) splitHandler(h install.Handler) []string {
	line := h.Command + h.Exec + h.Bash
	words, err := shell.Fields(line, func(name string) string {
		if strings.HasSuffix(name, "_PROJECT_DIR") {
			return a.findProjectRoot()
		}
		return a.Env.Get(name)
	})
	if err != nil { // more than one simple command
		words = strings.Fields(line)
	}
	return slices.Concat([]string{line}, words, h.Args)
}

// rewritesResult reports whether one of words, or a file that it names, contains the reply field that
// replaces a result.
func (a *agent) rewritesResult(words []string) bool {
	key := regexp.MustCompile(a.profile.rewriteFieldPattern)
	return a.profile.rewriteFieldPattern != "" && slices.ContainsFunc(words, func(word string) bool {
		path := word
		if !filepath.IsAbs(path) {
			path = cmp.Or(install.LookPath(a.Env, word), filepath.Join(a.findProjectRoot(), word))
		}
		text, _ := filesystem.ReadLimited(path, maxFileSize) // most words are not files
		return key.MatchString(word) || key.Match(text)
	})
}

// matchesOutputTool reports whether matcher selects a command or read tool. That of a formatter, for
// example, selects only edits.
func (a *agent) matchesOutputTool(matcher string) bool {
	pattern, err := regexp.Compile(matcher)
	return err != nil || slices.ContainsFunc(a.profile.outputTools, pattern.MatchString)
}
