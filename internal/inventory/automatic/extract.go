package automatic

import (
	"path/filepath"
	"slices"
	"strings"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/inventory/dotenv"
	"secrets-guard/internal/inventory/pathindex"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/redact/privatekey"
	"secrets-guard/internal/secretpath"
	"secrets-guard/rules"
)

// An extractor collects the secrets of one file.
type extractor struct {
	collection
	rule     *rules.PathRule
	fileName string // names the secrets that have no key
}

// findRule returns the rule that determines how file is read, or nil.
func findRule(policy secretpath.Policy, file pathindex.File) *rules.PathRule {
	if rule := policy.FindRule(file.Path); !file.IsLoaded || rule != nil && rule.Format == rules.DotenvFormat {
		return rule
	}
	return &rules.LoadedFile
}

// extractSecrets returns the distinct secrets in data, the content of file.
func extractSecrets(policy secretpath.Policy, file pathindex.File, data []byte) collection {
	rule := findRule(policy, file)
	if rule == nil {
		return nil
	}
	// The other content checks ask whether the redactor detects a secret, which needs a label or a format.
	isTemplate := rule.ContentCheck == rules.IfRandomSecret || rule.ContentCheck == rules.IfFilledIn
	if (isTemplate || rule.ContentCheck == rules.IfBareValue) && policy.ClassifyContent(file.Path, data) == nil {
		return nil
	}
	local, isInProject := filesystem.RelativeWithin(policy.Config.Root, file.Path)
	isFixture := isInProject && rules.IsFixtureDirectory(filepath.ToSlash(filepath.Dir(local)))
	format := rule.DetectFormat(file.Path)
	if isFixture && format == rules.KeyFormat { // a repository may have hundreds, and the redactor detects them anyway
		return nil
	}

	e := extractor{rule: rule, fileName: strings.TrimPrefix(filepath.Base(file.Path), ".")}
	e.readFile(format, data)
	isSeen := make(map[string]bool, len(e.collection))
	secrets := slices.DeleteFunc(e.collection, func(s secret) bool {
		isRepeated := isSeen[s.value] && s.isPart
		isSeen[s.value] = true
		return isRepeated || (isTemplate || isFixture) && !redact.IsGeneratedValue(s.value)
	})
	for i, s := range secrets {
		if isSeen[s.name] || classify.IsUnlabelledSecret(s.name) { // a name is printed and stored
			secrets[i].name = e.fileName
		}
	}
	return secrets
}

func (e *extractor) readFile(format rules.FileFormat, data []byte) {
	if format == rules.DotenvFormat || format == rules.ShellFormat {
		for _, entry := range dotenv.Readings(data) {
			e.addVariable(entry.Name, entry.Value)
		}
		if format == rules.ShellFormat {
			e.readSetCommands(string(data))
		}
		return
	}
	text := string(filesystem.DecodeText(data))
	if format == rules.BinaryFormat || strings.Contains(text, "\x00") {
		return
	}
	switch format {
	case rules.KeyFormat, rules.BareValueFormat:
		e.readBareValues(strings.TrimSpace(text), format)
	case rules.ColumnsFormat:
		e.readColumns(text)
	case rules.NetrcFormat:
		e.readNetrc(text)
	case rules.URLListFormat:
		for address := range strings.FieldsSeq(text) {
			e.addVariable(e.fileName, address)
		}
	default:
		e.readDocument(text)
	}
}

// readSetCommands reads the assignments of fish and csh: "set -gx NAME value" and "setenv NAME value".
func (e *extractor) readSetCommands(text string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); !strings.HasPrefix(line, "set") {
			continue
		}
		words := strings.Fields(line)
		operands := slices.DeleteFunc(words[1:], func(word string) bool { return word[0] == '-' })
		if (words[0] == "set" || words[0] == "setenv") && len(operands) > 1 {
			e.addVariable(operands[0], strings.Trim(operands[1], `"';`))
		}
	}
}

func (e *extractor) readBareValues(text string, format rules.FileFormat) {
	name := strings.TrimSuffix(e.fileName, ".txt")
	switch key, _, isAssignment := cutAssignment(text); {
	case e.addPrivateKey(name, text), secretpath.IsPublic([]byte(text)):
	case rules.ClassifyLabel(name) == rules.None && rules.IsIdentifierName(name): // secrets/client_id
	case !secretpath.IsBareValue(text) && format == rules.KeyFormat:
		e.addDetected(text)
	case !secretpath.IsBareValue(text) || isAssignment && rules.IsSecretName(key):
		e.readDocument(text)
		for line := range strings.Lines(text) {
			if line = strings.TrimSpace(line); !strings.Contains(strings.TrimRight(line, "="), "=") && classify.IsUnlabelledSecret(line) {
				e.addSecret(name, line, true)
			}
		}
	case strings.Contains(text, "://"):
		e.addVariable(name, text)
	default:
		e.addSecret(name, text, false)
	}
}

// readColumns reads the field after rule.Columns colons. A backslash escapes a colon or a backslash.
func (e *extractor) readColumns(text string) {
	const colon = "\x00"
	for line := range strings.Lines(strings.NewReplacer(`\\`, `\`, `\:`, colon).Replace(text)) {
		if columns := strings.Split(strings.TrimSpace(line), ":"); len(columns) > e.rule.Columns && line[0] != '#' {
			e.addSecret(e.fileName, strings.ReplaceAll(columns[e.rule.Columns], colon, ":"), false)
		}
	}
}

func (e *extractor) readNetrc(text string) {
	previous := ""
	for word := range strings.FieldsSeq(text) {
		if previous == "password" && word[0] != '"' {
			e.addSecret(e.fileName, word, false)
		}
		previous = word
	}
	for _, rest := range strings.Split(text, `password "`)[1:] {
		password, _, _ := strings.Cut(rest, `"`)
		e.addSecret(e.fileName, password, false)
	}
}

// addDetected adds what the redactor detects in text by label or format, so that it is masked without them too.
func (e *extractor) addDetected(text string) {
	for _, span := range redact.New(redact.Options{}).Find([]byte(text)) {
		if span.Rule != privatekey.RuleID {
			e.addSecret(e.fileName, text[span.Start:span.End], true)
		}
	}
}
