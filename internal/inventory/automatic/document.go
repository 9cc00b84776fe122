package automatic

import (
	"encoding/base64"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/secretpath"
	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

// The readers in this file need each value's key but not its position in the document. So they do without
// the parsers of package fileformat, which secrets-guard does not link, and accept an invalid file.

const maxJSONDepth = 16

// readDocument reads JSON, or lines of YAML, TOML, INI, HCL or Java properties.
func (e *extractor) readDocument(text string) {
	if gjson.Valid(text) {
		e.readJSON("", "", gjson.Parse(text), 0)
	} else {
		if start := strings.IndexByte(text, '{'); start >= 0 && e.rule.Format == rules.JSONFormat { // it has comments
			e.readJSON("", "", gjson.Parse(text[start:]), 0)
		}
		section := ""
		for line := range strings.Lines(text) {
			if key, value, ok := cutAssignment(line); ok {
				e.addMember(section, key, value)
			} else if header, ok := strings.CutSuffix(strings.TrimSpace(line), "]"); ok {
				section = header[strings.LastIndexAny(header, "[.")+1:]
			}
		}
	}
	e.addDetected(text)
}

// readJSON reads value, which is the member key of the member parent.
func (e *extractor) readJSON(parent, key string, value gjson.Result, depth int) {
	switch {
	case value.Type == gjson.String:
		e.addMember(parent, key, value.Str)
	case depth > maxJSONDepth:
	case value.IsArray():
		for _, item := range value.ForEach {
			e.readJSON(parent, key, item, depth+1)
		}
	case value.IsObject():
		for name, member := range value.ForEach {
			e.readJSON(key, name.Str, member, depth+1)
		}
	}
}

// cutAssignment splits "key = value" or "key: value", and removes quotes and a comment.
func cutAssignment(line string) (key, value string, ok bool) {
	line = strings.TrimLeft(strings.TrimSpace(line), "-#;{ \t")
	if strings.HasPrefix(line, "//") { // npmrc: //registry:4873/:_authToken=value
		scope, _, _ := strings.Cut(line, "=")
		line = line[strings.LastIndexByte(scope, ':')+1:]
	}
	separator := strings.IndexAny(line, "=:")
	if separator <= 0 {
		return "", "", false
	}
	key, value = strings.Trim(line[:separator], " \t\"'"), strings.TrimSpace(line[separator+1:])
	if !charset.Dotted.ContainsAll(key) || strings.Trim(value, "=") == "" { // the padding of base64 is no value
		return "", "", false
	}
	if quoted, err := strconv.QuotedPrefix(value); err == nil && value[0] == '"' {
		value, _ = strconv.Unquote(quoted)
	} else if value[0] == '"' || value[0] == '\'' {
		value, _, _ = strings.Cut(value[1:], value[:1])
	} else {
		value, _, _ = strings.Cut(value, " #")
	}
	return key, strings.TrimSpace(value), true
}

// addMember adds the secrets in value, whose key is inside the member or section parent.
func (e *extractor) addMember(parent, key, value string) {
	// A tool's own files also have random account IDs, fingerprints and hashes, so there a secret needs a label.
	mayBeUnlabelled := e.rule.IsUserWritten() ||
		e.rule.ContentCheck == rules.IfSettingsSecret && (secretpath.VariableBlocks.Contains(parent) || key == "url" || key == "args")
	count := len(e.collection)
	switch {
	case len(value) < classify.MinDistinctiveLength, e.rule.PublicKeys.Match(key), e.addPrivateKey(key, value):
		return
	case e.rule.SecretKeys.Match(key):
		e.addSecret(key, value, false)
	case mayBeUnlabelled || rules.ClassifyLabel(key) != rules.None:
		e.addVariable(key, value)
	}
	if len(e.collection) > count {
		e.addDecoded(key, value)
	}
}

// addDecoded adds the plaintext of a base64 value: Kubernetes data, or the "user:password" of a registry.
func (e *extractor) addDecoded(key, value string) {
	decoded, err := base64.StdEncoding.DecodeString(value)
	text := strings.TrimSpace(string(decoded))
	if err != nil || !charset.Graphic.ContainsAll(text) {
		return
	}
	switch _, password, hasUser := strings.Cut(text, ":"); {
	case strings.Contains(text, "://"):
		e.addVariable(key, text)
	case hasUser:
		e.addSecret(key, password, true)
	default:
		e.addSecret(key, text, true)
	}
}
