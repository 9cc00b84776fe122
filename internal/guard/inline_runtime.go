package guard

import (
	"strings"

	"secrets-guard/internal/guard/filterexpr"
	"secrets-guard/internal/guard/taint"
	"secrets-guard/internal/text/wordset"
	"secrets-guard/rules"
)

// An inlineRuntime implements inlinecode.Runtime on the shell that runs the program.
type inlineRuntime struct{ sh *shell }

func (r inlineRuntime) ConsumeStep() bool                  { return r.sh.consumeStep() }
func (r inlineRuntime) Print(text string)                  { r.sh.print(text) }
func (r inlineRuntime) Stdin() string                      { return r.sh.readStdin() }
func (r inlineRuntime) Environment() string                { return strings.TrimSpace(r.sh.dumpEnvironment()) }
func (r inlineRuntime) ExtractMarkers(text string) string  { return taint.Extract(text) }
func (r inlineRuntime) DropValues(text string) string      { return r.sh.dropValues(text) }
func (r inlineRuntime) MarkTransformed(text string) string { return r.sh.taints.Transform(text) }
func (r inlineRuntime) WriteFile(name, text string)        { r.sh.write(r.sh.createFile(name, false), text) }
func (r inlineRuntime) Keys() string                       { return taint.AnyName }
func (r inlineRuntime) Unknown() string                    { return taint.Unknown }
func (r inlineRuntime) RunCommand(command string) string {
	return r.sh.captureOutput(func(child *shell) { child.runText(command) })
}
func (r inlineRuntime) ReadFile(name string) (text string) {
	for line := range strings.Lines(name) {
		text += r.sh.readFile(strings.TrimSpace(line))
	}
	return text
}

func (r inlineRuntime) RemovePasswords(text string) string { return r.sh.taints.RemovePasswords(text) }

func (r inlineRuntime) Replace(text, pattern, replacement string) string {
	return r.sh.applyFilter(text, filterexpr.AnalyzeSubstitution(pattern, replacement, filterexpr.Perl))
}

func (r inlineRuntime) ReadSettings(name string, secretFields wordset.Set) string {
	return r.sh.taints.Intern(taint.Source{
		RuleID: "secret-field", Description: "the passwords in " + name,
		SafeAlternative: "safe-env --names", Encoding: rules.Document, SecretFields: secretFields,
	})
}

// SelectField selects key from the mapping text. key may be a list of keys, as in a loop.
func (r inlineRuntime) SelectField(text, key string) string {
	if !taint.IsTainted(text) {
		return r.sh.taintSecretField(key)
	}
	return r.sh.taints.MapSources(taint.Extract(text), func(source taint.Source) (selected string) {
		for name := range strings.FieldsSeq(key) {
			isPublicVariable := (name == strings.ToUpper(name) || name == "path") && !rules.IsSecretName(name)
			switch {
			case source.RuleID == "environment":
				selected += r.sh.getIndirectVariable(strings.ReplaceAll(name, taint.Unknown, taint.AnyName))
			case source.Encoding == rules.Unlabeled && rules.URLPublicMembers.Contains(name), source.IsLoginURL && rules.URLParts.Contains(name),
				source.Encoding == rules.Pairs && isIdentifier(name) && isPublicVariable:
				selected += taint.Unknown
			case source.SecretFields != "" && isIdentifier(name) && strings.Contains(string(source.SecretFields), name):
				selected += r.sh.taints.Intern(source.WithEncoding(rules.Document)) // an ancestor of a secret field
			case source.Encoding == rules.Document && isIdentifier(name):
				selected += r.sh.applySelector(r.sh.taints.Intern(source), "."+name)
			default:
				selected += r.sh.taints.Intern(source)
			}
		}
		return selected
	})
}

// Truncate counts as an edit if the program has read name, because not every function propagates taint.
func (r inlineRuntime) Truncate(name string) {
	r.replaceFile(name, func() { r.sh.discardContent(name, truncation) })
}

func (r inlineRuntime) Move(source, destination string) {
	r.replaceFile(destination, func() { r.sh.recordCopies("mv", options{}, source, destination) })
}

func (r inlineRuntime) replaceFile(name string, record func()) {
	file := r.sh.resolvePath(name)
	_, wasChanged := r.sh.visited[file]
	wasRead := !wasChanged && r.sh.getFileState(name).original != ""
	if r.sh.probed[file] && !wasRead {
		return
	}
	record()
	if change := r.sh.visited[file]; change != nil && wasRead {
		change.editedInline = true
	}
}

func (r inlineRuntime) Copy(source, destination string) {
	if !r.sh.probed[r.sh.resolvePath(destination)] {
		r.sh.recordCopies("cp", options{}, source, destination)
	}
}

func (r inlineRuntime) Remove(name string) { r.sh.discardContent(name, removal) }
func (r inlineRuntime) Probe(name string)  { r.sh.probed[r.sh.resolvePath(name)] = true }
