package secretpath

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2/unstable"
	"github.com/tidwall/gjson"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/text/charset"
	"secrets-guard/internal/text/wordset"
	"secrets-guard/rules"
)

// checkContent returns rule if content satisfies rule.ContentCheck, and otherwise nil.
func checkContent(rule *rules.PathRule, file string, content []byte) *rules.PathRule {
	var isSecret bool
	switch rule.ContentCheck {
	case rules.IfSettingsSecret:
		return checkSettings(rule, file, content)
	case rules.IfBareValue:
		return checkBareValue(rule, content)
	case rules.IfRandomSecret:
		isSecret = containsSecret(content, redact.IsGeneratedValue)
	case rules.IfFilledIn:
		isSecret = containsSecret(content, redact.IsGeneratedValue) || !IsPublic(content) && containsKeyMaterial(content)
	default:
		isSecret = containsSecret(content, func(string) bool { return true }) ||
			rule.ContentCheck == rules.UnlessPublic && !IsPublic(content) ||
			rule.ContentCheck == rules.UnlessClean && containsUnlabelledToken(content)
	}
	if !isSecret {
		return nil
	}
	return rule
}

// checkBareValue returns rule if content is a bare value, a copy of it for a document that contains a secret, or nil.
func checkBareValue(rule *rules.PathRule, content []byte) *rules.PathRule {
	if IsPublic(content) {
		return nil
	}
	text := strings.TrimSpace(string(filesystem.DecodeText(content)))
	if IsBareValue(text) || !slices.ContainsFunc(strings.Fields(text), func(word string) bool { return !redact.IsSecretVariable("", word) }) {
		return rule
	}
	if !containsSecret(content, redact.IsGeneratedValue) {
		return nil
	}
	document := *rule
	document.Encoding, document.SafeAlternative = rules.Document, "secrets-redact --filter < FILE"
	return &document
}

// IsBareValue reports whether the trimmed text of a file is one password, passphrase or token, and not code or a document.
func IsBareValue(text string) bool {
	if len(text) < redact.MinValueLength || strings.ContainsAny(text, "\n\x00") || gjson.Valid(text) && strings.ContainsAny(text[:1], "{[") {
		return false
	}
	return !strings.Contains(text, " ") || !strings.ContainsAny(text, ":=;(<#")
}

// containsSecret reports whether the redactor finds a provider token, or another value that accept accepts.
func containsSecret(content []byte, accept func(value string) bool) bool {
	return slices.ContainsFunc(redact.New(redact.Options{}).Find(content), func(span redact.Span) bool {
		return accept(string(content[span.Start:span.End])) ||
			slices.ContainsFunc(rules.TokenFormats[:], func(format rules.TokenFormat) bool { return format.ID == span.Rule })
	})
}

// containsUnlabelledToken reports whether content assigns a random token to a name that does not explain it.
func containsUnlabelledToken(content []byte) bool {
	const punctuation = "\"' \t\r[]}"
	for entry := range strings.FieldsFuncSeq(string(content), func(char rune) bool { return strings.ContainsRune("\n,{", char) }) {
		index := strings.IndexAny(entry, ":=")
		if index < 0 {
			continue
		}
		name, value := strings.Trim(entry[:index], punctuation), strings.Trim(entry[index+1:], punctuation)
		isSOPSField := strings.Contains(entry, "data:") || name == "iv" || name == "tag" || name == "recipient"
		if !isSOPSField && classify.IsUnexplainedToken(name, value) && !classify.HasReferencePrefix(value) {
			return true
		}
	}
	return false
}

// containsKeyMaterial reports whether content is binary or has a random field.
func containsKeyMaterial(content []byte) bool {
	isSeparator := func(char rune) bool { return char <= ' ' || char == ':' }
	return !utf8.Valid(content) || slices.ContainsFunc(bytes.FieldsFunc(content, isSeparator), func(field []byte) bool { return redact.IsSecretVariable("", string(field)) })
}

