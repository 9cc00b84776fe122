package safeenv

import (
	"path/filepath"
	"slices"
	"strings"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/inventory/dotenv"
	"secrets-guard/internal/text/wordset"
	"secrets-guard/rules"
)

// placeholderRules are the classifier's rules for values such as your-key-here.
const placeholderRules wordset.Set = "placeholder metavariable secret-name mask"

const templateSuffixes wordset.Set = ".example .sample .template .dist"

// HasSecretToLose reports whether the variable name has a masked value in data, the content of path. A
// placeholder does not count, and nor does a value that the file's template also has.
func (m Masker) HasSecretToLose(path string, data []byte, name string) bool {
	var templateValues []string
	for suffix := range templateSuffixes.All() {
		for _, template := range [...]string{path + suffix, filepath.Join(filepath.Dir(path), ".env"+suffix)} {
			if content, err := filesystem.ReadLimited(template, MaxFileBytes); err == nil && !filesystem.IsSameFile(path, template) {
				for _, entry := range dotenv.Parse(content).Entries {
					templateValues = append(templateValues, entry.Value)
				}
			}
		}
	}
	return slices.ContainsFunc(Parse(data).Variables, func(v Variable) bool {
		return v.Name == name && m.IsMasked(v) && !slices.Contains(templateValues, v.Value) && (m.IsKnown(v.Value) || !isPlaceholder(v.Value))
	})
}

func isPlaceholder(value string) bool {
	if inner, ok := strings.CutPrefix(value, "<"); ok && strings.HasSuffix(inner, ">") {
		value = strings.ReplaceAll(strings.TrimSuffix(inner, ">"), " ", "-")
	}
	return value == "" || placeholderRules.Contains(classify.Value(value, rules.Password, classify.ContextSetting).RuleID)
}