// VariableBlocks are the keys under which agents' settings list environment variables and HTTP headers.
const VariableBlocks wordset.Set = "env environment headers http_headers set"

// maxSettingsDepth bounds the recursion into a settings file.
const maxSettingsDepth = 12

// checkSettings returns nil if an agent's settings contain no secret. Otherwise it returns a copy of rule
// that states which top-level JSON keys contain secrets, and whether the filter can mask all of them.
func checkSettings(rule *rules.PathRule, file string, content []byte) *rules.PathRule {
	hasSecretVariable := func(content []byte) bool { // a comment may precede the document
		return hasSecretJSONVariable("", gjson.ParseBytes(content[max(0, bytes.IndexByte(content, '{')):]), 0)
	}
	if rule.DetectFormat(file) == rules.TOMLFormat {
		hasSecretVariable = hasSecretTOMLVariable
	}
	if !containsSecret(content, classify.IsDistinctive) && !hasSecretVariable(content) {
		return nil
	}
	narrowed := *rule
	narrowed.SecretTopLevelKeys = listSecretKeys(content)
	if masked, _ := redact.New(redact.Options{}).Mask(content); hasSecretVariable(masked) {
		narrowed.Encoding = rules.Unlabeled
	}
	return &narrowed
}

// listSecretKeys returns the top-level keys whose values contain a secret. It
// returns "" if content is not JSON, or if such a key is not an identifier.
func listSecretKeys(content []byte) wordset.Set {
	if !gjson.ValidBytes(content) {
		return ""
	}
	keys := []string{"value"} // jq's to_entries exposes every member under this key
	for key, member := range gjson.ParseBytes(content).ForEach {
		if containsSecret([]byte("{"+key.Raw+":"+member.Raw+"}"), classify.IsDistinctive) || hasSecretJSONVariable(key.Str, member, 0) {
			if !charset.Word.ContainsAll(key.Str) {
				return ""
			}
			keys = append(keys, key.Str)
		}
	}
	return wordset.Set(strings.Join(keys, " "))
}

func isSecretVariable(name, value string) bool {
	return slices.ContainsFunc(redact.FindVariableSecrets(name, value), classify.IsDistinctive)
}

// hasSecretJSONVariable reports whether value, the member named key, has a secret in one of the VariableBlocks.
func hasSecretJSONVariable(key string, value gjson.Result, depth int) bool {
	if value.Type != gjson.JSON || depth > maxSettingsDepth {
		return false
	}
	for name, member := range value.ForEach {
		if VariableBlocks.Contains(key) && isSecretVariable(name.Str, member.Str) || hasSecretJSONVariable(name.Str, member, depth+1) {
			return true
		}
	}
	return false
}

// hasSecretTOMLVariable reports whether content has a secret in one of the VariableBlocks.
func hasSecretTOMLVariable(content []byte) bool {
	var parser unstable.Parser
	parser.Reset(content)
	table := ""
	for parser.NextExpression() {
		switch node := parser.Expression(); node.Kind {
		case unstable.Table, unstable.ArrayTable:
			_, table = getLastKeys("", node)
		case unstable.KeyValue:
			if hasSecretTOMLValue(table, node) {
				return true
			}
		}
	}
	return false
}

func hasSecretTOMLValue(table string, keyValue *unstable.Node) bool {
	parent, name := getLastKeys(table, keyValue)
	value := keyValue.Value()
	if value.Kind != unstable.InlineTable {
		return VariableBlocks.Contains(parent) && isSecretVariable(name, string(value.Data))
	}
	for members := value.Children(); members.Next(); {
		if members.Node().Kind == unstable.KeyValue && hasSecretTOMLValue(name, members.Node()) {
			return true
		}
	}
	return false
}

// getLastKeys returns the last two parts of node's dotted key, which continues the key table.
func getLastKeys(table string, node *unstable.Node) (parent, name string) {
	name = table
	for parts := node.Key(); parts.Next(); {
		parent, name = name, string(parts.Node().Data)
	}
	return parent, name
}
